// One JSON object a record.
import { escapeRegex, Type } from '@logbuddy/base';
import { isSpelledPlainly, type Spelling, type Syntax } from '../filter/needles.ts';
import { keysOf, type Settings } from '../settings.ts';
import {
  type Fields,
  type Format,
  type FormatKind,
  firstPresent,
  groupsOf,
  runLike,
  type Shape,
  shapeOf,
  type Wanted,
} from './format.ts';
import { HOLDS_OBJECT, JOURNAL_BYTES, LINE_KEYS, unwrapper, WRAPPED_RECORD, withJournalText } from './json-layers.ts';
import { BYTE_ESCAPES, closedStart, MAX_DEPTH, TOO_DEEP, withStandardValues } from './json-repair.ts';
import { JsonTemplate } from './json-template.ts';
import {
  type JsonObject,
  lastStepsIn,
  leafNames,
  lookUp,
  parseKeepingDigits,
  scalarText,
  textOf,
} from './json-values.ts';

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"(?:\s*:)?|[^\s"{}[\],]+|./gs;

function isTooDeep(text: string): boolean {
  if (text.length < 2 * MAX_DEPTH) return false;
  let brackets = 0;
  for (const bracket of '{[') {
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) brackets++;
  }
  return brackets > MAX_DEPTH && closedStart(text).isTooDeep;
}

class JsonFields implements Fields {
  #text: string;
  #object: JsonObject;
  #exact = false;

  constructor(text: string, object: JsonObject) {
    this.#text = text;
    this.#object = object;
  }

