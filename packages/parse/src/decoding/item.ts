import type { Entry } from '@logbuddy/checks';

/** A wanted entry, or a mark that only tells how far time has come. */
export interface Item extends Entry {
  offset: number;
  wanted: boolean;
  /** How many of the chunk's records are done with once this item is. */
  ordinal: number;
}

const NO_VALUES: Entry['values'] = [];

/** An item starts as a mark. */
export function mark(time: number, ordinal: number): Item {
  return { time, offset: 0, values: NO_VALUES, wanted: false, ordinal };
}
