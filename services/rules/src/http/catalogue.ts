// The rules and alerts of the running config, with their counts. A config may have thousands, so the API pages them.
import { iso } from '@logbuddy/base';
import type { Check } from '@logbuddy/checks';
import type { Config } from '@logbuddy/config';
import {
  type EngineSpec,
  inlineKeyOf,
  type Measure,
  measureInWords,
  nameUnder,
  type RuleStats,
  specOf,
} from '@logbuddy/engine';
import type { Notification } from '@logbuddy/protocol';
import { type Range, seriesName } from '../activity.ts';
import type { RuleService } from '../rule-service.ts';

export const RULE_KINDS = ['named', 'inline', 'imported'] as const;

export interface RuleEntry {
  /** A named rule's name, or a hash of an inline check. */
  id: string;
  name: string;
  kind: (typeof RULE_KINDS)[number];
  /** Where an imported rule is written. */
  file?: string;
  check: Check;
  logTargetCount: number;
  uses: { source: string; alerts: string[] }[];
}

/** Its endpoints are left out, as their addresses are secrets. */
export interface AlertEntry extends Pick<Notification, 'alertName' | 'severity'> {
  source: string;
  key: string;
  type: string;
  rules: string[];
  groupBy: string[];
  timeWindowMillis?: number;
  distinct?: string;
  measure?: string;
}

interface Catalogue {
  rules: RuleEntry[];
  alerts: AlertEntry[];
}

const catalogues = new WeakMap<Config, Catalogue>();

function build(config: Config): Catalogue {
  const rules = new Map<string, RuleEntry>();
  for (const [name, { check, logTargetCount }] of Object.entries(config.rules))
    rules.set(name, { id: name, name, kind: 'named', check, logTargetCount, uses: [] });
  function noteUse(rule: EngineSpec['counted'][number], source: string, alertName?: string, file?: string): void {
    const { name, inline, check, logTargetCount } = rule;
    // An item that stands for another alert's firings has no check, and is no rule.
    if (rule.alerts) return;
    const id = inline ? inlineKeyOf(check) : name;
    if (!rules.has(id))
      rules.set(id, { id, name, kind: file ? 'imported' : 'inline', file, check, logTargetCount, uses: [] });
    const { uses } = rules.get(id)!;
    if (uses.at(-1)?.source !== source) uses.push({ source, alerts: [] });
    const { alerts } = uses.at(-1)!;
    if (alertName !== undefined && alerts.at(-1) !== alertName) alerts.push(alertName);
  }
  const alerts: AlertEntry[] = [];
  for (const source of config.sources.values()) {
    const spec = specOf(source, config.rules);
    for (const rule of spec.counted) noteUse(rule, source.name);
    for (const { key, alertName, rules: used } of spec.alerts) {
      const origin = source.imported?.origins[key];
      for (const rule of used) noteUse(rule, source.name, alertName, origin && `${origin.file}:${origin.line}`);
    }
    // The rules of an alert across sources are tried, and counted, on each source that exports their matches.
    for (const { user, rules: exported } of spec.exports ?? [])
      for (const { rule } of exported) noteUse(rule, source.name, nameUnder(source.name, user));
    for (const alert of [spec, ...(source.derived ?? []).map((one) => one.spec)].flatMap((one) => one.alerts)) {
      const { key, alertName, type, severity, groupBy, timeWindowMillis } = alert;
      const names = alert.rules.map(({ name }) => name);
      const { distinct, measure } = alert as { distinct?: string; measure?: Measure };
      const shape = { rules: names, groupBy, timeWindowMillis, distinct, measure: measure && measureInWords(measure) };
      alerts.push({ source: source.name, key, alertName, type, severity, ...shape });
    }
  }
  return { rules: [...rules.values()], alerts };
}

/** In the config's order. It is built once for each config. */
export function catalogueOf(config: Config): Catalogue {
  if (!catalogues.has(config)) catalogues.set(config, build(config));
  return catalogues.get(config)!;
}

/** Reads the committed counts of a catalogue's entries. */
export class Counter {
  readonly #service: RuleService;
  readonly #range: Range;
  readonly #now: number;
  readonly #series = new Map<string, (name: string) => number[]>();

  constructor(service: RuleService, range: Range = '1h', now = Date.now()) {
    this.#service = service;
    this.#range = range;
    this.#now = now;
  }

  get axis() {
    return this.#service.activity.axis(this.#range, this.#now);
  }

  /** A rule's matches on these sources. */
  totals(rule: RuleEntry, uses: RuleEntry['uses']): { matches: number; lastMatch?: string } {
    let [matches, newest] = [0, -Infinity];
    for (const { source } of uses) {
      const stats = this.#statsOf(rule, source);
      matches += stats?.matches ?? 0;
      newest = Math.max(newest, stats?.lastMatch ?? -Infinity);
    }
    return { matches, lastMatch: iso(newest) };
  }

  /** The same, for each step. Empty with no sources. */
  counts(rule: RuleEntry, uses: RuleEntry['uses']): number[] {
    const all = uses.map(({ source }) => {
      if (!this.#series.has(source))
        this.#series.set(source, this.#service.activity.series(source, this.#range, this.#now));
      return this.#series.get(source)!(seriesName(rule.id, this.#statsOf(rule, source)));
    });
    return all[0]?.map((_, step) => all.reduce((sum, counts) => sum + counts[step]!, 0)) ?? [];
  }

  alert(alert: AlertEntry) {
    const { groups = 0, notifications = 0 } = this.#service.session(alert.source).status?.stats.alerts[alert.key] ?? {};
    return { ...alert, groups, notifications };
  }

  #statsOf({ id, kind }: RuleEntry, source: string): RuleStats | undefined {
    return this.#service.session(source).status?.stats[kind === 'named' ? 'rules' : 'inlineChecks'][id];
  }
}
