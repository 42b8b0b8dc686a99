import { digitAt, startOfDay, timeOfDay } from './calendar.ts';
import { inWrittenZone, readOffset, type TimeContext, type Zone } from './zone.ts';

/** An offset, a zone's name or both, as Go (`+0100 CET m=+0.1`) and Java (`+01:00[Europe/Berlin]`) print them. */
const ZONE = /^ ?(?:([+-][\d:]+|Z)(?:\[[\w/+-]+\]| [\w+-]+(?: m=[+-][\d.]+)?)?|([A-Za-z][\w/:+-]*))$/;

/** Two digits that are known to lie inside `text`; far below zero where they are not digits. */
function pair(text: string, at: number): number {
  const tens = text.charCodeAt(at) - 48;
  const ones = text.charCodeAt(at + 1) - 48;
  return tens >>> 0 > 9 || ones >>> 0 > 9 ? -1e6 : tens * 10 + ones;
}

/** The last minute that was read, as written and as a local time. A log stays in one for many lines. */
let minuteText = '1970-01-01T00:00:';
let minute = 0;

function readMinute(text: string): number {
  const dash = text.charCodeAt(4);
  const gap = text.charCodeAt(10);
  if ((dash !== 45 && dash !== 47) || text.charCodeAt(7) !== dash) return Number.NaN;
  if (gap !== 84 && gap !== 32 && gap !== 116) return Number.NaN;
  if (text.charCodeAt(13) !== 58 || text.charCodeAt(16) !== 58) return Number.NaN;
  const day = startOfDay(pair(text, 0) * 100 + pair(text, 2), pair(text, 5), pair(text, 8));
  return day + timeOfDay(pair(text, 11), pair(text, 14), 0, 0);
}

/** `2026-03-01T10:00:00.123Z` and its everyday forms, with every part at its full width. NaN for anything else. */
export function readIso(text: string, zone: Zone, context: TimeContext): number {
  const length = text.length;
  if (length < 19) return Number.NaN;
  // V8 inlines `startsWith` as a loop, which is four times slower on a substring.
  if (text.indexOf(minuteText) !== 0) {
    const read = readMinute(text);
    if (Number.isNaN(read)) return read;
    minute = read;
    minuteText = Buffer.from(text.slice(0, 17), 'latin1').toString('latin1');
  }
  let at = 19;
  let millis = 0;
  if (length > 20 && (text.charCodeAt(19) | 2) === 46) {
    // After a point or a comma.
    for (let digit = digitAt(text, ++at); digit >= 0; digit = digitAt(text, ++at)) {
      if (at < 23) millis += digit * (at === 20 ? 100 : at === 21 ? 10 : 1);
    }
    if (at === 20) return Number.NaN;
  }
  const local = minute + timeOfDay(0, 0, pair(text, 17), millis);

  if (at === length) return zone(local, context);
  if (at === length - 1 && (text.charCodeAt(at) | 32) === 122) return local;
  const offset = readOffset(text, text.charCodeAt(at) === 32 ? at + 1 : at);
  if (!Number.isNaN(offset)) return local - offset;
  const [, written, name] = ZONE.exec(text.slice(at)) ?? [];
  if (name) return inWrittenZone(name, local, zone, context);
  return written === 'Z' ? local : local - readOffset(written ?? '', 0);
}
