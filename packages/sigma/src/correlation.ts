// Compiles one correlation to a `count` alert. Where it needs more than that alert's own rules can say, it
// also gets silent alerts, whose firings are its matches.
import { allOf, anyOf, type Check, toNumber } from '@logbuddy/checks';
import { RuleFault } from '@logbuddy/rule-files';
import { countsIn, rangesOf } from './bounds.ts';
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
  value_sum: 'sum',
  value_avg: 'avg',
  value_median: 'percentile',
  value_percentile: 'percentile',
};
const TYPES = ['event_count', 'value_count', 'temporal', 'temporal_ordered', ...Object.keys(FUNCTIONS)];
const UNITS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

function timespanOf(correlation: Mapping): number {
  const [, count, unit] = /^([1-9]\d{0,5})([smhdw])$/.exec(textAt(correlation, 'timespan')) ?? [];
  if (!count) throw new RuleFault('"timespan" must be a number with s, m, h or d, such as 90m');
  return Number(count) * UNITS[unit as keyof typeof UNITS];
}

function percentOf(type: string, condition: Mapping): number {
  const percent = type === 'value_median' ? 50 : toNumber(textAt(condition, 'percentile'));
  if (percent >= 0 && percent <= 100) return percent;
  throw new RuleFault('"percentile" must be a number from 0 to 100');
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
  const ranges = rangesOf(condition);
  const counts = type in FUNCTIONS ? undefined : countsIn(ranges, isTemporal ? inputs.length : Infinity);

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
  if (isTemporal && counts!.every(({ gte }) => gte === inputs.length)) {
    const requiredRules = inputs.map((input) => useOf(input, groupNames));
    return { alerts: [{ ...common, requiredRules, ordered: type === 'temporal_ordered' }], feeders: [] };
  }
  if (type === 'temporal_ordered')
    throw new RuleFault('with "temporal_ordered", the condition must ask for all of its rules');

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
  const measuring = (measure: object) => ({ ...common, requiredRules: [use], measure });
  if (counts) {
    const distinct = isTemporal ? '_alert' : field;
    const alerts = counts.map(({ gte, lte }) =>
      lte === undefined
        ? { ...common, requiredRules: [{ ...use, count: gte }], ...(distinct && { distinct }) }
        : measuring({
            ...(distinct ? { fn: 'distinct', field: distinct } : { fn: 'count' }),
            ...(gte > 1 && { gte }),
            lte,
          }),
    );
    return { alerts, feeders };
  }
  const fn = FUNCTIONS[type]!;
  // An average has two sides under `neq`, and the first events of a timespan decide neither.
  const waits = ranges.length > 1 && fn !== 'sum' && { wholeWindows: true };
  const value = { fn, field, ...(fn === 'percentile' && { percent: percentOf(type, condition) }), ...waits };
  return { alerts: ranges.map((range) => measuring({ ...value, ...range })), feeders };
}
