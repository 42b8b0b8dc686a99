import type { Entry } from '@logbuddy/checks';

// Entries travel as columns, so that text is encoded and decoded once a field and not once a value.
// All numbers are little-endian:
//
//   u32 entries, u32 fields
//   f64 time                                  for each entry
//   u32 bytes                                 for each field, followed by:
//     i32 UTF-16 length, or -1 where absent   for each entry
//     the values, end to end, in UTF-8

export function encodeEntries(entries: readonly Entry[]): Buffer {
  const count = entries.length;
  const texts = (entries[0]?.values ?? []).map((_, field) => {
    const present: string[] = [];
    for (const { values } of entries) if (values[field]) present.push(values[field]);
    return present.join('');
  });
  const sizes = texts.map((text) => Buffer.byteLength(text));
  const bytes = Buffer.allocUnsafe(sizes.reduce((sum, size) => sum + 4 + 4 * count + size, 8 + 8 * count));
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  view.setUint32(0, count, true);
  view.setUint32(4, texts.length, true);
  let at = 8;
  for (const { time } of entries) {
    view.setFloat64(at, time, true);
    at += 8;
  }
  texts.forEach((text, field) => {
    view.setUint32(at, sizes[field]!, true);
    at += 4;
    for (const { values } of entries) {
      view.setInt32(at, values[field]?.length ?? -1, true);
      at += 4;
    }
    // ASCII is the same in both encodings, and latin1 is a plain copy.
    at += bytes.write(text, at, sizes[field] === text.length ? 'latin1' : 'utf8');
  });
  return bytes;
}

/** Where each field's lengths begin. Throws on truncated input. */
function columnsOf(bytes: Buffer): number[] {
  const count = bytes.readUInt32LE(0);
  const starts: number[] = [];
  let at = 8 + 8 * count;
  for (let left = bytes.readUInt32LE(4); left > 0; left--) {
    starts.push(at + 4);
    at += 4 + 4 * count + bytes.readUInt32LE(at);
  }
  if (at > bytes.length) throw new RangeError('the columns are cut short');
  return starts;
}

/** The values share memory with their column: `detach` any that outlives its epoch. */
export function decodeEntries(bytes: Buffer): Entry[] {
  const starts = columnsOf(bytes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = view.getUint32(0, true);
  const entries: Entry[] = [];
  for (let i = 0; i < count; i++)
    entries.push({ time: view.getFloat64(8 + 8 * i, true), values: new Array(starts.length) });
  starts.forEach((start, field) => {
    const text = bytes.toString('utf8', start + 4 * count, start + 4 * count + view.getUint32(start - 4, true));
    for (let i = 0, from = 0; i < count; i++) {
      const length = view.getInt32(start + 4 * i, true);
      entries[i]!.values[field] = length < 0 ? undefined : text.slice(from, from + length);
      if (length > 0) from += length;
    }
  });
  return entries;
}

/** The entries of several batches, each decoded when it is reached. Throws at once where one is cut short. */
export function entriesOf(batches: Buffer[]): Iterable<Entry> {
  batches.forEach(columnsOf);
  return {
    *[Symbol.iterator]() {
      for (const batch of batches) yield* decodeEntries(batch);
    },
  };
}
