import { isAscii } from 'node:buffer';
import { type EntryParser, isDated, type ParsedRecord } from '../fields/entry-parser.ts';
import { type RecordBytes, recordBytesIn } from '../formats/format.ts';
import { type Block, locate, type SourceFields } from '../framing/block.ts';
import type { TimeContext } from '../time/index.ts';

/** How far ahead a block is tested for ASCII. One other character then makes only its neighbours cost more. */
const TESTED_BYTES = 16_384;

/**
 * Parses some of a block's records, in rising order, and gives each the same time as if all had been parsed. The
 * records in between are read only when one depends on them: it has no time, or its local time occurs twice.
 */
export class BlockScan implements TimeContext {
  readonly now: number;
  /** The time of the last dated record before `#known`, and whether that record is in this block. */
  lastTime: number | undefined;
  foundTime = false;
  #block: Block;
  #lines: Block;
  #bytes: RecordBytes;
  #parser: EntryParser;
  /** The source's fields of the whole chunk, of the last record that was parsed, and both together. */
  #shared: SourceFields;
  #own: SourceFields | undefined;
  #fields: SourceFields;
  #streams: Record<string, Record<string, string>> = {};
  #known = 0;
  #current = 0;
  /** The stretch of the block that was tested last, and whether it is ASCII. */
  #testedFrom = 0;
  #testedTo = Infinity;
  #slices = false;

  constructor(
    block: Block,
    parser: EntryParser,
    fields: Record<string, string>,
    lastTime: number | undefined,
    now: number,
  ) {
    // Blocks differ in their keys, and V8 would compile `textOf`'s callers again for each new kind.
    const { bytes, text, starts, ends } = block;
    this.#lines = { bytes, text, starts, ends };
    this.#block = block;
    this.#bytes = recordBytesIn(block.bytes);
    this.#parser = parser;
    this.#shared = fields;
    this.#fields = fields;
    this.lastTime = lastTime;
    this.now = now;
  }

  /** Call it when many records will be parsed. Where the block is ASCII, their texts are then slices of its text, and not copies. */
  expectMany(): void {
    this.#testedTo = 0;
  }

  /** Parses a record without moving on. */
  peek(index: number): ParsedRecord {
    const { error, wrappers, fieldsOf } = this.#block;
    this.#current = index;
    const text = this.textOf(index);
    const bytes = this.bytesOf(index);
    const own = fieldsOf?.(index);
    if (own !== this.#own) {
      this.#own = own;
      // Where each record has fields of its own, a spread would cost ten times as much.
      this.#fields = Object.assign({}, this.#shared, own);
      this.#streams = {};
    }
    if (!wrappers) return this.#parser.parse(text, bytes, error, this.#fields, this);
    const { stream, time, fields } = wrappers[index]!;
    if (fields) return this.#parser.parse(text, bytes, error, { ...fields, ...this.#fields }, this, time);
    this.#streams[stream] ??= { ...this.#fields, _stream: stream };
    return this.#parser.parse(text, bytes, error, this.#streams[stream], this, time);
  }

  /** Parses a record. Afterwards `lastTime` is its time or, where it has none, that of the last one that has. */
  read(index: number): ParsedRecord {
    const record = this.peek(index);
    // A part that has shown no time yet is not searched for one, or a log with no times would be parsed in full.
    let found = this.#take(record) || this.lastTime === undefined;
    for (let i = index - 1; i >= this.#known && !found; i--) found = this.#take(this.peek(i));
    this.#known = index + 1;
    return record;
  }

  /** Moves on past a dated record that has been parsed elsewhere. */
  pass(index: number, time: number): void {
    this.lastTime = time;
    this.foundTime = true;
    this.#known = index + 1;
  }

  previous(): number | undefined {
    for (const end = this.#current; this.#known < end; ) this.read(this.#known);
    return this.lastTime;
  }

  textOf(index: number): string {
    const { bytes, text, starts, ends } = this.#lines;
    if (starts[index] === undefined) locate(this.#block, index);
    if (starts[index]! < this.#testedFrom || ends[index]! > this.#testedTo) {
      this.#testedFrom = starts[index]!;
      this.#testedTo = ends[index]! + TESTED_BYTES;
      this.#slices = isAscii(bytes.subarray(this.#testedFrom, this.#testedTo));
    }
    return this.#slices
      ? text.substring(starts[index]!, ends[index])
      : bytes.toString('utf8', starts[index], ends[index]);
  }

  /** For a record whose text has been taken. The result holds until the next call. */
  bytesOf(index: number): RecordBytes {
    this.#bytes.start = this.#lines.starts[index]!;
    this.#bytes.end = this.#lines.ends[index]!;
    return this.#bytes;
  }

  #take(record: ParsedRecord): boolean {
    if (!isDated(record, this.now)) return false;
    this.lastTime = record.time;
    this.foundTime = true;
    return true;
  }
}
