// Reads a time from a field's text: in the source's own pattern, or else in any spelling that has one reading.
import { messageOf } from '@logbuddy/base';
import { EPOCH_UNITS, readEpoch, readTai64n } from './epoch.ts';
import { findTime, STANDARD_PATTERN, standardText } from './find.ts';
import { readIso } from './iso.ts';
import { onlyReading, orderOfPattern, readingsOf } from './numeric-date.ts';
import { patternReader } from './pattern.ts';
import { stepsOf } from './steps.ts';
import { findZone, type TimeContext, type Zone } from './zone.ts';

export type { TimeContext };

/** Whole epoch milliseconds; NaN where the text is not a time. */
export type TimeReader = (text: string, context: TimeContext) => number;

/** Patterns that mean what the quicker ISO reader reads. */
const ISO_PATTERN = /^(?:yyyy|uuuu)[-/]MM[-/]dd(?: |'T')HH:mm:ss(?:[.,]S+)? ?[XxZ]*$/;

const ALL_DIGITS = /^\d{14}(?:\d{3})?(?!\d)/;

const CLOCK = 'H:mm[:ss[.S][,S]][ a]';
const CLOCK_ALONE = 'H:mm:ss[.S][,S][:S][[ ]a][[ ]z]';

/** Forms that need no `timestampFormat`, because none of them can mistake the day for the month. `findTime` knows more, and is slower. */
const EVERYDAY = [
  'MMM d HH:mm:ss[.S]', // syslog
  'd/MMM/yyyy:HH:mm:ss[.S][ Z]', // access logs
  `yyyy-M-d[['T'][ ]${CLOCK}[[ ]z]]`,
  `yyyy/M/d[['T'][ ]${CLOCK}[[ ]z]]`,
  "yyyyMMdd['T'HHmm[ss[.S][,S]][z]]",
  'yyyyMMddHHmmss[SSS][.S][,S][[ ]z]', // LDAP, HL7
  `[EEE[,] ]d MMM yyyy ${CLOCK}[ z[ (z)]]`, // RFC 2822
  `[EEE[,] ]d MMM yy ${CLOCK}[ z[ (z)]]`,
  `d-MMM-yyyy ${CLOCK}[ z]`, // Tomcat
  `EEE MMM d ${CLOCK}[ z] yyyy`, // ctime, date(1)
  `MMM d[,] yyyy[,] ${CLOCK}[ z]`, // java.util.logging, Cisco
];

interface TimeOptions {
  timestampFormat?: string;
  timeZone: string;
  /** A time of day with no date is read as the latest such time. */
  clockAlone?: boolean;
  /** The times are the entries' own, and not, say, due dates. So the present can show what a date such as 03/04/26 means. */
  ofEntries?: boolean;
}

/** Throws, with the reason, for a pattern or a zone that cannot be used. */
export function createTimeReader(options: TimeOptions): TimeReader {
  const { timestampFormat, timeZone } = options;
  const problem = checkTimeZone(timeZone) ?? (timestampFormat && checkTimestampFormat(timestampFormat));
  if (problem) throw new Error(problem);
  const zone = findZone(timeZone)!;
  const shift = EPOCH_UNITS.get(timestampFormat ?? '');
  const everyday = everydayReader(zone, options);
  let declared: TimeReader | undefined;
  if (shift !== undefined) declared = (text) => readEpoch(text, shift);
  else if (timestampFormat) {
    const general = patternReader(timestampFormat, zone);
    declared = !ISO_PATTERN.test(timestampFormat)
      ? general
      : (text, context) => readIso(text, zone, context) || general(text, context);
  }

  const read: TimeReader = (text, context) => {
    // No time is this long, and so a long value costs nothing.
    if (text.length > 200) return Number.NaN;
    let time = declared ? declared(text, context) : Number.NaN;
    if (Number.isNaN(time)) time = everyday(text, context);
    return Number.isNaN(time) && text !== text.trim() ? read(text.trim(), context) : time;
  };
  return read;
}

/** Reads text that is one of `findTime`'s spellings as a whole, with or without a weekday in any language before it. */
function spellingReader(zone: Zone, { timestampFormat = '', ofEntries }: Partial<TimeOptions>): TimeReader {
  const order = orderOfPattern(timestampFormat);
  const read = patternReader(STANDARD_PATTERN, zone);
  return (text, context) => {
    // `findTime` knows the dates of logcat and glog by what stands around them in a line.
    const line = /^\d{4} \d\d:/.test(text) ? `I${text}` : `${text} `;
    const found = findTime(line, line.length);
    const isWhole = found && /^[\p{L}.,\s-]*$/u.test(line.slice(0, found.start)) && found.end >= line.trimEnd().length;
    if (!isWhole) return Number.NaN;
    const times = readingsOf(found, order).map((reading) => read(standardText(reading), context));
    return times.length === 1 ? times[0]! : onlyReading(times, ofEntries ? context.now : undefined);
  };
}

function everydayReader(zone: Zone, options: Partial<TimeOptions> = {}): TimeReader {
  const patterns = options.clockAlone ? [...EVERYDAY, CLOCK_ALONE] : EVERYDAY;
  let forms: TimeReader[] | undefined;
  let last = 0;
  return (text, context) => {
    let time = readIso(text, zone, context);
    if (!Number.isNaN(time)) return time;
    time = readEpoch(text);
    // As an epoch, fourteen or seventeen digits would be centuries away: they are a date and a time.
    if (time < 1e13 || (time > 0 && !ALL_DIGITS.test(text))) return time;
    forms ??= [...patterns.map((pattern) => patternReader(pattern, zone)), spellingReader(zone, options), readTai64n];
    // A log mostly keeps to one form, so the one that fitted last is tried first.
    for (let tried = 0; tried < forms.length; tried++) {
      time = forms[last]!(text, context);
      if (!Number.isNaN(time)) break;
      last = (last + 1) % forms.length;
    }
    return time;
  };
}

/** What is wrong with a `timestampFormat`, if anything. */
export function checkTimestampFormat(pattern: string): string | undefined {
  if (EPOCH_UNITS.has(pattern)) return undefined;
  if (/^(?:epoch|unix)/i.test(pattern)) return `"${pattern}" is not one of ${[...EPOCH_UNITS.keys()].join(', ')}`;
  try {
    stepsOf(pattern);
    return undefined;
  } catch (error) {
    return `"${pattern}" is not a usable time pattern: ${messageOf(error)}`;
  }
}

/** What is wrong with a `timeZone`, if anything. */
export function checkTimeZone(name: string): string | undefined {
  return findZone(name) ? undefined : `"${name}" is not a time zone; use an IANA name such as Europe/Berlin, or UTC`;
}

const UTC = findZone('UTC')!;
const NO_CONTEXT: TimeContext = { now: 0, previous: () => undefined };

const readEveryday = everydayReader(UTC);

/** Whether a time needs no pattern. */
export function isReadableTime(text: string): boolean {
  return !Number.isNaN(readEveryday(text, NO_CONTEXT));
}

export function isClock(text: string | undefined): boolean {
  return text !== undefined && (text[2] === ':' || text[1] === ':');
}

/** Spreadsheets and firewalls put the time of day under one key and its date under another. */
export function joinDate(time: string | undefined, date: string | undefined): string | undefined {
  return isClock(time) && date && !date.includes(':') ? `${date} ${time}` : time;
}
