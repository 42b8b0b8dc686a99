import { asJson } from '@logbuddy/base';
import { type Check, digestOf, fieldsOf, type Rule } from '@logbuddy/checks';
import type { Plan } from '@logbuddy/protocol';
import { contextFields } from './context.ts';
import type { Export } from './derived/stream.ts';
import type { AlertSpec, NamedRule } from './types/common.ts';
import { type Alert, typeOf } from './types/index.ts';
import type { Needs } from './types/type.ts';
import { nameOfCheck, templateFields } from './wording.ts';

/** All that the engine knows of a source's config. It is plain JSON, and holds no secret. */
export interface EngineSpec {
  source: string;
  maxOutOfOrderMillis: number;
  alerts: AlertSpec[];
  /** Rules whose matches are counted even if no alert names them. */
  counted: NamedRule[];
  /** What derived sources need of it. */
  exports?: Export[];
}

const EVERY_ENTRY: NamedRule = {
  name: 'entries',
  inline: true,
  check: { field: 'parseError', exists: false },
  logTargetCount: 1,
  maxCompletionsPerAlert: 1,
};

/** The rule that an item of `requiredRules` stands for, if it is defined. */
export function ruleOf(
  use: Alert['requiredRules'][number],
  rules: Record<string, Rule | undefined>,
): NamedRule | undefined {
  const { rule: name = '', check, alert: alerts, count, groupBy } = typeof use === 'string' ? { rule: use } : use;
  const grouping = groupBy && { groupBy };
  const inline = { inline: true, logTargetCount: count ?? 1, maxCompletionsPerAlert: 1, ...grouping };
  if (check) return { name: nameOfCheck(check), check, ...inline };
  if (alerts) return { name: alerts.join(' or '), check: { any: [] }, alerts, ...inline };
  const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
  if (!rule) return undefined;
  const { logTargetCount, maxCompletionsPerAlert } = rule;
  return { name, check: rule.check, logTargetCount: count ?? logTargetCount, maxCompletionsPerAlert, ...grouping };
}

/** Whether an alert of the source `home` needs more than that source's entries. `linkSources` then gives it its spec. */
export function isDerived({ type, requiredRules }: Alert, home: string): boolean {
  return type === 'composite' || requiredRules.some((use) => typeof use !== 'string' && (use.source ?? home) !== home);
}

export function alertSpecOf(key: string, alert: Alert, rules: Record<string, Rule>): AlertSpec {
  // The first five keys concern only delivery, so a change to them must not look like a change to the engine's config.
  const {
    alertEndpoints,
    aiOverviewEnabled,
    inhibitedBy,
    escalate,
    enabled,
    alertName = key,
    requiredRules,
    ...settings
  } = alert;
  const required = requiredRules.length > 0 ? requiredRules.map((use) => ruleOf(use, rules)!) : [{ ...EVERY_ENTRY }];
  const more = (typeOf(alert).moreRules?.(alert) ?? []).map(({ name }) => ruleOf(name, rules)!);
  // A rule such as a ratio's `of` qualifies the first rule's matches, so it shares their group.
  for (const rule of more) rule.groupBy = required[0]!.groupBy;
  return Object.assign(settings, { key, alertName, rules: [...required, ...more] });
}

/** The engine's part of a source's config, which must have no faults. The two share their checks and settings. */
export function specOf(
  source: Pick<EngineSpec, 'maxOutOfOrderMillis' | 'exports'> & {
    name: string;
    alertData: Record<string, Alert>;
    requiredRules: string[];
  },
  rules: Record<string, Rule>,
): EngineSpec {
  const alerts = Object.entries(source.alertData)
    .filter(([, alert]) => !isDerived(alert, source.name))
    .map(([key, alert]) => alertSpecOf(key, alert, rules));
  connectFeeders(alerts);
  holdListeners(alerts);
  const counted = source.requiredRules.map((name) => ruleOf(name, rules)!);
  const { name, maxOutOfOrderMillis, exports } = source;
  // That is what a snapshot gives back, so that the two compare equal.
  return asJson({ source: name, maxOutOfOrderMillis, alerts, counted, exports });
}

/** Tells each alert that feeds others which fields they read, and names their rules after it. Feeders come first. */
function connectFeeders(alerts: AlertSpec[]): void {
  const byKey = new Map(alerts.map((alert) => [alert.key, alert]));
  for (const alert of alerts.toReversed()) {
    for (const rule of alert.rules) {
      if (!rule.alerts) continue;
      const feeders = rule.alerts.map((key) => byKey.get(key)!);
      rule.name = [...new Set(feeders.map(({ alertName }) => alertName))].join(' or ');
      for (const feeder of feeders) {
        const wanted = firingFields(alert, rule).filter(
          (name) => !feeder.groupBy.includes(name) && !OF_FIRING.includes(name),
        );
        feeder.passes = [...new Set([...(feeder.passes ?? []), ...wanted])];
      }
    }
  }
}

/** Sets `holdMillis` on each alert that must wait for its feeders, or for theirs. */
function holdListeners(alerts: AlertSpec[]): void {
  const lateBy = new Map<string, number>();
  for (const alert of alerts) {
    const waits = alert.rules.flatMap(({ alerts: feeders = [] }) => feeders.flatMap((key) => lateBy.get(key) ?? []));
    if (waits.length > 0) alert.holdMillis = Math.max(...waits);
    const { decidesOnArrival, feedsLateBy = 0 } = needsOf(alert);
    if (!decidesOnArrival) lateBy.set(alert.key, (alert.holdMillis ?? 0) + feedsLateBy);
  }
}

