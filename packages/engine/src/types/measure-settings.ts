// A `count` alert's `measure`: its keys, what they mean for the judging, and its words.
import { type Fault, formatDuration, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { COMPARISONS } from '@logbuddy/checks';
import { expectedBy, functionFaults } from '../functions/index.ts';
import { figure, nameOfValues } from '../wording.ts';
import { type AlertSpec, type Common, FieldName } from './common.ts';
import { boundKeys, condition, limits } from './metric-settings.ts';
import type { Needs, Standing } from './type.ts';

export const MeasureSchema = Strict(
  {
    fn: OneOf(['count', 'distinct', 'sum', 'avg', 'percentile']),
    field: Type.Optional(FieldName('What the function reads')),
    percent: Type.Optional(Type.Number({ minimum: 0, maximum: 100, description: 'For percentile: 50 is the median' })),
    ...boundKeys,
    wholeWindows: Type.Optional(
      Type.Boolean({ description: 'For avg and percentile: wait for the end of each window, as lt and lte do' }),
    ),
  },
  { description: "In place of its one rule's count: a figure of the matches in a window, and its bounds" },
);
export type Measure = Static<typeof MeasureSchema>;
export type MeasureSpec = AlertSpec<{ measure: Measure; timeWindowMillis: number }>;

/**
 * How windows are judged. A total is a figure that grows with more matches, and a level is one that does not.
 * A `capped total` and a `whole level` are known only a window later.
 */
export type Method = 'total' | 'capped total' | 'level' | 'whole level';

const isLevel = ({ fn }: Measure) => fn === 'avg' || fn === 'percentile';

/** The bounds that more matches may break. They are the upper ones, except for a sum that must fall below 0. */
export function capOf({ fn, gt, gte, lt, lte }: Measure): Pick<Measure, 'gt' | 'gte' | 'lt' | 'lte'> {
  return fn === 'sum' && !condition({ lt, lte })(0) ? { gt, gte } : { lt, lte };
}

export function methodOf(measure: Measure): Method {
  const isCapped = Object.values(capOf(measure)).some((bound) => bound !== undefined);
  if (isLevel(measure)) return isCapped || measure.wholeWindows ? 'whole level' : 'level';
  return isCapped ? 'capped total' : 'total';
}

/** Whether it fires as time passes, and not at a match. */
export function waits(measure: Measure): boolean {
  return ['capped total', 'whole level'].includes(methodOf(measure));
}

export function measureNeeds(measure: Measure, window: number): Needs {
  const { fn, field } = measure;
  return {
    fields: field === undefined ? [] : [field],
    expected: expectedBy(measure),
    stateSettings: [fn, field, methodOf(measure)],
    feedsLateBy: waits(measure) ? window : 0,
  };
}

/** `groupBy` has the fields by which the alert's rule is grouped. */
export function measureFaults(alert: Common & { distinct?: string }, measure: Measure, groupBy: string[]): Fault[] {
  const { requiredRules, timeWindowMillis, distinct } = alert;
  const { fn, field, percent, gt = -Infinity, gte = -Infinity, lt = Infinity, lte = Infinity } = measure;
  const found = functionFaults({ fn: fn === 'percentile' ? 'p50' : fn, field }).map(({ path, message }) => ({
    path: ['measure', ...path],
    message: message.replace('p50', fn),
  }));
  const problem = (message: string, ...path: string[]) => found.push({ path, message });
  if (timeWindowMillis === undefined) problem('needs "timeWindowMillis": the time within which its matches must fall');
  if (requiredRules.length > 1)
    problem('takes one rule: join checks with "any", or use this alert as a rule of another', 'measure');
  if (distinct !== undefined) problem('does not go with "measure": use its "fn: distinct"', 'distinct');
  if (requiredRules.some((use) => typeof use !== 'string' && (use.count ?? 1) > 1))
    problem('takes the place of the rule\'s "count": give that as "gte"', 'measure');
  if (fn === 'percentile' && percent === undefined) problem('percentile needs "percent"', 'measure');
  if (fn !== 'percentile' && percent !== undefined) problem(`${fn} takes no "percent"`, 'measure', 'percent');
  if (measure.wholeWindows && !isLevel(measure))
    problem('applies only to avg and percentile', 'measure', 'wholeWindows');
  if (!COMPARISONS.some((name) => name in measure)) problem(`needs one of ${COMPARISONS.join(', ')}`, 'measure');
  const isWhole = fn === 'count' || fn === 'distinct';
  if (gt >= Math.min(lt, lte) || gte >= lt || gte > lte) {
    problem(`no value is ${limits(measure)}: for either side of a range, make two alerts`, 'measure');
  } else if (isWhole && !condition({ lt, lte })(1)) {
    problem('a window has at least one match: for none, use an alert of type absence', 'measure');
  } else if (isWhole && !condition(measure)(Math.max(1, Math.floor(gt) + 1, Math.ceil(gte)))) {
    problem(`no whole number is ${limits(measure)}`, 'measure');
  } else if (fn === 'distinct' && groupBy.includes(field!) && !condition(measure)(1)) {
    problem('is also in "groupBy", so each group has one value and never fires', 'measure', 'field');
  }
  return found;
}

/** `sum of bytes` */
function figureNameOf({ fn, field, percent }: Measure): string {
  if (fn === 'count') return fn;
  if (fn === 'distinct') return `count of different ${nameOfValues(field!)}`;
  return `${fn === 'percentile' ? `p${percent}` : fn} of ${field}`;
}

/** `sum of bytes in upload within 1h` */
function subjectOf({ measure, rules, timeWindowMillis }: MeasureSpec): string {
  const link = measure.fn === 'count' ? 'of' : 'in';
  return `${figureNameOf(measure)} ${link} ${rules[0]!.name} within ${formatDuration(timeWindowMillis)}`;
}

function boundsInWords(measure: Measure): string {
  const { gte, lte } = measure;
  return gte !== undefined && gte === lte ? `exactly ${figure(gte)}` : limits(measure);
}

/** `sum of bytes above 1000` */
export function measureInWords(measure: Measure): string {
  return `${figureNameOf(measure)} ${boundsInWords(measure)}`;
}

/** `sum of bytes in upload within 1h is 1200, above 1000` */
export function describe(alert: MeasureSpec, value: number): string {
  return `${subjectOf(alert)} is ${figure(value)}, ${boundsInWords(alert.measure)}`;
}

export function standing(alert: MeasureSpec, value: number | undefined): Standing {
  const { measure } = alert;
  const present = value === undefined ? 'has no value' : `is ${figure(value)}`;
  const limit = waits(measure) ? 0 : (measure.gt ?? measure.gte ?? 0);
  return {
    text: `${subjectOf(alert)} ${present}; it fires when ${waits(measure) ? 'a whole window is ' : ''}${boundsInWords(measure)}`,
    progress: limit > 0 ? Math.max(0, Math.min(1, (value ?? 0) / limit)) : undefined,
  };
}
