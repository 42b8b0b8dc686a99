// Reads MessagePack as JSON records. The libraries' decoders allocate an array's claimed length before they read it,
// so that a few kilobytes of nested headers fill the memory. This writes JSON as it goes, and keeps nothing.
import { iso } from '@logbuddy/base';
import type { Batch } from '../batches.ts';
import { type ByteWriter, RecordWriter } from './writers.ts';

const MAX_DEPTH = 100;
/** Fluent Bit marks the start and the end of a group of events with the times -1 and -2, as 32 bits. They are no logs. */
const GROUP_MARKS = [-1, -2, 2 ** 32 - 1, 2 ** 32 - 2];

type Kind = 'map' | 'array' | 'text' | 'extension' | 'scalar';

/** Steps through the values of a body. `next` reads a value's header; a map's or an array's items follow it. */
class Values {
  readonly bytes: Buffer;
  at = 0;
  /** The items of a map or an array, or the bytes of a text or an extension, which end at `at`. */
  size = 0;
  scalar: number | bigint | boolean | null = null;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  next(): Kind {
    const { bytes } = this;
    const type = bytes[this.#pass(1)]!;
    if (type < 0x80 || type >= 0xe0) return this.#scalar(type < 0x80 ? type : type - 256);
    if (type < 0xa0) return this.#sized(type < 0x90 ? 'map' : 'array', type & 15);
    if (type < 0xc0) return this.#sized('text', type & 31);
    if (type === 0xc1) throw new Error(`byte ${this.at - 1} begins no value`);
    if (type <= 0xc3) return this.#scalar(type === 0xc0 ? null : type === 0xc3);
    // Fluent Bit does not tell bytes from text.
    if (type <= 0xc6) return this.#sized('text', this.#unsigned(1 << (type - 0xc4)));
    if (type <= 0xc9) return this.#sized('extension', this.#unsigned(1 << (type - 0xc7)));
    if (type === 0xca) return this.#scalar(bytes.readFloatBE(this.#pass(4)));
    if (type === 0xcb) return this.#scalar(bytes.readDoubleBE(this.#pass(8)));
    if (type <= 0xce) return this.#scalar(this.#unsigned(1 << (type - 0xcc)));
    if (type === 0xcf) return this.#scalar(bytes.readBigUInt64BE(this.#pass(8)));
    if (type <= 0xd2) return this.#scalar(bytes.readIntBE(this.#pass(1 << (type - 0xd0)), 1 << (type - 0xd0)));
    if (type === 0xd3) return this.#scalar(bytes.readBigInt64BE(this.#pass(8)));
    if (type <= 0xd8) return this.#sized('extension', 1 << (type - 0xd4));
    if (type <= 0xdb) return this.#sized('text', this.#unsigned(1 << (type - 0xd9)));
    return this.#sized(type <= 0xdd ? 'array' : 'map', this.#unsigned(type & 1 ? 4 : 2));
  }

  /** The extension just read, in seconds, where it is Fluentd's EventTime or MessagePack's own timestamp. */
  seconds(): number | undefined {
    const { bytes, size } = this;
    const start = this.at - size;
    const type = bytes.readInt8(start - 1);
    const word = (index: number) => bytes.readUInt32BE(start + 4 * index);
    const sum = (seconds: number, nanos: number) => seconds + Math.floor(nanos / 1e6) / 1e3;
    if (type === 0 && size === 8) return sum(word(0), word(1));
    if (type === -1 && size === 4) return word(0);
    if (type === -1 && size === 8) return sum((word(0) & 3) * 2 ** 32 + word(1), word(0) >>> 2);
    return type === -1 && size === 12 ? sum(Number(bytes.readBigInt64BE(start + 4)), word(0)) : undefined;
  }

  #scalar(value: Values['scalar']): Kind {
    this.scalar = value;
    return 'scalar';
  }

  #sized(kind: Kind, size: number): Kind {
    this.size = size;
    if (kind === 'text' || kind === 'extension') this.#pass(kind === 'text' ? size : 1 + size);
    return kind;
  }

  #unsigned(width: number): number {
    return this.bytes.readUIntBE(this.#pass(width), width);
  }

  /** Moves past so many bytes, and returns where they start. */
  #pass(count: number): number {
    if (this.at + count > this.bytes.length) throw new Error('it ends inside a value');
    this.at += count;
    return this.at - count;
  }
}

const timeText = (seconds: number | undefined) => JSON.stringify(iso(seconds && Math.round(1000 * seconds)) ?? null);

/**
 * A body is maps, as Fluentd sends them, or Fluent Bit's events: `[time, map]` or `[[time, metadata], map]`. An event's
 * time becomes the key `date`, as in Fluent Bit's JSON formats.
 */
export function readMsgpack(body: Buffer, fields: Batch['fields']): Batch[] {
  const values = new Values(body);
  const records = new RecordWriter(fields);
  const { out } = records;
  while (values.at < body.length) {
    const start = out.length;
    let kind = values.next();
    let seconds: number | undefined;
    if (kind === 'array' && values.size === 2) {
      seconds = readEventTime(values, out);
      out.length = start;
      if (seconds > 0) out.latin1(`,"date":${timeText(seconds)}`);
      kind = values.next();
    }
    if (kind !== 'map') throw new Error('a record is neither a map nor [time, map]');
    writeMembers(values, out, 0);
    out.enclose(start, '{}');
    if (seconds !== undefined && GROUP_MARKS.includes(seconds)) out.length = start;
    else records.endRecord();
  }
  return records.finish(true);
}

/** An event's metadata is passed over by writing it to `scrap`. */
function readEventTime(values: Values, scrap: ByteWriter): number {
  let kind = values.next();
  const hasMetadata = kind === 'array' && values.size === 2;
  if (hasMetadata) kind = values.next();
  const seconds = kind === 'extension' ? values.seconds() : kind === 'scalar' ? Number(values.scalar) : undefined;
  if (seconds === undefined) throw new Error('an event does not begin with its time');
  if (hasMetadata) writeValue(values, values.next(), scrap, 0);
  return seconds;
}

function writeMembers(values: Values, out: ByteWriter, depth: number): void {
  for (let left = values.size; left > 0; left--) {
    out.latin1(',');
    const kind = values.next();
    if (kind === 'text') writeValue(values, kind, out, depth);
    else if (kind === 'scalar') out.latin1(`"${values.scalar}"`);
    else throw new Error('a key is neither a text nor a number');
    out.latin1(':');
    writeValue(values, values.next(), out, depth);
  }
}

function writeValue(values: Values, kind: Kind, out: ByteWriter, depth: number): void {
  if (depth > MAX_DEPTH) throw new Error(`a value is nested over ${MAX_DEPTH} deep`);
  const start = out.length;
  const { scalar, size, at } = values;
  if (kind === 'text') out.quoted(values.bytes, at - size, at);
  else if (kind === 'extension') out.latin1(timeText(values.seconds()));
  else if (kind === 'scalar') typeof scalar === 'number' ? out.number(scalar) : out.latin1(String(scalar));
  else if (kind === 'map') {
    writeMembers(values, out, depth + 1);
    out.enclose(start, '{}');
  } else {
    for (let left = size; left > 0; left--) {
      out.latin1(',');
      writeValue(values, values.next(), out, depth + 1);
    }
    out.enclose(start, '[]');
  }
}
