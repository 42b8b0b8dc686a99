// Turns the log records of an OTLP export request into JSON entries. `protobuf.ts` and `json.ts` read the two encodings.
import { iso } from '@logbuddy/base';
import type { Batch } from '../../batches.ts';
import { Refusal } from '../refusal.ts';
import { ByteWriter, RecordWriter } from '../writers.ts';

const LEVELS = ['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL'];
const OWN_KEYS = ['timestamp', 'level', 'message', 'traceId', 'spanId', 'eventName'].map((key) => `,"${key}"`);
const HASHES = 1 << 16;
const MILLIS = Array.from({ length: 1000 }, (_, millis) => `${String(millis).padStart(3, '0')}Z"`);
const MAX_ATTRIBUTES = 200_000;
const MAX_DEPTH = 50;

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new Error(`a value is nested over ${MAX_DEPTH} deep`);
}

/** A record's fields besides its body and attributes. Times are in epoch milliseconds, and 0 where absent. */
export class RecordHead {
  time = 0;
  observedTime = 0;
  severityNumber: number | string = 0;
  severityText = '';
  traceId = '';
  spanId = '';
  eventName = '';

  /** Where the number gives the level, the text need not be read. */
  get hasLevel(): boolean {
    return levelOf(this.severityNumber) !== undefined;
  }
}

/** Members of a JSON object as they are written: each is a comma, its key, a colon and its value. */
export class Members extends ByteWriter {
  /** For each member, where it starts and where its key ends. */
  #bounds: number[] = [];
  #count = 0;

  /** Notes a member that has been written from `start` on. */
  add(start: number, keyEnd: number): void {
    if (this.#count >= MAX_ATTRIBUTES) throw new Refusal(413, `a record has over ${MAX_ATTRIBUTES} attributes`);
    this.#bounds[2 * this.#count] = start;
    this.#bounds[2 * this.#count++ + 1] = keyEnd;
  }

  clear(): void {
    this.length = this.#count = 0;
  }

  get count(): number {
    return this.#count;
  }

  hashOfKey(index: number): number {
    const { bytes } = this;
    let hash = 0;
    for (let at = this.#bounds[2 * index]!, end = this.#bounds[2 * index + 1]!; at < end; at++) {
      hash = (Math.imul(31, hash) + bytes[at]!) & (HASHES - 1);
    }
    return hash;
  }

  /** Each member's text by the text up to its colon, in latin1. Of two with one key, the last counts. */
  byKey(): Map<string, string> {
    const text = this.bytes.toString('latin1', 0, this.length);
    const bounds = this.#bounds;
    const members = new Map<string, string>();
    for (let i = 0; i < 2 * this.#count; i += 2) {
      const end = i + 2 < 2 * this.#count ? bounds[i + 2] : this.length;
      members.set(text.slice(bounds[i], bounds[i + 1]), text.slice(bounds[i], end));
    }
    return members;
  }
}

/** The same hash as `hashOfKey`, of a key as `byKey` gives it. */
function hashOf(key: string): number {
  let hash = 0;
  for (let i = 0; i < key.length; i++) hash = (Math.imul(31, hash) + key.charCodeAt(i)) & (HASHES - 1);
  return hash;
}

const OWN_HASHES = OWN_KEYS.map(hashOf);

/** By hash, the number of the last record that had a key with it. All requests share it, as no two are read at once. */
const seenIn = new Float64Array(HASHES);
let recordNumber = 0;

/** Notes a key of the present record. True where it may have had that key already. */
function isSeen(hash: number): boolean {
  if (seenIn[hash] === recordNumber) return true;
  seenIn[hash] = recordNumber;
  return false;
}

/**
 * Makes each record one JSON object: its own fields, its attributes, and those of its scope and resource. A reader
 * fills the public members with what it finds, and calls `endScope` and `endRecord` as each is complete.
 */
export class Entries {
  readonly resource = new Members();
  readonly scope = new Members();
  readonly attributes = new Members();
  /** The body's JSON; empty where there is none. */
  readonly body = new ByteWriter();
  #records: RecordWriter;
  /** What the present scope's records share, made at the first of them. */
  #shared: { members: Map<string, string>; bytes: Buffer; hashes: number[] } | undefined;

  constructor(fields: Batch['fields']) {
    this.#records = new RecordWriter(fields);
  }

