import { detach } from '@logbuddy/base';

/** What a notification may show of an entry. */
export interface Sample {
  time: number;
  line?: string;
  /** The fields that the alert's summary names. */
  fields?: Record<string, string | undefined>;
  /** While it may share memory with the epoch being judged: its entry's place there, or -1 if that came earlier. */
  row?: number;
}

/** An entry as one alert sees it. It does not depend on the plan, so it can wait through a reload. */
export interface Match extends Sample {
  /** Names its group. */
  key: string;
  /** The places, among the alert's rules, of those that it matches. */
  rules: readonly number[];
  /** The fields that the alert's type reads. */
  values: readonly (string | undefined)[];
  /** How many records it stands for. */
  weight: number;
  /** Its place in the epoch being judged; -1 after that epoch. */
  row: number;
  /** Its group's id where that is known on arrival, or else -1. A type that looks it up then notes it here. */
  group: number;
}

const MAX_LINE_BYTES = 8192;

export function matchesFirstRule({ rules }: Match): boolean {
  return rules[0] === 0 || rules.includes(0);
}

/** Says that no notification will show this sample, which spares copying and journalling its line. */
export function release(sample: Sample | undefined): void {
  if (!sample) return;
  sample.line = undefined;
  sample.fields = undefined;
}

export function holdsText({ line, fields }: Sample): boolean {
  return line !== undefined || fields !== undefined;
}

/** Frees a sample of its batch's memory. False where it holds no text. */
export function detachSample(sample: Sample): boolean {
  const { line, fields } = sample;
  if (line !== undefined) sample.line = detach(cut(line));
  if (fields) for (const [name, text] of Object.entries(fields)) fields[name] = text && detach(cut(text));
  return holdsText(sample);
}

const encoder = new TextEncoder();
const scratch = new Uint8Array(MAX_LINE_BYTES);

/** The whole characters in a line's first 8 KiB. */
export function cut(line: string): string {
  return line.length * 3 <= MAX_LINE_BYTES ? line : line.slice(0, encoder.encodeInto(line, scratch).read);
}

/** Room for a line in UTF-8. A write of at most so many bytes cuts it as `cut` does. */
export function mostBytes(line: string): number {
  return Math.min(3 * line.length, MAX_LINE_BYTES);
}

export function groupKey(values: readonly (string | undefined)[], slots: readonly number[]): string {
  if (slots.length > 1) return JSON.stringify(slots.map((slot) => values[slot] ?? ''));
  return slots.length === 0 ? '' : (values[slots[0]!] ?? '');
}

export function groupValues(key: string, groupBy: readonly string[]): string[] {
  if (groupBy.length > 1) return JSON.parse(key);
  return groupBy.length === 0 ? [] : [detach(key)];
}

export function groupOf(key: string, groupBy: readonly string[]): Record<string, string> {
  return Object.fromEntries(groupValues(key, groupBy).map((value, i) => [groupBy[i]!, value]));
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
