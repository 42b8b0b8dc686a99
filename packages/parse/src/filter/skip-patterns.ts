// A skip pattern is a regex for whole lines that are laid out like a usual one, and whose values meet no check.
import { escapeRegex } from '@logbuddy/base';
import { type Check, type Clue, type Condition, cluesOf, trieSource } from '@logbuddy/checks';
import { type Format, MAX_SHAPE_LENGTH } from '../formats/format.ts';
import { toRaw } from '../framing/block.ts';
import { cluesFor, type FilterContext, needlesIn } from './fields.ts';
import { isSpelledPlainly, piecesOf, type Spelling } from './needles.ts';
import { numbersOutside } from './numbers.ts';

/** With more texts and ranges than this in its guards, a skip pattern is slower than a search for needles. */
const MOST_TEXTS = 200;

export interface SkipPattern {
  /** A regex source for lines that are laid out like one record and cannot match. */
  source: string;
  /** The length of the record's shape, which decides how long the regex takes to compile. */
  size: number;
}

/** Undefined where a record has no skip pattern. */
export type SkipPatternMaker = (record: string) => SkipPattern | undefined;

/** Undefined where the format has no skip patterns, or some check needs more than the record's own keys. */
export function compileSkipPatternMaker(
  checks: readonly Check[],
  format: Format,
  context: FilterContext,
): SkipPatternMaker | undefined {
  const { spellings } = format.syntax;
  // Nearly every check adds a text or a range.
  if (!spellings || checks.length > MOST_TEXTS) return undefined;
  let seeksFailures = false;
  const clues = cluesOf({ any: [...checks] }, (asked) =>
    cluesFor(
      asked,
      context.fields,
      (origin, condition): (Clue & { condition: Condition; keys: string[] })[] | undefined => {
        if (origin.kind === 'text') return undefined;
        // A line that fits a skip pattern parses, and is one line.
        seeksFailures ||= origin.kind === 'error';
        if (origin.kind !== 'keys') return [];
        const share = needlesIn(origin, condition, context.syntax)?.reduce((sum, needle) => sum + needle.share, 0) ?? 1;
        return [{ share, condition, keys: origin.keys }];
      },
      context.onLabel,
    ),
  );
  if (!clues) return undefined;
  const conditions = clues.map(({ condition }) => condition);
  // A search for texts skips most characters, and a skip pattern reads each.
  if (conditions.every(({ kind }) => kind === 'contains') && !seeksFailures) return undefined;
  if (conditions.flatMap((one) => ('texts' in one ? one.texts : '')).length > MOST_TEXTS) return undefined;
  const keysByField = new Map(clues.map(({ condition, keys }) => [condition.field, keys]));
  const [fields, wanted] = [[...keysByField.keys()], [...keysByField.values()]];

  return (record) => {
    const shape = typeof format.parse(record) === 'string' ? undefined : format.learn?.(record, wanted);
    // Keys outside ASCII look different in raw text.
    if (!shape?.tokens || shape.tokens.some((token) => /[^\t -~]/.test(token))) return undefined;
    const size = shape.tokens.join('').length;
    if (size > MAX_SHAPE_LENGTH) return undefined;
    const tokens = [...shape.tokens];
    for (const place of new Set(shape.captured)) {
      if (place === undefined) continue;
      const here = conditions.filter(({ field }) => shape.captured![fields.indexOf(field)] === place);
      const values = spellings.flatMap((spelling) => valuesFailing(here, spelling) ?? []);
      if (values.length === 0) return undefined;
      tokens[place] = `(?:${values.join('|')})`;
    }
    return { source: tokens.join(''), size };
  };
}

/** A regex source for the values in this spelling that meet none of the conditions. */
function valuesFailing(conditions: Condition[], spelling: Spelling): string | undefined {
  const { open, character, body, close, respelled } = spelling;
  const end = `(?!${character})`;
  const guards: string[] = [];
  const whole: string[][] = [];
  const anywhere: string[][] = [];
  // Anything but a plain word may be normalised into another level.
  let isWord = false;
  for (const condition of conditions) {
    if (condition.kind === 'range') guards.push(`(?=${numbersOutside(condition.least, condition.most)}${end})`);
    else if (condition.kind === 'present' || respelled) return undefined;
    else if (condition.kind === 'level') {
      isWord = true;
      whole.push(...condition.levels.map((level) => atomsOf(level, true)));
    } else if (condition.kind === 'equals' && condition.texts.every(isSpelledPlainly)) {
      whole.push(...condition.texts.map((text) => atomsOf(text, condition.ignoreCase)));
    } else anywhere.push(...piecesOf(condition).map((piece) => atomsOf(piece, condition.ignoreCase)));
  }
  // A value that starts with a bracket may be an array, with an element that is one of the texts.
  if (conditions.some(({ kind }) => kind === 'equals')) guards.push(String.raw`(?!\[)`);
  if (whole.length > 0) guards.push(`(?!${trieSource(whole.map((atoms) => [...atoms, end]))})`);
  if (body && anywhere.length > 0) guards.push(`(?!${character}*?${trieSource(anywhere)})`);
  const onlyWord = isWord && !body && anywhere.length === 0;
  if (isWord && !onlyWord) guards.push(String.raw`(?=\w*${end})`);
  const run = onlyWord ? String.raw`\w*` : (body ?? runWithout(anywhere, character));
  return open + [...new Set(guards)].join('') + run + close;
}

/**
 * A regex source for a run of `character`, a negated class, that holds none of `texts`. For speed it looks ahead only at
 * the characters with which a text starts.
 */
function runWithout(texts: string[][], character: string): string {
  if (texts.length === 0) return `${character}*`;
  if (texts.some((atoms) => atoms.length === 0)) return '[]';
  const inRun = new RegExp(character);
  const firsts = [...new Set(texts.map(([first]) => first!.replace(/^\[(..)\]$/, '$1').replace('-', '\\-')))]
    .filter((first) => inRun.test(first.at(-1)!))
    .join('');
  const other = `${character.slice(0, -1)}${firsts}]*`;
  return `${other}(?:(?!${trieSource(texts)})[${firsts}]${other})*`;
}

/** Keys must match in their own case, so the regex has no flag to ignore it. */
function atomsOf(text: string, ignoreCase: boolean): string[] {
  return [...toRaw(text)].map((byte) =>
    ignoreCase && /[a-z]/i.test(byte) ? `[${byte.toLowerCase()}${byte.toUpperCase()}]` : escapeRegex(byte),
  );
}
