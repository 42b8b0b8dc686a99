import { append, type Fault, isObject, suggestion, UserError } from '@logbuddy/base';
import { compileWildcard, type Rule } from '@logbuddy/checks';
import {
  type AppConfig,
  ConfigFile,
  columnFaults,
  loadTree,
  mayHaveRepeats,
  type SourceConfig,
} from '@logbuddy/config';
import { alertSpecOf, alertsBehind, linkSources } from '@logbuddy/engine';

/** The running config, as far as one source needs it. */
export interface Subject {
  app: AppConfig;
  source: SourceConfig;
  /** The config's other sources, which a draft's alerts may use. */
  others?: SourceConfig[];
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
 * Loads a draft over the running config. The draft's alerts are `tried`, and so are the source's own that use one of its
 * rules. `sources` keep only those alerts and the ones that feed them. Variables are not expanded, as a draft must not
 * read the service's environment.
 */
export function loadDraft(text: string, { app, source, others = [], rules: known }: Subject) {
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
  /** By source, the keys of the drafted alerts that it gets a copy of. A composite may name another source's copy. */
  const copies = new Map([[source.name, Object.keys(alertData)]]);
  for (const [name, alert] of Object.entries(alertData)) {
    if (!isObject(alert)) continue;
    const isOn = (other: SourceConfig) =>
      [alert.source ?? []].flat().some((one) => one === other.name || compileWildcard(String(one))(other.name));
    if (alert.source === undefined)
      faults.push({ path: ['alerts', name], message: `needs "source": add "source: ${source.name}"` });
    else if (!isOn(source))
      faults.push({ path: ['alerts', name, 'source'], message: `is not "${source.name}", on which it is tried` });
    for (const other of others.filter(isOn)) append(copies, other.name, name);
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

  const standIns = [source, ...others].map(({ name, alertData: existing, imported }) => {
    const written = Object.entries(existing).filter(([key]) => !imported?.origins[key]);
    const copied = (copies.get(name) ?? []).map((key) => [key, alertData[key]]);
    const alerts = structuredClone(Object.fromEntries([...written, ...copied]));
    return [name, { path: 'draft', logFormat: { logType: 'JSON' }, alertData: alerts }];
  });
  const isDrafted = (name: string, key: string) => copies.get(name)?.includes(key);
  const tree = {
    app: structuredClone(app),
    ds: { dataSources: Object.fromEntries(standIns) },
    rule: { rules: { ...structuredClone(known), ...own } },
  };
  const loaded = loadTree(tree, '.');
  for (const { path, ...fault } of loaded.faults) {
    if (path[0] === 'ds' && isDrafted(String(path[2]), String(path[4])))
      faults.push({ ...fault, path: ['alerts', ...path.slice(4)] });
    if (path[0] === 'rule' && Object.hasOwn(own, path[2]!)) faults.push({ ...fault, path: path.slice(1) });
  }
  const describe = ({ path, message }: Fault) =>
    `line ${file.lineOf(path)}: ${path.length > 0 ? `${path.join('.')}: ` : ''}${message}`;
  const lines = (warnings: boolean) => [
    ...new Set(faults.filter(({ warning = false }) => warning === warnings).map(describe)),
  ];
  if (lines(false).length > 0) throw new DraftError(lines(false));
  const affected = Object.entries(source.alertData).filter(([key, alert]) =>
    alertSpecOf(key, alert, known).rules.some(({ name, inline }) => !inline && Object.hasOwn(own, name)),
  );
  const tried = [...affected.map(([key]) => key), ...Object.keys(alertData)];
  const withDraft = (one: SourceConfig, requiredRules: string[]) => {
    const kept = Object.entries(one.alertData).filter(([key]) => !isDrafted(one.name, key));
    const added = Object.entries(loaded.sources.get(one.name)?.alertData ?? {}).filter(([key]) =>
      isDrafted(one.name, key),
    );
    return { ...one, alertData: Object.fromEntries([...kept, ...added]), requiredRules };
  };
  const home = withDraft(source, Object.keys(own));
  // The stand-ins have no lookups, so `loadTree` could not check their columns.
  for (const [key, alert] of Object.entries(home.alertData)) {
    for (const fault of isDrafted(source.name, key) ? columnFaults(alert, loaded.rules, source.logFormat) : [])
      faults.push({ ...fault, path: ['alerts', key] });
  }
  const sources = new Map([home, ...others.map((one) => withDraft(one, []))].map((one) => [one.name, one]));
  const needed = alertsBehind(home, tried, sources);
  for (const one of sources.values())
    one.alertData = Object.fromEntries(Object.entries(one.alertData).filter(([, alert]) => needed.has(alert)));
  linkSources(sources, loaded.rules, mayHaveRepeats);
  const names = Object.entries(home.alertData).flatMap(([key, { alertName = key }]) =>
    tried.includes(key) ? alertName : [],
  );
  return { source: home as SourceConfig, sources, tried: names, rules: loaded.rules, warnings: lines(true) };
}
