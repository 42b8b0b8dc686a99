import { buffer } from 'node:stream/consumers';
import { suggestion, UserError } from '@logbuddy/base';
import { type Check, compileCheck, type Entry, fieldsOf, OPERATORS, toNumber } from '@logbuddy/checks';
import { compileSource, type SourceConfig } from '@logbuddy/config';
import { ALL_FIELDS, headerOf, type LogFormat, MAPPED_FIELDS, readSample } from '@logbuddy/parse';
import { PLATFORMS } from '@logbuddy/sources';
import { firstBytes } from '../first-bytes.ts';
import { print } from '../output.ts';
import { chooseSource, configOf, type GlobalOptions } from '../setting.ts';

const SHOWN = 200;
const SOURCE_FIELD = /^_(?!shape$)[a-z]+$/;

const quoted = (text: string) => JSON.stringify(text.length > SHOWN ? `${text.slice(0, SHOWN)}…` : text);
const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

/** Says whether a check holds, and for each part of it what was asked and what the entry has. */
function reasons(check: Check, entry: Entry, fields: string[], present: string[]): string[] {
  const holds = (part: Check) => (compileCheck(part, fields)(entry) ? 'yes' : 'no ');
  const inner = check.all ?? check.any ?? (check.not && [check.not]);
  if (inner) {
    const parts = inner.flatMap((part) => reasons(part, entry, fields, present));
    return [`${holds(check)}  ${check.all ? 'all of' : check.any ? 'any of' : 'not'}`, ...indented(indented(parts))];
  }
  const get = (name: string) => entry.values[fields.indexOf(name)];
  const read = fieldsOf(check);
  const name = read.find((field) => get(field) !== undefined) ?? read[0];
  const value = name === undefined ? undefined : get(name);

  function found(key: string, operand: unknown): string {
    if (name === undefined) return `the time is ${new Date(entry.time).toISOString()}`;
    if (value === undefined) {
      if (SOURCE_FIELD.test(name)) return `${name} comes from the source, so a line on its own has none`;
      return `${name} is absent${MAPPED_FIELDS.some((field) => field === name) ? '' : suggestion(name, present)}`;
    }
    if (key.endsWith('Than')) return `the message has ${value.length} characters`;
    const needsNumber = /^[gl]te?$/.test(key) && !Number.isNaN(toNumber(String(operand)));
    return `${name} is ${quoted(value)}${needsNumber && Number.isNaN(toNumber(value)) ? ', which is not a number' : ''}`;
  }

  const { type: _, field, ignoreCase, ...asked } = check;
  return Object.entries(asked).map(([key, operand]) => {
    const subject = OPERATORS.some((operator) => operator === key) ? `${field} ` : '';
    const shown = key === 'matches' || key === 'pattern' ? `/${operand}/` : JSON.stringify(operand);
    const verdict = holds({ field, ignoreCase, [key]: operand });
    return `${verdict}  ${subject}${key} ${shown}${ignoreCase ? ' in any case' : ''}: ${found(key, operand)}`;
  });
}

/** A row on its own takes the header of the source's first file. */
async function withHeader(line: string, { pathInfo, logFormat }: SourceConfig): Promise<string> {
  const open = () => PLATFORMS.FILE_TEXT!.open(pathInfo, { finite: true, wake() {} });
  const start =
    pathInfo.platform === 'FILE_TEXT'
      ? await open()
          .then((files) => firstBytes(files, 65_536))
          .catch(() => {})
      : undefined;
  const header = start && headerOf(logFormat, start.bytes);
  if (header === undefined) throw new UserError('a row needs its header: give the two as two lines');
  return `${header}\n${line}`;
}

async function entriesOf(text: string, source: SourceConfig, fields: string[]): Promise<Entry[]> {
  const read = (format: LogFormat, lines: string) =>
    readSample({ ...format, encoding: undefined }, Buffer.from(lines), fields);
  // The line may be copied from the file, or from what `kubectl logs` prints.
  const wrapped = readSample({ logType: 'TEXT', envelope: source.logFormat.envelope }, Buffer.from(text), ['_stream']);
  const format = { ...source.logFormat, envelope: wrapped[0]?.values[0] ? source.logFormat.envelope : undefined };
  const entries = read(format, text);
  if (entries.length > 0 || format.logType !== 'TABLE' || text.trim() === '') return entries;
  return read(format, await withHeader(text, source));
}

export async function explain(options: GlobalOptions & { source?: string }, [line]: string[]): Promise<void> {
  const config = configOf(options);
  const source = chooseSource(config, options.source);
  const { spec } = compileSource(source, config.rules);
  const rules = new Map(
    Object.entries(config.rules).map(([name, { check }]) => [name, { check, alerts: [] as string[] }]),
  );
  for (const { alertName, rules: used } of spec.alerts) {
    for (const { name, check } of used) {
      if (!rules.has(name)) rules.set(name, { check, alerts: [] });
      rules.get(name)!.alerts.push(alertName);
    }
  }

  const builtIn = [...MAPPED_FIELDS, 'parseError', '_shape'];
  const fields = [...new Set([ALL_FIELDS, ...builtIn, ...[...rules.values()].flatMap(({ check }) => fieldsOf(check))])];
  const entries = await entriesOf(line === '-' ? String(await buffer(process.stdin)) : line!, source, fields);
  if (entries.length === 0) throw new UserError('the line holds no record');

  for (const entry of entries) {
    const values = new Map<string, string>();
    for (const name of builtIn) {
      const value = entry.values[fields.indexOf(name)];
      if (value !== undefined) values.set(name, value);
    }
    for (const [name, value] of Object.entries<string>(JSON.parse(entry.values[0]!)))
      if (!values.has(name)) values.set(name, value);
    const width = Math.min(
      30,
      [...values.keys()].reduce((most, { length }) => Math.max(most, length), 0),
    );
    const lines = [
      `As ${source.name} reads it:`,
      ...[...values].map(([name, value]) => `  ${name.padEnd(width)}  ${quoted(value)}`),
    ];
    if (!values.has('timestamp')) lines.push('  It has no readable time, so it takes that of the entry before it.');

    for (const [name, { check, alerts }] of rules) {
      const verdict = compileCheck(check, fields)(entry) ? 'matches' : 'does not match';
      const use = alerts.length > 0 ? `for ${[...new Set(alerts)].join(', ')}` : `no alert of ${source.name} uses it`;
      lines.push('', `${name}: ${verdict} (${use})`, ...indented(reasons(check, entry, fields, [...values.keys()])));
    }
    await print(entry === entries[0] ? lines : ['', ...lines]);
  }
}
