// Respells a regex of RE2, which LogQL uses, as one of JavaScript with the same meaning.
import { messageOf } from '@logbuddy/base';
import { compileRegex } from '@logbuddy/checks';
import { RuleFault } from '@logbuddy/rule-files';
import { RE2JS } from 're2js';

/** First and last code units. */
type Span = [number, number];
const LAST_UNIT = 0xffff;

/** Each pair of characters is a span. */
const CLASSES: Record<string, string> = {
  d: '09',
  s: '\t\n\f\r  ',
  w: '09AZ__az',
  alnum: '09AZaz',
  alpha: 'AZaz',
  ascii: '\0\x7f',
  blank: '\t\t  ',
  cntrl: '\0\x1f\x7f\x7f',
  digit: '09',
  graph: '!~',
  lower: 'az',
  print: ' ~',
  punct: '!/:@[`{~',
  space: '\t\r  ',
  upper: 'AZ',
  word: '09AZ__az',
  xdigit: '09AFaf',
};
const CONTROLS: Record<string, number> = { a: 7, f: 12, n: 10, r: 13, t: 9, v: 11 };

const CHARACTER = String.raw`\\x\{[\da-fA-F]+\}|\\x[\da-fA-F]{2}|\\[0-7]{1,3}|\\[^]|[^]`;
const NAMED_CLASS = String.raw`\[:\^?[a-z]+:\]|\\[dswDSW]`;
const TOKEN = new RegExp(
  [
    String.raw`\\Q[^]*?(?:\\E|$)`,
    String.raw`\[\^?\]?(?:${NAMED_CLASS}|\\[^]|[^\]\\])*?\]`,
    String.raw`\(\?P?<\w+>|\(\?[imsU-]*[:)]`,
    String.raw`(?:[*+?]|\{\d+(?:,\d*)?\})\??`,
    CHARACTER,
  ].join('|'),
  'gu',
);
const CLASS_ITEM = new RegExp(`(${NAMED_CLASS})|(${CHARACTER})(?:-(${CHARACTER}))?`, 'gu');

function codeOf(written: string): number {
  if (written[0] !== '\\') return written.codePointAt(0)!;
  if (/^\\[pPC]/.test(written)) throw new RuleFault(`${written} is not supported in a regex`);
  if (written[1] === 'x') return Number.parseInt(written.replace(/[\\x{}]/g, ''), 16);
  return /\d/.test(written) ? Number.parseInt(written.slice(1), 8) : (CONTROLS[written[1]!] ?? written.codePointAt(1)!);
}

function spell(code: number): string {
  const character = String.fromCharCode(code);
  if (code < 32 || code > 126) return `\\u${code.toString(16).padStart(4, '0')}`;
  return '\\^$.*+?()[]{}|-'.includes(character) ? `\\${character}` : character;
}

function spansOfClass(written: string): Span[] {
  const pairs = CLASSES[written.replace(/\W/g, '').toLowerCase()]!;
  const spans = pairs.match(/../gs)!.map((pair): Span => [pair.charCodeAt(0), pair.charCodeAt(1)]);
  if (!/[\^DSW]/.test(written)) return spans;
  const between = [[-1, -1], ...spans].map(([, last], i): Span => [last! + 1, (spans[i]?.[0] ?? LAST_UNIT + 1) - 1]);
  return between.filter(([first, last]) => first <= last);
}

let casePairs: [code: number, other: number][] | undefined;

function pairsOfCases(): [number, number][] {
  return Array.from({ length: LAST_UNIT }, (_, code) => String.fromCharCode(code)).flatMap((letter, code) =>
    [letter.toLowerCase(), letter.toUpperCase()]
      .filter((other) => other !== letter && other.length === 1 && other < '\x80' === letter < '\x80')
      .map((other): [number, number] => [code, other.charCodeAt(0)]),
  );
}

/** The other letter case of each character in the spans, where they lack it. */
function otherCases(spans: Span[]): Span[] {
  casePairs ??= pairsOfCases();
  const holds = (code: number) => spans.some(([first, last]) => code >= first && code <= last);
  return casePairs.filter(([code, other]) => holds(code) && !holds(other)).map(([, other]) => [other, other]);
}

