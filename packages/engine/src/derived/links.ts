// Finds the alerts that are judged as derived sources, what each source must export to them, and what is wrong with them.
import { append, type Fault, groupBy, mayGroupBy, suggestion } from '@logbuddy/base';
import type { Rule } from '@logbuddy/checks';
import { digest } from '../compose.ts';
import type { Alert } from '../schema.ts';
import { alertSpecOf, type EngineSpec, isDerived, planOf, stateIdentityOf } from '../spec.ts';
import type { AlertSpec, NamedRule } from '../types/common.ts';
import { type Operand, ROLES } from '../types/composite.ts';
import { resolves } from '../types/index.ts';
import type { Export } from './stream.ts';

/** A composite, or an alert with a rule of another source, with all that it takes to judge it. It is plain JSON. */
export interface DerivedSource {
  /** Its state is stored under this name. */
  name: string;
  stream: string;
  /** It has the one alert, and the name of the source that the alert belongs to. */
  spec: EngineSpec;
  /** Those of its plan. */
  fields: string[];
  /** Sources and other derived sources, in the order of the alert's rules. */
  inputs: {
    source: string;
    idleMillis: number;
    /** A lack of its entries fires the alert, so it is waited for however long it stalls, and its gaps count. */
    isIndispensable: boolean;
  }[];
}

/** What `linkSources` reads of a source, and the two keys that it sets. */
export interface LinkedSource {
  name: string;
  alertData: Record<string, Alert>;
  idleMillis: number;
  /** The keys of its alerts that are turned off, and so are not in `alertData`. */
  disabled?: string[];
  exports?: Export[];
  derived?: DerivedSource[];
}

type Sources = ReadonlyMap<string, LinkedSource>;

/** An alert and where it is. */
interface Located {
  source: LinkedSource;
  key: string;
  alert: Alert;
}

/** No source's name has a control character. */
const SEPARATOR = '\t';
const nameOf = ({ source, key }: Located) => `${source.name}${SEPARATOR}${key}`;
const markerOf = (stream: string, place: number) => `_${stream.slice(0, 8)}_${place}`;

/** For a derived source's name, the source that its alert belongs to. Any other name is returned as it is. */
export function homeOf(name: string): string {
  return name.split(SEPARATOR)[0]!;
}

function alertsIn(source: LinkedSource): Located[] {
  return Object.entries(source.alertData).map(([key, alert]) => ({ source, key, alert }));
}

/** The alert that `reference` means: `ALERT` of the composite's own source, or `SOURCE/ALERT`, by its key or its name. */
function find(reference: string, own: LinkedSource, sources: Sources): Located | undefined {
  const within = (source: LinkedSource, name: string) => {
    const all = alertsIn(source);
    return all.find(({ key }) => key === name) ?? all.find(({ alert }) => alert.alertName === name);
  };
  const named = [...sources.values()].filter(({ name }) => reference.startsWith(`${name}/`));
  return within(own, reference) ?? named.flatMap((one) => within(one, reference.slice(one.name.length + 1)) ?? [])[0];
}

function referencesOf({ source, alert }: Located, sources: Sources) {
  if (alert.type !== 'composite') return [];
  return ROLES.flatMap((role) =>
    alert[role].map((reference, i) => ({ role, reference, path: [role, i], target: find(reference, source, sources) })),
  );
}

/** The alerts that some composite names. They need reach nobody themselves. */
export function operandsIn(sources: Sources): Set<Alert> {
  const all = [...sources.values()].flatMap(alertsIn);
  return new Set(all.flatMap((one) => referencesOf(one, sources).flatMap(({ target }) => target?.alert ?? [])));
}

/** These alerts of `home`, and all that they use through any chain of composites and feeders. */
export function alertsBehind(home: LinkedSource, keys: string[], sources: Sources): Set<Alert> {
  const found = new Set<Alert>();
  const visit = (source: LinkedSource, key: string) => {
    const alert = source.alertData[key];
    if (!alert || found.has(alert)) return;
    found.add(alert);
    for (const { target } of referencesOf({ source, key, alert }, sources))
      if (target) visit(target.source, target.key);
    for (const use of alert.requiredRules)
      for (const feeder of (typeof use !== 'string' && use.alert) || []) visit(source, feeder);
  };
  for (const key of keys) visit(home, key);
  return found;
}

