import type { Entry } from '@logbuddy/checks';

// Entries travel, and are journalled, as columns, so that text is encoded and decoded once a field and not once a
// value. All numbers are little-endian:
//
//   u32 entries, u32 fields
//   f64 time                                  for each entry
//   u32 bytes                                 for each field, followed by:
//     i32 UTF-16 length, or -1 where absent   for each entry
//     the values, end to end, in UTF-8

export function encodeEntries(entries: readonly Entry[]): Buffer {
  const count = entries.length;
  const texts = (entries[0]?.values ?? []).map((_, field) => entries.map(({ values }) => values[field]).join(''));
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

/** The values share memory with their column: `detach` any that outlives its epoch. Throws on truncated input. */
export function decodeEntries(bytes: Buffer): Entry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = view.getUint32(0, true);
  const fields = view.getUint32(4, true);
  if (8 + 8 * count + fields * (4 + 4 * count) > bytes.length) throw new RangeError('the columns are cut short');
  const entries: Entry[] = [];
  let at = 8;
  for (; entries.length < count; at += 8) entries.push({ time: view.getFloat64(at, true), values: new Array(fields) });
  for (let field = 0; field < fields; field++) {
    const start = at + 4 + 4 * count;
    const end = start + view.getUint32(at, true);
    if (end > bytes.length) throw new RangeError('the columns are cut short');
    const text = bytes.toString('utf8', start, end);
    for (let i = 0, from = 0; i < count; i++) {
      const length = view.getInt32(at + 4 + 4 * i, true);
      entries[i]!.values[field] = length < 0 ? undefined : text.slice(from, from + length);
      if (length > 0) from += length;
    }
    at = end;
  }
  return entries;
}
