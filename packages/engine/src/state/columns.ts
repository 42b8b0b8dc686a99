// Typed arrays that hold a number, or a few, for each group.

/** `array` with room for `index`, and for whole rows of `stride` numbers. */
export function withRoom<T extends Float64Array | Int32Array>(array: T, index: number, stride = 1): T {
  if (index < array.length) return array;
  const larger = new (array.constructor as new (length: number) => T)(
    index + 1 + stride * Math.ceil(index / stride / 8),
  );
  larger.set(array);
  return larger;
}

/** Keeps the reads in `touch` from being optimised away. */
const sink = new Float64Array(1);

/** Reads each id's row of a column, in a loop tight enough for the processor to fetch many at once. */
export function touch(column: Float64Array, ids: Int32Array, stride: number): void {
  let sum = 0;
  for (let i = 0; i < ids.length; i++) {
    const at = ids[i]! * stride;
    // A row may lie across two cache lines.
    if (at >= 0 && at + stride <= column.length) sum += column[at]! + column[at + stride - 1]!;
  }
  sink[0] = sum;
}

/** The same for an array, and for what `read` takes from its items. */
export function touchItems<T>(column: readonly (T | undefined)[], ids: Int32Array, read: (item: T) => number): void {
  let sum = 0;
  for (let i = 0; i < ids.length; i++) {
    const item = ids[i]! >= 0 ? column[ids[i]!] : undefined;
    if (item !== undefined) sum += read(item);
  }
  sink[0] = sum;
}
