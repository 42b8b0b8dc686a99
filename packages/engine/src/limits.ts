/** The sizes at which the engine's state changes its form or is bounded. Tests lower them, to reach every form. */
export const LIMITS = {
  /** Past this many groups, a `count` keeps their matches in pages of bytes and not as objects. */
  manyGroups: 1000,
  /** Past this many, it compresses the groups that have stopped matching. */
  warmGroups: 10_000,
  /** Past this many, an alert's groups do not fit the processor's cache, and its matches find theirs in batches. */
  cachedGroups: 10_000,
  /** The cells of match history that a source's alerts share, and the least that each gets. A cell takes 32 bytes. */
  historyCells: 200_000,
  leastHistoryCells: 4096,
  /** About this much may wait for the watermark. Past it, the watermark is moved on, and older entries are late. */
  bufferedBytes: 256 << 20,
  /** So many late matches of one alert are judged together at most. */
  lateMatches: 50_000,
};

export type Limits = typeof LIMITS;
