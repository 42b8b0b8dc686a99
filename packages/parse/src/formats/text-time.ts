// Where a line of free text has its time.
import { EPOCH_UNITS, TAI64N } from '../time/epoch.ts';
import { clockAt, endOfIsoStart, findTime, OFFSET } from '../time/find.ts';
import { sourceOf, stepsOf } from '../time/steps.ts';

/** A time begins within this many characters of the line's start. */
const WITHIN = 100;

export interface Span {
  start: number;
  end: number;
}

/** What may come before a time that counts as starting its line. */
const LEAD = /^\s{0,20}[[(]?/;
/** A date and a time with nothing between their numbers, as in `20260301100000.123Z`. */
const ALL_DIGITS = String.raw`(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d[0-5]\d[0-6]\d(?:\d{3}|\.\d{1,9})?(?:Z| ?${OFFSET})?`;
/** Seconds to nanoseconds since 1970, for the years from 2001 to 2065; or `ALL_DIGITS`; or TAI64N. */
const EPOCH = new RegExp(
  String.raw`(?:[12]\d{9}(?:\.\d{1,9}|\d{3}|\d{6}|\d{9})?|${ALL_DIGITS}|${TAI64N})(?![\w-]|\.\d)`,
  'y',
);

function matchFrom(regex: RegExp, line: string, from: number): Span | undefined {
  regex.lastIndex = from;
  const match = regex.exec(line);
  return match && match.index < WITHIN ? { start: match.index, end: regex.lastIndex } : undefined;
}

/** A pattern with a day is looked for anywhere. An epoch or a time of day alone could be any number or duration there. */
function declaredRegex(pattern: string): RegExp {
  if (EPOCH_UNITS.has(pattern)) return /\d+(?:\.\d+)?(?![\w-])/y;
  const hasDay = /[dD]/.test(pattern.replace(/'[^']*'/g, ''));
  return new RegExp(String.raw`(?<!\d)${sourceOf(stepsOf(pattern))}(?![.:]?\d)`, hasDay ? 'gi' : 'yi');
}

/** Makes the function that finds a line's time: the first in any usual spelling, or in the source's own `pattern`. */
export function timeFinder(pattern: string | undefined): (line: string) => Span | undefined {
  const declared = pattern ? declaredRegex(pattern.trim()) : undefined;
  return (line) => {
    const isoEnd = declared ? 0 : endOfIsoStart(line);
    if (isoEnd > 0) return { start: 0, end: isoEnd };
    const usual = findTime(line, WITHIN);
    const lead = LEAD.exec(line)![0].length;
    const own = declared && matchFrom(declared, line, declared.sticky ? lead : 0);
    // The usual spelling may go on past the pattern, with a zone that must not be left behind.
    const isCovered = own && usual && usual.start <= own.start && usual.end > own.end;
    if (own && !isCovered && !(usual && usual.end <= own.start)) return own;
    if (usual && usual.start <= lead) return usual;
    const clock = /^\d\d?:/.test(line.slice(lead, lead + 3)) ? clockAt(line, lead) : undefined;
    if (!clock) return matchFrom(EPOCH, line, lead) ?? usual;
    // A process manager such as PM2 puts the time of day before a line that has it again, with its date.
    return usual?.clock[0].startsWith(clock.slice(0, 8)) ? usual : { start: lead, end: lead + clock.length };
  };
}
