// The modifiers that turn one of a rule's values into others: `windash`, `expand` and the encodings.
import { parseWildcard, type WildcardPart } from '@logbuddy/checks';
import { RuleFault } from '@logbuddy/rule-files';
import type { SigmaSettings } from './settings.ts';

/** The start of a flag, under `windash`. It stands for any of `DASHES`. */
export const DASH = Symbol('dash');
export const DASHES = ['-', '/', '–', '—', '―'];
export type Value = (WildcardPart | typeof DASH)[];

/** What one value may turn into, in characters. */
const MAX_EXPANDED = 1_000_000;
/** A dash or slash with no word before it and one after it. */
const FLAG_START = /(?<![\p{L}\p{N}_])[-/](?=[\p{L}\p{N}_])/u;

/** Every way to take one choice from each list, joined. */
function combinations(choices: Value[][]): Value[] {
  const count = choices.reduce((product, { length }) => product * length, 1);
  const longest = (values: Value[]) => values.reduce((most, value) => Math.max(most, sizeOf(value)), 0);
  if (count * choices.reduce((sum, values) => sum + longest(values), 0) > MAX_EXPANDED) {
    throw new RuleFault('its modifiers make too many variants of one value');
  }
  return Array.from({ length: count }, (_, index) => {
    let rest = index;
    return choices.flatMap((values) => {
      const chosen = values[rest % values.length]!;
      rest = Math.floor(rest / values.length);
      return chosen;
    });
  });
}

export function sizeOf(value: Value): number {
  return value.reduce((sum: number, part) => sum + (typeof part === 'string' ? part.length : 1), 1);
}

/** Replaces each `%name%` with the placeholder's values, in which wildcards are live. `\%` is a percent sign. */
export function expandPlaceholders(text: string, placeholders: SigmaSettings['placeholders']): Value[] {
  const choices = text.split(/(?<!\\)%([^%\\]+)%/).map((piece, i) => {
    if (i % 2 === 0) return [parseWildcard(piece.replaceAll('\\%', '%'))];
    const name = [piece, `%${piece}%`].find((one) => Object.hasOwn(placeholders, one));
    if (name === undefined) throw new RuleFault(`it needs the values of "${piece}" under "placeholders"`);
    return placeholders[name]!.map(parseWildcard);
  });
  return combinations(choices);
}

export function markDashes(value: Value): Value {
  return value.flatMap((part): Value => {
    if (typeof part !== 'string') return [part];
    return part.split(FLAG_START).flatMap((piece, i) => (i === 0 ? [piece] : [DASH, piece]));
  });
}

export function spellDashes(value: Value): WildcardPart[][] {
  if (!value.includes(DASH)) return [value as WildcardPart[]];
  return combinations(
    value.map((part) => (part === DASH ? DASHES.map((dash) => [dash]) : [[part]])),
  ) as WildcardPart[][];
}

function plainTextOf(parts: WildcardPart[]): string {
  if (parts.every((part) => typeof part === 'string')) return parts.join('');
  throw new RuleFault('a value with a wildcard cannot be encoded');
}

const utf16le = (text: string) => Buffer.from(text, 'utf16le');

export const CHARSETS: Record<string, (text: string) => Buffer> = {
  wide: utf16le,
  utf16le,
  utf16be: (text) => utf16le(text).swap16(),
  utf16: (text) => utf16le(`\ufeff${text}`),
};

export const ENCODINGS: Record<string, (bytes: Buffer) => string[]> = {
  base64: (bytes) => [bytes.toString('base64')],
  // At each of the three offsets, the characters that depend on no byte before or after the value.
  base64offset: (bytes) =>
    [0, 1, 2].map((offset) => {
      const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
      return encoded.slice(Math.ceil((8 * offset) / 6), Math.floor((8 * (offset + bytes.length)) / 6));
    }),
};

/** With a charset and no encoding, each byte stands for the character of that number. */
export function encode(value: Value, charset: string | undefined, encoding: string | undefined): Value[] {
  return spellDashes(value).flatMap((parts) => {
    const text = plainTextOf(parts);
    const bytes = charset ? CHARSETS[charset]!(text) : Buffer.from(text);
    const texts = encoding ? ENCODINGS[encoding]!(bytes) : [bytes.toString('latin1')];
    if (texts.includes('')) throw new RuleFault(`"${text}" is too short to be found when it is encoded`);
    return texts.map((one) => [one]);
  });
}
