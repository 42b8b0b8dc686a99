// Loads a config folder: puts its files together, fills in variables, presets and defaults, and finds every fault.
import { existsSync } from 'node:fs';
import { type Fault, isObject, printable, UserError, under } from '@logbuddy/base';
import type { Rule } from '@logbuddy/checks';
import { linkFaults, linkSources, operandsIn } from '@logbuddy/engine';
import { deliverySettings, isHttpUrl, typeOfUrl } from '@logbuddy/notify';
import { PLATFORMS } from '@logbuddy/sources';
import { Assembly, type Problem } from './assembly.ts';
import { contextSourceFaults } from './context.ts';
import type { Path, Tree } from './document.ts';
import { appFaults, type Fits, routeFaults, ruleFaults, sourceFaults } from './faults.ts';
import { inhibitionFaults } from './inhibitors.ts';
import { mayHaveRepeats } from './job.ts';
import { type LookupConfig, readLookups } from './lookups.ts';
import { maskTemplates } from './mask-templates.ts';
import type { Environment } from './places.ts';
import { portFaults } from './ports.ts';
import { applyPreset } from './presets.ts';
import type { AppConfig, SourceConfig } from './schemas.ts';
import { type SchemaFault, validate } from './validate.ts';
import { expandVariables } from './variables.ts';

export interface Config {
  app: AppConfig;
  sources: ReadonlyMap<string, SourceConfig>;
  rules: Record<string, Rule>;
  /** Each is `file:line: key: cause`. */
  warnings: string[];
}

export interface LoadOptions {
  env: Environment;
  /** The caller delivers notifications. For any other, an unset variable in an endpoint or the store is only a warning. */
  sends: boolean;
}

/** Every fault of a config, each as `file:line: key: cause`. */
export class ConfigError extends UserError {
  readonly faults: string[];

  constructor(dir: string, faults: string[]) {
    super(
      `the config in ${dir} has ${faults.length === 1 ? 'a fault' : `${faults.length} faults`}:\n  ${faults.join('\n  ')}`,
    );
    this.faults = faults;
  }
}

/** Throws a `ConfigError`. It does not read the sources' rule files: `loadConfigAndImports` does. */
export function loadConfig(dir: string, options: LoadOptions): Config {
  if (!existsSync(dir))
    throw new ConfigError(dir, ['there is no such folder: name one with --config or LOGBUDDY_CONFIG_DIR']);
  return load(dir, ['app', 'ds', 'rule'], options);
}

/** Loads only app.conf, for the services that get the rest of their config from the rule service. */
export function loadAppConfig(dir: string, env: Environment, sends = false): AppConfig {
  return load(dir, ['app'], { env, sends }).app;
}

/**
 * Loads a config made in code: the values of the three files, which it changes in place. Paths are relative to `dir`,
 * and variables are expanded only with `options`. The config is usable if every fault is a warning.
 */
export function loadTree(
  tree: Assembly['tree'],
  dir: string,
  options?: LoadOptions & { incomplete?: boolean },
): Omit<Config, 'warnings'> & { faults: Fault[] } {
  const unset = (options ? expandVariables(tree, options.env, dir) : []).map((fault) => ({
    ...fault,
    warning: !options!.sends && isForRuleService(fault.path),
  }));
  const misfits: SchemaFault[] = [];
  for (const [name, source] of Object.entries(isObject(tree.ds.dataSources) ? tree.ds.dataSources : {})) {
    if (!isObject(source)) continue;
    expandShorthands(source);
    if (isObject(source.logFormat))
      misfits.push(...under(['ds', 'dataSources', name, 'logFormat'], applyPreset(source.logFormat)));
  }
  for (const endpoint of Object.values(isObject(tree.app.endpoints) ? tree.app.endpoints : {})) inferType(endpoint);
  misfits.push(...validate(tree, dir));
  const broken = misfits.filter(({ unknownKey }) => !unknownKey).map(({ path }) => path);
  // A value can be checked further if it exists and no schema fault lies at or below its path.
  const fits: Fits = (...path) =>
    !broken.some((at) => startsWith(at, path)) && path.reduce<unknown>(stepInto, tree) !== undefined;

  const app = tree.app as AppConfig;
  const rules = (isObject(tree.rule.rules) ? tree.rule.rules : {}) as Record<string, Rule>;
  const sources = new Map(
    Object.entries((isObject(tree.ds.dataSources) ? tree.ds.dataSources : {}) as Record<string, SourceConfig>),
  );
  const faults: Fault[] = [...misfits, ...(fits('app') ? under(['app'], appFaults(app)) : [])];
  const usable: Record<string, Rule | undefined> = Object.create(null);
  for (const [name, rule] of Object.entries(rules)) {
    const found = fits('rule', 'rules', name) ? ruleFaults(name, rule) : undefined;
    usable[name] = found?.every(({ warning }) => warning) ? rule : undefined;
    faults.push(...under(['rule', 'rules', name], found ?? []));
  }
  const configured = Object.entries((isObject(tree.ds.lookups) ? tree.ds.lookups : {}) as Record<string, LookupConfig>);
  const { lookups, faults: lookupFaults } = readLookups(configured.filter(([name]) => fits('ds', 'lookups', name)));
  faults.push(...under(['ds', 'lookups'], lookupFaults));
  for (const [name, source] of sources) if (fits('ds', 'dataSources', name, 'alertData')) dropDisabled(source);
  const isLinkable = fits('ds') && !options?.incomplete;
  if (isLinkable) for (const [name, source] of sources) source.name ??= name;
  const operands = isLinkable ? operandsIn(sources) : new Set<never>();
  const around = {
    dir,
    app: fits('app') ? app : undefined,
    rules: usable,
    incomplete: options?.incomplete ?? false,
    operands,
  };
  for (const [name, source] of sources) {
    const at = ['ds', 'dataSources', name];
    if (!isObject(source)) continue;
    if (configured.length > 0 && fits(...at, 'logFormat')) source.logFormat.lookups = lookups;
    faults.push(
      ...under(
        at,
        sourceFaults(name, source, (...path) => fits(...at, ...path), around),
      ),
    );
    source.name = name;
    for (const alert of fits(...at, 'alertData') ? Object.values(source.alertData) : [])
      maskTemplates(alert, fits('app') ? app.redactExcept : []);
  }
  if (fits('app') && fits('ds') && sources.size > 0) faults.push(...under(['app'], routeFaults(app, sources)));
  // A tree with no options is a draft, which lacks the other alerts that it may name.
  if (fits('ds') && options && !around.incomplete)
    faults.push(...under(['ds', 'dataSources'], [...inhibitionFaults(sources), ...contextSourceFaults(sources)]));
  if (isLinkable) faults.push(...under(['ds', 'dataSources'], linkFaults(sources)));
  if (isLinkable && faults.every(({ warning }) => warning)) linkSources(sources, rules, mayHaveRepeats);
  const located = [...sources.values()].filter((source) => fits('ds', 'dataSources', source?.name, 'pathInfo'));
  if (fits('app')) faults.push(...portFaults(app, located));

  // A value with an unset variable is reported once, without the further faults that the missing text causes.
  const own = faults.filter(({ path }) => !unset.some((fault) => startsWith(path, fault.path)));
  return { app, sources, rules, faults: [...unset, ...own] };
}

