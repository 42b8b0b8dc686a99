import { groupBy } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import { groupKey } from './group-key.ts';
import type { Match } from './match.ts';
import { needsOf, sampleFields, showsLines, weightFieldOf } from './spec.ts';
import type { AlertSpec } from './types/common.ts';

const NONE: readonly never[] = [];

/** Turns entries, whose values are in the plan's order, into one alert's matches. */
export class MatchMaker {
  /** The places of the fields that the alert needs; -1 for none. */
  readonly #slots: { groups: number[][]; values: number[]; fields: [string, number][]; line: number; weight: number };
  /** A sample's fields, each without a value. Copying it is quicker than making one, and safe for a field named `__proto__`. */
  readonly #noFields: NonNullable<Match['fields']>;

  /** Some rules have their own `groupBy` fields, so one entry may belong to several groups. */
  readonly hasSeveralGroupings: boolean;

  constructor(alert: AlertSpec, fields: readonly string[]) {
    const slot = (name: string) => fields.indexOf(name);
    this.#slots = {
      groups: alert.rules.map(({ groupBy = alert.groupBy }) => groupBy.map(slot)),
      values: (needsOf(alert).fields ?? []).map(slot),
      fields: sampleFields(alert).map((name) => [name, slot(name)]),
      line: showsLines(alert) ? slot('plainText') : -1,
      weight: slot(weightFieldOf(alert) ?? ''),
    };
    this.#noFields = Object.fromEntries(this.#slots.fields.map(([name]) => [name, undefined]));
    this.hasSeveralGroupings = new Set(this.#slots.groups.map(String)).size > 1;
  }

  /** The rules that an entry matches, by the group that each puts it in. */
  byGroup({ values }: Entry, rules: readonly number[]): Iterable<number[]> {
    return groupBy(rules, (rule) => groupKey(values, this.#slots.groups[rule]!)).values();
  }

  /** The entry's time plus `offset` is the engine's time. */
  make({ time, values }: Entry, offset: number, rules: readonly number[], row: number): Match {
    const { fields, line, groups, weight, values: read } = this.#slots;
    return {
      time: time + offset,
      offset,
      backfill: undefined,
      line: line < 0 ? undefined : values[line],
      fields: fields.length === 0 ? undefined : this.#named(values),
      key: groupKey(values, groups[rules[0]!]!),
      rules,
      values: read.length === 0 ? NONE : pick(values, read),
      weight: weight < 0 || values[weight] === undefined ? 1 : Number(values[weight]),
      row,
      group: -1,
    };
  }

  #named(values: Entry['values']): Match['fields'] {
    const named = { ...this.#noFields };
    for (const [name, slot] of this.#slots.fields) named[name] = values[slot];
    return named;
  }
}

function pick(values: Entry['values'], slots: readonly number[]): Entry['values'] {
  const picked = new Array(slots.length);
  for (let i = 0; i < slots.length; i++) picked[i] = values[slots[i]!];
  return picked;
}
