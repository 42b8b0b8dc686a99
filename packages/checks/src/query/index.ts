// The search syntax, such as `status:>=500 AND NOT path:/health*`, compiled to a check. It imports nothing from Node,
// so a browser can run it too.
import { allOf, anyOf } from '../join.ts';
import type { Check } from '../schema.ts';
import { parseWildcard, type WildcardPart } from '../wildcard.ts';
import { Scanner } from './scanner.ts';
import { type Bounds, rangeTerm, textTerm, valueTerm } from './terms.ts';

export { QueryError } from './scanner.ts';

/** How deep brackets and negations may nest. */
const MAX_DEPTH = 32;

const sticky = (source: string) => new RegExp(source, 'suy');
const WORD_END = String.raw`(?![^\s()"])`;
const NAME = String.raw`(?:[\p{L}_@.][\p{L}\p{N}_@.#/-]*|\*)`;
const IN_QUOTES = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"`;
const OR = sticky(String.raw`(?:OR|\|\|)${WORD_END}`);
const AND = sticky(`(?:AND|&&)${WORD_END}`);
const NOT = sticky(String.raw`NOT${WORD_END}|[-!](?=[^\s)-])`);
/** In a field's brackets, `-5` is a number. */
const NEGATIVE = /-\.?\d/y;
const [OPEN, CLOSE] = [/\(/y, /\)/y];
/** `https://host` is a word. */
const FIELD = sticky(`(?:(${NAME})|${IN_QUOTES}):(?!//)`);
const QUOTED = sticky(IN_QUOTES);
const WORD = sticky(String.raw`(?:[^\s()"\\]+|\\.?)+`);
const COMPARISON = /[<>]=?/y;
const BOUND = sticky(String.raw`${IN_QUOTES}|[^\s()"\]}]+`);
const OPERATORS = { '>': 'gt', '>=': 'gte', '<': 'lt', '<=': 'lte' } as const;

