import { type Fault, isObject, suggestion, UserError } from '@logbuddy/base';
import type { Rule } from '@logbuddy/checks';
import { type AppConfig, ConfigFile, loadTree, type SourceConfig } from '@logbuddy/config';
import { specOf } from '@logbuddy/engine';

/** The running config, as far as one source needs it. */
export interface Subject {
  app: AppConfig;
  source: SourceConfig;
  rules: Record<string, Rule>;
}

/** A draft that cannot be tried. */
export class DraftError extends UserError {
  /** Each is `line N: key: cause`. */
  readonly faults: string[];

  constructor(faults: string[]) {
    super(`the draft has ${faults.length === 1 ? 'a fault' : `${faults.length} faults`}`);
    this.faults = faults;
  }
}

const SECTIONS = ['rules', 'alerts'];

/**
 * The subject with the draft's rules over the config's. Its alerts are the draft's, and those of its own that use a
 * rule of the draft. Variables are not expanded: a draft must not read the service's environment.
 */
export function loadDraft(text: string, { app, source, rules: known }: Subject) {
  const file = new ConfigFile(Buffer.from(text), 'draft');
  if (file.problems.length > 0)
    throw new DraftError(file.problems.map(({ line, message }) => `line ${line}: ${message}`));
  const draft = file.value!;
  const faults: Fault[] = [];
  for (const [key, value] of Object.entries(draft)) {
    if (!SECTIONS.includes(key)) faults.push({ path: [key], message: `unknown key${suggestion(key, SECTIONS)}` });
    else if (!isObject(value)) faults.push({ path: [key], message: 'must be keys and values' });
  }
  const [own, alertData] = [isObject(draft.rules) ? draft.rules : {}, isObject(draft.alerts) ? draft.alerts : {}];
  if (faults.length + Object.keys({ ...own, ...alertData }).length === 0)
    faults.push({ path: [], message: 'needs a rule under "rules", or an alert under "alerts"' });
  for (const [name, alert] of Object.entries(alertData)) {
    if (!isObject(alert)) continue;
    if (alert.source === undefined)
      faults.push({ path: ['alerts', name], message: `needs "source": add "source: ${source.name}"` });
    else if (String(alert.source) !== source.name)
      faults.push({ path: ['alerts', name, 'source'], message: `is not "${source.name}", on which it is tried` });
    delete alert.source;
  }

  for (const [section, drafted, existing] of [
    ['rules', own, known],
    ['alerts', alertData, source.alertData],
  ] as const) {
    const message = 'is in the config already, and conf.d cannot define it again: change it there, or rename this one';
    for (const name of Object.keys(drafted))
      if (Object.hasOwn(existing, name)) faults.push({ path: [section, name], message, warning: true });
  }

  const standIn = { path: 'draft', logFormat: { logType: 'JSON' }, alertData };
  const tree = {
    app: structuredClone(app),
    ds: { dataSources: { [source.name]: standIn } },
    rule: { rules: { ...structuredClone(known), ...own } },
  };
  const loaded = loadTree(tree, '.');
  for (const { path, ...fault } of loaded.faults) {
    if (path[3] === 'alertData' && path[0] === 'ds') faults.push({ ...fault, path: ['alerts', ...path.slice(4)] });
    if (path[0] === 'rule' && Object.hasOwn(own, path[2]!)) faults.push({ ...fault, path: path.slice(1) });
  }
  const describe = ({ path, message }: Fault) =>
    `line ${file.lineOf(path)}: ${path.length > 0 ? `${path.join('.')}: ` : ''}${message}`;
  const lines = (warnings: boolean) => [
    ...new Set(faults.filter(({ warning = false }) => warning === warnings).map(describe)),
  ];
  if (lines(false).length > 0) throw new DraftError(lines(false));
  const affected = specOf(source, known)
    .alerts.filter(({ rules }) => rules.some(({ name, inline }) => !inline && Object.hasOwn(own, name)))
    .map(({ key }) => [key, source.alertData[key]!]);
  const alerts = { ...Object.fromEntries(affected), ...loaded.sources.get(source.name)!.alertData };
  return {
    source: { ...source, alertData: alerts, requiredRules: Object.keys(own) },
    rules: loaded.rules,
    warnings: lines(true),
  };
}
