import { Duration, type Fault, formatDuration, List, OneOf, type Static, Strict, Type, under } from '@logbuddy/base';
import { COMPARISONS } from '@logbuddy/checks';
import { FIELD_FUNCTIONS, functionFaults } from '../functions/index.ts';
import { figure } from '../wording.ts';
import { forgetAfterMillis } from './alert-state.ts';
import { type AlertSpec, type Common, FieldName } from './common.ts';
import type { Standing } from './type.ts';

export const LINES_SHOWN = 5;

/** How many windows the longest period of `compareTo` may span, as a number is kept for each. */
const MOST_PAST_WINDOWS = 100_000;

const Bound = Type.Optional(Type.Number());
export const boundKeys = { gt: Bound, gte: Bound, lt: Bound, lte: Bound };
type Bounds = Partial<Record<keyof typeof boundKeys, number>>;

/** The keys of an alert whose condition is evaluated again and again. */
export const evaluationKeys = {
  forMillis: Duration({ default: 0, description: 'How long the condition must hold before it fires' }),
  keepFiringMillis: Duration({ default: 0, description: 'How long the condition must fail before it resolves' }),
};

export const schema = Strict({
  metric: Strict({
    fn: OneOf(['count', 'rate', 'ratio', 'spike', ...Object.keys(FIELD_FUNCTIONS)]),
    field: Type.Optional(FieldName('What the function reads')),
    of: Type.Optional(Type.String({ description: 'For ratio: the rule whose share of the matches is the value' })),
    compareTo: Type.Optional(
      List(Duration({ least: 1 }), {
        minItems: 1,
        maxItems: 32,
        description: 'The value is divided by the median of its values this long before',
      }),
    ),
    ...boundKeys,
    minCount: Type.Optional(Type.Integer({ minimum: 0, description: 'With fewer matches there is no value' })),
  }),
  everyMillis: Duration({ least: 1, default: 1000, description: 'How often it is evaluated' }),
  ...evaluationKeys,
  forgetAfterMillis,
});
export type Own = Static<typeof schema>;

export function faults({ metric, everyMillis, timeWindowMillis = 0 }: Common & Own): Fault[] {
  const found = under(['metric'], functionFaults(metric));
  const { gt = -Infinity, gte = -Infinity, lt = Infinity, lte = Infinity } = metric;
  const problem = (message: string, ...path: string[]) => found.push({ path, message });
  if (!COMPARISONS.some((name) => name in metric)) problem(`needs one of ${COMPARISONS.join(', ')}`, 'metric');
  if (gt >= Math.min(lt, lte) || gte >= lt || gte > lte) {
    problem(`no value is ${limits(metric)}: for either side of a range, make two alerts`, 'metric');
  }
  if (metric.fn === 'ratio' && !metric.compareTo && (gt >= 1 || gte > 1))
    problem('a ratio is from 0 to 1: write 5% as 0.05', 'metric');
  if (!Number.isInteger(everyMillis)) problem('must be a whole number of milliseconds', 'everyMillis');
  else if (timeWindowMillis % everyMillis !== 0) {
    problem(`must be a multiple of everyMillis, which is ${formatDuration(everyMillis)}`, 'timeWindowMillis');
  }
  const { compareTo: periods = [] } = metric;
  const window = formatDuration(timeWindowMillis);
  if (periods.length > 0 && metric.fn === 'spike') {
    problem('spike already compares with the window before: use count', 'metric', 'compareTo');
  }
  if (periods.some((period) => period < timeWindowMillis)) {
    problem(`a period must be at least as long as the window, which is ${window}`, 'metric', 'compareTo');
  }
  if (timeWindowMillis > 0 && periods.some((period) => period > MOST_PAST_WINDOWS * timeWindowMillis)) {
    problem(
      `a period may span ${MOST_PAST_WINDOWS} windows of ${window} at most: lengthen the window`,
      'metric',
      'compareTo',
    );
  }
  return found;
}

export function condition({ gt = -Infinity, gte = -Infinity, lt = Infinity, lte = Infinity }: Bounds) {
  return (value: number | undefined) => value !== undefined && value > gt && value >= gte && value < lt && value <= lte;
}

/** Whether it fires on too little, so that an empty or half-seen window would fire it falsely. */
export function isLow({ metric }: Own): boolean {
  return (metric.lt ?? metric.lte) !== undefined;
}

