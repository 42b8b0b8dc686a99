import type { Entry } from '@logbuddy/checks';
import type { Epoch } from '@logbuddy/protocol';
import type { Sample } from '../match.ts';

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

const NONE: readonly number[] = [];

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
    const slots = checks.length === 0 ? NONE : this.#slots;
    let most = 16 + 4 * checks.length;
    for (let i = 0; i < slots.length; i++) most += 8 + 2 * (values[slots[i]!]?.length ?? 0);
    if (this.#at + most > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 4 * this.#bytes.length + most);
    const bytes = this.#bytes;
    const step = time - this.#time;
    this.#time = time;
    let at = writeNumber(bytes, this.#at, step >= 0 ? 2 * step : -2 * step - 1);
    at = writeNumber(bytes, at, checks.length);
    for (let i = 0; i < checks.length; i++) at = writeNumber(bytes, at, checks[i]!);
    for (let i = 0; i < slots.length; i++) at = writeText(bytes, at, values[slots[i]!]);
    this.#at = at;
  }

  sample(row: number, { line, fields }: Sample): void {
    this.#samples.set(row, { ...this.#samples.get(row), ...fields, ...(line !== undefined && { plainText: line }) });
  }

  finish(times: Times): Buffer {
    this.#bytes.writeUInt32LE(this.#at);
    return Buffer.concat([this.#bytes.subarray(0, this.#at), Buffer.from(JSON.stringify([times, [...this.#samples]]))]);
  }
}

/** Like `writeText`, returns where it ends. */
function writeNumber(bytes: Buffer, from: number, number: number): number {
  let at = from;
  let rest = number;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

function writeText(bytes: Buffer, from: number, text: string | undefined): number {
  if (text === undefined) return writeNumber(bytes, from, 0);
  let at = writeNumber(bytes, from, 1 + 2 * text.length);
  let all = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    bytes[at++] = code;
    all |= code;
  }
  if (all < 128) return at;
  at = writeNumber(bytes, from, 2 + 2 * text.length);
  return at + bytes.write(text, at, 'utf16le');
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
