import type { Json } from '@logbuddy/base';
import type { Store } from './store/store.ts';

/** The seconds in a step, and the number of steps. Each step is a multiple of the first. */
export const RANGES = { '15m': [10, 90], '1h': [60, 60], '24h': [900, 96] } as const;
export type Range = keyof typeof RANGES;

const FINEST = RANGES['15m'][0] * 1000;
/** Records are counted beside the rules' matches, under a name that no rule can have. */
export const RECORDS = '';

interface RuleTotal {
  matches: number;
  generation?: number;
}

/** A source's committed counts, from its first start. */
interface Totals {
  read: number;
  rules: Record<string, RuleTotal>;
  inlineChecks?: Record<string, RuleTotal>;
}

/** A rule whose check has changed counts in a new series, so that its chart shows none of the old check's matches. */
export function seriesName(rule: string, total?: RuleTotal): string {
  return total?.generation ? `${rule}\n${total.generation}` : rule;
}

/** By how much each series grew in each step of a range. Steps in which none grew are left out. */
type Steps = [start: number, counts: [name: string, count: number][]][];

/** One source's counts. */
interface SourceActivity {
  steps: Record<Range, Steps>;
  /** The totals that `steps` already include. */
  counted?: Totals;
  /** The latest totals, and the start of the finest step in which they were committed. */
  newest?: { totals: Totals; step: number };
}

export interface Axis {
  /** When the first step begins. The last one is still under way. */
  from: string;
  stepMillis: number;
}

function axisOf(range: Range, now: number) {
  const [seconds, length] = RANGES[range];
  const stepMillis = seconds * 1000;
  return { start: (Math.floor(now / stepMillis) - length + 1) * stepMillis, stepMillis, length };
}

/**
 * Records and matches over the last day, by when they were committed. A commit only notes its totals, and the steps are
 * worked out on demand.
 */
export class Activity {
  #store: Pick<Store, 'setting' | 'setSetting'>;
  #bySource = new Map<string, SourceActivity>();

  constructor(store: Pick<Store, 'setting' | 'setSetting'>) {
    this.#store = store;
  }

  async load(): Promise<void> {
    const saved = ((await this.#store.setting('activity')) ?? []) as unknown as [string, SourceActivity['steps']][];
    for (const [source, steps] of saved) this.#bySource.set(source, { steps });
  }

  /** A failure is ignored: it costs only the charts, and must not fail a stop. */
  async save(sources: string[], now: number): Promise<void> {
    const saved = sources.map((source) => [source, this.#settled(source, now).steps]);
    await this.#store.setSetting('activity', saved as Json).catch(() => {});
  }

  note(source: string, totals: Totals, now: number): void {
    const step = now - (now % FINEST);
    const known = this.#bySource.get(source);
    const activity = known?.newest?.step === step ? known : this.#settled(source, now);
    activity.counted ??= totals;
    activity.newest = { totals, step };
  }

  axis(range: Range, now: number): Axis {
    const { start, stepMillis } = axisOf(range, now);
    return { from: new Date(start).toISOString(), stepMillis };
  }

  /** Returns a function that gives a count for each step, of a `seriesName` or of `RECORDS`. */
  series(source: string, range: Range, now: number): (name: string) => number[] {
    const { start, stepMillis, length } = axisOf(range, now);
    const all = new Map<string, number[]>();
    const zeros = () => Array<number>(length).fill(0);
    for (const [time, counts] of this.#settled(source, now).steps[range]) {
      const place = (time - start) / stepMillis;
      for (const [name, count] of place >= 0 && place < length ? counts : []) {
        if (!all.has(name)) all.set(name, zeros());
        all.get(name)![place]! += count;
      }
    }
    return (name) => all.get(name) ?? zeros();
  }

  /** Moves what has grown since the last call into its step of each range. */
  #settled(source: string, now: number): SourceActivity {
    const activity = this.#bySource.get(source) ?? { steps: { '15m': [], '1h': [], '24h': [] } };
    this.#bySource.set(source, activity);
    const { counted, newest } = activity;
    if (!counted || !newest) return activity;
    const grown = growth(counted, newest.totals);
    activity.counted = newest.totals;
    for (const range of grown.length > 0 ? (Object.keys(RANGES) as Range[]) : []) {
      const { start, stepMillis } = axisOf(range, now);
      const steps = activity.steps[range];
      const time = newest.step - (newest.step % stepMillis);
      const counts = new Map(steps.at(-1)?.[0] === time ? steps.pop()![1] : []);
      for (const [name, count] of grown) counts.set(name, (counts.get(name) ?? 0) + count);
      steps.push([time, [...counts]]);
      while (steps.length > 0 && steps[0]![0] < start) steps.shift();
    }
    return activity;
  }
}

function countsOf({ read, rules, inlineChecks }: Totals): Map<string, number> {
  const matches = Object.entries({ ...rules, ...inlineChecks }).filter(([, total]) => total.matches > 0);
  return new Map([
    [RECORDS, read],
    ...matches.map(([name, total]) => [seriesName(name, total), total.matches] as const),
  ]);
}

function growth(before: Totals, after: Totals): [name: string, count: number][] {
  if (before === after) return [];
  const earlier = countsOf(before);
  const grown = [...countsOf(after)].map(([name, count]): [string, number] => [name, count - (earlier.get(name) ?? 0)]);
  return grown.filter(([, count]) => count > 0);
}