function spellClass(spans: Span[], isNegated: boolean, foldsCase: boolean): string {
  if (spans.some(([, last]) => last > LAST_UNIT))
    throw new RuleFault('a character past U+FFFF is not supported between [ and ] in a regex');
  const all = foldsCase ? [...spans, ...otherCases(spans)] : spans;
  const items = all.map(([first, last]) => (first === last ? spell(first) : `${spell(first)}-${spell(last)}`));
  return `[${isNegated ? '^' : ''}${items.join('')}]`;
}

function spellCharacter(code: number, foldsCase: boolean): string {
  if (code > LAST_UNIT) return `(?:${String.fromCodePoint(code)})`;
  return foldsCase && otherCases([[code, code]]).length > 0 ? spellClass([[code, code]], false, true) : spell(code);
}

function spellBrackets(token: string, foldsCase: boolean): string {
  const isNegated = token[1] === '^';
  const items = [...token.slice(isNegated ? 2 : 1, -1).matchAll(CLASS_ITEM)];
  const spans = items.flatMap(([, named, first, last]): Span[] =>
    named ? spansOfClass(named) : [[codeOf(first!), codeOf(last ?? first!)]],
  );
  return spellClass(spans, isNegated, foldsCase);
}

const MOST_CHARACTERS = 10_000;

/** With `whole`, it must match all of a text. Throws a `RuleFault`. */
export function regexOf(re2: string, whole = false): string {
  try {
    if (re2.length > MOST_CHARACTERS) throw new Error('it has over 10,000 characters');
    RE2JS.compile(re2);
    const source = respell(re2, whole);
    compileRegex(source);
    return source;
  } catch (error) {
    if (error instanceof RuleFault) throw error;
    throw new RuleFault(`a regex cannot be used: ${messageOf(error).slice(0, 300)}`);
  }
}

function respell(re2: string, whole: boolean): string {
  // Where all of it ignores case, a flag says so. Elsewhere each letter becomes a class.
  const hasFlag = /^\(\?[msU]*i[msU]*\)/.test(re2) && !/\(\?[imsU]*-/.test(re2);
  /** The flags of each open group. */
  const open = [''];
  const has = (flag: string) => open.at(-1)!.includes(flag);
  const folds = () => has('i') && !hasFlag;

  function group(token: string): string {
    const [, on = '', off = '', end] = /^\(\?([imsU]*)-?([imsU]*)([:)])$/.exec(token) ?? [];
    const flags = [...new Set(open.at(-1) + on)].filter((flag) => !off.includes(flag)).join('');
    open[open.length - (end === ')' ? 1 : 0)] = flags;
    return end === ')' ? '' : end ? '(?:' : token.replace('?P<', '?<');
  }

  const source = re2.replace(TOKEN, (token) => {
    if (token[0] === '(') return group(token);
    if (token === ')') open.pop();
    if ([')', '|', '\\b', '\\B', '\\d', '\\D', '\\w', '\\W'].includes(token)) return token;
    if (token === '.') return has('s') ? '[\\s\\S]' : '[^\\n]';
    if (token === '^' || token === '\\A') return token === '^' && has('m') ? '(?<![^\\n])' : '^';
    if (token === '$' || token === '\\z') return token === '$' && has('m') ? '(?=\\n|$)' : '$';
    if (token === '\\s' || token === '\\S') return spellClass(spansOfClass('s'), token === '\\S', false);
    if (token[0] === '[') return spellBrackets(token, folds());
    if (/^(?:[*+?]|\{\d)/.test(token)) return !has('U') ? token : /.\?$/.test(token) ? token.slice(0, -1) : `${token}?`;
    if (!token.startsWith('\\Q')) return spellCharacter(codeOf(token), folds());
    return Array.from(token.slice(2).replace(/\\E$/, ''), (one) => spellCharacter(one.codePointAt(0)!, folds())).join(
      '',
    );
  });
  return `${hasFlag ? '(?i)' : ''}${whole ? `^(?:${source})$` : source}`;
}