/** With paths from `dataSources`. The sources fit their schema. */
export function linkFaults(sources: Sources): Fault[] {
  return [...sources.values()].flatMap(alertsIn).flatMap((one) => {
    const { source, key, alert } = one;
    const faults = alert.type === 'composite' ? compositeFaults(one, sources) : ruleFaults(one, sources);
    return faults.map((fault) => ({ ...fault, path: [source.name, 'alertData', key, ...fault.path] }));
  });
}

function ruleFaults({ source: own, alert }: Located, sources: Sources): Fault[] {
  return alert.requiredRules.flatMap((use, i) => {
    if (typeof use === 'string') return [];
    const { source = own.name, alert: feeders } = use;
    const fault = (key: string, message: string) => ({ path: ['requiredRules', i, key], message });
    if (!sources.has(source))
      return fault('source', `no source is named "${source}"${suggestion(source, [...sources.keys()])}`);
    if (source !== own.name && alert.type !== 'count' && alert.type !== 'follow_up')
      return fault('source', 'only a count or follow_up alert takes a rule from another source');
    const involved = feeders ? [alert, ...feeders.flatMap((key) => own.alertData[key] ?? [])] : [];
    if (!involved.some((one) => isDerived(one, own.name))) return [];
    return fault('alert', 'works only among the plain alerts of one source: join the others with a composite');
  });
}

function compositeFaults(composite: Located, sources: Sources): Fault[] {
  const references = referencesOf(composite, sources);
  const faults = references.flatMap(({ reference, path, target }): Fault[] => {
    const message = target
      ? operandFault(composite, target, sources)
      : unknownFault(reference, composite.source, sources);
    return message ? [{ path, message }] : [];
  });
  const wanted = references.filter(({ role }) => role !== 'none');
  const fields = composite.alert.groupBy;
  if (faults.length > 0 || wanted.length === 0) return faults;
  if (wanted.some(({ target }) => fields.every((field) => mayGroupBy(target!.alert.groupBy, field)))) return [];
  return [
    { path: ['groupBy'], message: 'one of the alerts under "all" or "any" must have all of these in its groupBy' },
  ];
}

function unknownFault(reference: string, own: LinkedSource, sources: Sources): string {
  const namesOf = (keysOf: (source: LinkedSource) => string[]) => [
    ...keysOf(own),
    ...[...sources.values()].flatMap((source) => keysOf(source).map((key) => `${source.name}/${key}`)),
  ];
  if (namesOf(({ disabled = [] }) => disabled).includes(reference)) return `"${reference}" is turned off`;
  const known = namesOf(({ alertData }) => Object.keys(alertData));
  const elsewhere = known.find((name) => name.endsWith(`/${reference}`));
  return `no alert is named "${reference}"${elsewhere ? ` here: write "${elsewhere}"` : suggestion(reference, known)}`;
}

function operandFault(composite: Located, operand: Located, sources: Sources): string | undefined {
  const { key, alert } = operand;
  if (alert.type === 'report') return `"${key}" is a report, which never fires`;
  if (!resolves(alert.type) && alert.timeWindowMillis === undefined)
    return `"${key}" never resolves, so it needs "timeWindowMillis": the time for which it counts as firing`;
  const leadsBack = alertsBehind(operand.source, [key], sources).has(composite.alert);
  return leadsBack ? `makes this alert depend on itself, by way of "${key}"` : undefined;
}

/** One rule of a derived source's alert, and where its matches come from. */
interface Use {
  rule: NamedRule;
  input: string;
  idleMillis: number;
  /** For a composite: the key of the alert whose changes these are. */
  key?: string;
}

function usesOf(located: Located, alert: AlertSpec, sources: Sources): { uses: Use[]; operands?: Operand[] } {
  const home = located.source;
  if (alert.type !== 'composite') {
    const uses = alert.rules.map((rule, place) => {
      const written = located.alert.requiredRules[place]!;
      const source = (typeof written === 'string' ? undefined : written.source) ?? home.name;
      return { rule, input: source, idleMillis: sources.get(source)!.idleMillis };
    });
    return { uses };
  }
  const references = referencesOf(located, sources).map(({ role, target }) => ({ role, ...target! }));
  return {
    uses: references.map((one) => {
      const { source, key, alert: operand } = one;
      const name = `${source === home ? '' : `${source.name}/`}${operand.alertName ?? key}`;
      const input = isDerived(operand, source.name) ? nameOf(one) : source.name;
      return { rule: { ...alert.rules[0]!, name }, input, key, idleMillis: source.idleMillis };
    }),
    operands: references.map(({ role, alert: { type, groupBy, timeWindowMillis } }) => ({
      role,
      shares: alert.groupBy.map((field) => mayGroupBy(groupBy, field)),
      lastsMillis: resolves(type) ? undefined : timeWindowMillis,
    })),
  };
}

