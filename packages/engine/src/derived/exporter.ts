import { append } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import type { Step } from '@logbuddy/time';
import { offsetOf } from '../compose.ts';
import { groupOf, groupValues } from '../group-key.ts';
import type { Runner } from '../runner.ts';
import { cut } from '../sample.ts';
import type { SourceTime } from '../source-time.ts';
import { type EngineSpec, planOf, ruleId, rulesOf } from '../spec.ts';
import type { AlertState } from '../types/alert-state.ts';
import type { AlertSpec } from '../types/common.ts';
import type { Finding } from '../types/type.ts';
import { type Batch, type Export, FIRING, GROUP_KEY } from './stream.ts';

const PRESENT = '1';

type Change = Required<Pick<Finding, 'time' | 'offset' | 'evidence'>>;

/** One stream's entries since the last `take`. */
class Writer {
  readonly stream: string;
  readonly fields: string[];
  entries: Entry[] = [];
  /** For each of `fields`, its place in the plan; -1 for a marker. */
  readonly #slots: number[];
  #lastMatch: Entry | undefined;

  constructor({ stream, rules, alerts, fields }: Export, planFields: readonly string[]) {
    this.stream = stream;
    this.fields = [...[...rules, ...alerts].map(({ marker }) => marker), ...fields];
    this.#slots = this.fields.map((name) => planFields.indexOf(name));
  }

  /** An entry that matches several of the stream's rules is written once, with the marker of each. */
  addMatch(entry: Entry, offset: number, marker: number): void {
    if (entry !== this.#lastMatch || this.entries.length === 0) {
      this.entries.push({ time: entry.time, offset, values: this.#slots.map((slot) => entry.values[slot]) });
    }
    this.#lastMatch = entry;
    this.entries.at(-1)!.values[marker] = PRESENT;
  }

  addChange(alert: AlertSpec, key: string, isFiring: boolean, change: Change, marker: string): void {
    const { time, offset, evidence } = change;
    const line = alert.includeLogs ? evidence.at(-1)?.samples.at(-1)?.line : undefined;
    const known = new Map<string, string | undefined>([
      ...groupValues(key, alert.groupBy).map((value, i) => [alert.groupBy[i]!, value] as const),
      // A field such as `_labels.*` is there both whole and as its keys.
      ...Object.entries(groupOf(key, alert.groupBy)),
      ['plainText', line && cut(line)],
      [marker, PRESENT],
      [FIRING, isFiring ? PRESENT : undefined],
      [GROUP_KEY, key],
    ]);
    this.entries.push({ time: time - offset, offset, values: this.fields.map((name) => known.get(name)) });
  }
}

/** Gathers the matches and the alerts' changes that derived sources need from one engine. */
export class Exporter {
  readonly #time: SourceTime;
  readonly #writers: Writer[];
  /** For each of the plan's checks, the streams that take its matches. */
  readonly #byCheck: ({ writer: Writer; marker: number }[] | undefined)[];
  /** By an alert's key, the streams that take its changes. */
  readonly #byAlert = new Map<string, { writer: Writer; marker: string }[]>();

  /** From now on it hears of the changes of every alert that runs on `time`. */
  constructor(spec: EngineSpec, time: SourceTime) {
    const planFields = spec.exports ? planOf(spec).fields : [];
    const byRule = new Map<string, { writer: Writer; marker: number }[]>();
    this.#time = time;
    this.#writers = (spec.exports ?? []).map((one) => {
      const writer = new Writer(one, planFields);
      for (const [marker, { rule }] of one.rules.entries()) append(byRule, ruleId(rule), { writer, marker });
      for (const { marker, key } of one.alerts) append(this.#byAlert, key, { writer, marker });
      return writer;
    });
    this.#byCheck = byRule.size === 0 ? [] : rulesOf(spec).map((rule) => byRule.get(ruleId(rule)));
    time.onChange = (alert, key, isFiring, finding) => {
      for (const { writer, marker } of this.#byAlert.get(alert.key) ?? [])
        writer.addChange(alert, key, isFiring, { ...finding, offset: offsetOf(finding, time.skew) }, marker);
    };
  }

  addMatch(entry: Entry, checks: readonly number[]): void {
    if (this.#byCheck.length === 0) return;
    const offset = (entry.offset ?? 0) + this.#time.skew;
    for (const check of checks) {
      const routes = this.#byCheck[check];
      if (routes) for (const { writer, marker } of routes) writer.addMatch(entry, offset, marker);
    }
  }

  /** Begins each stream that the spec `before` lacked with the groups that are firing already. */
  beginStreams(before: EngineSpec, runners: readonly Runner[]): void {
    const known = new Set(before.exports?.map(({ stream }) => stream));
    for (const { alert, groups, now, skew } of runners) {
      for (const { writer, marker } of this.#byAlert.get(alert.key) ?? []) {
        for (const id of known.has(writer.stream) ? [] : groups.ids()) {
          if ((groups.states[id] as Partial<AlertState> | undefined)?.status !== 'firing') continue;
          writer.addChange(alert, groups.keys[id]!, true, { time: now, offset: skew, evidence: [] }, marker);
        }
      }
    }
  }

  /** What has gathered in `step`. A gap is worth a batch with no entries. */
  take({ asleep, gap, backfill }: Step): Omit<Batch, 'seq' | 'watermark' | 'skew'>[] {
    const batches = this.#writers
      .filter(({ entries }) => entries.length > 0 || gap)
      .map(({ stream, fields, entries }) => ({ stream, fields, entries, asleep, gap, backfill }));
    this.clear();
    return batches;
  }

  clear(): void {
    for (const writer of this.#writers) if (writer.entries.length > 0) writer.entries = [];
  }
}
