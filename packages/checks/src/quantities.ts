// Durations and sizes as logs write them: `1.2s`, `250µs`, `3GiB`. A number with no unit is milliseconds or bytes.
import { parseDuration } from '@logbuddy/base';
import { toNumber } from './entry.ts';

const LONGEST = 100;
const UNIT_IN_WORDS = /(nanosec|microsec|millis|[nuµμm]sec|sec|min|hour|hr|day)(?:ond|econd|ute)?s?(?![a-z])/g;
const SHORT_UNITS: Record<string, string> = { nanosec: 'ns', microsec: 'us', millis: 'ms' };
const SIZE = /^(\d+(?:\.\d+)?) ?(?:([kmgtp])(i?)b|([kmgtp])(i)|b|bytes?)$/i;

/** Milliseconds; NaN for text that is no duration. */
export function toMillis(text: string): number {
  const number = toNumber(text);
  if (!Number.isNaN(number) || text.length > LONGEST) return number;
  const negative = text[0] === '-';
  const short = text
    .slice(negative ? 1 : 0)
    .replace(UNIT_IN_WORDS, (_, word: string) => SHORT_UNITS[word] ?? (/^.sec/.test(word) ? `${word[0]}s` : word[0]!));
  return (parseDuration(short) ?? Number.NaN) * (negative ? -1 : 1);
}

/** Bytes, where `kB` is 1,000 and `KiB` or `Ki` is 1,024; NaN for text that is no size. */
export function toBytes(text: string): number {
  const number = toNumber(text);
  const size = Number.isNaN(number) && text.length <= LONGEST && SIZE.exec(text);
  if (!size) return number;
  const power = 1 + 'kmgtp'.indexOf((size[2] ?? size[4] ?? '-').toLowerCase());
  // As an exponent, so that 1.1MB is 1100000 and not 1100000.0000000002.
  return size[3] || size[5] ? Number(size[1]) * 1024 ** power : Number(`${size[1]}e${3 * power}`);
}