/** A derived source, and what each of its inputs exports to it. */
function derive(located: Located, sources: Sources, rules: Record<string, Rule>, repeating: ReadonlySet<string>) {
  const name = nameOf(located);
  const written = alertSpecOf(located.key, located.alert, rules);
  const { uses, operands } = usesOf(located, written, sources);
  const identity = stateIdentityOf({ ...written, rules: uses.map(({ rule }) => rule) });
  const stream = digest(
    name,
    identity,
    operands,
    uses.map(({ input, key }) => [input, key]),
  );
  // The inputs have tried the real checks. Here a rule only asks for its marker, which changes with the stream.
  const marked = uses.map((use, place) => {
    const marker = markerOf(stream, place);
    return {
      ...use,
      marker,
      own: { ...use.rule, source: use.input, inline: true, check: { field: marker, exists: true } },
    };
  });
  const specWith = (some: typeof marked): EngineSpec => {
    const repeats = (!operands && some.some(({ input }) => repeating.has(input))) || undefined;
    const alert = { ...written, operands, repeats, rules: some.map(({ own }) => own) };
    return { source: located.source.name, maxOutOfOrderMillis: 0, alerts: [alert], counted: [] };
  };
  const byInput = [...groupBy(marked, ({ input }) => input)];
  const inputs = byInput.map(([source, own]) => ({
    source,
    idleMillis: own[0]!.idleMillis,
    isIndispensable: written.type === 'follow_up' && own.includes(marked[1]!),
  }));
  const exports = byInput.map(([source, own]): [string, Export] => [
    source,
    {
      stream,
      user: { source: located.source.name, alertName: written.alertName },
      rules: own.flatMap(({ marker, rule, key }) => (key === undefined ? { marker, rule } : [])),
      alerts: own.flatMap(({ marker, key }) => (key === undefined ? [] : { marker, key })),
      fields: planOf(specWith(own)).fields.filter((field) => !own.some(({ marker }) => marker === field)),
    },
  ]);
  const spec = specWith(marked);
  const derived: DerivedSource = { name, stream, spec, fields: planOf(spec).fields, inputs };
  // The copy is what a snapshot gives back, so that the two compare equal.
  return JSON.parse(JSON.stringify({ derived, exports })) as { derived: DerivedSource; exports: typeof exports };
}

/**
 * Sets `derived` and `exports` on the sources that have any. For a config with no faults. `mayHaveRepeats` says whether
 * a source may hold rsyslog's summaries of repeats.
 */
export function linkSources<Source extends LinkedSource>(
  sources: ReadonlyMap<string, Source>,
  rules: Record<string, Rule>,
  mayHaveRepeats: (source: Source) => boolean,
): void {
  const repeating = new Set([...sources.values()].filter(mayHaveRepeats).map(({ name }) => name));
  const exportsOf = new Map<string, Export[]>();
  for (const source of sources.values()) {
    const own = alertsIn(source).filter(({ alert }) => isDerived(alert, source.name));
    const links = own.map((one) => derive(one, sources, rules, repeating));
    for (const [input, one] of links.flatMap(({ exports }) => exports)) append(exportsOf, input, one);
    if (links.length > 0) source.derived = links.map(({ derived }) => derived);
    else delete source.derived;
  }
  for (const source of sources.values()) {
    for (const [name, target] of [
      [source.name, source] as const,
      ...(source.derived ?? []).map(({ name, spec }) => [name, spec] as const),
    ]) {
      if (exportsOf.has(name)) target.exports = exportsOf.get(name);
      else delete target.exports;
    }
  }
}

/** Some sources, and derived sources that they feed, each of which comes after those that feed it. */
export interface Involved {
  sources: string[];
  derived: DerivedSource[];
}

/** All that it takes to judge the alerts of the sources `names`. */
export function involvedIn(names: string[], sources: Sources): Involved {
  const all = new Map([...sources.values()].flatMap(({ derived = [] }) => derived.map((one) => [one.name, one])));
  const [derived, plain] = [new Set<DerivedSource>(), new Set(names)];
  const visit = (one: DerivedSource) => {
    if (derived.has(one)) return;
    for (const { source } of one.inputs) {
      if (all.has(source)) visit(all.get(source)!);
      else plain.add(source);
    }
    derived.add(one);
  };
  for (const name of names) for (const one of sources.get(name)?.derived ?? []) visit(one);
  return { derived: [...derived], sources: [...plain] };
}