// What other search boxes accept. Read as plain words, these would match nothing and nobody would notice.
const SMALL_OPERATOR = sticky(`(and|or|not)${WORD_END}`);
const SMALL_OPERATOR_BEFORE_TERM = sticky(String.raw`(and|or|not)(?:\s*\(|\s+-?${NAME}:(?!//))`);
const BARE_COMPARISON = sticky(String.raw`(${NAME})\s*([<>]=?)\s*(\d[\w.]{0,20})`);
/** Each is the start of a term, and what to write in its place. `name=value` is not here, as it is the text of many logs. */
const FOREIGN_TERMS: [RegExp, string][] = [
  [sticky(String.raw`${NAME}\s*!=`), 'write NOT field:value for !='],
  [sticky(String.raw`${NAME}(?:==[\w"']|\s+==?\s)`), 'write field:value to compare'],
  [sticky(String.raw`\+(?:${NAME}:|["(])`), 'leave out the +, as every term must hold'],
  [/[“„]/y, 'write straight quotes: "some words"'],
];
/** The same, for what follows `name:`. */
const FOREIGN_VALUES: [RegExp, string][] = [
  [/!=/y, 'write NOT field:value for !='],
  [/==?\s*[\w"']/y, 'write field:value with no ='],
  [/~(?!["/])/y, 'write a regex in double quotes: field:~"regex"'],
  [/['“„‘]/y, 'write straight double quotes: field:"some words"'],
];

/** Says what is wrong with the check of one term, if anything is. */
export type TermFault = (term: Check) => string | undefined;

/** Throws a `QueryError`. It checks the syntax, and leaves regexes, ranges and bounds to `faultOf`. */
export function parseQuery(text: string, faultOf: TermFault = () => undefined): Check {
  return new QueryParser(text, faultOf).parse();
}

/** A recursive-descent parser. Inside `name:( … )`, each method is given that name as `field`. */
class QueryParser {
  readonly #scanner: Scanner;
  readonly #faultOf: TermFault;
  #depth = 0;

  constructor(text: string, faultOf: TermFault) {
    this.#scanner = new Scanner(text);
    this.#faultOf = faultOf;
  }

  parse(): Check {
    if (this.#scanner.isAtEnd) this.#scanner.fail('the query is empty');
    const check = this.#or(undefined);
    return this.#scanner.isAtEnd ? check : this.#scanner.fail('this ")" closes nothing');
  }

  #or(field: string | undefined): Check {
    const parts = [this.#and(field)];
    while (this.#scanner.take(OR)) parts.push(this.#and(field));
    return anyOf(parts);
  }

  #and(field: string | undefined): Check {
    const scanner = this.#scanner;
    const parts = [this.#not(field)];
    while (scanner.take(AND) || !(scanner.isAtEnd || scanner.sees(OR) || scanner.sees(CLOSE)))
      parts.push(this.#not(field));
    return allOf(parts);
  }

  #not(field: string | undefined): Check {
    const scanner = this.#scanner;
    const start = scanner.at;
    const isNumber = field !== undefined && scanner.sees(NEGATIVE);
    if (!isNumber && scanner.take(NOT)) return { not: this.#nested(start, () => this.#not(field)) };
    if (scanner.sees(OPEN)) return this.#brackets(field);
    if (scanner.isAtEnd || scanner.sees(CLOSE) || scanner.sees(OR) || scanner.sees(AND))
      scanner.fail('a term is missing');
    const [, small] = scanner.sees(field === undefined ? SMALL_OPERATOR_BEFORE_TERM : SMALL_OPERATOR) ?? [];
    if (small) scanner.fail(`write ${small.toUpperCase()} in capitals, or "${small}" in quotes for the word`);
    return field === undefined ? this.#term() : this.#value(field);
  }

  #brackets(field: string | undefined): Check {
    const start = this.#scanner.at;
    this.#scanner.take(OPEN);
    const check = this.#nested(start, () => this.#or(field));
    return this.#scanner.take(CLOSE) ? check : this.#scanner.fail('this "(" is never closed', start);
  }

  #nested(start: number, parse: () => Check): Check {
    if (++this.#depth > MAX_DEPTH) this.#scanner.fail(`the query is nested more than ${MAX_DEPTH} deep`, start);
    const check = parse();
    this.#depth--;
    return check;
  }

  #term(): Check {
    const scanner = this.#scanner;
    const start = scanner.at;
    const named = scanner.take(FIELD);
    if (!named) {
      const [, name, operator, bound] = scanner.sees(BARE_COMPARISON) ?? [];
      if (name) scanner.fail(`write ${name}:${operator}${bound} to compare, or put the text in quotes`);
      this.#refuse(FOREIGN_TERMS);
      return textTerm(this.#text()[0]);
    }
    const field = named[1] ?? unquote(named[2]!);
    if (field === '') scanner.fail("a field's name cannot be empty", start);
    if (scanner.isAtEnd || scanner.sees(CLOSE) || (/\s/.test(named.input[scanner.at - 1]!) && this.#seesOperator())) {
      scanner.fail(`"${field}:" needs a value`, start);
    }
    if (scanner.sees(OPEN)) return this.#brackets(field);
    return field === '_exists_'
      ? { field: scanner.take(WORD)?.[0] ?? scanner.fail('a name is missing'), exists: true }
      : this.#value(field);
  }

  #refuse(habits: [RegExp, string][]): void {
    for (const [pattern, advice] of habits)
      if (this.#scanner.sees(pattern)) this.#scanner.fail(`${advice}; or put the text in quotes`);
  }

  #seesOperator(): boolean {
    return this.#scanner.sees(/(?:AND|OR|NOT)(?!\S)/y) !== null;
  }

  #value(field: string): Check {
    const start = this.#scanner.at;
    const term = this.#uncheckedValue(field);
    const fault = typeof term === 'string' ? term : this.#faultOf(term);
    return fault === undefined ? (term as Check) : this.#scanner.fail(fault, start);
  }

  #uncheckedValue(field: string): Check | string {
    const scanner = this.#scanner;
    this.#refuse(FOREIGN_VALUES);
    if (scanner.take(/~(?=")/y))
      return { field, matches: this.#quoted().replace(/\\./gs, (pair) => (pair === '\\"' ? '"' : pair)) };
    const [sign] = scanner.take(COMPARISON) ?? [];
    if (sign) return rangeTerm(field, { [OPERATORS[sign as keyof typeof OPERATORS]]: this.#bound() });
    return scanner.sees(/[[{]/y) ? rangeTerm(field, this.#range()) : valueTerm(field, ...this.#text());
  }

  /** `[a TO b]` includes its ends, `{a TO b}` does not, and `*` leaves one open. */
  #range(): Bounds {
    const scanner = this.#scanner;
    const start = scanner.at;
    const misfit = () => scanner.fail('a range is written [1 TO 5]; put other text with brackets in quotes', start);
    const [open] = scanner.take(/[[{]/y)!;
    const from = scanner.sees(BOUND) ? this.#bound() : misfit();
    const to = scanner.take(/TO(?=[\s"])/y) ? this.#bound() : misfit();
    const [close] = scanner.take(/[\]}]/y) ?? misfit();
    return {
      ...(from !== '*' && { [open === '[' ? 'gte' : 'gt']: from }),
      ...(to !== '*' && { [close === ']' ? 'lte' : 'lt']: to }),
    };
  }

  #bound(): string {
    const [whole, inQuotes] = this.#scanner.take(BOUND) ?? this.#scanner.fail('a value to compare with is missing');
    return inQuotes ?? whole;
  }

  #text(): [parts: WildcardPart[], quoted: boolean] {
    const [word] = this.#scanner.take(WORD) ?? [];
    // A backslash before an ordinary character stays, as in C:\temp.
    if (word)
      return [
        parseWildcard(word.replace(/\\(.)/gs, (pair, next) => (/[\s()":<>~[\]{}!/-]/.test(next) ? next : pair))),
        false,
      ];
    const text = unquote(this.#quoted());
    return [text === '' ? [] : [text], true];
  }

  #quoted(): string {
    return (this.#scanner.take(QUOTED) ?? this.#scanner.fail('this quote is never closed'))[1]!;
  }
}

function unquote(text: string): string {
  return text.replace(/\\(["\\])/g, '$1');
}
