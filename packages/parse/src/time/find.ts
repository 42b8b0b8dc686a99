// Finds a date and time in free text. It looks for a time of day first, which is quick, and then for a date next to it.
import { MONTH_WORD, monthOf } from './months.ts';
import { ZONE_WORD } from './zone.ts';

/** A time's parts as they are written. */
export interface FoundTime {
  start: number;
  end: number;
  year: string | undefined;
  month: number | undefined;
  day: string | undefined;
  /** A date such as 03/04/26, whose numbers have no fixed order. Unless its layout has a usual one, there is no `month`. */
  numericDate?: string;
  /** A zone that follows the year or comes before the date, and so is not part of `clock`. */
  zoneApart?: string;
  /** A match of `CLOCK`. */
  clock: RegExpExecArray;
}

/** An offset that some zone has. Set off from the time by a blank, any other is a number in the message. */
export const OFFSET = String.raw`[+-](?:0\d|1[0-4]):?(?:00|30|45)\b`;
const ZONE = String.raw`[Zz]\b|[+-]\d\d(?::?\d\d)?\b| (?:${OFFSET}|(?:[+-]0\d|Z)(?![^\s\]])|(?:UTC|GMT) ${OFFSET}|\((?:${OFFSET}|${ZONE_WORD})\))| ?${ZONE_WORD}\b`;

// Some programs do not pad, as in `9:5:7`. One digit is a minute only after a date, and not in an IPv6 address.
const MINUTE = String.raw`[0-5]\d|(?<=\d,?[-T ]\d\d?:)\d(?=:\d\d?(?!\d|(?::\w+){2}))`;
const SECOND = String.raw`[0-6]\d|(?<=:)\d(?![a-f]|(?::\w+){2})`;

/** Its groups are the hour, separator, minute, second, fraction, half of the day and zone. */
const CLOCK = new RegExp(
  String.raw`(?<!\d)(\d\d?)(:|[.-](?=\d\d[.-]\d\d)|(?=\d{4}(?!\d)))(${MINUTE})(?:\2(${SECOND})((?:[.,]\d{1,12}|:\d{3}(?:\d{3})?)?))?(?!\d)` +
    String.raw`(?:[ \u202f]?([AaPp])(?:[Mm]\b|\.[ \u00a0]?[Mm]\.))?(${ZONE})?`,
  'g',
);

