import { RuleFault } from '@logbuddy/rule-files';

const BLANKS = /(?:\s|#[^\n]*|\/\*[\s\S]*?\*\/|\/\/[^\n]*)*/y;
const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`/y;
const NAME = /[A-Za-z_]\w*/y;
const ESCAPE = /((?:\\x[\da-fA-F]{2}|\\[0-3][0-7]{2})+)|\\u([\da-fA-F]{4})|\\U(000[\da-fA-F]{5})|\\(.)/g;
const ESCAPED = new Map(
  Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\\': '\\', '"': '"' }),
);

/** The text of a string as Go writes it. */
function unquote(written: string): string {
  const inside = written.slice(1, -1);
  if (written[0] === '`') return inside;
  return inside.replace(ESCAPE, (typed, bytes?: string, short?: string, long?: string, letter?: string) => {
    if (short ?? long) return String.fromCodePoint(Number.parseInt((short ?? long)!, 16));
    const codes = bytes?.split('\\').slice(1);
    if (codes) return Buffer.from(codes.map((code) => Number(`0${code[0] === 'x' ? '' : 'o'}${code}`))).toString();
    if (ESCAPED.has(letter!)) return ESCAPED.get(letter!)!;
    throw new RuleFault(`${typed} is no escape in a quoted string: write \\${typed}, or use backticks`);
  });
}

/** Reads the tokens of LogQL, or of an action in a Go template. It passes over blanks and comments. */
export class Scanner {
  readonly text: string;
  at = 0;

  constructor(text: string) {
    this.text = text;
  }

  get isDone(): boolean {
    this.skipBlanks();
    return this.at >= this.text.length;
  }

  skipBlanks(): void {
    BLANKS.lastIndex = this.at;
    BLANKS.test(this.text);
    this.at = BLANKS.lastIndex;
  }

  /** The next token, if it is this text or fits this sticky regex. */
  peek(token: string | RegExp): string | undefined {
    this.skipBlanks();
    if (typeof token === 'string') return this.text.startsWith(token, this.at) ? token : undefined;
    token.lastIndex = this.at;
    return token.exec(this.text)?.[0];
  }

  take(token: string | RegExp): string | undefined {
    const found = this.peek(token);
    this.at += found?.length ?? 0;
    return found;
  }

  need(token: string | RegExp, what = `"${token}"`): string {
    return this.take(token) ?? this.fail(what);
  }

  /** Takes the next word, if it is one of these in any letter case. */
  word<T extends string>(...words: T[]): T | undefined {
    const next = this.peek(NAME)?.toLowerCase();
    const found = words.find((word) => word === next);
    if (found) this.at += found.length;
    return found;
  }

  get isAtName(): boolean {
    return this.peek(NAME) !== undefined;
  }

  get isAtString(): boolean {
    return this.peek(STRING) !== undefined;
  }

  name(what = 'a label'): string {
    return this.need(NAME, what);
  }

  string(): string {
    return unquote(this.need(STRING, 'a quoted string'));
  }

  /** One item or more, with commas between them. */
  list<T>(read: () => T): T[] {
    const items = [read()];
    while (this.take(',')) items.push(read());
    return items;
  }

  bracketed<T>(read: () => T): T {
    this.need('(');
    const inner = read();
    this.need(')');
    return inner;
  }

  fail(wanted: string): never {
    const found = this.isDone ? 'the end' : JSON.stringify(this.text.slice(this.at, this.at + 20));
    throw new RuleFault(`expected ${wanted} at character ${this.at + 1}, and found ${found}`);
  }
}
