export const MINUTE = 60_000;
export const HOUR = 3_600_000;
export const DAY = 86_400_000;

const DAYS_BEFORE = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];

/** Milliseconds from 1970 to the start of a day; NaN for a day that does not exist. Much quicker than `Date.UTC`. */
export function startOfDay(year: number, month: number, day: number): number {
  if (!(year >= 1 && month >= 1 && month <= 12 && day >= 1)) return Number.NaN;
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  const before = DAYS_BEFORE[month - 1]! + (month > 2 ? leap : 0);
  if (before + day > DAYS_BEFORE[month]! + (month > 1 ? leap : 0)) return Number.NaN;
  const past = year - 1;
  const leapDays = (past >> 2) - ((past / 100) | 0) + ((past / 400) | 0) - 477;
  return ((year - 1970) * 365 + leapDays + before + day - 1) * DAY;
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
