import type { Entry } from '@logbuddy/checks';
import { groupKey } from './group-key.ts';
import type { Match } from './match.ts';
import { showsLines } from './spec.ts';
import type { Groups } from './state/groups.ts';
import type { AlertSpec } from './types/common.ts';
import { typeOf } from './types/index.ts';
import { templateFields } from './wording.ts';

const NONE: readonly never[] = [];

/** Makes one alert's matches of entries that are laid out by one plan. */
export class MatchMaker {
  readonly #groups: Groups<unknown>;
  /** The places of the fields that the alert needs; -1 for none. */
  readonly #slots: { group: number[]; values: number[]; fields: [string, number][]; line: number; weight: number };
  /** What `lookAhead` has found in the epoch being judged, and how many groups had closed by then. */
  #found: { row: number; keys: string[]; ids: Int32Array; closed: number } | undefined;

  constructor(alert: AlertSpec, fields: readonly string[], groups: Groups<unknown>) {
    const slot = (name: string) => fields.indexOf(name);
    this.#groups = groups;
    this.#slots = {
      group: alert.groupBy.map(slot),
      values: (typeOf(alert).reads?.(alert) ?? []).map(slot),
      fields: templateFields(alert.summary).map((name) => [name, slot(name)]),
      line: showsLines(alert) ? slot('plainText') : -1,
      weight: alert.weight ? slot(alert.weight) : -1,
    };
  }

  /** Finds the groups of a batch of entries together, and returns their ids. An epoch's batches are of one size. */
  lookAhead(entries: Entry[], row: number): Int32Array {
    const keys = new Array<string>(entries.length);
    for (let i = 0; i < keys.length; i++) keys[i] = groupKey(entries[i]!.values, this.#slots.group);
    const ids = this.#found?.ids ?? new Int32Array(keys.length);
    this.#groups.findAll(keys, ids);
    this.#found = { row, keys, ids, closed: this.#groups.closed };
    return ids;
  }

  endEpoch(): void {
    this.#found = undefined;
  }

  make({ time, values }: Entry, rules: readonly number[], row: number): Match {
    const { fields, line, group, weight, values: read } = this.#slots;
    const found = this.#found;
    const place = found && row - found.row < found.keys.length ? row - found.row : -1;
    return {
      time,
      line: line < 0 ? undefined : values[line],
      fields: fields.length === 0 ? undefined : named(values, fields),
      key: place < 0 ? groupKey(values, group) : found!.keys[place]!,
      rules,
      values: read.length === 0 ? NONE : pick(values, read),
      weight: weight < 0 ? 1 : Number(values[weight]),
      row,
      group: place >= 0 && found!.closed === this.#groups.closed ? found!.ids[place]! : -1,
    };
  }
}

function named(values: Entry['values'], fields: [string, number][]): Match['fields'] {
  return Object.fromEntries(fields.map(([name, slot]) => [name, values[slot]]));
}

function pick(values: Entry['values'], slots: readonly number[]): Entry['values'] {
  const picked = new Array(slots.length);
  for (let i = 0; i < slots.length; i++) picked[i] = values[slots[i]!];
  return picked;
}
