// The second step of a load: compiles the rule files that sources name, and adds their alerts to those sources.
// Such files are outside input. A bad rule is left out and named, where a bad key in the config stops the load.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Fault, groupBy, messageOf, printable } from '@logbuddy/base';
import { type Alert, alertFaults, type SharedAlertKeys } from '@logbuddy/engine';
import { deliveryFaults } from '@logbuddy/notify';
import type { ImportedAlert, ImportedRules, LeftOutRule, RuleOrigin } from '@logbuddy/rule-files';
import { capabilitiesOf } from '@logbuddy/sources';
import { inhibitionFaults } from './inhibitors.ts';
import { type Config, ConfigError, type LoadOptions, loadConfig } from './load.ts';
import { maskTemplates } from './mask-templates.ts';
import { RULE_FORMATS, type RuleFiles, type RuleFormat, ruleFilesOf } from './rule-formats.ts';
import { alertsByName, type SourceConfig } from './schemas.ts';
import { validate } from './validate.ts';

export type { LeftOutRule };

/** With more imported alerts than this, status and metrics list only those that have had something to do. */
const MOST_LISTED = 200;

export interface ImportOptions extends LoadOptions {
  /** A cache in it may keep the compiled rules. */
  dataDir?: string;
  /** Is handed the work on the config and on each set of rule files, once the code for that is loaded. */
  run?<T>(work: () => T): T;
}

/** `loadConfig`, with the alerts of each source's rule files. Throws a `ConfigError`. */
export async function loadConfigAndImports(dir: string, options: ImportOptions): Promise<Config> {
  const { run = (work) => work() } = options;
  const config = run(() => loadConfig(dir, options));
  const importing = [...config.sources.values()].filter((source) => ruleFilesOf(source).length > 0);
  if (importing.length === 0) return config;
  const cache = config.app.store ? undefined : cacheOf(options);
  const tools = await import('@logbuddy/rule-files');
  const warnings: string[] = [];
  for (const source of importing) {
    const adder = new AlertAdder(source, config, dir);
    for (const { key, settings, shared } of ruleFilesOf(source)) {
      const at = `dataSources.${source.name}.${key}`;
      const compile = await RULE_FORMATS[key].load();
      const own = run(() =>
        adder.addAll(compileFiles({ ...tools, compile }, settings, source, dir, at, cache), shared),
      );
      warnings.push(...own.map((warning) => printable(`${at}: ${warning}`)));
    }
  }
  const faults = inhibitionFaults(config.sources).map(
    ({ path, message }) => `dataSources.${path[0]}: inhibitedBy: ${message}`,
  );
  if (faults.length > 0) throw new ConfigError(dir, [...new Set(faults)]);
  return { ...config, warnings: [...config.warnings, ...warnings] };
}

export function describeLeftOut({ file, line, rule, reason }: LeftOutRule): string {
  return printable(`${file}:${line}: ${rule === undefined ? '' : `${rule}: `}${reason}`);
}

/** Whether status and metrics list an alert. Thousands of imported ones that never matched would drown the rest. */
export function isListed(
  { imported, alertData }: SourceConfig,
  key: string,
  counts?: { groups: number; notifications: number },
) {
  if (!imported || !Object.hasOwn(imported.origins, key)) return true;
  if (alertData[key]!.silent) return false;
  if (imported.count <= MOST_LISTED) return true;
  return counts !== undefined && counts.groups + counts.notifications > 0;
}

interface Cache {
  dir: string;
  isReadOnly: boolean;
}

/** Only the rule service writes to the data folder. A command may be run by another user, or on another config. */
function cacheOf({ dataDir, sends }: ImportOptions): Cache | undefined {
  return dataDir === undefined ? undefined : { dir: join(dataDir, 'cache'), isReadOnly: !sends };
}

/** The code that only a source with rule files needs. */
type Tools = typeof import('@logbuddy/rule-files') & { compile: Awaited<ReturnType<RuleFormat['load']>> };

function compileFiles(
  { cached, compile, findRuleFiles, readDocuments, ruleFileAt }: Tools,
  settings: RuleFiles,
  { pathInfo, logFormat }: SourceConfig,
  dir: string,
  at: string,
  cache?: Cache,
) {
  // A folder that is missing for a moment, as during a checkout, must not end every alert at a reload.
  const files = settings.rules.flatMap((location) => {
    try {
      const found = findRuleFiles(location, dir);
      if (found.length > 0) return found;
      throw new Error('there is no rule file');
    } catch (error) {
      throw new ConfigError(dir, [printable(`${at}.rules: ${location}: ${messageOf(error)}`)]);
    }
  });
  const takesLabels = capabilitiesOf(pathInfo.platform).carriesLabels || logFormat.labels !== undefined;
  const compileAll = (): ImportedRules => {
    const { documents, leftOut } = readDocuments([...new Map(files.map((one) => [one.path, one])).values()], dir);
    const compiled = compile(documents, settings as never, takesLabels);
    return { ...compiled, leftOut: [...leftOut, ...compiled.leftOut] };
  };
  if (cache === undefined) return compileAll();
  const file = join(cache.dir, `${hash('sha256', at).slice(0, 16)}.json`);
  // This module's own file is among the inputs, so an upgrade of LogBuddy voids the cache.
  return cached(
    { file, isReadOnly: cache.isReadOnly },
    [ruleFileAt(fileURLToPath(import.meta.url)), ...files],
    [dir, settings, takesLabels],
    compileAll,
  );
}

