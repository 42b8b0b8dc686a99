import { type Check, digestOf } from '@logbuddy/checks';
import { type EngineSpec, rulesOf } from './spec.ts';

export interface RuleStats {
  matches: number;
  lastMatch?: number;
  /** The number of the reload at which counting began. Absent where it began with the engine. */
  generation?: number;
}

interface Counted {
  /** A named rule's name, or `inlineKeyOf` its check. */
  key: string;
  inline: boolean;
  check: Check;
  stats: RuleStats;
}

/** Stands for an inline check, which has no name that is sure to be its own. */
export function inlineKeyOf(check: Check): string {
  return `#${digestOf(check).slice(0, 16)}`;
}

/** Counts the matches of each of a plan's checks. */
export class RuleCounts {
  readonly #all: Counted[];

  /** At a reload, a rule keeps the counts that it had `before` unless its check has changed. */
  constructor(spec: EngineSpec, reload?: { before: RuleCounts; generation: number }) {
    const earlier = new Map(reload ? reload.before.#all.map((one) => [one.key, one]) : []);
    this.#all = rulesOf(spec).map(({ name, inline = false, check }) => {
      const key = inline ? inlineKeyOf(check) : name;
      const known = earlier.get(key);
      const isSame = known && digestOf(known.check) === digestOf(check);
      const fresh = reload ? { matches: 0, generation: reload.generation } : { matches: 0 };
      return { key, inline, check, stats: isSame ? known.stats : fresh };
    });
  }

  /** `checks` are places in the plan. */
  add(checks: readonly number[], time: number): void {
    for (let i = 0; i < checks.length; i++) {
      const { stats } = this.#all[checks[i]!]!;
      stats.matches++;
      if (stats.lastMatch === undefined || time > stats.lastMatch) stats.lastMatch = time;
    }
  }

  /** Inline checks may be thousands, so only those that have matched are listed. */
  stats(): Record<'rules' | 'inlineChecks', Record<string, RuleStats>> {
    const copy = (some: Counted[]) => Object.fromEntries(some.map(({ key, stats }) => [key, { ...stats }]));
    return {
      rules: copy(this.#all.filter(({ inline }) => !inline)),
      inlineChecks: copy(this.#all.filter(({ inline, stats }) => inline && stats.matches > 0)),
    };
  }

  save(): [key: string, stats: RuleStats][] {
    return this.#all.flatMap(({ key, stats }) => (stats.matches > 0 || stats.generation ? [[key, stats]] : []));
  }

  load(saved: [key: string, stats: RuleStats][]): void {
    const byKey = new Map(saved);
    for (const { key, stats } of this.#all) Object.assign(stats, byKey.get(key));
  }
}
