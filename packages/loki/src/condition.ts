// Compiles a rule's `expr` to the keys of an alert: a `metric` where one says the same, and else a `formula`.
import { formatDuration } from '@logbuddy/base';
import { allOf, compileCheck, fieldsOf } from '@logbuddy/checks';
import { type Expression, nodesOf } from '@logbuddy/engine';
import type { Pipeline } from '@logbuddy/parse';
import { RuleFault } from '@logbuddy/rule-files';
import { type MetricQuery, type Range, readMetricQuery } from './metric-query.ts';
import { type CompiledRange, compileRange, groupingAround, groupingsIn } from './series.ts';

export interface Surroundings {
  everyMillis: number;
  /** The labels of all the source's lines; undefined where lines can bring their own. */
  onlyLabels: Record<string, string> | undefined;
  warn(message: string): void;
}

type Keys = { requiredRules: object[] } & Record<string, unknown>;
type Compiled = Map<string, Range & CompiledRange>;

export function compileCondition(
  expr: string,
  around: Surroundings,
): { keys: Keys; pipelines: Record<string, Pipeline> } {
  const query = readMetricQuery(expr, around.warn);
  const { root, ranges } = query;
  for (const node of nodesOf(root)) {
    if (node.kind === 'series' && !ranges.has(node.name))
      throw new RuleFault(`"${node.name}" is no function of a log query: PromQL's metrics are not LogQL`);
  }
  const groupings = groupingsIn(root, ranges);
  const compiled: Compiled = new Map(
    Array.from(ranges, ([name, range]) => [
      name,
      { ...range, ...compileRange(range, groupings.get(name), around.warn) },
    ]),
  );
  warnOfSurprises(expr, query, around);
  return {
    keys: asMetric(root, compiled, around.everyMillis) ?? asFormula(query.formula, compiled),
    pipelines: Object.assign({}, ...Array.from(compiled.values(), ({ pipelines }) => pipelines)),
  };
}

const METRIC_FUNCTIONS = ['count', 'rate', 'sum', 'avg', 'min', 'max'];

/** One function above a threshold. A `metric` costs less for each group, and judges the windows of late lines again. */
function asMetric(root: Expression, compiled: Compiled, everyMillis: number): Keys | undefined {
  if (root.kind !== 'operation' || root.bool || root.right.kind !== 'number') return undefined;
  const bound = { '>': 'gt', '>=': 'gte' }[root.operator];
  const name = root.left.kind === 'series' ? root.left.name : groupingAround(root.left, compiled)?.[0];
  if (!bound || !name) return undefined;
  const { fn, field, check, groupBy, windowMillis, offsetMillis } = compiled.get(name)!;
  if (!METRIC_FUNCTIONS.includes(fn) || (fn === 'rate' && field) || offsetMillis || windowMillis % everyMillis !== 0)
    return undefined;
  const { value } = root.right;
  // With no lines there is no series, and so nothing to compare.
  const passesEmpty = bound === 'gt' ? value < 0 : value <= 0;
  return {
    type: 'metric',
    requiredRules: [{ check }],
    groupBy,
    timeWindowMillis: windowMillis,
    metric: { fn, ...(field && { field }), [bound]: value, ...(passesEmpty && { minCount: 1 }) },
  };
}

function asFormula(formula: string, compiled: Compiled): Keys {
  const all = [...compiled.values()];
  const checks = [...new Map(all.map(({ check }) => [JSON.stringify(check), check]))];
  const series = Array.from(compiled, ([name, range]) => {
    const { fn, field, quantile, groupBy, windowMillis, offsetMillis, check, fixed } = range;
    const rule = 1 + checks.findIndex(([text]) => text === JSON.stringify(check));
    const labels = fn === 'absent' ? fixed : undefined;
    return [name, { rule, fn, field, quantile, groupBy, timeWindowMillis: windowMillis, offsetMillis, labels }];
  });
  return {
    type: 'formula',
    // With no rule, every line would be a match. `vector(1)` needs none.
    requiredRules: checks.length > 0 ? checks.map(([, check]) => ({ check })) : [{ check: NO_LINE }],
    // Each series is grouped by its own labels. This `groupBy` only makes each of the formula's results a group.
    groupBy: ['_labels.*'],
    timeWindowMillis: Math.max(1000, ...all.map(({ windowMillis }) => windowMillis)),
    // The round trip removes the keys that are undefined.
    series: JSON.parse(JSON.stringify(Object.fromEntries(series))),
    formula,
  };
}

const NO_LINE = {
  name: 'no line',
  all: [
    { field: 'plainText', equals: '\0' },
    { field: 'plainText', exists: false },
  ],
};

/** Whether each value is above 0: a count of lines, or a sum or the like of such counts. */
function isPositive(node: Expression, ranges: MetricQuery['ranges']): boolean {
  if (node.kind === 'aggregation')
    return node.fn === 'count' || (!node.fn.startsWith('std') && isPositive(node.of, ranges));
  const range = node.kind === 'series' ? ranges.get(node.name) : undefined;
  return range !== undefined && ['count', 'rate'].includes(range.fn) && !range.stages.some(({ value }) => value);
}

function warnOfSurprises(expr: string, { root, ranges }: MetricQuery, { everyMillis, onlyLabels, warn }: Surroundings) {
  for (const node of nodesOf(root)) {
    if (node.kind !== 'operation' || node.bool || node.right.kind !== 'number' || !isPositive(node.left, ranges))
      continue;
    const { operator, right, left } = node;
    const counts = nodesOf(left).every((one) => one.kind !== 'series' || ranges.get(one.name)!.fn === 'count');
    if (operator === '<' ? right.value <= Number(counts) : ['==', '<='].includes(operator) && right.value <= 0)
      warn(`"${operator} ${right.value}" can never fire, since no lines means no series: use absent_over_time`);
  }
  for (const { windowMillis, selector } of ranges.values()) {
    if (windowMillis === 0) throw new RuleFault('a range must be longer than 0');
    if (windowMillis < everyMillis)
      warn(`its range is shorter than the interval of ${formatDuration(everyMillis)}, so some lines are never judged`);
    const check = allOf(selector);
    const fields = fieldsOf(check);
    const labels = new Map(Object.entries(onlyLabels ?? {}));
    const values = fields.map((field) => labels.get(field.slice('_labels.'.length)) || undefined);
    if (onlyLabels && !compileCheck(check, fields)({ time: 0, values }))
      warn('its selector matches no line of this source, whose stream labels are those under lokiRules.labels');
  }
  for (const label of ['service_name', 'detected_level']) {
    if (new RegExp(`\\b${label}\\b`).test(expr) && !onlyLabels?.[label])
      warn(`Loki adds ${label} to lines that lack it, and LogBuddy does not: have the shipper send it`);
  }
}
