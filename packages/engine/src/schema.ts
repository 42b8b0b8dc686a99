import {
  type Fault,
  mayGroupBy,
  placeholdersIn,
  Strict,
  suggestion,
  type TSchema,
  Type,
  under,
  Variants,
} from '@logbuddy/base';
import { checkFaults, fieldsOf, type Rule } from '@logbuddy/checks';
import { contextFaults } from './context.ts';
import { ruleOf } from './spec.ts';
import { type Common, common } from './types/common.ts';
import { type Alert, TYPES, typeOf } from './types/index.ts';
import { templateFields, templatesOf } from './wording.ts';

export type { Alert };

export const AlertSchema = Variants<Alert>(
  'type',
  Object.fromEntries(
    Object.entries(TYPES).map(([name, { schema }]) => {
      const keys = Strict({ type: Type.Optional(Type.String()), ...common, ...schema.properties });
      return [name, { ...keys, required: schema.required }];
    }),
  ),
  'count',
);

const { alertName: _, requiredRules: __, timeWindowMillis: ___, silent: ____, enabled: _____, ...shareable } = common;

/** The keys that one setting can give to many alerts, whatever their types. None has a default. */
export const sharedAlertKeys = Object.fromEntries(
  Object.entries(shareable).map(([key, { default: _default, ...schema }]) => [key, Type.Optional(schema as TSchema)]),
);
export type SharedAlertKeys = Partial<Pick<Common, keyof typeof shareable>>;

type Rules = Record<string, Rule | undefined>;

const TEMPLATE_NAMES = [
  ...['value', 'previous', 'count', 'suppressed', 'status', 'severity', 'alertName', 'dataSource', 'timestamp'],
  ...['from', 'to', 'total', 'late'],
];

/**
 * What a schema cannot say about an alert that fits it. A rule whose value is undefined has faults of its own.
 * `earlier` has the keys of the source's alerts before this one.
 */
export function alertFaults(alert: Alert, rules: Rules, earlier: { has(key: string): boolean }): Fault[] {
  const type = typeOf(alert);
  const uses = alert.requiredRules;
  const [least, most] = type.ruleCount;
  const faults = uses.flatMap((use, i) => under(['requiredRules', i], useFaults(use, rules)));
  for (const { name, path } of type.moreRules?.(alert) ?? []) faults.push(...under(path, nameFaults(name, rules)));
  for (const [i, use] of uses.entries()) {
    if (typeof use === 'string') continue;
    // Only an earlier alert can feed another, which rules out cycles.
    for (const key of (use.alert ?? []).filter((one) => !earlier.has(one))) {
      faults.push({
        path: ['requiredRules', i, 'alert'],
        message: `this source has no alert "${key}" before this one`,
      });
    }
    if (use.groupBy && use.groupBy.length !== alert.groupBy.length) {
      faults.push({
        path: ['requiredRules', i, 'groupBy'],
        message: `must name one field for each in the alert's "groupBy"`,
      });
    }
  }
  if (uses.length < least || uses.length > most) {
    const wanted =
      most === 0
        ? 'no rules'
        : least === most
          ? `exactly ${least} rules`
          : most === 1
            ? 'one rule at most'
            : 'at least one rule';
    const hint = most === 1 ? ': join checks with "any" or "all"' : '';
    faults.push({ path: ['requiredRules'], message: `an alert of type ${alert.type} takes ${wanted}${hint}` });
  }
  if (type.needsWindow && alert.timeWindowMillis === undefined) {
    faults.push({ path: [], message: `an alert of type ${alert.type} needs "timeWindowMillis"` });
  }
  uses.forEach((use, i) => {
    if (alert.type === 'count' || typeof use === 'string' || (use.count ?? 1) === 1) return;
    faults.push({ path: ['requiredRules', i, 'count'], message: 'applies only to an alert of type count' });
  });
  const required = uses.map((use) => ruleOf(use, rules));
  return [...faults, ...(type.faults?.(alert, required) ?? []), ...templateFaults(alert), ...contextFaults(alert)];
}

function useFaults(use: Alert['requiredRules'][number], rules: Rules): Fault[] {
  if (typeof use === 'string') return nameFaults(use, rules);
  if ([use.rule, use.check, use.alert].filter((one) => one !== undefined).length !== 1) {
    return [{ path: [], message: 'takes either "rule", "check" or "alert"' }];
  }
  if (use.alert) return [];
  return use.check ? under(['check'], checkFaults(use.check)) : under(['rule'], nameFaults(use.rule!, rules));
}

function nameFaults(name: string, rules: Rules): Fault[] {
  if (Object.hasOwn(rules, name)) return [];
  return [{ path: [], message: `no rule is named "${name}"${suggestion(name, Object.keys(rules))}` }];
}

function templateFaults(alert: Alert): Fault[] {
  const isKnown = (name: string, key: string) =>
    TEMPLATE_NAMES.includes(name) ||
    name.startsWith('fields.') ||
    (name.startsWith('group.') && mayGroupBy(alert.groupBy, name.slice('group.'.length))) ||
    (name.startsWith('labels.') && key !== 'labels' && Object.hasOwn(alert.labels, name.slice('labels.'.length)));
  return templatesOf(alert).flatMap(([path, template]) =>
    placeholdersIn(template)
      .filter(({ name, filters }) => !isKnown(name, path[0]!) && !filters.some(([filter]) => filter === 'default'))
      .map(({ name }) => ({
        path,
        message: `{{${name}}} always prints as "?": an entry's field is {{fields.${name.replace(/^group\./, '')}}}`,
        warning: true,
      })),
  );
}

/** The fields that an alert's checks, groups and templates name. */
export function fieldsNamedBy(alert: Alert, rules: Rules): string[] {
  const checks = alert.requiredRules.flatMap((use) => ruleOf(use, rules)?.check ?? []);
  return [...new Set([...checks.flatMap(fieldsOf), ...alert.groupBy, ...templateFields(alert)])];
}
