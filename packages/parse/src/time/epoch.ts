import { digitAt } from './calendar.ts';

/** How many places the decimal point moves to the right to give milliseconds. */
export const EPOCH_UNITS = new Map(Object.entries({ epoch_s: 3, epoch_ms: 0, epoch_us: -3, epoch_ns: -6 }));

const SCIENTIFIC = /^(\d)(?:\.(\d+))?[eE]\+?([01]?\d)$/;

/** The start of the year 10000. */
const END = 253_402_300_800_000;

/**
 * A count since 1970, in whole milliseconds. It works on the digits, so nothing is rounded. With no `shift`, the unit is
 * the one that gives a year from 1973 to 5138; a smaller number is more likely a duration than a time.
 */
export function readEpoch(text: string, shift?: number): number {
  const { length } = text;
  // Most are whole seconds or milliseconds.
  if (length >= 9 && length <= 14 && (shift === undefined || shift >= 0)) {
    let whole = 0;
    let at = 0;
    for (; at < length; at++) {
      const digit = text.charCodeAt(at) - 48;
      if (digit >>> 0 > 9) break;
      whole = whole * 10 + digit;
    }
    const millis = (shift === undefined ? length <= 11 : shift > 0) ? whole * 1000 : whole;
    if (at === length) return millis < END ? millis : Number.NaN;
  }
  return readDigits(text, shift);
}

function readDigits(text: string, shift?: number): number {
  let point = text.length;
  for (let at = 0; at < text.length; at++) {
    if (digitAt(text, at) >= 0) continue;
    if (text.charCodeAt(at) !== 46 || point < at) return point === 1 || at === 1 ? readScientific(text, shift) : NaN;
    point = at;
  }
  if (point < (shift === undefined ? 9 : 1)) return Number.NaN;
  const digits = point + (shift ?? (point <= 11 ? 3 : point <= 14 ? 0 : point <= 17 ? -3 : -6));
  let millis = 0;
  for (let at = 0; at < digits; at++) {
    const index = at < point ? at : at + 1;
    millis = millis * 10 + (index < text.length ? text.charCodeAt(index) - 48 : 0);
  }
  return millis < END ? millis : Number.NaN;
}

function readScientific(text: string, shift?: number): number {
  const [, first, fraction = '', exponent] = SCIENTIFIC.exec(text) ?? [];
  if (first === undefined) return Number.NaN;
  const places = Number(exponent);
  return readEpoch(`${first}${fraction.slice(0, places).padEnd(places, '0')}.${fraction.slice(places)}`, shift);
}

/** A regex source for the TAI64N label that multilog, svlogd and s6-log put before each line. */
export const TAI64N = String.raw`@4000000([\da-f]{9})([\da-f]{8})`;
const WHOLE_TAI64N = new RegExp(`^${TAI64N}$`);

/** Its seconds count from 10 seconds before 1970. Leap seconds are left out, as daemontools leaves them out. */
export function readTai64n(text: string): number {
  const [, seconds = '', nanos = ''] = WHOLE_TAI64N.exec(text) ?? [];
  return (Number.parseInt(seconds, 16) - 10) * 1000 + Math.floor(Number.parseInt(nanos, 16) / 1e6);
}
