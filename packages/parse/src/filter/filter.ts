import { isAscii } from 'node:buffer';
import { type Check, cluesOf, trieSource } from '@logbuddy/checks';
import type { Format } from '../formats/format.ts';
import type { Block, Skim } from '../framing/block.ts';
import { type FilterContext, needlesFor } from './fields.ts';
import type { Needle } from './needles.ts';
import { compileSkipPatternMaker } from './skip-patterns.ts';
import { type Search, Skipper } from './skipper.ts';

export interface Filter {
  /** The indexes of a block's records that may match, rising; undefined for all. It may pass too much, and never too little. */
  candidates(block: Block): number[] | undefined;
  skim?: Skim;
}

/** Undefined where every record must be parsed, as for a check with no needle. */
export function compileFilter(checks: readonly Check[], format: Format, context: FilterContext): Filter | undefined {
  const searchNeedles = compileSearch(checks, context);
  const skipPatternOf = compileSkipPatternMaker(checks, format, context);
  return skipPatternOf ? new Skipper(skipPatternOf, searchNeedles) : searchNeedles && { candidates: searchNeedles };
}

function compileSearch(checks: readonly Check[], context: FilterContext): Search | undefined {
  const needles = cluesOf({ any: [...checks] }, (condition) => needlesFor(condition, context));
  if (!needles) return undefined;
  const usual = searchesFor(needles.filter(({ beyondAscii }) => !beyondAscii));
  const foreign = searchesFor(needles.filter(({ beyondAscii }) => beyondAscii));
  const escaped = context.syntax.escapes ? [escapeRegexFor(needles)] : [];
  return (block) => {
    const regexes = usual.concat(
      foreign.length > 0 && !isAscii(block.bytes) ? foreign : [],
      escaped.length > 0 && block.text.includes('\\u') ? escaped : [],
    );
    return regexes.map((regex) => (regex.sticky ? searchStarts : search)(block, regex)).reduce(mergeRising, []);
  };
}

/** Those for needles that lead are sticky. */
function searchesFor(needles: Needle[]): RegExp[] {
  const sticky = (regex: RegExp) => new RegExp(regex, regex.flags.replace('g', 'y'));
  return [
    ...regexesFor(needles.filter(({ anchored }) => !anchored)),
    ...regexesFor(needles.filter(({ anchored }) => anchored)).map(sticky),
  ];
}

export function regexesFor(needles: Needle[]): RegExp[] {
  return [false, true].flatMap((ignoreCase) => {
    const sequences = needles.filter((needle) => needle.ignoreCase === ignoreCase).map(({ atoms }) => atoms);
    return sequences.length > 0 ? [new RegExp(trieSource(sequences), ignoreCase ? 'gim' : 'gm')] : [];
  });
}

/** Finds a `\uXXXX` that could hide a needle. Others, such as Go's for `<`, leave the filter as sharp as it was. */
function escapeRegexFor(needles: Needle[]): RegExp {
  const characters = needles.map((needle) => needle.characters).join('');
  // The compact JSON of an array respells the escapes of these, and of lone surrogates.
  const hiding = `${characters}${characters.toLowerCase()}${characters.toUpperCase()}\b\t\n\f\r"\\`;
  const codes = new Set(hiding.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0')));
  const anyCase = [...codes].join('|').replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  return new RegExp(String.raw`\\u(?:${anyCase}|00[01][A-F]|D|d[0-9a-f]{0,2}[A-F])`, 'g');
}

function searchStarts({ text, starts }: Block, regex: RegExp): number[] {
  const found: number[] = [];
  for (let i = 0; i < starts.length; i++) {
    regex.lastIndex = starts[i]!;
    if (regex.test(text)) found.push(i);
  }
  return found;
}

/** The way to the record of a far match is taken in steps of so many records. */
const STRIDE = 32;

function search({ text, starts, ends }: Block, regex: RegExp): number[] {
  const found: number[] = [];
  for (let i = 0; i < starts.length; i++) {
    regex.lastIndex = starts[i]!;
    const at = regex.exec(text)?.index;
    if (at === undefined) break;
    while (i + STRIDE < ends.length && ends[i + STRIDE]! < at) i += STRIDE;
    while (i < ends.length && ends[i]! < at) i++;
    if (i < ends.length) found.push(i);
  }
  return found;
}

function mergeRising(a: number[], b: number[]): number[] {
  if (a.length === 0 || b.length === 0) return a.length === 0 ? b : a;
  const merged: number[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const next = Math.min(a[i] ?? Infinity, b[j] ?? Infinity);
    merged.push(next);
    if (a[i] === next) i++;
    if (b[j] === next) j++;
  }
  return merged;
}
