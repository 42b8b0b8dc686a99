import { formatDuration } from '@logbuddy/base/duration';
import { printable } from '@logbuddy/base/text';

const formats = new Map<string, Intl.DateTimeFormat>();
const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const rough = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const fractional = new Intl.NumberFormat('en', { maximumSignificantDigits: 12 });
const day = { month: 'short', day: 'numeric' } as const;

/** Formats are cached, as making one takes far longer than using it. */
function clockOf(date: Date, more: Intl.DateTimeFormatOptions): string {
  const key = JSON.stringify(more);
  if (!formats.has(key))
    formats.set(
      key,
      new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23', ...more }),
    );
  return formats.get(key)!.format(date);
}

/** Shows control characters and changes of direction, with which a line could pass for another. */
export const visibleText = (text: string): string => text.split(/\r?\n/).map(printable).join('\n');

/** A number in full. Twelve digits drop only the error of floating-point sums, as in 0.30000000000000004. */
export const figure = (value: number): string => (Number.isInteger(value) ? whole : fractional).format(value);

/** Three digits, for a number that is an estimate anyway. */
export const estimate = (value: number): string => rough.format(value);

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const sentence = (text: string): string =>
  `${text[0]?.toUpperCase()}${text.slice(1)}${/[.!?]$/.test(text) ? '' : '.'}`;

export function bytes(count: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(count, 1)) / 3));
  return `${Number((count / 1000 ** power).toPrecision(3))} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** In the browser's time zone, with the day unless that is today, and the year unless that is this one. */
export function shortTime(time: string | number, seconds = false): string {
  const [date, now] = [new Date(time), new Date()];
  const isToday = date.toDateString() === now.toDateString();
  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return clockOf(date, { ...(!isToday && day), year, ...(seconds && { second: '2-digit' }) });
}

export function fullTime(time: string | number): string {
  return clockOf(new Date(time), {
    ...day,
    year: 'numeric',
    second: '2-digit',
    timeZoneName: 'short',
  });
}

/** The value of a `datetime-local` field, which is in the browser's time zone. */
export function localInput(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** `5m ago`, `in 2h` */
export function relativeTime(time: string | number): string {
  const millis = Date.now() - new Date(time).getTime();
  const size = Math.abs(millis);
  if (size < 5000) return 'just now';
  const unit = [86_400_000, 3_600_000, 60_000].find((one) => size >= (one > 60_000 ? 2 * one : one)) ?? 1000;
  const amount = formatDuration(Math.round(size / unit) * unit);
  return millis > 0 ? `${amount} ago` : `in ${amount}`;
}

/** A value as one line of YAML. */
export function flowText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flowText).join(', ')}]`;
  if (typeof value === 'object' && value)
    return `{ ${Object.entries(value)
      .map(([key, inner]) => `${flowText(key)}: ${flowText(inner)}`)
      .join(', ')} }`;
  const isPlain = typeof value === 'string' && /^(?!(?:true|false|null)$)[a-z_][\w.-]*$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}
