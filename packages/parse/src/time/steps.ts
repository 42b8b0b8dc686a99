// Compiles a Java date pattern into the steps that `patternReader` follows.
import { escapeRegex } from '@logbuddy/base';
import { MONTH_WORD } from './months.ts';

/** What a step of a pattern reads. Those up to `Nanos` are numbers, and name their place among a time's parts. */
// biome-ignore format: a table
export const DatePart = {
  Year: 0, Month: 1, Day: 2, DayOfYear: 3, Hour: 4, Minute: 5, Second: 6, Millis: 7, Half: 8, Ignored: 9, Nanos: 10,
  Fraction: 11, MonthName: 12, Weekday: 13, HalfName: 14, Zone: 15, Literal: 16, Blanks: 17, Optional: 18,
} as const;

export interface Step {
  part: number;
  /** The fewest and the most digits of a number. */
  least: number;
  most: number;
  /** A literal's character, or the number of steps that an optional section holds. */
  value: number;
}

// biome-ignore format: a table
const LETTERS: Record<string, [part: number, most: number]> = {
  y: [DatePart.Year, 4], u: [DatePart.Year, 4], Y: [DatePart.Year, 4], M: [DatePart.Month, 2], L: [DatePart.Month, 2], d: [DatePart.Day, 2],
  D: [DatePart.DayOfYear, 3], H: [DatePart.Hour, 2], k: [DatePart.Hour, 2], h: [DatePart.Hour, 2], K: [DatePart.Hour, 2],
  m: [DatePart.Minute, 2], s: [DatePart.Second, 2], S: [DatePart.Fraction, 12], n: [DatePart.Nanos, 9], E: [DatePart.Weekday, 0],
  e: [DatePart.Ignored, 1], c: [DatePart.Ignored, 1], a: [DatePart.HalfName, 0], X: [DatePart.Zone, 0], x: [DatePart.Zone, 0],
  Z: [DatePart.Zone, 0], z: [DatePart.Zone, 0], O: [DatePart.Zone, 0], V: [DatePart.Zone, 0],
};

const EXAMPLE = "such as yyyy-MM-dd'T'HH:mm:ss.SSSZ";

/** The steps of a Java date pattern. Throws, with the reason, for one that cannot give a time. */
export function stepsOf(pattern: string): Step[] {
  if (/%[A-Za-z]/.test(pattern)) throw new Error(`it is in strftime's style; use Java's letters, ${EXAMPLE}`);
  const steps: Step[] = [];
  const sections: number[] = [];
  const letters = new Set<string>();
  const add = (part: number, value = 0, least = 0, most = 0) => steps.push({ part, least, most, value });

  for (const [token, quoted, letter] of pattern.matchAll(/''|'((?:[^']|'')+)'|([A-Za-z])\2*|./gs)) {
    if (letter === 'p') {
      add(DatePart.Optional, 1);
      add(DatePart.Blanks);
    } else if (letter) {
      const known = LETTERS[letter];
      if (!known) throw new Error(`"${letter}" is not a pattern letter; put plain text in single quotes, ${EXAMPLE}`);
      letters.add(letter);
      const [part, most] = known;
      if (token.length > 2 && part === DatePart.Month) add(DatePart.MonthName);
      else if (token.length > 2 && part === DatePart.Ignored) add(DatePart.Weekday);
      else if (part === DatePart.Year) add(part, 0, token.length === 2 ? 2 : 4, token.length === 2 ? 2 : 4);
      else add(part, token.length, 1, most);
    } else if (token === '[') {
      sections.push(add(DatePart.Optional));
    } else if (token === ']') {
      const start = sections.pop();
      if (start === undefined) throw new Error('a ] has no [ before it');
      steps[start - 1]!.value = steps.length - start;
    } else if (token === "'") {
      throw new Error('a quote is not closed');
    } else {
      for (const c of (quoted ?? token).replaceAll("''", "'").split('')) {
        if (c !== ' ') add(DatePart.Literal, c.charCodeAt(0));
        else if (steps.at(-1)?.part !== DatePart.Blanks || pattern.includes('[')) add(DatePart.Blanks);
      }
    }
  }
  if (sections.length > 0) throw new Error('a [ is not closed');
  checkLetters((any) => [...any].some((letter) => letters.has(letter)));

  // Numbers that touch can be told apart only by their widths, as in yyyyMMdd.
  steps.forEach((step, i) => {
    const next = steps.slice(i + 1).find(({ part }) => part !== DatePart.Optional);
    const touches = next?.most || (steps[i - 1]?.most && step.part !== DatePart.Fraction);
    if (step.most && step.part !== DatePart.Year && touches && step.value > 1) step.least = step.most = step.value;
  });
  return steps;
}

const SOURCES: Record<number, string> = {
  [DatePart.MonthName]: MONTH_WORD,
  [DatePart.Weekday]: MONTH_WORD,
  [DatePart.HalfName]: '[AP]M',
  [DatePart.Zone]: String.raw`(?:(?:GMT|UTC)?[+-]\d\d?(?::?\d\d)?|[A-Z]{1,12}(?:/[\w+-]+)*)`,
  [DatePart.Blanks]: String.raw`[ \u202f]+`,
};

/** A regex source, for any letter case, that finds text laid out like these steps. It does not check the numbers. */
export function sourceOf(steps: Step[]): string {
  let source = '';
  for (let i = 0; i < steps.length; i++) {
    const { part, least, most, value } = steps[i]!;
    if (part === DatePart.Optional) {
      source += `(?:${sourceOf(steps.slice(i + 1, i + 1 + value))})?`;
      i += value;
    } else if (part === DatePart.Literal) source += escapeRegex(String.fromCharCode(value));
    else source += SOURCES[part] ?? String.raw`\d{${least},${most}}`;
  }
  return source;
}

/** Refuses the slips that would otherwise give wrong times without a sign. */
function checkLetters(has: (any: string) => boolean): void {
  if (has('D') && has('ML')) throw new Error('D is the day of the year; the day of the month is d');
  if (has('d') && !has('ML')) throw new Error('it has a day but no month; the month is M, and m is the minute');
  if (has('MLyuY') && !has('dD')) throw new Error('it has no day (d)');
  if (has('hK') && !has('a')) throw new Error('h is the hour from 1 to 12 and needs a (AM or PM); 0 to 23 is H');
  if (has('s') && !has('m')) throw new Error('it has seconds but no minutes; the minute is m, and M is the month');
  if (has('Sn') && !has('s')) throw new Error('S is the fraction of a second; the second is s');
  if (!has('dDHkhK')) throw new Error(`it has no day or hour; use Java's letters, ${EXAMPLE}`);
}
