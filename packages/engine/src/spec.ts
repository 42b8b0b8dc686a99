import { type Check, fieldsOf, type Rule } from '@logbuddy/checks';
import type { Plan } from '@logbuddy/protocol';
import type { Alert } from './schema.ts';
import type { AlertSpec, NamedRule } from './types/common.ts';
import { typeOf } from './types/index.ts';
import type { Needs } from './types/type.ts';
import { describeCheck, templateFields } from './wording.ts';

/** All that the engine knows of a source's config. It is plain JSON, and holds no secret. */
export interface EngineSpec {
  source: string;
  maxOutOfOrderMillis: number;
  alerts: AlertSpec[];
  /** Rules whose matches are counted even if no alert names them. */
  counted: NamedRule[];
}

const ONCE = { logTargetCount: 1, maxCompletionsPerAlert: 1 };
const EVERY_ENTRY: NamedRule = {
  name: 'entries',
  inline: true,
  check: { field: 'parseError', exists: false },
  ...ONCE,
};

/** The rule that an item of `requiredRules` stands for, if it is defined. */
export function ruleOf(
  use: Alert['requiredRules'][number],
  rules: Record<string, Rule | undefined>,
): NamedRule | undefined {
  const { rule: name = '', check, count } = typeof use === 'string' ? { rule: use } : use;
  if (check) return { name: describeCheck(check), inline: true, check, ...ONCE, logTargetCount: count ?? 1 };
  const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
  if (!rule) return undefined;
  const { logTargetCount, maxCompletionsPerAlert } = rule;
  return { name, check: rule.check, logTargetCount: count ?? logTargetCount, maxCompletionsPerAlert };
}

/** For a source with no faults. */
export function specOf(
  source: { name: string; alertData: Record<string, Alert>; requiredRules: string[]; maxOutOfOrderMillis: number },
  rules: Record<string, Rule>,
): EngineSpec {
  const alerts = Object.entries(source.alertData).map(([key, alert]): AlertSpec => {
    // These keys concern only delivery, so a change to them must not look like a change to the engine's config.
    const { alertEndpoints, aiOverviewEnabled, inhibitedBy, escalate, ...judged } = alert;
    const { alertName = key, requiredRules, ...settings } = judged;
    const required = requiredRules.length > 0 ? requiredRules.map((use) => ruleOf(use, rules)!) : [EVERY_ENTRY];
    const more = (typeOf(alert).moreRules?.(alert) ?? []).map(({ name }) => ruleOf(name, rules)!);
    return { ...settings, key, alertName, rules: [...required, ...more] };
  });
  const counted = source.requiredRules.map((name) => ruleOf(name, rules)!);
  const { name, maxOutOfOrderMillis } = source;
  // The copy is what a snapshot gives back, so that the two compare equal.
  return JSON.parse(JSON.stringify({ source: name, maxOutOfOrderMillis, alerts, counted }));
}

/** Equal for the uses of one rule, whose check is then tried once. */
export function ruleId({ name, inline, check }: NamedRule): string {
  return inline ? JSON.stringify(check) : `=${name}`;
}

/** The rules behind the plan's checks, in their order. */
export function rulesOf({ alerts, counted }: EngineSpec): NamedRule[] {
  return [...new Map([...alerts.flatMap(({ rules }) => rules), ...counted].map((one) => [ruleId(one), one])).values()];
}

export function needsOf(alert: AlertSpec): Needs {
  return typeOf(alert).needs?.(alert) ?? {};
}

/** The fields that an alert's state depends on. */
export function stateFields(alert: AlertSpec): string[] {
  return [...alert.groupBy, ...(needsOf(alert).fields ?? []), ...(alert.weight ? [alert.weight] : [])];
}

export function showsLines(alert: AlertSpec): boolean {
  return alert.includeLogs && needsOf(alert).lines !== false;
}

/** The fields that only its notifications show. */
function shownFields(alert: AlertSpec): string[] {
  return [...templateFields(alert.summary), ...(showsLines(alert) ? ['plainText'] : [])];
}

export function planOf(spec: EngineSpec): Plan {
  const checks: Check[] = rulesOf(spec).map(({ check }) => check);
  const fields = [
    ...checks.flatMap(fieldsOf),
    ...spec.alerts.flatMap(stateFields),
    ...spec.alerts.flatMap(shownFields),
  ];
  const onArrival = spec.alerts.map((alert) => needsOf(alert).decidesOnArrival === true);
  const [ticks, urgent] = [onArrival.includes(false), onArrival.includes(true)];
  return { fields: [...new Set(fields)].sort(), checks, ticks, urgent, lines: linesOf(spec, checks) };
}

/** Undefined where every entry's line may be needed. */
function linesOf({ alerts }: EngineSpec, checks: Check[]): Plan['lines'] {
  const read = [
    ...checks.flatMap(fieldsOf),
    ...alerts.flatMap((one) => [...stateFields(one), ...templateFields(one.summary)]),
  ];
  const lines: NonNullable<Plan['lines']> = { checks: [], thresholds: [] };
  for (const alert of alerts.filter(showsLines)) {
    const threshold = alert.weight ? undefined : needsOf(alert).lines;
    if (threshold && threshold.linesFrom > 1) lines.thresholds.push(threshold);
    else lines.checks.push(...alert.rules.map(({ check }) => check));
  }
  const isRead = read.includes('plainText') || !alerts.some(showsLines);
  return isRead || (lines.thresholds.length === 0 && lines.checks.length >= checks.length) ? undefined : lines;
}

/** A reload keeps an alert's state while this stays the same. */
export function stateIdentityOf(alert: AlertSpec): unknown {
  const { type, rules, groupBy, timeWindowMillis } = alert;
  return [type, rules.map(({ check }) => check), groupBy, timeWindowMillis, needsOf(alert).stateSettings];
}
