// Finds where a log's times are and how they are written, where the defaults do not read them.
import { isReadableTime, joinDate, rivalPatterns } from '@logbuddy/parse';
import { chooseDateOrder } from './date-order.ts';
import { valuesOf } from './guess-keys.ts';
import { guessPlace } from './guess-place.ts';
import { keysIn, readerIn, type Sample, type SampleEntry, share } from './sample.ts';

export interface TimeGuess {
  /** The key that holds the time. */
  timestamp?: string;
  timestampFormat?: string;
  /** The key that holds the date, where the time is a time of day and that key is not `date`. */
  date?: string;
  /** For text: a regex that captures a time which only its place in the line shows to be one. */
  place?: string;
  doubts: string[];
}

const [inUtc, elsewhere] = [readerIn('UTC'), readerIn('+00:07')];

/** Whether a time says which zone it is in, as an epoch does too. */
export const hasOffset = (time: string) => inUtc(time) === elsewhere(time);

/** `entries` are those of `sample` that parse, and `keyed` says that they have keys of their own. */
export function guessTime(entries: SampleEntry[], keyed: boolean, sample: Sample): TimeGuess {
  // Plain text may be mostly stack traces.
  const enough = Math.max(1, entries.length * (keyed ? 0.7 : 0.02));
  /** Undefined where too few of `texts` are times. */
  const spellingOf = (texts: string[], isTime = isReadableTime): TimeGuess | undefined => {
    const numeric = texts.filter((text) => text.length < 100 && rivalPatterns(text).length > 0);
    const others = texts.filter((text) => isTime(text) && rivalPatterns(text).length === 0);
    // A few such dates among other times are more likely part of a message.
    if (numeric.length >= Math.max(enough, others.length / 4)) return chooseDateOrder(numeric, sample.lastWritten);
    return others.length >= enough ? { doubts: [] } : undefined;
  };

  // An entry whose time comes from its envelope has none in writing.
  const timeOf = ({ timestamp, writtenTime }: SampleEntry) => writtenTime ?? timestamp ?? [];
  const written = entries.flatMap(timeOf);
  const dated = new Set(entries.filter(({ timestamp }) => timestamp).flatMap(timeOf));
  const found =
    spellingOf(written, (text) => dated.has(text)) ?? (keyed ? byKey(entries, spellingOf) : guessPlace(entries));
  const how = keyed ? 'set defaultFields.timestamp and timestampFormat' : 'set defaultFields.timestampFormat';
  return found ?? { doubts: [`no time was found, so entries take the time at which they are read: ${how}`] };
}

const DATE_ALONE = /^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?[- ]\p{L}{3,12}[- ]\d{2,4})$/u;

/** The first of the outermost keys that holds times. In nearly every log, the event's time comes before other times. */
function byKey(
  entries: SampleEntry[],
  spellingOf: (texts: string[], isTime: (text: string) => boolean) => TimeGuess | undefined,
): TimeGuess | undefined {
  const keys = keysIn(entries).toSorted((a, b) => a.split('.').length - b.split('.').length);
  // A date alone would put every entry at midnight, so those are tried last.
  const days = keys.filter((key) => share(valuesOf(entries, key), (text) => DATE_ALONE.test(text)) > 0.5);
  const dateKey = keys.find((key) => /^date$/i.test(key)) ?? days[0] ?? 'date';
  for (const key of [...keys.filter((each) => !days.includes(each)), ...days]) {
    // A bare number counts as an epoch only where its key's name says that it is a time.
    const isTime = (text: string) =>
      isReadableTime(text) && (/[^\d.]/.test(text) || /time|date|epoch|ts\b|_at$/i.test(key));
    const values = entries.flatMap(({ fields }) => joinDate(fields[key], fields[dateKey]) ?? []);
    // A message may hold a time too, but it has words around it.
    const spelling = spellingOf(
      values.filter((text) => isTime(text) || /^\d.{0,36}$/.test(text)),
      isTime,
    );
    if (!spelling) continue;
    const needsDate = values[0] !== valuesOf(entries, key)[0] && !/^date$/i.test(dateKey);
    return { timestamp: key, ...(needsDate && { date: dateKey }), ...spelling };
  }
  return undefined;
}
