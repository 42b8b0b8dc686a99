// What every format provides, and helpers for the regexes of their fast paths.
import { dataViewOf, type Fault, type TSchema } from '@logbuddy/base';
import type { Captures, Difference } from '@logbuddy/checks';
import type { Spelling, Syntax } from '../filter/needles.ts';
import type { Settings } from '../settings.ts';

/** A parsed record. */
export interface Fields {
  get(key: string): string | undefined;
  /** Whether a key's value is written as a string, in a format that has other kinds of value. */
  isText?(key: string): boolean;
  /** The last step of every name at which `get` finds something, in a format where `get` is slow to find nothing. */
  lastSteps?(): Set<string>;
  /** Every value, by its dotted name. Of two with one name, the later counts. */
  leaves(): [key: string, value: string][];
}

/** For each value that is wanted, the keys that may hold it. The first that is present does. */
export type Wanted = readonly (readonly string[])[];

/** Where a record lies in `bytes`, with a line end after it. */
export interface RecordBytes {
  readonly bytes: Buffer;
  readonly view: DataView;
  start: number;
  end: number;
}

export function recordBytesIn(bytes: Buffer): RecordBytes {
  return { bytes, view: dataViewOf(bytes), start: 0, end: 0 };
}

/** Reads all records that are laid out like one that was seen, and captures only what is wanted. */
export interface Shape {
  /**
   * A regex or a template that fits whole records, and only ones that parse. `bytes` are those of `text`, where at hand. A
   * template's `difference` holds until any template reads the next record.
   */
  pattern: { exec(text: string, bytes?: RecordBytes): Captures | null; difference?: Difference };
  /** For each wanted value, its capture group; 0 where such records do not have it. */
  groups: number[];
  /** Each value has two groups. The first captures a value that needs no decoding, and the second one that needs `decode`. */
  paired?: boolean;
  /** This shape fits every record that the format's other shapes fit, but is slower, so it is tried last. */
  isLastResort?: boolean;
  /** The regex source of each of the record's tokens, and for each wanted value, which of them holds it. */
  tokens?: string[];
  captured?: (number | undefined)[];
  /** A capture as the text that `Fields.get` gives, where it is not that already. */
  decode?(capture: string): string | undefined;
}

/** About 150 values of JSON. A longer regex takes seconds to compile, and in the end V8's compiler runs out of stack. */
export const MAX_SHAPE_LENGTH = 40_000;

export interface Parser {
  /** A time of day with no date counts as a record's time. */
  clockAlone?: boolean;
  /** The one general parser. A string is the reason why the record does not parse. It never throws. */
  parse(text: string): Fields | string;
  /** The fields at the start of a record that is cut short or nested too deeply, where `parse` would refuse it. */
  salvage?(text: string): Fields | undefined;
  /** False where a line break after this text would lie within the record, as in a quoted cell. */
  isWhole?(text: string): boolean;
  /** The fast path, learned from a record that parses; undefined where this record has none. */
  learn?(text: string, wanted: Wanted): Shape | undefined;
}

export interface Format extends Parser {
  /** How values look in raw text, for the filter. */
  syntax: Syntax;
}

/** A `logType`: one file here, and one line in `log-format.ts`. */
export interface FormatKind {
  /** The keys of `logFormat` that only this format takes. */
  settings: Record<string, TSchema>;
  faults?(settings: Settings): Fault[];
  /** `header` is that of the blocks that it will parse. */
  create(settings: Settings, header: string | undefined): Format;
}

export function fieldsOfMap(values: Map<string, string>): Fields {
  return { get: (key) => values.get(key), leaves: () => [...values] };
}

/** Makes fields that are each worked out from `T`, such as a regex's match, only when they are asked for. */
export function lazyFields<T>(table: Record<string, (from: T) => string | undefined>) {
  const getters = new Map(Object.entries(table));
  const fieldsOf = (from: T): Fields => ({
    get: (key) => getters.get(key)?.(from),
    leaves: () =>
      [...getters].flatMap(([key, get]): [string, string][] => {
        const value = get(from);
        return value === undefined ? [] : [[key, value]];
      }),
  });
  return Object.assign(fieldsOf, { has: (key: string) => getters.has(key) });
}

/**
 * A regex source for any run of `character`. Times and ids keep their length, so the first characters, up to the `seen`
 * length, are spelled out. The regex engine reads those without a loop, in half the time.
 */
export function runLike(seen: number, character: string): string {
  const lead = character.repeat(Math.min(seen & ~7, 32));
  return lead ? `(?:${lead}|(?!${character}{${lead.length / character.length}}))${character}*` : `${character}*`;
}

/** The capture group of each wanted value, where the tokens that hold one have `width` groups each. */
export function groupsOf(captured: (number | undefined)[], width = 1): number[] {
  const inOrder = [...new Set(captured)].filter((token) => token !== undefined).sort((a, b) => a - b);
  return captured.map((token) => (token === undefined ? 0 : inOrder.indexOf(token) * width + 1));
}

/**
 * Makes a shape from the regex source of each token. `tokens[captured[i]]` holds the i-th wanted value. `usual` gives
 * the way in which a token's value most likely needs no decoding. Undefined where the regex would be too long.
 */
export function shapeOf(
  tokens: string[],
  captured: (number | undefined)[],
  decode: Shape['decode'],
  usual: (token: number) => Spelling,
): Shape | undefined {
  const capture = (token: string, i: number) => {
    const { open, character, body = `${character}*`, close } = usual(i);
    const end = close || `(?!${character})`;
    // The two alternatives exclude each other. Otherwise a record that does not fit would backtrack through every combination.
    return `(?:${open}(${body})${end}|(?!${open}${body}${end})(${token}))`;
  };
  const source = tokens.map((token, i) => (captured.includes(i) ? capture(token, i) : token)).join('');
  if (source.length > MAX_SHAPE_LENGTH) return undefined;
  return { pattern: new RegExp(`^${source}$`), groups: groupsOf(captured, 2), paired: true, tokens, captured, decode };
}

/** The first of `keys` for which `get` finds something. */
export function firstPresent<T>(keys: readonly string[], get: (key: string) => T | undefined): T | undefined {
  for (const key of keys) {
    const value = get(key);
    if (value !== undefined) return value;
  }
  return undefined;
}
