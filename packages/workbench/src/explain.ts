// Explains a line: the fields that a source reads from it, and why each rule does or does not match.
import { UserError } from '@logbuddy/base';
import { type Check, compileMatcher, type Entry, fieldsOf, type Rule } from '@logbuddy/checks';
import { compileSource, type SourceConfig } from '@logbuddy/config';
import { type EngineSpec, nameUnder } from '@logbuddy/engine';
import { MASK } from '@logbuddy/notify';
import { ALL_FIELDS, headerOf, type LogFormat, readSample } from '@logbuddy/parse';
import { BUILT_IN, isUnknown, type Verdict, verdictsOf } from './verdicts.ts';

export interface Explanation {
  fields: [name: string, value: string][];
  /** The line holds the mask that notifications show in place of a secret. */
  masked: boolean;
  /** The most relevant rules first, each with the alerts of this source that use it. `unknown` is as in a verdict. */
  rules: { name: string; matches: boolean; unknown?: boolean; alerts: string[]; verdicts: Verdict[] }[];
  /** How many more rules there are, none of which matches the line as it is given. */
  unlisted: number;
  /** The fields that the source's alerts read. */
  values: Map<string, string | undefined>;
}

export interface ExplainOptions {
  /** The file that the line is taken to be from, and the first bytes of that file, where a table has its header. */
  file?: string;
  start?: Buffer;
  /** Rules whose name, or whose alert's name, holds this text are listed first. */
  rule?: string;
  mostRecords?: number;
}

/** Of the rules that do not match, only this many are listed. */
const MOST_MISSES = 20;
const MOST_JUDGED = 500;

/** Pasted text is no longer in the log's encoding, and may come from the file or from what `kubectl logs` prints. */
export function pastedFormat(text: string, format: LogFormat): LogFormat {
  const { envelope } = format;
  const [first] = readSample({ logType: 'TEXT', envelope }, Buffer.from(text), ['parseError']);
  const isWrapped = first !== undefined && first.values[0] === undefined;
  return { ...format, encoding: undefined, envelope: isWrapped ? envelope : undefined };
}

function entriesOf(text: string, logFormat: LogFormat, fields: string[], { file, start }: ExplainOptions): Entry[] {
  const format = pastedFormat(text, logFormat);
  const read = (lines: string) => readSample(format, Buffer.from(lines), fields, file);
  const entries = read(text);
  if (format.logType !== 'TABLE' || text.trim() === '') return entries;
  // Without a header before them, pasted rows would be read as the header or, if they hold a time, be refused.
  const error = entries[0]?.values[fields.indexOf('parseError')];
  if (entries.length > 0 && !error?.includes('no header')) return entries;
  const header = start && headerOf(logFormat, start);
  if (header === undefined) throw new UserError('a row needs its header: give the two as two lines');
  return read(`${header}\n${text}`);
}

type AlertSpec = EngineSpec['alerts'][number];

/** Whether an alert only hands each of its matches on to others, as the inputs of a Sigma correlation may. */
const isRelay = ({ type, silent, passes, rules, timeWindowMillis, cooldownMillis }: AlertSpec) =>
  type === 'count' && silent && passes && rules.length === 1 && timeWindowMillis === undefined && cooldownMillis === 0;

/** Every named rule, and the source's inline checks, with the alerts that use each on this source, also through others. */
function rulesOf(spec: EngineSpec, defined: Record<string, Rule>): { name: string; check: Check; alerts: string[] }[] {
  const rules = new Map(
    Object.entries(defined).map(([name, { check }]) => [name, { check, alerts: new Set<string>() }]),
  );
  /** For each alert's key: the names of its rules, and of those behind the alerts that feed it. */
  const behind = new Map<string, Set<string>>();
  const namesOf = (key: string, used: AlertSpec['rules']) =>
    used.flatMap(({ name: own, inline, check, alerts: feeders }) => {
      if (feeders) return feeders.flatMap((feeder) => [...(behind.get(feeder) ?? [])]);
      // Two inline checks may have one description.
      const isTaken = inline && rules.has(own) && JSON.stringify(rules.get(own)!.check) !== JSON.stringify(check);
      const name = isTaken ? `${own} (${key})` : own;
      if (!rules.has(name)) rules.set(name, { check, alerts: new Set() });
      return name;
    });
  for (const alert of spec.alerts) {
    const names = new Set(namesOf(alert.key, alert.rules));
    behind.set(alert.key, names);
    if (!isRelay(alert)) for (const name of names) rules.get(name)!.alerts.add(alert.alertName);
  }
  for (const { user, rules: exported, alerts } of spec.exports ?? []) {
    const alertName = nameUnder(spec.source, user);
    // A composite uses the rules of the alerts that it names.
    const operands = alerts.flatMap(({ key }) => [...(behind.get(key) ?? [])]);
    const own = namesOf(
      alertName,
      exported.map(({ rule }) => rule),
    );
    for (const name of [...own, ...operands]) rules.get(name)!.alerts.add(alertName);
  }
  return [...rules].map(([name, { check, alerts }]) => ({ name, check, alerts: [...alerts] }));
}

