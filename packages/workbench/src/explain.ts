// Explains a line: the fields that a source reads from it, and why each rule does or does not match.
import { suggestion, UserError } from '@logbuddy/base';
import {
  type Check,
  compileCheck,
  compileMatcher,
  type Entry,
  fieldsOf,
  isComparable,
  OPERATORS,
  partsOf,
  type Rule,
  scaleOf,
} from '@logbuddy/checks';
import { compileSource, type SourceConfig } from '@logbuddy/config';
import { ALL_FIELDS, headerOf, type LogFormat, MAPPED_FIELDS, readSample } from '@logbuddy/parse';

/** Whether a check holds. One that joins others has `parts`; any other says what it `found`. */
export interface Verdict {
  holds: boolean;
  asked: string;
  found?: string;
  parts?: Verdict[];
}

export interface Explanation {
  fields: [name: string, value: string][];
  /** With the alerts of this source that use each. */
  rules: { name: string; matches: boolean; alerts: string[]; verdicts: Verdict[] }[];
  /** How many imported rules do not match and are not among `rules`. */
  unlisted: number;
  /** The fields that the source's alerts read. */
  values: Map<string, string | undefined>;
}

/** Reads the first bytes of the source's log, where a table has its header. Undefined where that is not possible. */
type ReadStart = () => Promise<Buffer | undefined>;

const SHOWN = 200;
/** Of more imported rules than this, only those that match are explained. */
const MOST_IMPORTED = 20;
const BUILT_IN: string[] = [...MAPPED_FIELDS, 'parseError', '_shape'];
const SOURCE_FIELD = /^_(?!shape$)[a-z]+$/;

export const quoted = (text: string) => JSON.stringify(text.length > SHOWN ? `${text.slice(0, SHOWN)}…` : text);

/** Says whether a check holds, and for each part of it what was asked and what the entry has. */
function verdictsOf(check: Check, entry: Entry, fields: string[], present: string[]): Verdict[] {
  const holds = (part: Check) => compileCheck(part, fields)(entry);
  const inner = partsOf(check);
  if (inner) {
    const parts = inner.flatMap((part) => verdictsOf(part, entry, fields, present));
    return [{ holds: holds(check), asked: check.all ? 'all of' : check.any ? 'any of' : 'not', parts }];
  }
  const get = (name: string) => entry.values[fields.indexOf(name)];
  const read = fieldsOf(check);
  const name = (check.pattern !== undefined && read.find((field) => get(field) !== undefined)) || read[0];
  const value = name === undefined ? undefined : get(name);

  const { type: _, name: __, field, ignoreCase, timePart, ...asked } = check;

  function found(key: string, operand: unknown): string {
    if (name === undefined) return `the time is ${new Date(entry.time).toISOString()}`;
    if (value === undefined) {
      if (SOURCE_FIELD.test(name)) return `${name} comes from the source, so a line on its own has none`;
      return `${name} is absent${BUILT_IN.includes(name) ? '' : suggestion(name, present)}`;
    }
    if (key.endsWith('Than')) return `the message has ${value.length} characters`;
    const has = `${name} is ${quoted(value)}`;
    if (key.endsWith('Field')) {
      const other = get(String(operand));
      return `${has}, and ${operand} is ${other === undefined ? 'absent' : quoted(other)}`;
    }
    return isComparable({ timePart, [key]: operand }, value)
      ? has
      : `${has}, which is not ${scaleOf(String(operand))!.name}`;
  }

  return Object.entries(asked).map(([key, operand]) => {
    const subject = OPERATORS.some((operator) => operator === key)
      ? `${timePart ? `the ${timePart} of ` : ''}${field} `
      : '';
    const shown = key === 'matches' || key === 'pattern' ? `/${operand}/` : JSON.stringify(operand);
    return {
      holds: holds({ field, ignoreCase, timePart, [key]: operand }),
      asked: `${subject}${key} ${shown}${ignoreCase ? ' in any case' : ''}`,
      found: found(key, operand),
    };
  });
}

