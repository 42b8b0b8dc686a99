// For text in which TEXT finds no time: looks for one that has the same place in each line, such as an epoch in its fifth word.
import { readerIn, type SampleEntry } from './sample.ts';

const inUtc = readerIn('UTC');

const EPOCH = String.raw`[12]\d{9}(?:\.\d{1,9}|\d{3}|\d{6}|\d{9})?`;
const TIME_OF_DAY = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?: [AP]M)?`;
/** A time is looked for in this many of a line's first words. */
const MOST_WORDS = 8;

/** Regex sources for all that may come before a time: some words or cells, and then a key or a bracket. */
const LEADS = [' ', '\\t', '\\|', ',', ';'].flatMap((gap) =>
  Array.from({ length: MOST_WORDS }, (_, words) => `^${`[^${gap}]+${gap}+`.repeat(words)}[^${gap}\\d]*`),
);

/** A time as ISO 8601 and access logs write it. It shows itself anywhere, also too far into a line for TEXT, as in XML. */
const FULL_TIME = String.raw`(?:\d{4}-\d\d-\d\d[T ]|\d\d/[A-Z][a-z]{2}/\d{4}:)\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z| ?[+-]\d\d:?\d\d)?`;

/** An id may look like an epoch, and a line may name a due date, but some of those would lie in the future. */
const arePast = (texts: string[]) => texts.every((text) => inUtc(text) < Date.now() + 86_400_000);
/** A duration may look like a time of day, but durations do not grow from line to line. */
const areRising = (texts: string[]) =>
  texts.filter((text, i) => text < (texts[i - 1] ?? '')).length < 0.1 * texts.length;

const PLACES = [
  { lead: '', time: FULL_TIME, areTimes: arePast },
  ...LEADS.flatMap((lead) => [
    { lead, time: EPOCH, areTimes: arePast },
    { lead, time: TIME_OF_DAY, areTimes: areRising },
  ]),
];

/** A regex that captures the time of nearly every line. */
export function guessPlace(entries: SampleEntry[]): { place: string; doubts: string[] } | undefined {
  const lines = entries.flatMap(({ plainText }) => (/^\S/.test(plainText!) ? plainText!.slice(0, 2000) : []));
  for (const { lead, time, areTimes } of PLACES) {
    const place = String.raw`${lead}(?<timestamp>${time})\b`;
    const regex = new RegExp(place);
    const texts = lines.flatMap((line) => regex.exec(line)?.groups?.timestamp ?? []);
    if (texts.length > 0.8 * lines.length && areTimes(texts)) {
      return { place, doubts: [`${texts[0]} is taken for its line's time: if it is none, remove logFormat.extract`] };
    }
  }
  return undefined;
}
