import type { Sample } from './sample.ts';

/** An entry as one alert sees it. It does not depend on the plan, so it can wait through a reload. */
export interface Match extends Sample {
  offset: number;
  /** Names its group. */
  key: string;
  /** The places, among the alert's rules, of those that it matches. */
  rules: readonly number[];
  /** The fields that the alert's type reads. */
  values: readonly (string | undefined)[];
  /** How many records it stands for. */
  weight: number;
  /** Its place in the epoch being judged; -1 after that epoch. */
  row: number;
  /** Its group's id, where a type has looked that up on arrival and noted it here. Otherwise it is negative. */
  group: number;
}

/** The `group` of a restored match whose group was closed while the match waited. */
export const GONE = -2;

export function matchesFirstRule({ rules }: Match): boolean {
  return rules[0] === 0 || rules.includes(0);
}

/** A waiting match in a snapshot. */
export type SavedMatch = Omit<Match, 'row' | 'group'> & { isOrphan?: boolean };

/** JSON has null for an absent value. */
export function loadMatch({ time, offset, backfill, line, fields, key, rules, values, weight }: SavedMatch): Match {
  const texts = values.map((text) => text ?? undefined);
  return { time, offset, backfill, line, fields, key, rules, values: texts, weight, row: -1, group: -1 };
}