/** The share of a rule's conditions that hold. */
function nearnessOf(verdicts: Verdict[]): number {
  const shares = verdicts.map(({ holds, asked, parts }) =>
    holds ? 1 : parts && asked !== 'not' ? nearnessOf(parts) : 0,
  );
  return shares.reduce((sum, share) => sum + share, 0) / shares.length;
}

/** How a source reads each record of `text`, and what its rules make of it. */
export function explainLines(
  text: string,
  { source, rules: defined }: { source: SourceConfig; rules: Record<string, Rule> },
  options: ExplainOptions = {},
): Explanation[] {
  const { spec, job } = compileSource(source, defined);
  const rules = rulesOf(spec, defined);
  const checks = rules.map(({ check }) => check);
  const fields = [...new Set([ALL_FIELDS, ...BUILT_IN, '_file', ...checks.flatMap(fieldsOf), ...job.plan.fields])];
  const entries = entriesOf(text, source.logFormat, fields, options);
  const { mostRecords = Infinity } = options;
  if (entries.length === 0) throw new UserError('the line holds no record');
  if (entries.length > mostRecords)
    throw new UserError(`these are ${entries.length} records, and at most ${mostRecords} are explained at once`);

  const matcher = compileMatcher(checks, fields);
  const wanted = options.rule?.toLowerCase();
  const isWanted = (...names: string[]) => !!wanted && names.some((name) => name.toLowerCase().includes(wanted));
  return entries.map((entry) => {
    const get = (name: string) => entry.values[fields.indexOf(name)];
    const present = new Map(BUILT_IN.flatMap((name) => (get(name) === undefined ? [] : [[name, get(name)!]])));
    for (const [name, value] of Object.entries<string>(JSON.parse(entry.values[0]!)))
      if (!present.has(name)) present.set(name, value);
    if (get('_file') !== undefined) present.set('_file', get('_file')!);
    const masked = text.includes(MASK);
    const isMaskInValue = !present.has('parseError') && [...present.values()].some((value) => value.includes(MASK));
    const sample = { entry, fields, present: [...present.keys()], hidesFields: masked && !isMaskInValue };
    const matching = new Set(matcher(entry));
    const ranked = rules.map(({ name, check, alerts }, i) => {
      const rule = { name, matches: matching.has(i), alerts };
      const first = 8 * Number(isWanted(name, ...alerts)) + 4 * Number(rule.matches) + 2 * Number(alerts.length > 0);
      return { rule, check, first };
    });
    // Verdicts are slow to work out, so of thousands of rules only the likeliest get them.
    const judged = ranked
      .sort((a, b) => b.first - a.first)
      .filter(({ rule }, place) => rule.matches || place < MOST_JUDGED)
      .map(({ rule, check, first }) => {
        const verdicts = verdictsOf(check, sample);
        const unknown = isUnknown(verdicts);
        return { rule: { ...rule, unknown, verdicts }, rank: first + (unknown ? 1 : 0) + nearnessOf(verdicts) / 2 };
      });
    let misses = 0;
    const listed = judged
      .sort((a, b) => b.rank - a.rank)
      .flatMap(({ rule }) => (rule.matches || ++misses <= MOST_MISSES ? rule : []));
    return {
      fields: [...present],
      masked,
      rules: listed,
      unlisted: rules.length - listed.length,
      values: new Map(job.plan.fields.map((name) => [name, get(name)])),
    };
  });
}