  get(key: string): string | undefined {
    const value = lookUp(this.#object, key);
    if (typeof value === 'string' || value === undefined) return value;
    const mayHaveLostDigits = typeof value === 'object' || (typeof value === 'number' && Math.abs(value) >= 2 ** 53);
    if (this.#exact || !mayHaveLostDigits || !/[\s:,[]-?\d{16}/.test(this.#text)) return textOf(value, this.#exact);
    this.#object = parseKeepingDigits(this.#text);
    this.#exact = true;
    return this.get(key);
  }

  isText(key: string): boolean {
    return typeof lookUp(this.#object, key) === 'string';
  }

  lastSteps(): Set<string> {
    return lastStepsIn(this.#object);
  }

  leaves(): [string, string][] {
    const leaves: [string, string][] = [];
    for (const name of leafNames(this.#object)) {
      const text = this.get(name);
      if (text !== undefined) leaves.push([name, text]);
    }
    return leaves;
  }
}

function parse(text: string): Fields | string {
  // A throw costs microseconds, and the usual bad line is no JSON at all.
  if (text[0] !== '{' && !/^\s+\{/.test(text)) return 'not a JSON object';
  try {
    const object = JSON.parse(text);
    return isTooDeep(text) ? TOO_DEEP : new JsonFields(text, object);
  } catch {
    const standard = withStandardValues(text);
    return standard === text ? 'not valid JSON' : parse(standard);
  }
}

const CHARACTER = String.raw`[^"\\\x00-\x1f]`;
const PLAIN = `${CHARACTER}*`;
const ESCAPE = String.raw`\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})`;
// Most strings are one word, and a class of fewer ranges is read faster.
const IN_WORD = String.raw`[^\x00-"\\]`;
const AFTER_WORD = `(?:"|(?:[ !]|${ESCAPE})${PLAIN}(?:${ESCAPE}${PLAIN})*")`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;

/** Any scalar. One like `seen` is read fastest. */
function scalarLike(seen: string): string {
  if (seen[0] !== '"') return `(?:${NUMBER}|true|false|"${IN_WORD}*${AFTER_WORD})`;
  return `(?:"${runLike(wordLength(seen), IN_WORD)}${AFTER_WORD}|${NUMBER}|true|false)`;
}

/** The length of a string that is one word; 0 for any other value. */
const wordLength = (string: string) => (/[ !\\]/.test(string) ? 0 : string.length - 2);

const TEXT: Spelling = { open: '"', character: CHARACTER, close: '"' };
const WHOLE: Spelling = { open: '', character: '[-+.\\w]', body: String.raw`(?:0|-?[1-9]\d*|true|false)`, close: '' };

/** In characters. A regex reads a shorter record faster than a template does. */
const SHORTEST_TEMPLATE = 768;

/**
 * The shape keeps this record's keys, nesting and nulls, and takes any other scalar in the place of each. With
 * `levelKeys`, it does not fit a shipper's record: one with none of those keys that holds another record.
 */
function learn(text: string, wanted: Wanted, levelKeys?: string[]): Shape | undefined {
  // A key may have one of nginx's `\xNN` escapes.
  if (text.replaceAll('\\\\', '').includes('\\x')) return undefined;
  const tokens = text.match(TOKEN)!;
  const isScalar = tokens.map((token) => /^["\dtfNI-]/.test(token) && !token.endsWith(':'));
  // With each scalar replaced by its token's index, the general look-up tells which tokens are wanted.
  const indexes = JSON.parse(tokens.map((token, i) => (isScalar[i] ? i : token)).join(''));
  const captured = wanted.map((keys) => firstPresent(keys, (key) => lookUp(indexes, key)));
  if (captured.some((found) => found !== undefined && typeof found !== 'number')) return undefined;
  const places = captured as (number | undefined)[];
  const sources = tokens.map((token, i) => (isScalar[i] ? scalarLike(token) : escapeRegex(token)));
  const mayBeShipped = levelKeys?.every((key) => lookUp(indexes, key) === undefined);
  const lines = mayBeShipped ? LINE_KEYS.map((key) => indexes[key]).filter((token) => typeof token === 'number') : [];
  if (text.length >= SHORTEST_TEMPLATE && lines.length === 0 && withStandardValues(text) === text) {
    const pattern = new JsonTemplate(tokens, isScalar, places);
    return { pattern, groups: groupsOf(places), tokens: sources, captured: places };
  }
  for (const token of lines) sources[token - 1] += `(?!${HOLDS_OBJECT})`;
  const usual = (i: number) =>
    tokens[i]![0] === '"' ? { ...TEXT, body: runLike(wordLength(tokens[i]!), CHARACTER) } : WHOLE;
  return shapeOf(sources, places, scalarText, usual);
}

function before(key: string): string | undefined {
  const last = key.slice(key.lastIndexOf('.') + 1);
  // An element of an array has no key before it.
  if (last !== key && /^\d+$/.test(last)) return undefined;
  // A search skips ahead further when it begins with letters, but a short key would be the end of too many others.
  const start = last.length < 3 ? '[".]' : '';
  return isSpelledPlainly(last) ? String.raw`${start}${escapeRegex(last)}"\s*:` : undefined;
}

const syntax: Syntax = {
  before,
  open: String.raw`\s*"?`,
  close: String.raw`"?\s*[,}]`,
  escapes: true,
  // Outside strings, a value's text is not its spelling: 5e2 is 500, and [1, 2] is [1,2].
  respelled: { texts: /^(?:[-+.,:\d[\]{}]|[truefalsniy])*$/i, values: String.raw`\s*(?:[[{]|-?\d+[.eE]|-0)` },
  spellings: [
    TEXT,
    WHOLE,
    { open: '', character: '[-+.\\w]', body: String.raw`(?:0|[1-9]\d*)\.\d+`, close: '', respelled: true },
  ],
};

function salvage(text: string): Fields | undefined {
  const fields = /^\s*\{/.test(text) ? parse(closedStart(text).json) : undefined;
  return typeof fields === 'string' ? undefined : fields;
}

/** JSON as it stands, with no look into its values: for a table's rows, and for envelopes. */
export const plainJson: Format = { parse, salvage, learn, syntax };

function create(settings: Settings): Format {
  const unwrapped = unwrapper(settings, parse);
  const isJournal = keysOf('message', settings).includes('MESSAGE');
  const layered = (fields: Fields, text: string) =>
    unwrapped(fields, text) ?? (isJournal ? withJournalText(fields) : undefined);
  return {
    parse(text) {
      const fields = parse(text);
      return typeof fields === 'string' ? fields : (layered(fields, text) ?? fields);
    },
    salvage,
    learn: (text, wanted) =>
      layered(parse(text) as Fields, text) ? undefined : learn(text, wanted, keysOf('level', settings)),
    syntax: { ...syntax, hidden: [WRAPPED_RECORD, BYTE_ESCAPES, ...(isJournal ? [JOURNAL_BYTES] : [])] },
  };
}

const split = Type.Optional(
  Type.String({ minLength: 1, description: 'The key of an array whose elements are the entries' }),
);

export const json: FormatKind = { settings: { split }, create };
