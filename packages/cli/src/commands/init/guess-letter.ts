// For text with few level words: looks for a level of one letter in the same place of each line, as in `E |`, `E!` or `[E]`.
import { type SampleEntry, share, type WrittenFormat } from './sample.ts';

/** The letter is looked for after up to this many words. */
const MOST_WORDS = 5;
const LETTER = String.raw`[[<]?(?<level>D|I|N|W|E|C|F)[\]>!]? `;

/** Under `levels`, TEXT would take these letters for a level anywhere in a line. */
const OTHER_LETTERS: WrittenFormat['levelRules'] = [
  { level: 'FATAL', when: { field: 'level', equals: 'C' } },
  { level: 'INFO', when: { field: 'level', equals: 'N' } },
];

/** A regex that captures the level of most lines, and rules for the letters that are no levels by default. */
export function guessLetter(
  entries: SampleEntry[],
): { place: string; levelRules: WrittenFormat['levelRules'] } | undefined {
  if (share(entries, ({ level }) => level) >= 0.5) return undefined;
  for (let words = 0; words <= MOST_WORDS; words++) {
    const place = `^${String.raw`\S+ +`.repeat(words)}${LETTER}`;
    const regex = new RegExp(place);
    const letters = entries.flatMap(({ plainText }) => regex.exec(plainText!.slice(0, 200))?.groups?.level ?? []);
    // A column of other letters, such as drives or directions, would hardly have an I.
    const areLevels = letters.some((letter) => letter === 'I');
    if (areLevels && letters.length > entries.length / 2) return { place, levelRules: OTHER_LETTERS };
  }
  return undefined;
}
