// A rule `{alert: KEY}` takes another alert's firings as its matches. That other alert is called its feeder.
import { detach } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import { groupOf } from './group-key.ts';
import type { Match } from './match.ts';
import { cut, type Sample } from './sample.ts';
import { needsOf } from './spec.ts';
import { turnAt, turnFirst, turnLast } from './turn.ts';
import type { AlertSpec } from './types/common.ts';
import type { Finding } from './types/type.ts';

/** What feeding needs of an alert's `Runner`. */
interface Linked {
  readonly alert: AlertSpec;
  readonly now: number;
  readonly skew: number;
  readonly isFull: boolean;
  readonly judging: Match | undefined;
  feeding: Feeding | undefined;
  advance(until: number): void;
  add(entry: Entry, offset: number, rules: readonly number[], row: number, watermark?: number, turn?: number): void;
  keepLine(match: Match): void;
}

/** One alert's feeders, and its listeners: the alerts that it feeds. */
export class Feeding {
  readonly #runner: Linked;
  readonly #fields: readonly string[];
  readonly #feeders: { runner: Linked; lateBy: number }[] = [];
  readonly #listeners: { runner: Linked; rules: number[]; place: number }[] = [];

  private constructor(runner: Linked, fields: readonly string[]) {
    this.#runner = runner;
    this.#fields = fields;
  }

  /** Makes `feeder`'s firings matches of `listener`'s `rules`. `fields` are the plan's. `Runner.bind` undoes it. */
  static link(feeder: Linked, listener: Linked, rules: number[], fields: readonly string[]): void {
    feeder.feeding ??= new Feeding(feeder, fields);
    listener.feeding ??= new Feeding(listener, fields);
    const { feedsLateBy = 0, decidesOnArrival } = needsOf(feeder.alert);
    const place = listener.feeding.#feeders.push({ runner: feeder, lateBy: feedsLateBy });
    feeder.feeding.#listeners.push({ runner: listener, rules, place: decidesOnArrival ? 0 : place });
  }

  /** An alert's feeders go first, so that their firings are never behind it. Returns how far the alert may follow. */
  advanceFeeders(until: number): number {
    let reached = until;
    for (const { runner, lateBy } of this.#feeders) {
      runner.advance(until);
      // A full feeder may have timers left at its `now`, whose deadlines are a millisecond before that.
      // The alert must stay before those deadlines.
      reached = Math.min(reached, runner.now - lateBy - (runner.isFull ? 2 : 0));
    }
    return reached;
  }

  /** Gives a firing of the group with this key to the listeners. */
  feed(key: string, finding: Finding): void {
    if (this.#listeners.length === 0) return;
    const feeder = this.#runner;
    const { newest, evidence, matchTime = finding.time } = finding;
    const shown = newest?.line === undefined ? evidence.at(-1)?.samples.at(-1) : newest;
    // Recovery repeats this firing from the journal, which must then have the line that it passes on.
    if (shown?.row !== undefined) feeder.keepLine(shown as Match);
    const offset = finding.offset ?? newest?.offset ?? feeder.skew;
    const deciding = { time: matchTime - offset, line: shown?.line, fields: newest?.fields };
    const entry = entryOfFiring(feeder.alert, key, deciding, this.#fields);
    for (const { runner, rules, place } of this.#listeners) {
      runner.add(entry, offset, rules, -1, -Infinity, turnOf(finding, feeder, place));
    }
  }
}

/**
 * A firing at a match has that match's turn. One that a timer raises comes before the entries of its time, as the timer does,
 * and one that is known only later comes after them. So does the firing of a wait, since a match at its deadline is in time.
 */
function turnOf({ time, matchTime }: Finding, { judging, now }: Linked, place: number): number {
  if (judging?.time === time && (matchTime ?? time) === time) return turnAt(judging.turn ?? 0, place);
  return matchTime === undefined && time >= now ? turnFirst(place) : turnLast(place);
}

/**
 * A firing as an entry with the plan's `fields`. It has its group's values, and the line and the passed fields of the
 * entry that decided it. It shares no memory with the batch being judged.
 */
function entryOfFiring(alert: AlertSpec, key: string, deciding: Sample, fields: readonly string[]): Entry {
  const passed = (alert.passes ?? []).map((name) => [name, deciding.fields?.[name]] as const);
  const known = new Map<string, string | undefined>([
    ['plainText', deciding.line],
    ...passed,
    ...Object.entries(groupOf(key, alert.groupBy)),
    ['_alert', alert.key],
    ['_group', key],
  ]);
  const values = new Array<string | undefined>(fields.length);
  for (const [name, text] of known) {
    const slot = fields.indexOf(name);
    if (slot >= 0) values[slot] = text && detach(cut(text));
  }
  return { time: deciding.time, values };
}
