import { DAY, digitAt, HOUR, startOfDay, timeOfDay } from './calendar.ts';
import { DatePart, stepsOf } from './steps.ts';
import { inWrittenZone, readOffset, type TimeContext, type Zone } from './zone.ts';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');
const ZONE_NAME = /(?:GMT|UTC)[+-][\d:]+|[A-Za-z]+(?:\/[\w+-]+)*/y;
const ABSENT = -1;

/** The three letters at `at` as one number, whatever their case. */
function initials(text: string, at: number): number {
  return ((text.charCodeAt(at) | 32) << 16) ^ ((text.charCodeAt(at + 1) | 32) << 8) ^ (text.charCodeAt(at + 2) | 32);
}

const MONTH_INITIALS = MONTHS.map((name) => initials(name, 0));
const WEEKDAY_INITIALS = WEEKDAYS.map((name) => initials(name, 0));

/** Reads text that fits a Java date pattern from start to end; NaN for other text. Throws for a bad pattern. */
export function patternReader(pattern: string, zone: Zone): (text: string, context: TimeContext) => number {
  const steps = stepsOf(pattern);
  const parts = new Int32Array(DatePart.Nanos);
  let offset = Number.NaN;
  let zoneName: string | undefined;
  let lastText: string | undefined;

  /** Where the steps from `first` to `last` end in the text, or -1. */
  function run(text: string, start: number, first: number, last: number): number {
    const length = text.length;
    let at = start;
    for (let i = first; i < last; i++) {
      const { part, least, most, value } = steps[i]!;
      const from = at;
      if (part === DatePart.Optional) {
        const end = run(text, at, i + 1, i + 1 + value);
        if (end >= 0) at = end;
        // A section that fails half-way leaves nothing behind.
        else
          for (let j = i + 1; j <= i + value; j++) if (steps[j]!.part < DatePart.Nanos) parts[steps[j]!.part] = ABSENT;
        i += value;
      } else if (at >= length) {
        return -1;
      } else if (part === DatePart.Literal) {
        const code = text.charCodeAt(at++);
        if (code !== value && !(value >= 65 && value <= 90 && code === value + 32)) return -1;
      } else if (part <= DatePart.Fraction) {
        let number = 0;
        for (let digit = digitAt(text, at); digit >= 0 && at - from < most; digit = digitAt(text, ++at)) {
          if (part !== DatePart.Fraction || at - from < 3) number = number * 10 + digit;
        }
        if (at - from < least) return -1;
        if (part === DatePart.Fraction)
          parts[DatePart.Millis] = number * (at - from > 2 ? 1 : at - from > 1 ? 10 : 100);
        else if (part === DatePart.Nanos) parts[DatePart.Millis] = number / 1e6;
        else parts[part] = part === DatePart.Year && most === 2 ? number + (number < 69 ? 2000 : 1900) : number;
      } else if (part === DatePart.Blanks) {
        // Java and JavaScript put a narrow no-break space before AM and PM.
        while (at < length && (text.charCodeAt(at) === 32 || text.charCodeAt(at) === 0x202f)) at++;
        if (at === from) return -1;
      } else if (part === DatePart.HalfName) {
        const half = ['AM', 'PM'].indexOf(text.slice(at, at + 2).toUpperCase());
        if (half < 0) return -1;
        parts[DatePart.Half] = half;
        at += 2;
      } else if (part === DatePart.Zone) {
        if (text.charCodeAt(at) < 65) {
          for (at++; digitAt(text, at) >= 0 || (digitAt(text, at + 1) >= 0 && text.charCodeAt(at) === 58); ) at++;
          const written = readOffset(text, from, at);
          if (Number.isNaN(written)) return -1;
          offset = written;
        } else {
          ZONE_NAME.lastIndex = at;
          if (!ZONE_NAME.test(text)) return -1;
          at = ZONE_NAME.lastIndex;
          zoneName = text.slice(from, at);
        }
      } else {
        if (at + 3 > length) return -1;
        const isMonth = part === DatePart.MonthName;
        const index = (isMonth ? MONTH_INITIALS : WEEKDAY_INITIALS).indexOf(initials(text, at));
        if (index < 0) return -1;
        const name = (isMonth ? MONTHS : WEEKDAYS)[index]!;
        at += 3;
        while (at < length && at - from < name.length && (text.charCodeAt(at) | 32) === name.charCodeAt(at - from))
          at++;
        if (isMonth) parts[DatePart.Month] = index + 1;
      }
    }
    return at;
  }

  function toEpoch(local: number, context: TimeContext): number {
    if (!Number.isNaN(offset)) return local - offset;
    return zoneName === undefined ? zone(local, context) : inWrittenZone(zoneName, local, zone, context);
  }

  function dayIn(year: number): number {
    const ordinal = parts[DatePart.DayOfYear]!;
    if (ordinal === ABSENT) return startOfDay(year, parts[DatePart.Month]!, parts[DatePart.Day]!);
    const day = startOfDay(year, 1, 1) + (ordinal - 1) * DAY;
    return ordinal > 0 && day < startOfDay(year + 1, 1, 1) ? day : Number.NaN;
  }

  return (text, context) => {
    // A busy log gives the same second many times in a row.
    if (text !== lastText) {
      for (let i = 0; i < DatePart.Nanos; i++) parts[i] = ABSENT;
      offset = Number.NaN;
      zoneName = undefined;
      lastText = undefined;
      if (run(text, 0, 0, steps.length) !== text.length) return Number.NaN;
      lastText = text;
    }

    let hour = Math.max(parts[DatePart.Hour]!, 0);
    if (parts[DatePart.Half] !== ABSENT && hour <= 12) hour = (hour % 12) + parts[DatePart.Half]! * 12;
    if (hour === 24 && pattern.includes('k')) hour = 0;
    const minute = Math.max(parts[DatePart.Minute]!, 0);
    const time = timeOfDay(hour, minute, Math.max(parts[DatePart.Second]!, 0), Math.max(parts[DatePart.Millis]!, 0));
    if (parts[DatePart.Year] !== ABSENT) return toEpoch(dayIn(parts[DatePart.Year]!) + time, context);

    // The latest year, or day, that does not put the time in the future. No offset is as large as a day.
    const dated = parts[DatePart.Day] !== ABSENT || parts[DatePart.DayOfYear] !== ABSENT;
    const limit = context.now + (dated ? DAY : HOUR);
    const latest = dated ? 1970 + Math.floor((limit + 3 * DAY) / (365.2425 * DAY)) : Math.floor(limit / DAY) + 1;
    // Leap days are up to eight years apart.
    for (let back = 0; back <= 9; back++) {
      const local = (dated ? dayIn(latest - back) : (latest - back) * DAY) + time;
      const epoch = local < limit + DAY ? toEpoch(local, context) : Number.NaN;
      if (epoch <= limit) return epoch;
    }
    return Number.NaN;
  };
}
