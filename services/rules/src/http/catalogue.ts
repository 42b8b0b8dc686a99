// The rules and alerts of the running config, with their counts. A config may have thousands, so the API pages them.
import { iso } from '@logbuddy/base';
import type { Check } from '@logbuddy/checks';
import type { Config } from '@logbuddy/config';
import { nameUnder, type RuleStats, specOf } from '@logbuddy/engine';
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
  function usersOf({ uses }: RuleEntry, source: string): string[] {
    if (uses.at(-1)?.source !== source) uses.push({ source, alerts: [] });
    return uses.at(-1)!.alerts;
  }
  const alerts: AlertEntry[] = [];
  for (const source of config.sources.values()) {
    const spec = specOf(source, config.rules);
    const derived = (source.derived ?? []).flatMap((one) => one.spec.alerts);
    for (const { name } of spec.counted) usersOf(rules.get(name)!, source.name);
    for (const { key, alertName, type, severity, groupBy, timeWindowMillis, rules: used } of [
      ...spec.alerts,
      ...derived,
    ]) {
      const origin = source.imported?.origins[key];
      const file = origin && `${origin.file}:${origin.line}`;
      for (const { name, check, logTargetCount } of used.filter(({ inline }) => !inline)) {
        const id = name;
        const kind = origin ? 'imported' : 'inline';
        if (!rules.has(id)) rules.set(id, { id, name, kind, file, check, logTargetCount, uses: [] });
        const users = usersOf(rules.get(id)!, source.name);
        if (users.at(-1) !== alertName) users.push(alertName);
      }
      const names = used.map(({ name }) => name);
      alerts.push({ source: source.name, key, alertName, type, severity, rules: names, groupBy, timeWindowMillis });
    }
    for (const { user, rules: exported } of spec.exports ?? []) {
      const name = nameUnder(source.name, user);
      for (const { rule } of exported) if (!rule.inline) usersOf(rules.get(rule.name)!, source.name).push(name);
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

  alert({ key, ...alert }: AlertEntry) {
    const { groups = 0, notifications = 0 } = this.#service.session(alert.source).status?.stats.alerts[key] ?? {};
    return { ...alert, groups, notifications };
  }

  #statsOf({ id }: RuleEntry, source: string): RuleStats | undefined {
    return this.#service.session(source).status?.stats.rules[id];
  }
}