  /** The records that follow belong to `resource` and `scope` as they are now. */
  endScope(name: string): void {
    this.#shared = undefined;
    if (name === '') return;
    const start = this.scope.length;
    writeText(this.scope, ',"logger":', name);
    this.scope.add(start, start + ',"logger"'.length);
  }

  endRecord(head: RecordHead): void {
    const { attributes, body } = this;
    const { out } = this.#records;
    const start = out.length;
    const time = timeOf(head.time) ?? timeOf(head.observedTime);
    if (time) writeTime(out, time);
    const level = levelOf(head.severityNumber);
    if (level) writePlain(out, ',"level":"', level);
    else writeText(out, ',"level":', head.severityText);
    const hasBody = body.length > 0 && body.bytes[0] !== 0x6e; // Only `null` begins with an n.
    if (hasBody) {
      out.latin1(',"message":');
      out.copy(body.bytes, 0, body.length);
    }
    writeText(out, ',"traceId":', head.traceId);
    writeText(out, ',"spanId":', head.spanId);
    writeText(out, ',"eventName":', head.eventName);

    this.#shared ??= this.#share();
    const shared = this.#shared;
    const hasOwn = [time, level ?? head.severityText, hasBody, head.traceId, head.spanId, head.eventName];
    if (this.#mayRepeatKey(hasOwn, shared.hashes)) {
      this.#writeOnceEach(OWN_KEYS.filter((_, i) => hasOwn[i]));
    } else {
      out.copy(attributes.bytes, 0, attributes.length);
      out.append(shared.bytes);
    }
    out.enclose(start, '{}');
    this.#records.endRecord();
    attributes.clear();
    body.length = 0;
  }

  finish(): Batch[] {
    return this.#records.finish(true).map((batch) => ({ ...batch, entries: true }));
  }

  #share() {
    this.#records.charge(this.resource.length);
    const members = new Map([...this.resource.byKey(), ...this.scope.byKey()]);
    const hashes = [...members.keys()].map(hashOf);
    return { members, bytes: Buffer.from([...members.values()].join(''), 'latin1'), hashes };
  }

  /** False for nearly all records, whose members can then be copied whole. */
  #mayRepeatKey(hasOwn: unknown[], sharedHashes: number[]): boolean {
    const { attributes } = this;
    recordNumber++;
    for (let i = 0; i < hasOwn.length; i++) if (hasOwn[i]) isSeen(OWN_HASHES[i]!);
    for (let i = 0; i < attributes.count; i++) if (isSeen(attributes.hashOfKey(i))) return true;
    return sharedHashes.some(isSeen);
  }

  /** The record's own fields override its attributes, and those override the shared ones. */
  #writeOnceEach(ownKeys: string[]): void {
    const written = new Set(ownKeys);
    for (const [key, member] of [...this.attributes.byKey(), ...this.#shared!.members]) {
      if (written.has(key)) this.#records.charge(member.length);
      else this.#records.out.latin1(member);
      written.add(key);
    }
  }
}

/** Joining the pieces first would cost more than writing them. */
function writePlain(out: ByteWriter, opening: string, text: string): void {
  out.latin1(opening);
  out.latin1(text);
  out.latin1('"');
}

function writeText(out: ByteWriter, key: string, text: string): void {
  if (text === '') return;
  out.latin1(key);
  if (/^\w*$/.test(text)) writePlain(out, '"', text);
  else out.utf8(JSON.stringify(text));
}

function timeOf(millis: number): number | undefined {
  return millis > 0 && millis < 8e15 ? Math.floor(millis) : undefined;
}

/** The member `timestamp` up to its milliseconds, which most records share with the one before. */
let lastTime = { second: -1, opening: Buffer.alloc(0) };

function writeTime(out: ByteWriter, time: number): void {
  const second = Math.floor(time / 1000);
  if (second !== lastTime.second)
    lastTime = { second, opening: Buffer.from(`,"timestamp":"${iso(time)!.slice(0, -4)}`) };
  out.append(lastTime.opening);
  out.latin1(MILLIS[time - 1000 * second]!);
}

/** Some JSON encoders write an enum's name, such as `SEVERITY_NUMBER_ERROR2`, in place of its number. */
function levelOf(severity: number | string): string | undefined {
  const byNumber = LEVELS[Math.ceil(Number(severity) / 4) - 1];
  return byNumber ?? (typeof severity === 'string' ? LEVELS.find((level) => severity.includes(level)) : undefined);
}