/** Pasted text is no longer in the log's encoding, and may come from the file or from what `kubectl logs` prints. */
export function pastedFormat(text: string, format: LogFormat): LogFormat {
  const { envelope } = format;
  const [first] = readSample({ logType: 'TEXT', envelope }, Buffer.from(text), ['parseError']);
  const isWrapped = first !== undefined && first.values[0] === undefined;
  return { ...format, encoding: undefined, envelope: isWrapped ? envelope : undefined };
}

async function entriesOf(text: string, logFormat: LogFormat, fields: string[], readStart: ReadStart): Promise<Entry[]> {
  const format = pastedFormat(text, logFormat);
  const entries = readSample(format, Buffer.from(text), fields);
  if (entries.length > 0 || format.logType !== 'TABLE' || text.trim() === '') return entries;
  // A row on its own takes the header of the source's first file.
  const bytes = await readStart();
  const header = bytes && headerOf(logFormat, bytes);
  if (header === undefined) throw new UserError('a row needs its header: give the two as two lines');
  return readSample(format, Buffer.from(`${header}\n${text}`), fields);
}

/** How a source reads each record of `text`, and what every rule makes of it. */
export async function explainLines(
  text: string,
  { source, rules: defined }: { source: SourceConfig; rules: Record<string, Rule> },
  readStart: ReadStart,
  mostRecords = Infinity,
): Promise<Explanation[]> {
  const { spec, job } = compileSource(source, defined);
  const rules = new Map(
    Object.entries(defined).map(([name, { check }]) => [
      name,
      { check, alerts: new Set<string>(), onlyIfMatching: false },
    ]),
  );
  const hidden = source.imported && source.imported.count > MOST_IMPORTED ? source.imported.origins : {};
  for (const { key, alertName, rules: used } of spec.alerts) {
    for (const { name: own, check } of used) {
      // Two inline checks may have one description.
      const isTaken = rules.has(own) && JSON.stringify(rules.get(own)!.check) !== JSON.stringify(check);
      const name = isTaken ? `${own} (${key})` : own;
      if (!rules.has(name)) rules.set(name, { check, alerts: new Set(), onlyIfMatching: Object.hasOwn(hidden, key) });
      rules.get(name)!.alerts.add(alertName);
    }
  }

  const checked = [...rules.values()].flatMap(({ check }) => fieldsOf(check));
  const fields = [...new Set([ALL_FIELDS, ...BUILT_IN, ...checked, ...job.plan.fields])];
  const entries = await entriesOf(text, source.logFormat, fields, readStart);
  if (entries.length === 0) throw new UserError('the line holds no record');
  if (entries.length > mostRecords)
    throw new UserError(`these are ${entries.length} records, and at most ${mostRecords} are explained at once`);

  const all = [...rules];
  const matcher = compileMatcher(
    all.map(([, { check }]) => check),
    fields,
  );
  return entries.map((entry) => {
    const matching = new Set(matcher(entry).map((i) => all[i]![0]));
    const listed = all.filter(([name, { onlyIfMatching }]) => !onlyIfMatching || matching.has(name));
    const get = (name: string) => entry.values[fields.indexOf(name)];
    const present = new Map(BUILT_IN.flatMap((name) => (get(name) === undefined ? [] : [[name, get(name)!]])));
    for (const [name, value] of Object.entries<string>(JSON.parse(entry.values[0]!)))
      if (!present.has(name)) present.set(name, value);
    return {
      fields: [...present],
      unlisted: all.length - listed.length,
      rules: listed.map(([name, { check, alerts }]) => ({
        name,
        matches: matching.has(name),
        alerts: [...alerts],
        verdicts: verdictsOf(check, entry, fields, [...present.keys()]),
      })),
      values: new Map(job.plan.fields.map((name) => [name, get(name)])),
    };
  });
}
