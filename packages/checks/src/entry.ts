/** A record, reduced to the fields that a plan asks for. */
export interface Entry {
  /** Event time, in whole epoch milliseconds. */
  time: number;
  /** Where its sender's clock is steadily wrong: what is added to `time` before alerts judge it. */
  offset?: number;
  /** The text of each of the plan's fields, in the plan's order; undefined where absent. */
  values: (string | undefined)[];
  /** What a large plan's matcher has found, for when it meets the entry again. */
  matched?: { plan: string; checks: readonly number[] };
}

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;

/** A field's text as a number; NaN where it is none. Unlike `Number`, it refuses `""` and `0x10`. */
export function toNumber(text: string | undefined): number {
  if (!text) return Number.NaN;
  // Most are short whole numbers.
  let value = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit >>> 0 > 9 || at === 15) return DECIMAL.test(text) ? Number(text) : Number.NaN;
    value = value * 10 + digit;
  }
  return value;
}

/** A JSON record that is the `usual` one but for `count` values. None of those has a `\u` escape. */
export interface Difference {
  /** The same object for all the records that are compared with it. */
  usual: { readonly text: string };
  /** Value i is the bytes of `view` from `bounds[2 * i]` up to `bounds[2 * i + 1]`. */
  view: DataView;
  bounds: Int32Array;
  count: number;
}