/** Whether it has a `measure`, or waits for its feeders. */
export function firesAfterMatches(alert: AlertSpec): boolean {
  return (needsOf(alert).feedsLateBy ?? alert.holdMillis) !== undefined;
}

/** The fields that a firing has beside those of its group and its deciding entry: the alert's key, and the whole group. */
const OF_FIRING = ['_alert', '_group'];

function firingFields(alert: AlertSpec, rule: NamedRule): string[] {
  return [...(rule.groupBy ?? alert.groupBy), ...(needsOf(alert).fields ?? []), ...sampleFields(alert)];
}

/** The fields that an alert keeps with each match: for its summary, its context, and the alerts that it feeds. */
export function sampleFields(alert: AlertSpec): string[] {
  return [...templateFields(alert), ...contextFields(alert), ...(alert.passes ?? [])];
}

/** Equal for the uses of one rule, whose check is then tried once. */
export function ruleId({ name, inline, check }: NamedRule): string {
  return inline ? digestOf(check) : `=${name}`;
}

/** The rules behind the plan's checks, in their order. */
export function rulesOf({ alerts, counted, exports = [] }: EngineSpec): NamedRule[] {
  const exported = exports.flatMap(({ rules }) => rules.map(({ rule }) => rule));
  const all = [...alerts.flatMap(({ rules }) => rules), ...counted, ...exported];
  return [...new Map(all.map((one) => [ruleId(one), one])).values()];
}

export function needsOf(alert: AlertSpec): Needs {
  return typeOf(alert).needs?.(alert) ?? {};
}

/** The fields that an alert's state depends on. */
export function stateFields(alert: AlertSpec): string[] {
  const weight = weightFieldOf(alert);
  const grouping = alert.rules.flatMap(({ groupBy = alert.groupBy }) => groupBy);
  return [...grouping, ...(needsOf(alert).fields ?? []), ...(alert.passes ?? []), ...(weight ? [weight] : [])];
}

/** The field that says how many records an entry counts as. */
export function weightFieldOf({ weight, repeats }: AlertSpec): string | undefined {
  return weight ?? (repeats && '_repeats');
}

export function showsLines(alert: AlertSpec): boolean {
  return alert.includeLogs && needsOf(alert).lines !== false;
}

const plans = new WeakMap<EngineSpec, Plan>();

/** The reader's job and the engine get the same plan, so neither it nor the spec may be changed afterwards. */
export function planOf(spec: EngineSpec): Plan {
  if (!plans.has(spec)) plans.set(spec, newPlanOf(spec));
  return plans.get(spec)!;
}

function newPlanOf(spec: EngineSpec): Plan {
  const checks: Check[] = rulesOf(spec).map(({ check }) => check);
  const read = new Set(fieldsOf({ any: checks }));
  const fields = new Set((spec.exports ?? []).flatMap(({ rules, fields }) => (rules.length > 0 ? fields : [])));
  for (const alert of spec.alerts) {
    for (const field of stateFields(alert).concat(templateFields(alert))) read.add(field);
    for (const field of contextFields(alert)) fields.add(field);
    if (showsLines(alert)) fields.add('plainText');
  }
  for (const field of read) fields.add(field);
  const onArrival = spec.alerts.map((alert) => needsOf(alert).decidesOnArrival === true);
  const [ticks, urgent] = [onArrival.includes(false) || spec.exports !== undefined, onArrival.includes(true)];
  // The fields of another alert's firing need not be in any entry.
  const expected = spec.alerts.flatMap((alert) => (alert.rules[0]?.alerts ? [] : (needsOf(alert).expected ?? [])));
  return {
    fields: [...fields].sort(),
    checks,
    ...(expected.length > 0 && { expected }),
    ticks,
    urgent,
    lines: read.has('plainText') ? undefined : linesOf(spec, checks),
  };
}

/** Tells the reader which entries must come with their line of text. Undefined: all of them. */
function linesOf({ alerts, exports = [] }: EngineSpec, checks: Check[]): Plan['lines'] {
  const lines: NonNullable<Plan['lines']> = { checks: [], thresholds: [] };
  for (const alert of alerts.filter(showsLines)) {
    const threshold = alert.weight ? undefined : needsOf(alert).lines;
    if (threshold && threshold.linesFrom > 1) lines.thresholds.push(threshold);
    else lines.checks.push(...alert.rules.map(({ check }) => check));
  }
  for (const { rules, fields } of exports)
    if (fields.includes('plainText')) lines.checks.push(...rules.map(({ rule }) => rule.check));
  return !alerts.some(showsLines) || (lines.thresholds.length === 0 && lines.checks.length >= checks.length)
    ? undefined
    : lines;
}

/** The settings that an alert's state depends on. A reload keeps the state if they are unchanged. */
export function stateIdentityOf(alert: AlertSpec): unknown {
  const { type, rules, groupBy, timeWindowMillis } = alert;
  return [
    type,
    rules.map(({ check, alerts, groupBy }) => [check, alerts, groupBy]),
    groupBy,
    timeWindowMillis,
    needsOf(alert).stateSettings,
  ];
}