/** Whether more matches can only raise its value. */
export function growsWithMatches({ metric: { fn } }: Own): boolean {
  return ['count', 'rate', 'sum', 'distinct', 'spike'].includes(fn);
}

/** Whether some of a window's matches are enough to tell that it passes, whatever the others were. */
export function isMonotone(alert: Own): boolean {
  const { fn, gt, gte } = alert.metric;
  if (isLow(alert)) return fn === 'min' && gt === undefined && gte === undefined;
  return fn === 'max' || (fn !== 'spike' && growsWithMatches(alert));
}

/** A count below which no group fires, or 0 where the function does not tell. */
export function firingCount(alert: AlertSpec<Own>): number {
  const { fn, gt, gte, compareTo } = alert.metric;
  if (isLow(alert) || compareTo || (fn !== 'count' && fn !== 'rate')) return 0;
  return (gt ?? gte!) * (fn === 'rate' ? alert.timeWindowMillis! / 1000 : 1);
}

const WORDS = { gt: 'above', gte: 'at least', lt: 'below', lte: 'at most' };
const UNITS: Record<string, string> = { rate: '/s', spike: '×' };

function amount(fn: string, value: number): string {
  return fn === 'ratio' ? `${figure(value * 100)}%` : `${figure(value)}${UNITS[fn] ?? ''}`;
}

export function limits(metric: Own['metric']): string {
  const given = COMPARISONS.filter((name) => metric[name] !== undefined);
  const shown = (limit: number) => (metric.compareTo ? `${figure(limit)}×` : amount(metric.fn, limit));
  return given.map((name) => `${WORDS[name]} ${shown(metric[name]!)}`).join(' and ');
}

/** `950`, or with `compareTo`: `950 against 190 (1d before), which is 5×` */
function figures({ fn, compareTo }: Own['metric'], value: number, baseline = 0): string {
  if (!compareTo) return amount(fn, value);
  const periods = `${compareTo.length > 1 ? 'median of ' : ''}${compareTo.map(formatDuration).join(', ')} before`;
  return `${amount(fn, value * baseline)} against ${amount(fn, baseline)} (${periods}), which is ${figure(value)}×`;
}

/** Why an alert with `compareTo` has no value, where its baseline is the cause. */
function baselineLack({ compareTo }: Own['metric'], baseline: number | undefined): string | undefined {
  if (!compareTo || baseline) return undefined;
  return baseline === 0 ? 'has a baseline of 0' : 'has no baseline';
}

/** `p95 of ms over 1m` */
function subjectOf({ metric, rules, timeWindowMillis }: AlertSpec<Own>): string {
  const { fn, field, of } = metric;
  const { name } = rules[0]!;
  const window = formatDuration(timeWindowMillis!);
  const subjects: Record<string, string> = {
    ratio: `share of ${of} in ${name}`,
    spike: `count of ${name} against the ${window} before`,
    distinct: `count of distinct ${field} in ${name}`,
  };
  const subject = subjects[fn] ?? (field ? `${fn} of ${field} in ${name}` : `${fn} of ${name}`);
  return fn === 'spike' ? subject : `${subject} over ${window}`;
}

export function standing(alert: AlertSpec<Own>, value: number | undefined, baseline?: number): Standing {
  const { metric, forMillis } = alert;
  const present =
    value === undefined ? (baselineLack(metric, baseline) ?? 'has no value') : `is ${figures(metric, value, baseline)}`;
  const lasting = forMillis > 0 ? ` for ${formatDuration(forMillis)}` : '';
  const limit = isLow(alert) ? 0 : (metric.gt ?? metric.gte)!;
  return {
    text: `${subjectOf(alert)} ${present}; it fires when ${limits(metric)}${lasting}`,
    progress: limit > 0 ? Math.max(0, Math.min(1, (value ?? 0) / limit)) : undefined,
  };
}

/** `p95 of ms over 1m is 950, above 900` */
export function describe(alert: AlertSpec<Own>, value: number | undefined, holds: boolean, baseline?: number): string {
  const { metric, forMillis } = alert;
  const start = subjectOf(alert);
  if (value === undefined) return `${start} ${baselineLack(metric, baseline) ?? 'has too few matches for a value'}`;
  const lasting = forMillis > 0 ? ` for ${formatDuration(forMillis)}` : '';
  return `${start} is ${figures(metric, value, baseline)}, ${holds ? limits(metric) + lasting : `no longer ${limits(metric)}`}`;
}
