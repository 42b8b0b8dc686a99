// Reads the `IngestRequest` of proto/ingest.proto. The loader's decoder would make four objects of each entry, and all
// of a request's at once.
import { messageOf } from '@logbuddy/base';
import protobuf, { type Reader } from 'protobufjs/minimal.js';
import { Refusal } from '../refusal.ts';

/** Field numbers: of a request, of a `LogEntry`, and of a pair in a map. */
const [DS_NAME, LOG_ENTRIES, TOKEN] = [1, 2, 3];
const [PLAIN_TEXT, MESSAGE, CUSTOM_FIELDS] = [1, 4, 8];
const [KEY, VALUE] = [1, 2];
/** An entry's built-in fields, by their numbers. */
const BUILT_IN = [undefined, undefined, 'timestamp', 'level', 'message', 'source', 'data', 'logger'];

/** The wire type of text and messages. */
const SIZED = 2;

/** Steps through a message's fields that hold text or a message. No other kind matters here. */
class Fields {
  /** The present field's number, and where its value lies. */
  number = 0;
  start = 0;
  end: number;
  readonly #reader: Reader;
  readonly #last: number;

  constructor(reader: Reader, start = 0, last = reader.len) {
    this.#reader = reader;
    this.end = start;
    this.#last = last;
  }

  next(): boolean {
    const reader = this.#reader;
    try {
      for (reader.pos = this.end; reader.pos < this.#last; ) {
        const tag = reader.uint32();
        if ((tag & 7) === SIZED) {
          const length = reader.uint32();
          this.number = tag >>> 3;
          this.start = reader.pos;
          this.end = reader.pos += length;
          if (this.end <= this.#last) return true;
        } else reader.skipType(tag & 7);
      }
      if (reader.pos > this.#last) throw new Error('a field runs past its message');
      return false;
    } catch (error) {
      throw new Refusal('unreadable', `the request cannot be read: ${messageOf(error)}`);
    }
  }

  inner(): Fields {
    return new Fields(this.#reader, this.start, this.end);
  }
}

/** What a request is, found without decoding its entries. */
export function headOf(request: Buffer): { dsName: string; isOfEpoch: boolean; entries: number } {
  const head = { dsName: '', isOfEpoch: false, entries: 0 };
  for (const field = new Fields(protobuf.Reader.create(request)); field.next(); ) {
    if (field.number === LOG_ENTRIES) head.entries++;
    else if (field.number === DS_NAME) head.dsName = request.toString('utf8', field.start, field.end);
    else if (field.number === TOKEN) head.isOfEpoch = field.end > field.start;
  }
  return head;
}

type Take = (plainText: string, fields: Map<string, string>) => void;

export function eachEntry(requests: Buffer[], take: Take): void {
  for (const request of requests) {
    for (const field = new Fields(protobuf.Reader.create(request)); field.next(); ) {
      if (field.number === LOG_ENTRIES) readEntry(field.inner(), textsOf(request, field), take);
    }
  }
}

const NOT_ASCII = /[\x80-\xff]/g;

/** Gives the text of fields in one entry, taken in order. Most is ASCII, and that is cut from one string. */
function textsOf(request: Buffer, entry: Fields): (field: Fields) => string {
  const from = entry.start;
  const latin1 = request.toString('latin1', from, entry.end);
  let asciiUntil = from;
  return ({ start, end }) => {
    if (end > asciiUntil) {
      NOT_ASCII.lastIndex = start - from;
      asciiUntil = from + (NOT_ASCII.test(latin1) ? NOT_ASCII.lastIndex - 1 : latin1.length);
    }
    return end > asciiUntil ? request.toString('utf8', start, end) : latin1.slice(start - from, end - from);
  };
}

type Texts = ReturnType<typeof textsOf>;

/** A built-in field comes before a custom one of its name, unless it is empty. */
function readEntry(field: Fields, textOf: Texts, take: Take): void {
  const own: string[] = new Array(BUILT_IN.length);
  const fields = new Map<string, string>();
  while (field.next()) {
    if (field.number === CUSTOM_FIELDS) readPair(field.inner(), textOf, fields);
    else if (field.number < BUILT_IN.length) own[field.number] = textOf(field);
  }
  BUILT_IN.forEach((name, number) => {
    if (name && own[number]) fields.set(name, own[number]);
  });
  take(own[PLAIN_TEXT] || own[MESSAGE] || '', fields);
}

function readPair(field: Fields, textOf: Texts, into: Map<string, string>): void {
  let key = '';
  let value = '';
  while (field.next()) {
    if (field.number === KEY) key = textOf(field);
    else if (field.number === VALUE) value = textOf(field);
  }
  into.set(key, value);
}
