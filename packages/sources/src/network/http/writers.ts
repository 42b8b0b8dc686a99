import { hasOneLineEach } from '../../records.ts';
import { BATCH_BYTES, type Batch } from '../batches.ts';
import { Refusal } from './refusal.ts';

export const [COMMA, COLON] = [0x2c, 0x3a];
const [LF, QUOTE, BACKSLASH] = [0x0a, 0x22, 0x5c];
/** Up to this length, a loop is quicker than a call into Node's native code. */
const SHORT = 24;
const LONG_STRING = 16 << 10;

/** Builds UTF-8 text, such as JSON, from stretches of other buffers, with no string in between. */
export class ByteWriter {
  bytes = Buffer.allocUnsafe(1024);
  length = 0;

  byte(byte: number): void {
    this.#reserve(1)[this.length++] = byte;
  }

  /** Each character is one byte. */
  latin1(text: string): void {
    const bytes = this.#reserve(text.length);
    let { length } = this;
    if (text.length > SHORT) length += bytes.write(text, length, 'latin1');
    else for (let i = 0; i < text.length; i++) bytes[length++] = text.charCodeAt(i);
    this.length = length;
  }

  utf8(text: string): void {
    this.length += this.#reserve(3 * text.length).write(text, this.length);
  }

  copy(from: Buffer, start: number, end: number): void {
    const bytes = this.#reserve(end - start);
    let { length } = this;
    if (end - start > SHORT) bytes.set(new Uint8Array(from.buffer, from.byteOffset + start, end - start), length);
    else for (let at = start; at < end; at++) bytes[length++] = from[at]!;
    this.length += end - start;
  }

  append(from: Buffer): void {
    this.#reserve(from.length).set(from, this.length);
    this.length += from.length;
  }

  /** Writes a stretch of UTF-8 as a JSON string. */
  quoted(from: Buffer, start: number, end: number): void {
    let bytes = this.#reserve(end - start + 2);
    let { length } = this;
    bytes[length++] = QUOTE;
    for (let at = start; at < end; at++) {
      const byte = from[at]!;
      if (byte >= 32 && byte !== QUOTE && byte !== BACKSLASH) bytes[length++] = byte;
      else {
        this.length = length;
        this.latin1(ESCAPES[byte]!);
        bytes = this.#reserve(end - at);
        length = this.length;
      }
    }
    bytes[length++] = QUOTE;
    this.length = length;
  }

  /**
   * Writes the text of the JSON string whose inside begins at `start`, and returns where its closing quote is. Writes
   * nothing and returns -1 where it is long or not closed, or has an escape that is rare in logs, such as `\u`.
   */
  unescaped(from: Buffer, start: number): number {
    const bytes = this.#reserve(LONG_STRING);
    const end = Math.min(from.length, start + LONG_STRING);
    let { length } = this;
    for (let at = start; at < end; at++) {
      let byte = from[at]!;
      if (byte === BACKSLASH) {
        byte = from[++at]!;
        if (byte === 0x6e) byte = LF;
        else if (byte !== QUOTE && byte !== BACKSLASH) break;
      } else if (byte <= QUOTE) {
        if (byte < 32) break;
        if (byte === QUOTE) {
          this.length = length;
          return at;
        }
      }
      bytes[length++] = byte;
    }
    return -1;
  }

  /** JSON has no NaN or Infinity, so those become strings. */
  number(value: number): void {
    this.latin1(Number.isFinite(value) ? String(value) : `"${value}"`);
  }

  /** Makes an array or an object of the items from `start` on, each of which begins with a comma. */
  enclose(start: number, brackets: '[]' | '{}'): void {
    if (this.length === start) this.byte(0);
    this.bytes[start] = brackets.charCodeAt(0);
    this.byte(brackets.charCodeAt(1));
  }

  #reserve(more: number): Buffer {
    if (this.length + more > this.bytes.length) {
      const larger = Buffer.allocUnsafe(2 * (this.length + more));
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
    }
    return this.bytes;
  }
}

const ESCAPES = Array.from({ length: 128 }, (_, code) => JSON.stringify(String.fromCharCode(code)).slice(1, -1));

/** Records can be much larger than the body that holds them: OTLP's each repeat their resource's attributes. */
const MAX_EXPANDED_BYTES = 64 << 20;
/** An empty record takes two bytes of a body, and far more time and memory than that. */
const MAX_RECORDS = 1_000_000;

/** A batch of whole records, and the index of its first among those of the body. */
type Written = Batch & { records: NonNullable<Batch['records']>; first: number };

/** Collects a body's records into batches. The caller writes each to `out`, and then calls `endRecord`. */
export class RecordWriter {
  readonly out = new ByteWriter();
  #fields: Batch['fields'];
  #batches: Written[] = [];
  #ends: number[] = [];
  #count = 0;
  #size = 0;

  constructor(fields: Batch['fields']) {
    this.#fields = fields;
  }

  endRecord(): void {
    if (++this.#count > MAX_RECORDS)
      throw new Refusal(413, 'the body has over a million records: send smaller batches');
    this.#ends.push(this.out.length);
    this.out.byte(LF);
    if (this.out.length >= BATCH_BYTES) this.#seal();
  }

  /** Counts bytes against the limit on a body's records. */
  charge(bytes: number): void {
    this.#size += bytes;
    if (this.#size > MAX_EXPANDED_BYTES) throw new Refusal(413, 'the records are over 64 MiB: send smaller batches');
  }

  /** `oneLineEach`: it is known that no record holds an LF. `fieldsOf` gives a record's own fields by its index in the body. */
  finish(oneLineEach: boolean, fieldsOf?: (index: number) => Batch['fields'] | undefined): Batch[] {
    if (this.#ends.length > 0) this.#seal();
    return this.#batches.map(({ first, records, ...batch }) => ({
      ...batch,
      records: {
        ...records,
        oneLineEach: oneLineEach || hasOneLineEach(batch.bytes, records.ends),
        fieldsOf: fieldsOf && ((index) => fieldsOf(first + index)),
      },
    }));
  }

  #seal(): void {
    const { out } = this;
    const ends = this.#ends;
    this.charge(out.length);
    const bytes = out.bytes.subarray(0, out.length);
    this.#batches.push({
      bytes,
      fields: this.#fields,
      records: { ends, utf8: true },
      first: this.#count - ends.length,
    });
    this.#ends = [];
    // A full batch is likely to be followed by another.
    out.bytes = Buffer.allocUnsafe(out.length >= BATCH_BYTES ? BATCH_BYTES + 2 * LONG_STRING : 0);
    out.length = 0;
  }
}
