// The raw-text filter: finds the records of a block that may match a plan's checks, without parsing any.

import { isAscii } from 'node:buffer';
import { Backoff } from '@logbuddy/base';
import { type Check, cluesOf, partitionsOf, TextSearch, trieSource } from '@logbuddy/checks';
import type { Format } from '../formats/format.ts';
import { type Block, hasBackslash, type Skim } from '../framing/block.ts';
import { type FilterContext, needlesFor } from './fields.ts';
import { type Needle, TextNeedle } from './needles.ts';
import { recordsMatching } from './regex-search.ts';
import { compileSkipPatternMaker } from './skip-patterns.ts';
import { type Search, Skipper } from './skipper.ts';

/** V8 does not optimise a regex with a longer source, which is then hundreds of times slower. */
const MOST_SOURCE = 20_000;
/** A regex for many texts is fast only while they start with few different pairs of characters. */
const MOST_BEGINNINGS = 48;
const LONGEST_BACKOFF = 256;
/** With more checks than this, making their needles is a noticeable part of a start. */
const MANY_CHECKS = 200;

export interface Filter {
  /** The indexes of a block's records that may match, rising; undefined for all. It may pass too much, and never too little. */
  candidates(block: Block): number[] | undefined;
  skim?: Skim;
}

/** Undefined where every record must be parsed, as for a check with no needle. */
export function compileFilter(all: readonly Check[], format: Format, given: FilterContext): Filter | undefined {
  const checks = all.length > MANY_CHECKS ? widened(all) : all;
  // Thousands of conditions ask about the same few keys.
  const befores = new Map<string, string | undefined>();
  const before = (key: string) => (befores.has(key) ? befores : befores.set(key, given.syntax.before(key))).get(key);
  const context = { ...given, syntax: { ...given.syntax, before } };
  const searchNeedles = compileSearch(checks, context);
  const skipPatternOf = compileSkipPatternMaker(checks, format, context);
  if (skipPatternOf) return new Skipper(skipPatternOf, searchNeedles);
  return searchNeedles && { candidates: whileSelective(searchNeedles) };
}

/**
 * Returns checks that match at least the same records, and are cheaper to make needles for. A scope is what a partition
 * of the checks all require, such as one Windows channel. If some check requires no value beyond its scope, every record
 * in that scope must be parsed. Needles for single checks would then spare little, so each scope replaces its checks.
 */
function widened(checks: readonly Check[]): readonly Check[] {
  const requiresValue = (check: Check) => cluesOf(check, ({ kind }) => (kind === 'present' ? undefined : []));
  const partitions = partitionsOf(checks);
  if (!partitions || partitions.every((one) => one.checks.every(requiresValue))) return checks;
  return partitions.flatMap((one) => (one.scope.all!.length > 0 ? one.scope : one.checks));
}

/** Where nearly every record is a candidate, the search is wasted. It is then left out for more and more blocks. */
function whileSelective(search: Search): Filter['candidates'] {
  const backoff = new Backoff(0, LONGEST_BACKOFF);
  return (block) => {
    if (backoff.shouldSkip()) return undefined;
    const found = search(block);
    if (found.length > 16 && found.length > 0.9 * block.starts.length) backoff.failed();
    else backoff.worked();
    return found;
  };
}

