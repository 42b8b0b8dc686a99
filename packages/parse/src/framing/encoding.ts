// Text encodings other than UTF-8.
import { UserError } from '@logbuddy/base';
import { BLOCK_BYTES } from './block.ts';

/** The standard name of an encoding; undefined for a label that `TextDecoder` does not know. */
export function encodingOf(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** A file is not in its source's encoding. To read on would lose every line of it. */
export class WrongEncoding extends UserError {}

/** Kana in UTF-16 look like ASCII, but a line end or any other ASCII character there has a zero byte. */
const NARROW = /^(?:\xef\xbb\xbf|[\t\n\r -~]{20}[^\0]*$)/;

/** Says what to set where a file starts as UTF-16 under another encoding, or as plain ASCII under UTF-16. */
export function startProblem(start: Buffer, label: string): string | undefined {
  const encoding = label === 'utf-8' ? label : encodingOf(label)!;
  const marked = { fffe: 'utf-16le', feff: 'utf-16be' }[start.toString('hex', 0, 2)];
  if (marked && marked !== encoding)
    return `starts with a UTF-16 byte order mark: set logFormat.encoding to "${marked}"`;
  if (!encoding.startsWith('utf-16') || !NARROW.test(start.toString('latin1', 0, 4096))) return undefined;
  return `is not in ${encoding}, as logFormat.encoding says: give each encoding a source of its own`;
}

/** Turns one part's bytes into UTF-8. It decodes whole lines, so all that it holds between chunks is bytes. */
export class Transcoder {
  #decoder: InstanceType<typeof TextDecoder>;
  #lineEnd: Buffer;
  #most: number;
  #tail: Buffer;

  constructor(encoding: string, maxRecordBytes: number, saved = '') {
    this.#decoder = new TextDecoder(encoding);
    this.#lineEnd = Buffer.from({ 'utf-16le': '\n\0', 'utf-16be': '\0\n' }[this.#decoder.encoding] ?? '\n');
    // A line of this many bytes is over the limit in any encoding, so nothing is lost if a character of it is split.
    this.#most = 4 * maxRecordBytes + 16;
    this.#tail = Buffer.from(saved, 'base64');
  }

  *push(chunk: Buffer): Generator<Buffer> {
    for (let at = 0; at < chunk.length; at += BLOCK_BYTES) yield this.#take(chunk.subarray(at, at + BLOCK_BYTES));
  }

  #take(chunk: Buffer): Buffer {
    const bytes = Buffer.concat([this.#tail, chunk]);
    const width = this.#lineEnd.length;
    let at = bytes.lastIndexOf(this.#lineEnd);
    while (at > 0 && at % width !== 0) at = bytes.lastIndexOf(this.#lineEnd, at - 1);
    let whole = at < 0 ? 0 : at + width;
    if (bytes.length - whole > this.#most) whole = bytes.length - (bytes.length % width);
    return this.#decode(bytes, whole);
  }

  /** Half of a UTF-16 code unit stays, or all that follows would be read out of step. */
  flush(): Buffer {
    return this.#decode(this.#tail, this.#tail.length - (this.#tail.length % this.#lineEnd.length));
  }

  get holding(): boolean {
    return this.#tail.length >= this.#lineEnd.length;
  }

  save(): string | undefined {
    return this.#tail.toString('base64') || undefined;
  }

  #decode(bytes: Buffer, end: number): Buffer {
    this.#tail = Buffer.from(bytes.subarray(end));
    return this.whole(bytes.subarray(0, end));
  }

  whole(bytes: Buffer): Buffer {
    // Buffer's own decoder takes half the time.
    if (this.#decoder.encoding === 'utf-16le' && bytes.length % 2 === 0) return Buffer.from(bytes.toString('utf16le'));
    // Without `stream`, some Node versions read windows-1252 as Latin-1 and lose the euro sign.
    return Buffer.from(this.#decoder.decode(bytes, { stream: true }) + this.#decoder.decode());
  }
}
