export const MINUTE = 60_000;
export const HOUR = 3_600_000;
export const DAY = 86_400_000;

/** The calendar repeats every 400 years. */
const FOUR_CENTURIES = 146_097 * DAY;

/** Milliseconds from 1970 to the start of a day; NaN for a day that does not exist. */
export function startOfDay(year: number, month: number, day: number): number {
  if (!(year >= 1 && month >= 1 && month <= 12 && day >= 1)) return Number.NaN;
  // `Date.UTC` reads a year below 100 as 19xx, and takes 31 April for 1 May.
  const start = Date.UTC(year + 400, month - 1, day);
  return day <= 28 || start < Date.UTC(year + 400, month, 1) ? start - FOUR_CENTURIES : Number.NaN;
}

/** Milliseconds since midnight; NaN for a time that does not exist. A leap second runs into the next minute. */
export function timeOfDay(hour: number, minute: number, second: number, millis: number): number {
  const time = hour * HOUR + minute * MINUTE + second * 1000 + millis;
  const exists = hour >= 0 && minute >= 0 && minute < 60 && second >= 0 && second <= 60 && (hour < 24 || time === DAY);
  return exists ? time : Number.NaN;
}

/** The digit at `at`, or -1. It checks the length itself, since one read past the end makes V8 slow down the caller. */
export function digitAt(text: string, at: number): number {
  const digit = at < text.length ? text.charCodeAt(at) - 48 : -1;
  return digit >= 0 && digit <= 9 ? digit : -1;
}
