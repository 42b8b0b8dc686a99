// Reads the `IngestRequest` of proto/ingest.proto. The loader's decoder would make four objects of each entry, and all
// of a request's at once.
import { messageOf, ProtoFields, sizedTag } from '@logbuddy/base';
import type { StructuredRecord } from '@logbuddy/parse';
import { Refusal } from '../refusal.ts';

/** The fields of a request, of a `LogEntry`, and of a pair in a map. */
const [DS_NAME, LOG_ENTRIES, TOKEN] = [sizedTag(1), sizedTag(2), sizedTag(3)];
const [PLAIN_TEXT, MESSAGE, CUSTOM_FIELDS] = [sizedTag(1), sizedTag(4), sizedTag(8)];
const [KEY, VALUE] = [sizedTag(1), sizedTag(2)];
const BUILT_IN = new Map(
  ['timestamp', 'level', 'message', 'source', 'data', 'logger'].map((name, i) => [name, sizedTag(2 + i)]),
);

/** False at the message's end. */
function next(field: ProtoFields): boolean {
  try {
    return field.next();
  } catch (error) {
    throw new Refusal('unreadable', `the request cannot be read: ${messageOf(error)}`);
  }
}

/** What a request is, found without decoding its entries. */
export function headOf(request: Buffer): { dsName: string; isOfEpoch: boolean; entries: number } {
  const head = { dsName: '', isOfEpoch: false, entries: 0 };
  for (const field = new ProtoFields(request); next(field); ) {
    if (field.tag === LOG_ENTRIES) head.entries++;
    else if (field.tag === DS_NAME) head.dsName = field.text();
    else if (field.tag === TOKEN) head.isOfEpoch = field.end > field.start;
  }
  return head;
}

/** `entry` is valid only during the call. `isAtEdge`: it is the first or the last of its request. */
export function eachEntry(requests: Buffer[], take: (entry: PushedEntry, isAtEdge: boolean) => void): void {
  const entry = new PushedEntry();
  for (const request of requests) {
    let count = 0;
    for (const field = new ProtoFields(request); next(field); ) {
      if (field.tag !== LOG_ENTRIES) continue;
      if (count > 0) take(entry, count === 1);
      entry.read(field.inner());
      count++;
    }
    if (count > 0) take(entry, true);
  }
}

/** One `LogEntry` after another. It notes where each field lies, and decodes only those that are asked for. */
export class PushedEntry implements StructuredRecord {
  #request!: Buffer;
  /** At a built-in field's tag, where its value starts; at the next index, where it ends. */
  #own = new Array<number>(CUSTOM_FIELDS).fill(0);
  /** For each custom field, where its pair starts and ends. */
  #pairs: number[] = [];
  #pairsLength = 0;
  /** For each name that has been asked for, its tag if it is built in, and its bytes. */
  #names = new Map<string, { tag: number | undefined; bytes: Buffer }>();

  read(field: ProtoFields): void {
    this.#request = field.bytes;
    this.#pairsLength = 0;
    const own = this.#own;
    for (let tag = PLAIN_TEXT; tag < CUSTOM_FIELDS; tag += 8) own[tag] = own[tag + 1] = 0;
    while (next(field)) {
      const { tag } = field;
      if (tag === CUSTOM_FIELDS) {
        this.#pairs[this.#pairsLength++] = field.start;
        this.#pairs[this.#pairsLength++] = field.end;
      } else if (tag < CUSTOM_FIELDS && tag === sizedTag(tag >> 3)) {
        own[tag] = field.start;
        own[tag + 1] = field.end;
      }
    }
  }

  get plainText(): string {
    return this.#builtIn(PLAIN_TEXT) ?? this.#builtIn(MESSAGE) ?? '';
  }

  /** A built-in field comes before a custom one of its name, unless it is empty. */
  get(name: string): string | undefined {
    let known = this.#names.get(name);
    if (!known) {
      known = { tag: BUILT_IN.get(name), bytes: Buffer.from(name) };
      this.#names.set(name, known);
    }
    return (known.tag === undefined ? undefined : this.#builtIn(known.tag)) ?? this.#custom(known.bytes);
  }

  leaves(): [string, string][] {
    const fields = new Map<string, string>();
    for (let i = 0; i < this.#pairsLength; i += 2) {
      const pair: [string, string] = ['', ''];
      for (const field = this.#pairAt(i); next(field); ) {
        if (field.tag === KEY || field.tag === VALUE) pair[field.tag === KEY ? 0 : 1] = field.text();
      }
      fields.set(...pair);
    }
    for (const [name, tag] of BUILT_IN) if (this.#builtIn(tag)) fields.set(name, this.#builtIn(tag)!);
    return [...fields];
  }

  #builtIn(tag: number): string | undefined {
    const start = this.#own[tag]!;
    const end = this.#own[tag + 1]!;
    return end > start ? textOf(this.#request, start, end) : undefined;
  }

  /** Of two pairs with one key, the last counts. */
  #custom(key: Buffer): string | undefined {
    const request = this.#request;
    for (let i = this.#pairsLength - 2; i >= 0; i -= 2) {
      // Encoders write the key first, and its length alone rules out most pairs.
      const start = this.#pairs[i]!;
      if (request[start] === KEY && request[start + 1]! < 128 && request[start + 1] !== key.length) continue;
      let isNamed = key.length === 0;
      let value = '';
      for (const field = this.#pairAt(i); next(field); ) {
        if (field.tag === KEY) isNamed = holds(field, key);
        else if (field.tag === VALUE) value = textOf(request, field.start, field.end);
      }
      if (isNamed) return value;
    }
    return undefined;
  }

  #pairAt(index: number): ProtoFields {
    return new ProtoFields(this.#request, this.#pairs[index], this.#pairs[index + 1]);
  }
}

function holds({ bytes, start, end }: ProtoFields, value: Buffer): boolean {
  if (end - start !== value.length) return false;
  for (let i = 0; i < value.length; i++) if (bytes[start + i] !== value[i]) return false;
  return true;
}

/** A level or a number is decoded here in less time than a call into Node's native code takes. */
function textOf(bytes: Buffer, start: number, end: number): string {
  let text = '';
  if (end - start <= 6)
    for (let at = start; at < end && bytes[at]! < 128; at++) text += String.fromCharCode(bytes[at]!);
  return text.length === end - start ? text : bytes.toString(undefined, start, end);
}
