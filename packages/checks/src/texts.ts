// The operators that look for any of a list of texts.
import { escapeRegex } from '@logbuddy/base';
import { RecentResults } from './recent-results.ts';
import { type Sought, TextSearch } from './text-search.ts';

export type TextTest = (text: string) => boolean;
type Place = Omit<Sought, 'text'>;

/** Where in a value each operator looks. */
export const PLACES = {
  contains: {},
  startsWith: { atStart: true },
  endsWith: { atEnd: true },
  equals: { atStart: true, atEnd: true },
} satisfies Record<string, Place>;

/** Up to this many texts, trying each is quicker than one search for them all. */
const FEW = 24;
const RUNS_BEFORE_REGEX = 1000;
export const BEYOND_ASCII = /[\x80-\uffff]/;

export function some<T>(tests: ((value: T) => boolean)[]): (value: T) => boolean {
  if (tests.length === 1) return tests[0]!;
  return (value) => {
    for (let i = 0; i < tests.length; i++) if (tests[i]!(value)) return true;
    return false;
  };
}

export function every<T>(tests: ((value: T) => boolean)[]): (value: T) => boolean {
  if (tests.length === 1) return tests[0]!;
  return (value) => {
    for (let i = 0; i < tests.length; i++) if (!tests[i]!(value)) return false;
    return true;
  };
}

export function compileTexts(texts: readonly string[], place: Place, ignoreCase = false): TextTest {
  const { atStart, atEnd } = place;
  if (atStart && atEnd && !ignoreCase) return isOneOf(texts);
  if (texts.length > FEW) return anyOfMany(texts, place, ignoreCase);
  if (ignoreCase) return inAnyCase(texts, place);
  if (atStart) return some(texts.map((part) => (text) => text.startsWith(part)));
  if (atEnd) return some(texts.map((part) => (text) => text.endsWith(part)));
  return some(texts.map((part) => (text) => text.includes(part)));
}

/** A regex source for any of the texts in that place. */
export function sourceOf(texts: readonly string[], { atStart, atEnd }: Place): string {
  return `${atStart ? '^' : ''}(?:${texts.map(escapeRegex).join('|')})${atEnd ? '$' : ''}`;
}

/** Letter case is ignored as a regex ignores it, so that the raw-text filter agrees by construction. */
function inAnyCase(texts: readonly string[], place: Place): TextTest {
  // Most checks of a large set run only a few times, and a regex costs as much to compile as a thousand runs. For ASCII,
  // comparing small letters gives the same result.
  const inSmallLetters = compileTexts(
    texts.map((text) => text.toLowerCase()),
    place,
  );
  let regex: RegExp | undefined;
  let runsLeft = BEYOND_ASCII.test(texts.join('')) ? 0 : RUNS_BEFORE_REGEX;
  return (text) => {
    if (runsLeft > 0 && runsLeft-- && !BEYOND_ASCII.test(text)) return inSmallLetters(text.toLowerCase());
    regex ??= new RegExp(sourceOf(texts, place), 'i');
    return regex.test(text);
  };
}

function isOneOf(texts: readonly string[]): TextTest {
  const [only] = texts;
  const set = new Set(texts);
  return set.size === 1 ? (text) => text === only : (text) => set.has(text);
}

/** One search names the texts that may be there, and each of those is then tested on its own. */
function anyOfMany(texts: readonly string[], place: Place, ignoreCase: boolean): TextTest {
  if (texts.includes('') && !(place.atStart && place.atEnd)) return () => true;
  const search = new TextSearch(texts.map((text) => ({ text, ...place })));
  const tests = new Map<number, TextTest>();
  const recent = new RecentResults<boolean>();
  const holdsFor: TextTest = (text) => {
    let holds = false;
    let tried: Set<number> | undefined;
    search.search(text, (found) => {
      holds ||= found.some((i) => {
        if (tried?.has(i)) return false;
        tried = (tried ?? new Set()).add(i);
        if (!tests.has(i)) tests.set(i, compileTexts([texts[i]!], place, ignoreCase));
        return tests.get(i)!(text);
      });
    });
    return holds;
  };
  return (text) => recent.get(text) ?? recent.set(text, holdsFor(text));
}

/** The test of a value against a text that is known only with the entry, for which a regex would cost too much. */
export function compileRelation(
  { atStart, atEnd }: Place,
  ignoreCase = false,
): (text: string, part: string) => boolean {
  const relation = (text: string, part: string) =>
    atStart && atEnd
      ? text === part
      : atStart
        ? text.startsWith(part)
        : atEnd
          ? text.endsWith(part)
          : text.includes(part);
  return ignoreCase ? (text, part) => relation(text.toUpperCase(), part.toUpperCase()) : relation;
}
