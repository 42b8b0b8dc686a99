import { type FormatChoice, fitsTimestampFormat, isReadableTime, joinDate } from '@logbuddy/parse';
import type { Seen } from './guess-format.ts';

const CLOCK = 'HH:mm[:ss[.S][,S]]';

/** Patterns worth trying. Those in one list read the same text differently, so only the data can choose among them. */
const PATTERNS = [
  [`EEE MMM d ${CLOCK} yyyy`],
  [`MMM d, yyyy ${CLOCK} a`],
  [`dd-MMM-yyyy ${CLOCK} z`],
  [`dd-MMM-yyyy ${CLOCK}`],
  [`MMM d ${CLOCK}`],
  [`dd.MM.yyyy ${CLOCK}`],
  ['dd/MM/yyyy h:mm[:ss] a', 'MM/dd/yyyy h:mm[:ss] a'],
  [`dd/MM/yyyy ${CLOCK}`, `MM/dd/yyyy ${CLOCK}`],
  [`dd-MM-yyyy ${CLOCK}`, `MM-dd-yyyy ${CLOCK}`],
  [`dd/MM/yy ${CLOCK}`, `MM/dd/yy ${CLOCK}`, `yy/MM/dd ${CLOCK}`],
  ['yyMMdd HHmmss'],
];

export interface TimeGuess {
  timestamp?: string;
  timestampFormat?: string;
  doubts: string[];
}

export function hasOffset(time: string): boolean {
  return /^\d+(?:\.\d+)?(?:e\+?\d+)?$|:\d\d(?:[.,]\d+)? ?(?:Z|[+-]\d\d|UTC|GMT)/i.test(time.slice(0, 200));
}

/** A key's value as the parser reads it: a time of day goes after the record's `date`. */
function withDate(fields: Seen['fields'], key: string): string | undefined {
  const date = Object.entries(fields).find(([name]) => /^date$/i.test(name))?.[1];
  return joinDate(fields[key], date);
}

/** Where the log's times are and how they are written, if the defaults do not find them. */
export function guessTime(
  format: FormatChoice,
  all: Seen[],
  keyed: boolean,
  read: (format: FormatChoice) => Seen[],
): TimeGuess {
  const entries = all.filter(({ parseError }) => parseError === undefined);
  // Plain text may be mostly stack traces.
  const enough = Math.max(1, entries.length * (keyed ? 0.8 : 0.02));
  if (entries.filter(({ timestamp }) => timestamp).length >= enough) return { doubts: [] };

  // The time of the event comes before other times in nearly every log.
  const keys = keyed ? [...new Set(entries.flatMap(({ fields }) => Object.keys(fields)))] : [undefined];
  // A date with no time of day would put every entry at midnight, so it is tried last.
  const hasClock = (key?: string) => entries.some(({ fields }) => fields[key!]?.includes(':'));
  const isDay = (key?: string) => /^(?:date|day)$/i.test(key ?? '') && !hasClock(key);
  for (const key of keys.toSorted((a, b) => Number(isDay(a)) - Number(isDay(b)))) {
    const timesFor = (timestampFormat?: string) =>
      (keyed ? entries : read({ ...format, defaultFields: { timestampFormat } })).flatMap(
        ({ fields }) => withDate(fields, key ?? 'timestamp') ?? [],
      );
    // A number is a time only by its key's word.
    const isTime = (text: string) =>
      isReadableTime(text) && (/[^\d.]/.test(text) || /time|date|epoch|ts\b|_at$/i.test(key!));
    if (keyed && timesFor().filter(isTime).length >= enough) return { timestamp: key, doubts: [] };

    for (const rivals of PATTERNS) {
      const times = timesFor(rivals[0]);
      const fits = rivals.map((pattern) => times.filter(fitsTimestampFormat(pattern)));
      const most = Math.max(...fits.map(({ length }) => length));
      if (most < enough) continue;
      const best = rivals.filter((_, i) => fits[i]!.length === most);
      if (best.length === 1) return { timestamp: key, timestampFormat: best[0], doubts: [] };
      const example = fits.flat()[0];
      const choices = best.map((pattern) => `"${pattern}"`).join(' or ');
      return {
        timestamp: key,
        doubts: [`${example} does not show which is the day: set defaultFields.timestampFormat to ${choices}`],
      };
    }
  }
  const how = keyed ? 'set defaultFields.timestamp and timestampFormat' : 'set defaultFields.timestampFormat';
  return { doubts: [`no time was found, so entries take the time at which they are read: ${how}`] };
}
