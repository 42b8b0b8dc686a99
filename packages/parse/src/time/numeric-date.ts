// Dates such as 03/04/26, whose layout does not show which number is the day, the month or the year.
import { DAY, HOUR } from './calendar.ts';
import { type FoundTime, findTime } from './find.ts';

/** The order of a date's numbers: `dmy`, `mdy` or `ymd`, and with no year, `dm` or `md`. */
type Order = string;

/** No time zone is further ahead of UTC. */
const AHEAD = 15 * HOUR;
/** A time this close to the present is taken for that of a line that has just been written. */
const RECENT = 2 * DAY;

/** The orders in which programs write a date with numbers of these lengths. */
function ordersOf(date: string): Order[] {
  const [first, , last] = date.split(/\D/);
  if (last === undefined) return ['md', 'dm'];
  return first!.length === 2 && last.length === 2 ? ['mdy', 'dmy', 'ymd'] : ['mdy', 'dmy'];
}

/** The order of a Java pattern's date; undefined where the pattern says nothing about dates such as 03/04/26. */
export function orderOfPattern(pattern: string): Order | undefined {
  const parts = pattern.replace(/'[^']*'/g, '').match(/[yu]+|M+|d+/g) ?? [];
  if (parts.length < 2 || parts[0]!.length > 2 || parts.some((part) => part.startsWith('MMM'))) return undefined;
  return parts.map((part) => part[0]!.toLowerCase().replace('u', 'y')).join('');
}

/** What `found` may stand for. With an `order`, that is one time at most. */
export function readingsOf(found: FoundTime, order: Order | undefined): FoundTime[] {
  const { numericDate } = found;
  if (numericDate === undefined || (found.month !== undefined && !order)) return [found];
  const numbers = numericDate.split(/\D/);
  const orders = ordersOf(numericDate).filter((each) => !order || order.includes(each) || each.includes(order));
  return orders.map((each) => {
    const [year, month, day] = [...'ymd'].map((letter) => numbers[each.indexOf(letter)]);
    return { ...found, year, month: Number(month), day };
  });
}

/**
 * The one time among the readings of a date that can be meant, or NaN. `now` is given for an entry's own time, which
 * cannot lie in the future, and which is the present where the log is being written.
 */
export function onlyReading(times: number[], now: number | undefined): number {
  const valid = [...new Set(times)].filter((time) => !Number.isNaN(time));
  const past = now === undefined ? valid : valid.filter((time) => time <= now + AHEAD);
  const recent = now === undefined ? past : past.filter((time) => time >= now - RECENT);
  return [valid, past, recent].find(({ length }) => length === 1)?.[0] ?? Number.NaN;
}

/** A Java pattern for each way to read `text`, where that is a time with a date such as 03/04/26. */
export function rivalPatterns(text: string): string[] {
  const found = findTime(text, text.length);
  if (found?.numericDate === undefined || found.month !== undefined) return [];
  const { numericDate, clock } = found;
  const [, , , , second, fraction, half, zone] = clock;
  const clockPattern = [
    half ? 'h:mm' : 'HH:mm',
    second && ':ss',
    fraction && fraction[0] + 'S'.repeat(fraction.length - 1),
    half && ' a',
    zone?.replace(/\S.*/, 'z'),
  ].join('');
  const isDateFirst = clock.index > found.start;
  const gap = isDateFirst
    ? text.slice(found.start + numericDate.length, clock.index)
    : text.slice(clock.index + clock[0].length, found.end - numericDate.length);
  const literal = /[A-Za-z[\]]/.test(gap) ? `'${gap}'` : gap;
  const year = /\d{4}$/.test(numericDate) ? 'yyyy' : 'yy';
  return ordersOf(numericDate).map((order) => {
    const date = [...order].map((letter) => ({ y: year, m: 'MM', d: 'dd' })[letter]).join(/\D/.exec(numericDate)![0]);
    return isDateFirst ? date + literal + clockPattern : clockPattern + literal + date;
  });
}
