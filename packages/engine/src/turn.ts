// A turn orders the matches of one time in an alert that feeds or is fed. Arrival cannot, since when a firing arrives
// depends on the batches. It is one number, which a waiting match is saved with and compared by:
//
//   0 to under 1    firings that come before the entries of their time
//   N               the source's Nth entry that matches a rule
//   N to under N+1  firings that this entry decided
//   LAST and up     firings that come after the entries of their time
//
// Within each range, firings go by the `place` of their feeder.

const LAST = 2 ** 48;

/** `place` counts from 1, in the order in which a listener names its feeders. It is 0 for a feeder that does not wait. */
export const turnFirst = (place: number): number => place / (place + 1);
export const turnLast = (place: number): number => LAST + place;

/** The turn of a firing that the match with this turn decided. */
export function turnAt(turn: number, place: number): number {
  return turn < LAST ? Math.floor(turn) + turnFirst(place) : turnLast(place);
}

/** Entries that come after a match with this turn must be numbered above this. */
export function entriesUpTo(turn: number): number {
  return turn < LAST ? Math.ceil(turn) : 0;
}