function load(dir: string, parts: ('app' | 'ds' | 'rule')[], options: LoadOptions): Config {
  const assembly = new Assembly(dir, parts);
  const { faults, ...config } = loadTree(assembly.tree, dir, { ...options, incomplete: assembly.incomplete });
  const lines = (warning: boolean) => {
    for (const fault of faults) if ((fault.warning ?? false) === warning) assembly.report(fault);
    const problems = assembly.problems.toSorted((a, b) =>
      a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1,
    );
    return [...new Set(problems.map(describe))];
  };
  const errors = lines(false);
  if (errors.length > 0) throw new ConfigError(dir, errors);
  let warnings: string[] | undefined;
  return {
    ...config,
    // Lazy, because finding each warning's line is slow and most commands show no warnings.
    get warnings() {
      warnings ??= [...assembly.strays.map(describe), ...lines(true)];
      return warnings;
    },
  };
}

/** An alert that is turned off has only its form checked, and nothing after the loader sees it. */
function dropDisabled(source: SourceConfig): void {
  const keys = Object.keys(source.alertData).filter((key) => source.alertData[key]!.enabled === false);
  for (const key of keys) delete source.alertData[key];
  if (keys.length > 0) source.disabled = keys;
}

function describe({ file, line, key, message }: Problem): string {
  return printable(`${file}:${line}: ${key ? `${key}: ` : ''}${message}`);
}

function stepInto(node: unknown, step: string | number): unknown {
  return isObject(node) ? node[step] : undefined;
}

function startsWith(path: Path, start: Path): boolean {
  return start.every((step, i) => String(step) === String(path[i]));
}

function isForRuleService(path: Path): boolean {
  return path[0] === 'app'
    ? Object.hasOwn(deliverySettings, path[1]!) || path[1] === 'store' || path[1] === 'tokens'
    : path[0] === 'ds' && [path[4], path[5]].includes('alertEndpoints');
}

/** Infers a named endpoint's `type` from its URL, as for a bare URL: Slack and Discord refuse a plain webhook body. */
function inferType(endpoint: unknown): void {
  if (!isObject(endpoint) || 'body' in endpoint || 'secret' in endpoint) return;
  if (typeof endpoint.url === 'string' && isHttpUrl(endpoint.url)) endpoint.type ??= typeOfUrl(endpoint.url);
}

/** Turns `path` into `pathInfo`, fills in the platform's `idleMillis`, and gives option names the letter case of their schema. */
function expandShorthands(source: Tree): void {
  if (typeof source.path === 'string' || Array.isArray(source.path))
    source.pathInfo ??= { platform: 'FILE_TEXT', location: source.path };
  const { pathInfo } = source;
  if (!isObject(pathInfo)) return;
  source.idleMillis ??= PLATFORMS[String(pathInfo.platform)]?.idleMillis ?? 0;
  if (!isObject(pathInfo.options)) return;
  const known = Object.keys(PLATFORMS[String(pathInfo.platform)]?.options?.properties ?? {});
  const spelled = (key: string) => known.find((name) => name.toLowerCase() === key.toLowerCase()) ?? key;
  pathInfo.options = Object.fromEntries(Object.entries(pathInfo.options).map(([key, value]) => [spelled(key), value]));
}
