import type { Entry } from '@logbuddy/checks';
import type { Epoch } from '@logbuddy/protocol';

// A journal record is one epoch, reduced to what judging it again needs:
//
//   u32 little-endian    the bytes of the numbers
//   numbers, as LEB128   the UTF-16 length of the head and the count of rows; then for each row:
//                          its time less that of the row before, zigzag
//                          twice the count of its checks, plus 1 if it has its shown fields
//                          the checks that it matched
//                          for each field: its UTF-16 length plus 1, or 0 where absent
//   UTF-8                the head as JSON, then the values end to end
//
// A row with no checks only moves the clock, and has no fields.

/** `late` is the engine's total after the epoch, since entries that match nothing are left out. */
export type Head = Omit<Epoch, 'entries'> & { late: number };

/** An epoch's entries with the checks that each matched. */
export interface Rows {
  entries: Entry[];
  checks: (readonly number[])[];
}

/** Where the plan puts the fields that state depends on, and those that are only shown. */
export interface Layout {
  state: number[];
  shown: number[];
}

let scratch = Buffer.allocUnsafe(1 << 16);

function put(start: number, number: number): number {
  let [at, rest] = [start, number];
  if (at + 8 > scratch.length) scratch = Buffer.concat([scratch], 2 * scratch.length);
  for (; rest >= 128; rest = Math.floor(rest / 128)) scratch[at++] = (rest % 128) + 128;
  scratch[at] = rest;
  return at + 1;
}

/** `shown` marks the rows whose lines the state still holds. */
export function encodeJournal(head: Head, { entries, checks }: Rows, shown: Uint8Array, layout: Layout): Buffer {
  const all = [...layout.state, ...layout.shown];
  let text = JSON.stringify(head);
  let at = put(put(4, text.length), entries.length);
  let before = 0;
  for (let row = 0; row < entries.length; row++) {
    const { time, values } = entries[row]!;
    const matched = checks[row]!;
    at = put(at, time >= before ? 2 * (time - before) : 2 * (before - time) - 1);
    before = time;
    at = put(at, 2 * matched.length + shown[row]!);
    if (matched.length === 0) continue;
    for (const check of matched) at = put(at, check);
    for (const slot of shown[row] ? all : layout.state) {
      const value = values[slot];
      at = put(at, value === undefined ? 0 : value.length + 1);
      if (value !== undefined) text += value;
    }
  }
  scratch.writeUInt32LE(at - 4);
  return Buffer.concat([scratch.subarray(0, at), Buffer.from(text)]);
}

export function decodeJournal(bytes: Buffer, layout: Layout): { head: Head; rows: Rows } {
  const all = [...layout.state, ...layout.shown];
  const text = bytes.toString('utf8', 4 + bytes.readUInt32LE());
  let at = 4;
  let from = 0;
  const number = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = bytes.readUInt8(at++);
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  };
  const take = (length: number) => {
    from += length;
    if (from > text.length) throw new RangeError('the journal record is cut short');
    return text.slice(from - length, from);
  };
  const head: Head = JSON.parse(take(number()));
  const rows: Rows = { entries: [], checks: [] };
  for (let left = number(), time = 0; left > 0; left--) {
    const step = number();
    time += step % 2 ? -(step + 1) / 2 : step / 2;
    const flags = number();
    const checks: number[] = [];
    while (checks.length < flags >> 1) checks.push(number());
    const values: Entry['values'] = [];
    for (const slot of flags === 0 ? [] : flags % 2 ? all : layout.state) {
      const length = number();
      values[slot] = length === 0 ? undefined : take(length - 1);
    }
    rows.entries.push({ time, values });
    rows.checks.push(checks);
  }
  return { head, rows };
}
