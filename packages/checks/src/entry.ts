/** A record, reduced to the fields that a plan asks for. */
export interface Entry {
  /** Event time, in whole epoch milliseconds. */
  time: number;
  /** The text of each of the plan's fields, in the plan's order; undefined where absent. */
  values: (string | undefined)[];
}

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;

/** A field's text as a number; NaN where it is none. Unlike `Number`, it refuses `""` and `0x10`. */
export function toNumber(text: string | undefined): number {
  return text !== undefined && DECIMAL.test(text) ? Number(text) : Number.NaN;
}
