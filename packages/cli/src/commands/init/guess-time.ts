// Finds where a log's times are and how they are written, where the defaults do not read them.
import { createTimeReader, isReadableTime, joinDate, rivalPatterns } from '@logbuddy/parse';
import { chooseDateOrder } from './date-order.ts';
import { valuesOf } from './guess-keys.ts';
import { keysIn, type Sample, type SampleEntry, share } from './sample.ts';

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

const readerIn = (timeZone: string) => {
  const read = createTimeReader({ timeZone, clockAlone: true });
  return (text: string) => read(text, { now: Date.now(), previous: () => undefined });
};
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
    spellingOf(written, (text) => dated.has(text)) ?? (keyed ? byKey(entries, spellingOf) : byPlace(entries));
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

const EPOCH = String.raw`[12]\d{9}(?:\.\d{1,9}|\d{3}|\d{6}|\d{9})?`;
const TIME_OF_DAY = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?: [AP]M)?`;
/** A time is looked for in this many of a line's first words. */
const MOST_WORDS = 8;

/** Regex sources for all that may come before a time: some words or cells, and then a key or a bracket. */
const LEADS = [' ', '\\t', '\\|', ',', ';'].flatMap((gap) =>
  Array.from({ length: MOST_WORDS }, (_, words) => `^${`[^${gap}]+${gap}+`.repeat(words)}[^${gap}\\d]*`),
);

/** Finds an epoch or a time of day that has the same place in nearly every line. */
function byPlace(entries: SampleEntry[]): TimeGuess | undefined {
  const lines = entries.flatMap(({ plainText }) => (/^\S/.test(plainText!) ? plainText!.slice(0, 200) : []));
  // An id may look like an epoch, but some ids would lie in the future. Durations do not grow from line to line.
  const arePast = (texts: string[]) => texts.every((text) => inUtc(text) < Date.now() + 86_400_000);
  const areRising = (texts: string[]) =>
    texts.filter((text, i) => text < (texts[i - 1] ?? '')).length < 0.1 * texts.length;
  for (const lead of LEADS) {
    for (const [time, areTimes] of [
      [EPOCH, arePast],
      [TIME_OF_DAY, areRising],
    ] as const) {
      const place = String.raw`${lead}(?<timestamp>${time})\b`;
      const regex = new RegExp(place);
      const texts = lines.flatMap((line) => regex.exec(line)?.groups?.timestamp ?? []);
      if (texts.length > 0.8 * lines.length && areTimes(texts)) {
        return { place, doubts: [`${texts[0]} is taken for its line's time: if it is none, remove logFormat.extract`] };
      }
    }
  }
  return undefined;
}
