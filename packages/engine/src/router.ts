import { append } from '@logbuddy/base';
import { type Entry, type Matcher, sharedMatcher } from '@logbuddy/checks';
import { Feeding } from './feeding.ts';
import type { Runners } from './runners.ts';
import { type EngineSpec, planOf, ruleId, rulesOf, stateFields } from './spec.ts';

/** An alert that an entry concerns, by its place in the spec, and which of its rules. */
interface Route {
  runner: number;
  rules: number[];
}

/** A spec's plan, compiled: it finds the checks that an entry matches, and the alerts that those concern. */
export class Router {
  readonly fields: string[];
  /** The indexes in `fields` of those that alerts' state depends on. The journal stores these for each match. */
  readonly stateSlots: number[];
  readonly match: Matcher;
  readonly #routes: Route[][];
  readonly #runners: Runners;

  constructor(spec: EngineSpec, runners: Runners) {
    this.#runners = runners;
    const { fields, checks } = planOf(spec);
    const rules = rulesOf(spec);
    this.fields = fields;
    this.stateSlots = [...new Set(spec.alerts.flatMap(stateFields))].map((name) => fields.indexOf(name));
    this.match = sharedMatcher(checks, fields);
    const routes = new Map(rules.map((rule): [string, Route[]] => [ruleId(rule), []]));
    runners.all.forEach((one, runner) => {
      one.bind(fields);
      one.alert.rules.forEach((rule, place) => {
        const list = routes.get(ruleId(rule))!;
        if (list.at(-1)?.runner === runner) list.at(-1)!.rules.push(place);
        else list.push({ runner, rules: [place] });
      });
    });
    this.#routes = [...routes.values()];
    const fed = runners.all.filter(({ alert }) => alert.rules.some(({ alerts }) => alerts));
    const byKey = new Map(fed.length > 0 ? runners.all.map((runner) => [runner.alert.key, runner]) : []);
    for (const runner of fed) {
      const places = new Map<string, number[]>();
      for (const [place, { alerts = [] }] of runner.alert.rules.entries()) {
        for (const key of new Set(alerts)) append(places, key, place);
      }
      for (const [key, rules] of places) Feeding.link(byKey.get(key)!, runner, rules, fields);
    }
  }

  /** Gives an entry to each alert that it concerns, once. */
  route(entry: Entry, offset: number, checks: readonly number[], row: number, watermark: number): void {
    const routes = checks.length === 1 ? this.#routes[checks[0]!]! : this.#merge(checks);
    for (let i = 0; i < routes.length; i++)
      this.#runners.join(routes[i]!.runner).add(entry, offset, routes[i]!.rules, row, watermark);
  }

  #merge(checks: readonly number[]): Route[] {
    const merged = new Map<number, Route>();
    for (const check of checks) {
      for (const route of this.#routes[check]!) {
        const { runner } = route;
        const other = merged.get(runner);
        merged.set(runner, other ? { runner, rules: [...other.rules, ...route.rules] } : route);
      }
    }
    return [...merged.values()];
  }
}
