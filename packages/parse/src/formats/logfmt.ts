// Records of `key=value` pairs.
import { escapeRegex } from '@logbuddy/base';
import { isSpelledPlainly, type Spelling, type Syntax } from '../filter/needles.ts';
import {
  type Fields,
  type FormatKind,
  fieldsOfMap,
  firstPresent,
  runLike,
  type Shape,
  shapeOf,
  type Wanted,
} from './format.ts';

// A value is quoted only if its closing quote ends the pair. Any other runs to the next blank, quotes included.
const QUOTED = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"(?![^ \t\n])`;
const VALUE = String.raw`(?:${QUOTED}|(?!${QUOTED})[^ \t\n]*)`;
const QUOTED_IN_LINE = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
const PAIR = new RegExp(String.raw`([ \t\n]*)([^ \t\n=]*)(?:=(${VALUE}))?`, 'y');
const IS_QUOTED = new RegExp(`^${QUOTED}$`);
const IN_QUOTES: Spelling = { open: '"', character: String.raw`[^"\\\n]`, close: '"' };
const BARE: Spelling = { open: '(?!")', character: String.raw`[^ \t\r\n]`, close: '' };
const ESCAPES: Record<string, string> = { '"': '"', '\\': '\\', n: '\n', r: '\r', t: '\t' };

export function eachPair(text: string, visit: (blanks: string, key: string, value: string | undefined) => void): void {
  for (PAIR.lastIndex = 0; PAIR.lastIndex < text.length; ) {
    const pair = PAIR.exec(text)!;
    visit(pair[1]!, pair[2]!, pair[3]);
  }
}

/** A firewall may send its first pair right after a syslog priority: `<187>date=…`. */
const withoutPriority = (key: string) => (key[0] === '<' ? key.replace(/^<\d{1,3}>(?=.)/, '') : key);

export function decode(value: string): string {
  if (value[0] !== '"' || !IS_QUOTED.test(value)) return value;
  const inside = value.slice(1, -1);
  if (!inside.includes('\\')) return inside;
  return inside.replace(/\\(?:u([0-9a-fA-F]{4})|(.))/gs, (typed, code, letter) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? typed),
  );
}

function parse(text: string): Fields | string {
  const values = new Map<string, string>();
  let hasPair = false;
  eachPair(text, (_, key, value) => {
    if (key === '') return;
    values.set(withoutPriority(key), value === undefined ? 'true' : decode(value));
    hasPair ||= value !== undefined;
  });
  return hasPair ? fieldsOfMap(values) : 'no key=value pair';
}

/** Any value that stays within its line. One like `seen` is read fastest. */
function valueLike(seen: string): string {
  const bare = (length: number) => `(?!")${runLike(length, String.raw`[^\x00- ]`)}`;
  return seen[0] === '"' ? `(?:${QUOTED_IN_LINE}|${bare(0)})` : `(?:${bare(seen.length)}|${QUOTED_IN_LINE})`;
}

/** The shape keeps this record's keys and blanks, and takes any value in the place of each. */
function learn(text: string, wanted: Wanted): Shape | undefined {
  const tokens: string[] = [];
  const places = new Map<string, number>();
  const quoted = new Set<number>();
  eachPair(text, (blanks, key, value) => {
    tokens.push(escapeRegex(blanks + key));
    if (value !== undefined) tokens.push('=', valueLike(value));
    if (value?.[0] === '"') quoted.add(tokens.length - 1);
    places.set(withoutPriority(key), value === undefined ? -1 : tokens.length - 1);
  });
  const captured = wanted.map((keys) => firstPresent(keys, (key) => places.get(key)));
  if (captured.includes(-1)) return undefined;
  return shapeOf(tokens, captured, decode, (i) => (quoted.has(i) ? IN_QUOTES : BARE));
}

const syntax: Syntax = {
  // Keys are never escaped. One that stands alone is true.
  before: (key) => (isSpelledPlainly(key) ? escapeRegex(key) : undefined),
  open: '="?',
  close: String.raw`"?\s`,
  escapes: true,
  respelled: { texts: /^(?:t|tr|tru|true|r|ru|rue|u|ue|e)$/i, values: '(?!=)' },
  spellings: [IN_QUOTES, BARE],
};

export const logfmt: FormatKind = { settings: {}, create: () => ({ parse, learn, syntax }) };