/** What lies between a date and its time of day. */
const GAP = `(?:${[
  String.raw`[Tt_:@|/.,-]|::|[,;:]?[ \t\u00a0\u202f]{1,4}|\] ?\[|"[,;]"`,
  String.raw`,? (?:at|um|à|в|--?|@|\||Mon|Tue|Wed|Thu|Fri|Sat|Sun) `,
  // The date and the time of day are two pairs, as in `date=2026-03-01 time=10:00:00`.
  '"?(?:[,;] ?| )"?[Tt]ime"?[=:] ?"?',
].join('|')})`;
const YEAR = String.raw`(?:19|20)\d\d`;
const DAY = String.raw`[0-3]?\d`;
const AT_START = String.raw`(?<=^[\s[]{0,4})`;

const DAY_FIRST = String.raw`(${DAY})(?:\.|st|nd|rd|th)?(?: de | of | {1,2}|[-/])?(${MONTH_WORD})(?: de |,? |[-/])?(${YEAR})(?: г\.)?`;
const MONTH_FIRST = `(${MONTH_WORD})(?: {1,2}|[-/])(${DAY})(?:st|nd|rd|th)?(?:,? |[-/])(${YEAR})`;
const YEAR_FIRST = String.raw`(\d{4})[-/.:_年년] ?([01]?\d)[-/.:_月월] ?(${DAY})(?:[日일]|\.(?= ))?`;
const DOTTED = String.raw`(${DAY})\. ?([01]?\d)\. ?(${YEAR})`;
/** Not part of an address, a version or a path. With no year, it could be any two numbers, so seconds must follow. */
const NUMERIC = String.raw`(?<![\w./]|\d-)(?:\d\d?(?:/\d\d?/|-\d\d?-|\.\d\d?\.)(?:${YEAR}|\d\d)|(?:\d\d?/\d\d?|\d\d[-.]\d\d)(?=\D{1,4}\d\d?:\d\d:\d\d))`;
const NUMERIC_IN = /\d+(?:[-/.]\d+)+/;

/**
 * The spellings of a date before a time of day, each with the order of its groups. The first that fits wins. A date with
 * no groups does not show which number is the day.
 */
const DATES: [order: string, source: string][] = [
  ['ymd', YEAR_FIRST],
  ['dmy', DAY_FIRST],
  ['mdy', MONTH_FIRST],
  ['ymd', `(${YEAR})[-/ ](${MONTH_WORD})(?: {1,2}|[-/])(${DAY})`],
  ['dmy', String.raw`(${DAY})[-/]?(${MONTH_WORD})[-/]?(\d\d)`],
  ['mdy', String.raw`(${MONTH_WORD})[-/](${DAY})[-/](\d\d)`],
  // Elsewhere in a line, `12 Mar 26` is more likely a number and then syslog's date.
  ['dmy', String.raw`(?:${AT_START}|(?<=[a-z], ))(${DAY}) (${MONTH_WORD}) (\d\d)`],
  ['md', `(${MONTH_WORD})(?: {1,2}|[-/])(${DAY})(?:st|nd|rd|th)?`],
  ['md', String.raw`([01]?\d)[月월] {0,2}(${DAY})[日일]?`],
  ['dm', String.raw`(${DAY})\.?[-/ ](${MONTH_WORD})`],
  ['dmy', DOTTED],
  ['ymd', String.raw`(${YEAR})([01]\d)([0-3]\d)`],
  // MySQL and HDFS.
  ['ymd', String.raw`${AT_START}(\d\d)([01]\d)([0-3]\d)`],
  // ISO 8601 less its year, as Android's logcat writes it. Then glog, whose date follows its level's letter.
  ['md', String.raw`${AT_START}([01]\d)-([0-3]\d)(?= [\d:]{8}\.\d{3})`],
  ['md', String.raw`(?<=(?:^|[\s[])[IWEF])([01]\d)([0-3]\d)`],
  // Chromium and Electron, as in `[7:7:0301/100000.123456:ERROR:main.cc(9)]`. With no fraction or level, it may be an id.
  ['md', String.raw`(?<=^|[[:])([01]\d)([0-3]\d)(?=/\d{6}(?:\.\d{3}|:[A-Z]|(?<=^.{11}) $))`],
  ['', NUMERIC],
];

/** A date does not begin in the middle of a number or a word. */
const EDGE = String.raw`(?:(?<!\d)(?=\d)|(?<![A-Za-zÀ-žЀ-џ])(?!\d))`;
const BEFORE = DATES.map(([order, source]) => ({ order, regex: new RegExp(`(?<=(${EDGE}${source}${GAP}))`, 'y') }));
const AFTER = Object.entries({ ymd: YEAR_FIRST, dmy: DAY_FIRST, mdy: MONTH_FIRST })
  .concat([
    ['dmy', DOTTED],
    ['', NUMERIC],
  ])
  .map(([order, source]) => ({
    order,
    regex: new RegExp(String.raw`((?:,? |, ?| - |\] ?\[)(?:[A-Z][a-z]{2} )?${source})(?![\d:])`, 'y'),
  }));

/** As in `Sun Mar  1 10:00:00 2026`. A zone that is not known may come before it. */
const LATE_YEAR = new RegExp(String.raw`(?: [A-Z]{3,5})? (${YEAR})(?![\w/-]|[.:]\d)(${ZONE})?`, 'y');
/** As in `2026.03.01 web1 Mar  1 10:00:00`, where a collector has put its own date and the host before syslog's time. */
const EARLY_YEAR = new RegExp(String.raw`(?<=(?<!\d)(${YEAR_FIRST} (?:[a-z][\w.-]{0,62} )?))`, 'y');
/** As in Monit's `[CET Mar  1 10:00:00]`. */
const EARLY_ZONE = new RegExp(String.raw`(?<=(\[(${ZONE_WORD}) {1,2}))`, 'y');
/** No date before a time of day is longer. */
const LONGEST_DATE = 32;

const ISO_START = new RegExp(String.raw`\d{4}-(?!00)[01]\d-[0-3]\d[T ](?=\d\d:)${CLOCK.source}`, 'y');

/** Where the ISO 8601 time ends that starts `text`; 0 where there is none. Most logs have one, and this spares them `findTime`. */
export function endOfIsoStart(text: string): number {
  ISO_START.lastIndex = 0;
  return ISO_START.test(text) ? ISO_START.lastIndex : 0;
}

/** The first date and time that begins before `within`. One in a file's name counts only where there is no other. */
export function findTime(text: string, within: number): FoundTime | undefined {
  let inName: FoundTime | undefined;
  for (let from = 0; ; ) {
    CLOCK.lastIndex = from;
    const clock = CLOCK.exec(text);
    if (!clock || clock.index > within + LONGEST_DATE) return inName;
    const found = dateBefore(text, clock) ?? dateAfter(text, clock);
    if (found && found.start >= within) return inName;
    if (found && !isInName(text, found)) return found;
    inName ??= found;
    from = found ? found.end : clock.index + 1;
  }
}

/** As in `api.log.2026-03-01_10:00:00`, which tools such as grep put before each line. */
function isInName(text: string, { start, end }: FoundTime): boolean {
  return start > 1 && /\w[._/-]/.test(text.slice(start - 2, start)) && !text.slice(start, end).includes(' ');
}

/** Without colons, digits pass for a time of day after a date in ISO's order, with dots after any full date, and after Chromium's. */
function mayLackColons(text: string, clock: RegExpExecArray, order: string): boolean {
  if (order === 'ymd') return true;
  // An address such as 10.20.30.40 looks like a time with dots.
  if (clock[2] === '.') return order.length === 3 && !/^\.\d{1,3}$/.test(clock[5] ?? '');
  return order === 'md' && clock[2] === '' && text[clock.index - 1] === '/';
}

function dateBefore(text: string, clock: RegExpExecArray): FoundTime | undefined {
  for (const { order, regex } of BEFORE) {
    if (clock[2] !== ':' && !mayLackColons(text, clock, order)) continue;
    regex.lastIndex = clock.index;
    const date = regex.exec(text);
    const found = date && timeOf(order, date, clock, clock.index - date[1]!.length, clock.index + clock[0].length);
    if (found) return order.length === 2 ? withEarlyZone(text, withYear(text, found)) : found;
  }
  return undefined;
}

/** Adds the year to a date that has none, where the line has it after the time or in an earlier copy of the date. */
function withYear(text: string, found: FoundTime): FoundTime {
  LATE_YEAR.lastIndex = found.end;
  const late = LATE_YEAR.exec(text);
  if (late) return { ...found, year: late[1], zoneApart: late[2], end: LATE_YEAR.lastIndex };
  if (found.start < 9) return found;
  EARLY_YEAR.lastIndex = found.start;
  const [, early, year, month, day] = EARLY_YEAR.exec(text) ?? [];
  const isSameDay = Number(month) === found.month && Number(day) === Number(found.day);
  return isSameDay ? { ...found, year, start: found.start - early!.length } : found;
}

function withEarlyZone(text: string, found: FoundTime): FoundTime {
  if (found.start < 4 || found.zoneApart) return found;
  EARLY_ZONE.lastIndex = found.start;
  const early = EARLY_ZONE.exec(text);
  return early ? { ...found, zoneApart: early[2], start: found.start - early[1]!.length } : found;
}

function dateAfter(text: string, clock: RegExpExecArray): FoundTime | undefined {
  for (const { order, regex } of clock[2] === ':' ? AFTER : []) {
    regex.lastIndex = clock.index + clock[0].length;
    const date = regex.exec(text);
    const found = date && timeOf(order, date, clock, clock.index, regex.lastIndex);
    if (found) return found;
  }
  return undefined;
}

/** Undefined where the word in the month's place names none. */
function timeOf(order: string, date: RegExpExecArray, clock: RegExpExecArray, start: number, end: number) {
  const part = (letter: string) => (order.includes(letter) ? date[order.indexOf(letter) + 2] : undefined);
  const written = part('m');
  const month = written === undefined ? undefined : Number(written) || monthOf(written);
  if (written !== undefined && month === undefined) return undefined;
  const numericDate = order === '' || (order === 'dmy' && Number(written)) ? NUMERIC_IN.exec(date[1]!)?.[0] : undefined;
  return { start, end, year: part('y'), month, day: part('d'), numericDate, clock };
}

/** The Java pattern of what `standardText` gives. */
export const STANDARD_PATTERN = "[yyyy'-']M/d H:m:s.S[ a]['|'z]";

/** A time in the one spelling of `STANDARD_PATTERN`. */
export function standardText({ year, month, day, clock, zoneApart }: FoundTime): string {
  const [, hour, , minute, second = '0', fraction, half, zone = zoneApart] = clock;
  const century = year?.length !== 2 ? '' : Number(year) < 69 ? '20' : '19';
  const date = `${year ? `${century}${year}-` : ''}${month}/${day}`;
  const time = `${hour}:${minute}:${second}.${fraction?.slice(1) || '0'}`;
  return `${date} ${time}${half ? ` ${half}M` : ''}${zone ? `|${zone.replace(/[ ()]/g, '')}` : ''}`;
}

/** The time of day that `text` has at `at`, with its seconds; undefined where it has none there. */
export function clockAt(text: string, at: number): string | undefined {
  CLOCK.lastIndex = at;
  const clock = CLOCK.exec(text);
  return clock?.index === at && clock[2] === ':' && clock[4] !== undefined ? clock[0] : undefined;
}
