import type { Sample } from './sample.ts';

/** An entry as one alert sees it. Its values are in the alert's own order, so it stays valid if a reload changes the plan. */
export interface Match extends Sample {
  offset: number;
  /** Its group's key, made of its `groupBy` values. */
  key: string;
  /** The places, among the alert's rules, of those that it matches. */
  rules: readonly number[];
  /** The values of the fields that the alert's type lists in `Needs.fields`, in that order. */
  values: readonly (string | undefined)[];
  /** How many records it stands for. */
  weight: number;
  /** Its entry's index in the step being judged, by which the journal refers to it; -1 after that step. */
  row: number;
  /** Its group's id, where a type has looked that up on arrival and noted it here. Otherwise it is negative. */
  group: number;
  /** Orders the matches of one time, in an alert that feeds or is fed: see turn.ts. */
  turn?: number;
}

/** The `group` of a restored match whose group was closed while the match waited. */
export const GONE = -2;

export function matchesFirstRule({ rules }: Match): boolean {
  return rules[0] === 0 || rules.includes(0);
}

/** A waiting match in a snapshot. `isOrphan`: its group was closed while it waited. */
export type SavedMatch = Omit<Match, 'row' | 'group'> & { isOrphan?: boolean };

/** Restores a match from a snapshot, where JSON has turned each absent value into null. */
export function loadMatch(saved: SavedMatch): Match {
  const { time, offset, backfill, line, fields, key, rules, values, weight, turn } = saved;
  const texts = values.map((text) => text ?? undefined);
  const match = { time, offset, backfill, line, fields, key, rules, values: texts, weight, row: -1, group: -1 };
  return turn === undefined ? match : { ...match, turn };
}
