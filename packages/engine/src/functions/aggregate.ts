/** One figure over a sliding window, which moves in numbered steps. */
export interface Aggregate {
  /**
   * A step is seldom older than the newest so far, and never one that has expired. With a `count`, the value stands for
   * that many, as its function's `combine` joins them.
   */
  add(value: number, step: number, count?: number): void;
  /** Forgets the steps before this one. */
  expire(step: number): void;
  value(): number | undefined;
  /** Plain JSON, for `load` on a new aggregate. */
  save(): unknown;
  load(saved: never): void;
}
