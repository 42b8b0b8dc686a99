import { endOfValue } from './values.ts';
import { type ByteWriter, COLON, COMMA } from './writers.ts';

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/**
 * Walks through JSON in a buffer and makes no objects, in under half of the time that `JSON.parse` takes to make them.
 * Each method reads the value at `at` and moves past it, or throws. Only what is read is checked: `skip` is lenient.
 */
export class JsonCursor {
  readonly #bytes: Buffer;
  at: number;
  /** Where the text of the last string that was read lies, inside its quotes. */
  #start = 0;
  #end = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
    this.at = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  }

  get isAtObject(): boolean {
    return this.#peek() === OPEN_OBJECT;
  }

  get isAtString(): boolean {
    return this.#peek() === QUOTE;
  }

  /** Enters an object, and returns its first key as `nextKey` does. */
  firstKey(names: readonly string[]): string | undefined {
    this.#expect(OPEN_OBJECT);
    return this.#take(CLOSE_OBJECT) ? undefined : this.#key(names);
  }

  /** After a value: the next key if it is one of `names`, '' for any other, and undefined at the object's end. */
  nextKey(names: readonly string[]): string | undefined {
    if (this.#take(CLOSE_OBJECT)) return undefined;
    this.#expect(COMMA);
    return this.#key(names);
  }

  /**
   * Reads an object that holds a list under `keys[0]`. The items depend on a head under `keys[1]`, so that is read first
   * wherever it stands. Any further `keys` are allowed and skipped.
   */
  eachUnder(keys: readonly string[], readItem: () => void, readHead?: () => void): void {
    const readList = () => {
      for (let more = this.firstItem(); more; more = this.nextItem()) readItem();
    };
    let hasList = false;
    let pendingHead = readHead;
    let skippedList: number | undefined;
    let unknownKey: string | undefined;
    for (let key = this.firstKey(keys); key !== undefined; key = this.nextKey(keys)) {
      if (key === keys[0] && hasList) throw new Error(`it has ${key} twice`);
      hasList ||= key === keys[0];
      if (key === keys[0] && !pendingHead) readList();
      else if (key === keys[1] && pendingHead) {
        pendingHead();
        pendingHead = undefined;
      } else {
        if (key === keys[0]) skippedList = this.at;
        if (key === '') unknownKey ??= this.#bytes.toString('utf8', this.#start, this.#end).slice(0, 50);
        this.skip();
      }
    }
    // An empty list may be left out. But where records may be under another name, they must not be acknowledged.
    if (!hasList && unknownKey !== undefined) throw new Error(`it has no ${keys[0]}, but "${unknownKey}"`);
    if (skippedList !== undefined) this.goBack(skippedList, readList);
  }

  /** Reads a value that was skipped, and then returns to the present place. */
  goBack(to: number, read: () => void): void {
    const { at } = this;
    this.at = to;
    read();
    this.at = at;
  }

  /** Enters an array. False where it is empty, or is null. */
  firstItem(): boolean {
    if (this.skipNull()) return false;
    this.#expect(OPEN_ARRAY);
    return !this.#take(CLOSE_ARRAY);
  }

  nextItem(): boolean {
    if (this.#take(CLOSE_ARRAY)) return false;
    this.#expect(COMMA);
    return true;
  }

  skipNull(): boolean {
    return this.#peek() === 0x6e && this.scalar() === null;
  }

  skip(): void {
    this.#peek();
    const end = endOfValue(this.#bytes, this.at);
    if (end <= this.at) this.#fail('a value');
    this.at = end;
  }

  /** The value's JSON. */
  raw(): string {
    const start = this.at;
    this.skip();
    return this.#bytes.toString('utf8', start, this.at);
  }

  /** A string, a number, a boolean or null. */
  scalar(): string | number | boolean | null {
    const bytes = this.#bytes;
    const first = this.#peek();
    const start = this.at;
    if (first === OPEN_ARRAY || first === OPEN_OBJECT) this.#fail('a string or a number');
    if (first === QUOTE && this.#string()) return bytes.toString('utf8', this.#start, this.#end);
    if (first !== QUOTE && this.#integer(false) && first !== 0x2d) return this.#digits(start, this.at);
    this.at = start;
    return JSON.parse(this.raw());
  }

  /** Writes the text of the string at `at`, without its quotes and escapes. */
  copyText(out: ByteWriter): void {
    const quote = out.unescaped(this.#bytes, this.at + 1);
    if (quote < 0) out.utf8(this.scalar() as string);
    else this.at = quote + 1;
  }

  /** Copies a scalar, in the spelling of `JSON.stringify` but for the digits of a long integer. */
  copy(out: ByteWriter): void {
    const first = this.#peek();
    const start = this.at;
    if (first === QUOTE ? this.#string() : this.#integer(false)) out.copy(this.#bytes, start, this.at);
    else {
      this.at = start;
      out.utf8(JSON.stringify(this.scalar()));
    }
  }

  /** As `copy`, but an integer in quotes loses them. */
  copyInteger(out: ByteWriter): void {
    const isQuoted = this.isAtString;
    const start = this.at;
    if (isQuoted && this.#integer(true)) out.copy(this.#bytes, start + 1, this.at - 1);
    else this.copy(out);
  }

  /** Reads nanoseconds since 1970, in quotes or not, as whole milliseconds. NaN where the value is no number. */
  millis(): number {
    const quotes = this.isAtString ? 1 : 0;
    const start = this.at + quotes;
    if (this.#bytes[start] === 0x2d || !this.#integer(quotes === 1))
      return Math.round(Number(this.scalar()) / 1e3) / 1e3;
    return this.#digits(start, this.at - quotes - 6);
  }

  finish(): void {
    if (this.#peek() >= 0) this.#fail('nothing more');
  }

  /** The next byte that is no blank; -1 at the end. */
  #peek(): number {
    const bytes = this.#bytes;
    while (this.at < bytes.length) {
      const byte = bytes[this.at]!;
      if (byte > 32) return byte;
      this.at++;
    }
    return -1;
  }

  #take(byte: number): boolean {
    const next = this.#bytes[this.at]!;
    if (next !== byte && (next > 32 || this.#peek() !== byte)) return false;
    this.at++;
    return true;
  }

  #expect(byte: number): void {
    if (!this.#take(byte)) this.#fail(String.fromCharCode(byte));
  }

  #fail(wanted: string): never {
    throw new Error(`expected ${wanted} at byte ${this.at}`);
  }

  #key(names: readonly string[]): string {
    const bytes = this.#bytes;
    if (this.#peek() !== QUOTE) this.#fail('a key');
    const start = this.at + 1;
    for (let i = 0; i < names.length; i++) {
      const name = names[i]!;
      const { length } = name;
      if (bytes[start + length] !== QUOTE) continue;
      let same = 0;
      while (same < length && bytes[start + same] === name.charCodeAt(same)) same++;
      if (same < length) continue;
      this.at = start + length + 1;
      this.#expect(COLON);
      return name;
    }
    this.#string();
    this.#expect(COLON);
    return '';
  }

  /** Moves past the string at `at`. True where it has no escapes. */
  #string(): boolean {
    const bytes = this.#bytes;
    const { length } = bytes;
    let isPlain = true;
    let at = this.at + 1;
    for (; at < length; at++) {
      const byte = bytes[at]!;
      if (byte === QUOTE || byte < 32) break;
      if (byte !== BACKSLASH) continue;
      isPlain = false;
      at++;
    }
    if (bytes[at] !== QUOTE) this.#fail('the end of the string');
    this.#start = this.at + 1;
    this.#end = at;
    this.at = at + 1;
    return isPlain;
  }

  #digits(start: number, end: number): number {
    let value = 0;
    for (let at = start; at < end; at++) value = 10 * value + (this.#bytes[at]! - 0x30);
    return value;
  }

  /** Moves past the value at `at` if it is an integer as JSON writes one. */
  #integer(isQuoted: boolean): boolean {
    const bytes = this.#bytes;
    let at = isQuoted ? this.at + 1 : this.at;
    if (bytes[at] === 0x2d) at++;
    const first = at;
    while (bytes[at]! >= 0x30 && bytes[at]! <= 0x39) at++;
    if (at === first || (bytes[first] === 0x30 && at > first + 1)) return false;
    if (isQuoted ? bytes[at] !== QUOTE : bytes[at] === 0x2e || (bytes[at]! | 32) === 0x65) return false;
    this.at = isQuoted ? at + 1 : at;
    return true;
  }
}
