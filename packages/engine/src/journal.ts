import type { Entry } from '@logbuddy/checks';
import type { Epoch } from '@logbuddy/protocol';
import type { Sample } from './match.ts';

// A journal record is one epoch, reduced to what judging it again needs. Numbers are LEB128, unless said otherwise.
//
//   u32 little-endian: where the rows end
//   for each entry, a row:
//     its time less that of the row before, zigzag
//     the count of the checks that it matched, and each of them
//     if there are any, for each field that state depends on:
//       0 where it is absent; else 1 + twice its length, and ASCII; or 2 + twice its length, and UTF-16LE
//   JSON: [the epoch's times, [row, {field: text}] for each entry of which the state still holds a sample]

export type Times = Omit<Epoch, 'entries'>;

export interface Row {
  entry: Entry;
  checks: readonly number[];
}

export class JournalWriter {
  #bytes = Buffer.allocUnsafe(1024);
  #at = 4;
  #time = 0;
  readonly #samples = new Map<number, Sample['fields']>();
  readonly #slots: readonly number[];

  /** `slots` are the places of the fields that state depends on. */
  constructor(slots: readonly number[]) {
    this.#slots = slots;
  }

  row({ time, values }: Entry, checks: readonly number[]): void {
    this.#reserve(16 + 4 * checks.length);
    this.#number(time >= this.#time ? 2 * (time - this.#time) : 2 * (this.#time - time) - 1);
    this.#time = time;
    this.#number(checks.length);
    if (checks.length === 0) return;
    for (const check of checks) this.#number(check);
    for (const slot of this.#slots) this.#text(values[slot]);
  }

  sample(row: number, { line, fields }: Sample): void {
    this.#samples.set(row, { ...this.#samples.get(row), ...fields, ...(line !== undefined && { plainText: line }) });
  }

  finish(times: Times): Buffer {
    this.#bytes.writeUInt32LE(this.#at);
    return Buffer.concat([this.#bytes.subarray(0, this.#at), Buffer.from(JSON.stringify([times, [...this.#samples]]))]);
  }

  #reserve(size: number): void {
    if (this.#at + size > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 4 * this.#bytes.length + size);
  }

  #number(number: number): void {
    let rest = number;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.#bytes[this.#at++] = (rest % 128) + 128;
    this.#bytes[this.#at++] = rest;
  }

  #text(text: string | undefined): void {
    this.#reserve(8 + 2 * (text?.length ?? 0));
    const start = this.#at;
    this.#number(text === undefined ? 0 : 1 + 2 * text.length);
    if (text === undefined) return;
    let all = 0;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      this.#bytes[this.#at + i] = code;
      all |= code;
    }
    this.#at += text.length;
    if (all < 128) return;
    this.#at = start;
    this.#number(2 + 2 * text.length);
    this.#at += this.#bytes.write(text, this.#at, 'utf16le');
  }
}

export function readJournal(bytes: Buffer, fields: readonly string[], slots: readonly number[]) {
  const end = bytes.readUInt32LE();
  const [times, samples]: [Times, [number, Record<string, string>][]] = JSON.parse(bytes.toString('utf8', end));
  let at = 4;
  const number = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = bytes.readUInt8(at++);
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  };
  const text = () => {
    const code = number();
    const from = at;
    at += code % 2 ? code >> 1 : Math.max(0, code - 2);
    return code === 0 ? undefined : bytes.toString(code % 2 ? 'latin1' : 'utf16le', from, at);
  };
  const rows: Row[] = [];
  for (let time = 0; at < end; ) {
    const step = number();
    time += step % 2 ? -(step + 1) / 2 : step / 2;
    const checks: number[] = [];
    for (let left = number(); left > 0; left--) checks.push(number());
    const values: Entry['values'] = [];
    if (checks.length > 0) for (const slot of slots) values[slot] = text();
    rows.push({ entry: { time, values }, checks });
  }
  for (const [row, shown] of samples) {
    for (const [name, value] of Object.entries(shown)) rows[row]!.entry.values[fields.indexOf(name)] ??= value;
  }
  return { times, rows };
}