function compileSearch(checks: readonly Check[], context: FilterContext): Search | undefined {
  const needles = cluesOf({ any: [...checks] }, (condition) => needlesFor(condition, context));
  if (!needles) return undefined;
  const isLarge = !fitsRegexes(needles);
  const plainTexts = isLarge ? needles.flatMap(({ texts }) => texts ?? []) : [];
  const regexNeedles = isLarge ? needles.filter(({ texts }) => !texts) : needles;
  if (isLarge && !fitsRegexes(regexNeedles)) return undefined;
  // JSON may write a slash as `\/`, which would hide a text.
  if (context.syntax.escapes && plainTexts.some((text) => text.includes('/'))) plainTexts.push('\\/');
  const textSearch = plainTexts.length > 0 ? new TextSearch(plainTexts.map((text) => ({ text }))) : undefined;
  const needing = (what: Needle['needs']) => searchesFor(regexNeedles.filter(({ needs }) => needs === what));
  const [usual, nonAscii, withBackslash] = [needing(undefined), needing('beyondAscii'), needing('backslash')];
  const escaped = context.syntax.escapes ? [escapeRegexFor(needles)] : [];
  return (block) => {
    const regexes = usual.concat(
      nonAscii.length > 0 && !isAscii(block.bytes) ? nonAscii : [],
      withBackslash.length > 0 && hasBackslash(block) ? withBackslash : [],
      escaped.length > 0 && hasBackslash(block) && block.text.includes('\\u') ? escaped : [],
    );
    return regexes
      .map((regex) => (regex.sticky ? searchStarts : recordsMatching)(block, regex))
      .reduce(mergeRising, textSearch ? searchTexts(block, textSearch) : []);
  };
}

/** Whether regexes search for these needles quickly. */
export function fitsRegexes(needles: Needle[]): boolean {
  const beginnings = new Set<string>();
  for (const needle of needles) {
    if (needle instanceof TextNeedle) beginnings.add(needle.texts[0].slice(0, 2).toLowerCase());
    if (beginnings.size > MOST_BEGINNINGS) return false;
  }
  return needles.length <= MOST_SOURCE / 4 && sourcesFor(needles).every(([source]) => source.length <= MOST_SOURCE);
}

/** Regexes that find the needles. Those for anchored needles are sticky, so they are tried only at records' starts. */
function searchesFor(needles: Needle[]): RegExp[] {
  const sticky = (regex: RegExp) => new RegExp(regex, regex.flags.replace('g', 'y'));
  return [
    ...regexesFor(needles.filter(({ anchored }) => !anchored)),
    ...regexesFor(needles.filter(({ anchored }) => anchored)).map(sticky),
  ];
}

export function regexesFor(needles: Needle[]): RegExp[] {
  return sourcesFor(needles).map(([source, flags]) => new RegExp(source, flags));
}

function sourcesFor(needles: Needle[]): [source: string, flags: string][] {
  return [false, true].flatMap((ignoreCase) => {
    const sequences = needles.filter((needle) => needle.ignoreCase === ignoreCase).map(({ atoms }) => atoms);
    return sequences.length > 0 ? [[trieSource(sequences), ignoreCase ? 'gim' : 'gm']] : [];
  });
}

/** A regex for the `\uXXXX` escapes that could hide a needle. Others, such as Go's for `<`, make no record a candidate. */
function escapeRegexFor(needles: Needle[]): RegExp {
  const characters = [...new Set(needles.map((needle) => needle.characters).join(''))].join('');
  // An array's value is its compact JSON, which writes control characters, quotes, backslashes and lone surrogates in its
  // own way. So an escape of one of those could hide a needle too.
  const hiding = `${characters}${characters.toLowerCase()}${characters.toUpperCase()}\b\t\n\f\r"\\`;
  const codes = new Set(hiding.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0')));
  const anyCase = [...codes].join('|').replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  return new RegExp(String.raw`\\u(?:${anyCase}|00[01][A-F]|D|d[0-9a-f]{0,2}[A-F])`, 'g');
}

function searchTexts({ bytes, ends }: Block, textSearch: TextSearch): number[] {
  const found: number[] = [];
  let record = 0;
  for (const at of Int32Array.from(textSearch.endsIn(bytes)).sort()) {
    while (record < ends.length && ends[record]! <= at) record++;
    if (record < ends.length && found.at(-1) !== record) found.push(record);
  }
  return found;
}

function searchStarts({ text, starts }: Block, regex: RegExp): number[] {
  const found: number[] = [];
  for (let i = 0; i < starts.length; i++) {
    regex.lastIndex = starts[i]!;
    if (regex.test(text)) found.push(i);
  }
  return found;
}

export function mergeRising(a: number[], b: number[]): number[] {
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
