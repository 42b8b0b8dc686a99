// Compiles one correlation to a `count` or `metric` alert. Where it needs more than that alert's own rules can say, it
// also gets silent alerts, whose firings are its matches.
import { allOf, anyOf, type Check, toNumber } from '@logbuddy/checks';
import { RuleFault } from '@logbuddy/rule-files';
import { fieldOf } from './modifiers.ts';
import type { SigmaSettings } from './settings.ts';
import { type Mapping, mappingAt, textAt, textsAt } from './yaml.ts';

/** One of the rules that a correlation names: a detection's check, or the key of another correlation's silent alerts. */
export interface Input {
  title: string;
  names: string[];
  use: { check: Check } | { alert: string[] };
}

export type AlertKeys = { requiredRules: object[] } & Record<string, unknown>;

export interface Correlation {
  /** It fires where any of these does. Only `neq` needs two. */
  alerts: AlertKeys[];
  /** The silent alerts that feed those. */
  feeders: AlertKeys[];
}

const FUNCTIONS: Record<string, string> = {
  value_count: 'distinct',
  value_sum: 'sum',
  value_avg: 'avg',
  value_median: 'p50',
};
const TYPES = ['event_count', 'temporal', 'temporal_ordered', ...Object.keys(FUNCTIONS), 'value_percentile'];
const PERCENTILES = ['50', '90', '95', '99'];
const UNITS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

type Bounds = Partial<Record<'gt' | 'gte' | 'lt' | 'lte' | 'eq' | 'neq', number>>;

function boundsOf(condition: Mapping): Bounds {
  const bounds = Object.keys(condition)
    .filter((key) => key !== 'field' && key !== 'percentile')
    .map((key) => {
      if (!/^(?:[gl]te?|n?eq)$/.test(key)) throw new RuleFault(`its condition has the unknown key "${key}"`);
      const bound = toNumber(textAt(condition, key));
      if (!Number.isFinite(bound)) throw new RuleFault(`in its condition, "${key}" must be a number`);
      return [key, bound];
    });
  if (bounds.length === 0) throw new RuleFault('its condition needs one of gt, gte, lt, lte, eq and neq');
  return Object.fromEntries(bounds);
}

/** The count at which a condition begins to hold for good; undefined where a higher count can end it. */
function leastCountOf({ gt, gte, ...others }: Bounds): number | undefined {
  return Object.keys(others).length > 0 ? undefined : Math.max(1, Math.floor(gt ?? 0) + 1, Math.ceil(gte ?? 0));
}

/** A `metric` has only ranges, so `neq` is the two on either side of its value. */
function rangesOf({ eq, neq, ...range }: Bounds): Bounds[] {
  if ((eq ?? neq) !== undefined && Object.keys(range).length + Number(eq !== undefined && neq !== undefined) > 0) {
    throw new RuleFault('in its condition, "eq" and "neq" go with no other bound');
  }
  if (eq !== undefined) return [{ gte: eq, lte: eq }];
  return neq === undefined ? [range] : [{ gt: neq }, { lt: neq }];
}

function timespanOf(correlation: Mapping): number {
  const [, count, unit] = /^([1-9]\d{0,5})([smhdw])$/.exec(textAt(correlation, 'timespan')) ?? [];
  if (!count) throw new RuleFault('"timespan" must be a number with s, m, h or d, such as 90m');
  return Number(count) * UNITS[unit as keyof typeof UNITS];
}

function functionOf(type: string, condition: Mapping): string {
  if (type !== 'value_percentile') return FUNCTIONS[type]!;
  const percentile = textAt(condition, 'percentile');
  if (PERCENTILES.includes(percentile)) return `p${percentile}`;
  throw new RuleFault(`"percentile" must be one of ${PERCENTILES.join(', ')}`);
}

