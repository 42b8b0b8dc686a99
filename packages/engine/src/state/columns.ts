// Typed arrays that hold a number, or a few, for each group.

/** A column before its first number. All alerts share these, since even an empty typed array takes 200 bytes. */
export const NO_FLOATS = new Float64Array(0);
export const NO_INTEGERS = new Int32Array(0);

/** `array` with room for `index`, and for whole rows of `stride` numbers. */
export function withRoom<T extends Float64Array | Int32Array>(array: T, index: number, stride = 1): T {
  if (index < array.length) return array;
  const larger = new (array.constructor as new (length: number) => T)(
    index + 1 + stride * Math.ceil(index / stride / 8),
  );
  larger.set(array);
  return larger;
}