/** An imported alert with the shared keys and the defaults, still without its rules, and the schema's faults. */
interface Validated {
  alert: Alert;
  misfits: Fault[];
}

/** One run of the schema serves all the alerts. It is spared their checks, which a compiler has made and which are the bulk. */
function validateAll(imported: ImportedAlert[], shared: SharedAlertKeys, dir: string): Validated[] {
  // A cooldown would hold back the firings that other alerts count.
  const ofSilent = { includeLogs: shared.includeLogs, maxGroups: shared.maxGroups };
  // Unlike a spread, `Object.assign` makes objects to which V8 adds the defaults quickly.
  const alerts = imported.map(({ alert: written }) =>
    Object.assign(
      {},
      written,
      written.silent ? ofSilent : shared,
      { groupBy: written.groupBy ?? shared.groupBy ?? [], labels: Object.assign({}, written.labels, shared.labels) },
      shared.annotations && { annotations: { ...(written.annotations as object), ...shared.annotations } },
      { requiredRules: [] },
    ),
  );
  const validated = alerts.map((alert): Validated => ({ alert: alert as unknown as Alert, misfits: [] }));
  for (const fault of validate({ ds: { dataSources: { any: { logFormat: {}, alertData: { ...alerts } } } } }, dir)) {
    const [, , , section, place, ...path] = fault.path;
    if (section === 'alertData') validated[Number(place)]!.misfits.push({ ...fault, path });
  }
  return validated;
}

/** Adds imported alerts to one source, after the checks that an alert in ds.conf gets. */
class AlertAdder {
  readonly #source: SourceConfig;
  readonly #config: Config;
  readonly #dir: string;
  readonly #names: Set<string>;
  readonly #imported: NonNullable<SourceConfig['imported']> = { count: 0, origins: {}, leftOut: [] };

  constructor(source: SourceConfig, config: Config, dir: string) {
    this.#source = source;
    this.#config = config;
    this.#dir = dir;
    this.#names = new Set(alertsByName(source).keys());
    source.imported = this.#imported;
  }

  /** Returns warnings, each given once however many rules it is about. */
  addAll({ alerts, leftOut, labels }: ImportedRules, shared: SharedAlertKeys): string[] {
    const { logFormat } = this.#source;
    if (labels) logFormat.labels = { ...logFormat.labels, ...labels };
    const warned: { message: string; origin: RuleOrigin }[] = [];
    const before = this.#imported.count;
    const refused = [...leftOut];
    const validated = validateAll(alerts, shared, this.#dir);
    const taken = new Set(this.#names);
    for (const [i, { key, alert, warnings = [], pipelines, ...origin }] of alerts.entries()) {
      // Routes and the API know an alert by its name.
      if (!alert.silent && taken.has(alert.alertName)) validated[i]!.alert.alertName = `${alert.alertName} (${key})`;
      const faults = this.#add(key, alert, validated[i]!, origin);
      const error = faults.find(({ warning }) => !warning);
      if (error) refused.push({ ...origin, reason: [error.path.join('.'), error.message].filter(Boolean).join(': ') });
      else {
        if (pipelines) logFormat.pipelines = Object.assign(logFormat.pipelines ?? {}, pipelines);
        for (const message of [...warnings, ...faults.map((fault) => fault.message)]) warned.push({ message, origin });
      }
    }
    this.#imported.leftOut = this.#imported.leftOut.concat(refused);
    const summaries = Array.from(
      groupBy(warned, ({ message }) => message),
      ([message, [first, ...others]]) => {
        const { file, line } = first!.origin;
        return `${file}:${line}${others.length > 0 ? ` and ${others.length} more` : ''}: ${message}`;
      },
    );
    if (refused.length > 0)
      summaries.push(`${refused.length === 1 ? '1 rule is' : `${refused.length} rules are`} left out`);
    if (this.#imported.count === before) summaries.push('none of its rules runs on this source');
    return summaries;
  }

  #add(key: string, written: ImportedAlert['alert'], { alert, misfits }: Validated, origin: RuleOrigin): Fault[] {
    const { alertData, name: source } = this.#source;
    const { app, rules } = this.#config;
    if (Object.hasOwn(alertData, key)) {
      const other = this.#imported.origins[key];
      return [
        { path: [], message: `it is already defined${other ? ` at ${other.file}:${other.line}` : ' in the config'}` },
      ];
    }
    if (misfits.length > 0) return misfits;
    alert.requiredRules = written.requiredRules;
    maskTemplates(alert, app.redactExcept);
    // A fault of a shared key has been reported by the first step.
    const delivery = deliveryFaults(source, alert.alertName!, alert, app).filter(
      ({ path, warning }) => warning || path.length === 0,
    );
    const faults = [
      ...alertFaults(alert, rules, { has: (other) => Object.hasOwn(alertData, other) }),
      ...(alert.silent ? [] : delivery),
    ];
    if (faults.every(({ warning }) => warning)) {
      alertData[key] = alert;
      if (!alert.silent) this.#names.add(alert.alertName!);
      this.#imported.origins[key] = origin;
      if (!alert.silent) this.#imported.count++;
    }
    return faults;
  }
}