/** `feederKey` gives the key that each of the `feeders` will have. */
export function compileCorrelation(
  correlation: Mapping,
  inputs: Input[],
  settings: SigmaSettings,
  feederKey: (index: number) => string,
): Correlation {
  const type = textAt(correlation, 'type');
  if (!TYPES.includes(type)) throw new RuleFault(`its type, "${type}", is none of ${TYPES.join(', ')}`);
  const timeWindowMillis = timespanOf(correlation);
  const isTemporal = type.startsWith('temporal');
  const condition =
    isTemporal && !correlation.condition ? { gte: String(inputs.length) } : mappingAt(correlation, 'condition');
  const bounds = boundsOf(condition);
  // No more rules can match than there are, so `eq` with their number asks for all of them.
  const least = isTemporal && bounds.eq === inputs.length ? bounds.eq : leastCountOf(bounds);

  const aliases = correlation.aliases ? mappingAt(correlation, 'aliases') : {};
  const isAlias = (name: string) => Object.hasOwn(aliases, name);
  const shownAs = (name: string) => (isAlias(name) ? name : fieldOf(name, settings));
  function fieldIn({ title, names }: Input, name: string): string {
    if (!isAlias(name)) return fieldOf(name, settings);
    const fields = mappingAt(aliases, name);
    const key = names.find((one) => Object.hasOwn(fields, one));
    if (key === undefined) throw new RuleFault(`the alias "${name}" names no field for "${title}"`);
    return fieldOf(textAt(fields, key), settings);
  }
  /** The input as one of an alert's rules, grouped by its own fields for these names. */
  const useOf = (input: Input, names: string[]) => ({
    ...input.use,
    groupBy: names.map((name) => fieldIn(input, name)),
  });

  const groupNames = textsAt(correlation, 'group-by');
  // A group's name for a record's own key has no dot before it.
  const groupBy = groupNames.map((name) => shownAs(name).replace(/^\./, ''));
  const common = { groupBy, timeWindowMillis };
  if (isTemporal && least === inputs.length) {
    const requiredRules = inputs.map((input) => useOf(input, groupNames));
    return { alerts: [{ ...common, requiredRules, ordered: type === 'temporal_ordered' }], feeders: [] };
  }
  if (type === 'temporal_ordered')
    throw new RuleFault('with "temporal_ordered", the condition must ask for all of its rules');
  if (isTemporal && least !== undefined && least > inputs.length)
    throw new RuleFault('its condition asks for more rules than it has');

  const valueNames = isTemporal || type === 'event_count' ? [] : textsAt(condition, 'field');
  if (type.startsWith('value') && (valueNames.length === 0 || (valueNames.length > 1 && type !== 'value_count'))) {
    throw new RuleFault('its condition needs one "field"');
  }
  const checks = inputs.flatMap(({ use }) => ('check' in use ? use.check : []));
  const isOneRule = inputs.length === 1 || (checks.length === inputs.length && !groupNames.some(isAlias));
  // Each feeder fires at every match of one input, and passes that match's fields on. Its group gives a value another
  // name, or makes one value of several.
  const grouped = valueNames.length > 1 || valueNames.some(isAlias) ? valueNames : [];
  const needsFeeders = isTemporal || !isOneRule || grouped.length > 0;
  const valueFields = grouped.map((name) => `value of ${name}`);
  /** A group has "" for a field that is absent, which must not count as a value. */
  function withValue(input: Input): Input {
    if (grouped.length === 0 || !('check' in input.use)) return input;
    const { name, ...check } = input.use.check;
    const hasValue = anyOf(grouped.map((one) => ({ field: fieldIn(input, one), exists: true })));
    return { ...input, use: { check: { ...allOf([check, hasValue]), name } } };
  }
  const feeders = (needsFeeders ? inputs : []).map((input) => ({
    alertName: input.title,
    groupBy: [...groupBy, ...valueFields],
    requiredRules: [useOf(withValue(input), [...groupNames, ...grouped])],
  }));
  const together = inputs.length > 1 && {
    check: { ...anyOf(checks), name: inputs.map(({ title }) => title).join(' or ') },
  };
  const use = needsFeeders
    ? { alert: feeders.map((_, i) => feederKey(i)) }
    : { ...useOf(inputs[0]!, groupNames), ...together };
  const field = valueNames.length > 1 ? '_group' : (valueFields[0] ?? valueNames.map(shownAs)[0]);
  const value = isTemporal
    ? { fn: 'distinct', field: '_alert' }
    : type === 'event_count'
      ? { fn: 'count' }
      : { fn: functionOf(type, condition), field };
  if (least !== undefined && (value.fn === 'count' || value.fn === 'distinct')) {
    const distinct = value.field !== undefined && { distinct: value.field };
    return { alerts: [{ ...common, requiredRules: [{ ...use, count: least }], ...distinct }], feeders };
  }

  const everyMillis = timeWindowMillis > UNITS.h && timeWindowMillis % UNITS.m === 0 ? UNITS.m : UNITS.s;
  // In Sigma, a group with no events has no value, so `lt` does not hold for it.
  const alerts = rangesOf(bounds).map((range) => ({
    ...common,
    type: 'metric',
    requiredRules: [use],
    everyMillis,
    metric: { ...value, ...range, minCount: 1 },
  }));
  return { alerts, feeders };
}
