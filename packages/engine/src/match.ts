import type { Sample } from './sample.ts';

/** An entry as one alert sees it. It does not depend on the plan, so it can wait through a reload. */
export interface Match extends Sample {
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
  /** Its group's id where that is known on arrival, or else negative. A type that looks it up then notes it here. */
  group: number;
}

/** The `group` of a restored match whose group went while it waited. */
export const GONE = -2;

export function matchesFirstRule({ rules }: Match): boolean {
  return rules[0] === 0 || rules.includes(0);
}
