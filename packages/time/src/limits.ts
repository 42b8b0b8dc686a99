export const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** A sender that lags holds up the other senders' alerts by at most this. */
export const MAX_DELAY = 5 * MINUTE;

/** An entry may be this far ahead of the wall clock, and then waits for it. Further ahead, its sender's clock is wrong. */
export const MAX_AHEAD = MINUTE;

/** No time zone puts a clock further from UTC than this. */
export const FURTHEST_ZONE = 15 * HOUR;

/** Stands for "no time is known to be safe" in JSON, which has no -Infinity. */
export const NO_TIME = Number.MIN_SAFE_INTEGER;

const ZONE_STEP = 15 * MINUTE;

/** The offset of the time zone that is within `tolerance` of being `millis` behind, if there is one. */
export function zoneNear(millis: number, tolerance: number): number | undefined {
  const zone = Math.round(millis / ZONE_STEP) * ZONE_STEP;
  return Math.abs(millis - zone) <= tolerance ? zone : undefined;
}

/**
 * The offset of a clock that is `millis` behind: that of a time zone where one is near. It is a round number, so that
 * windows begin on the same entries as in a replay.
 */
export function roundOffset(millis: number): number {
  return zoneNear(millis, MAX_AHEAD) ?? Math.floor((millis + SECOND) / (10 * SECOND)) * 10 * SECOND;
}
