// Finds where a log's times are and how they are written, where the defaults do not read them.
import { fitsTimestampFormat, isReadableTime, joinDate } from '@logbuddy/parse';
import { keysIn, type Sample, type SampleEntry, type WrittenFormat } from './sample.ts';

const CLOCK = 'HH:mm[:ss[.S][,S]]';

/** The patterns to try. Those in one list read the same text as different dates, so only the data can choose. */
const PATTERNS = [
  [`EEE MMM d ${CLOCK} yyyy`],
  [`MMM d, yyyy ${CLOCK} a`],
  [`dd-MMM-yyyy ${CLOCK} z`],
  [`dd-MMM-yyyy ${CLOCK}`],
  [`MMM d ${CLOCK}`],
  [`dd.MM.yyyy ${CLOCK}`],
  ['dd/MM/yyyy h:mm[:ss] a', 'MM/dd/yyyy h:mm[:ss] a'],
  // JavaScript's toLocaleString, which NestJS uses.
  ['d/M/yyyy, h:mm:ss a', 'M/d/yyyy, h:mm:ss a'],
  [`d/M/yyyy, ${CLOCK}`, `M/d/yyyy, ${CLOCK}`],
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
function withDate(fields: SampleEntry['fields'], key: string): string | undefined {
  const date = Object.entries(fields).find(([name]) => /^date$/i.test(name))?.[1];
  return joinDate(fields[key], date);
}

/** `entries` are those that parse under `format`, and `keyed` says that its records have keys of their own. */
export function guessTime(format: WrittenFormat, entries: SampleEntry[], keyed: boolean, sample: Sample): TimeGuess {
  // Plain text may be mostly stack traces.
  const enough = Math.max(1, entries.length * (keyed ? 0.7 : 0.02));
  if (entries.filter(({ timestamp }) => timestamp).length >= enough) return { doubts: [] };

  // The time of the event comes before other times in nearly every log.
  const keys = keyed ? keysIn(entries) : [undefined];
  // A date with no time of day would put every entry at midnight, so it is tried last.
  const hasClock = (key?: string) => entries.some(({ fields }) => fields[key!]?.includes(':'));
  const isDay = (key?: string) => /^(?:date|day)$/i.test(key ?? '') && !hasClock(key);
  for (const key of keys.toSorted((a, b) => Number(isDay(a)) - Number(isDay(b)))) {
    const timesFor = (timestampFormat?: string) =>
      (keyed ? entries : sample.read({ ...format, defaultFields: { timestampFormat } })).flatMap(
        ({ fields }) => withDate(fields, key ?? 'timestamp') ?? [],
      );
    // A bare number counts as an epoch only where its key's name says that it is a time.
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
