// Turns a range function into what the engine needs: a check, a pipeline where labels must be worked out, and fields.
import { hash } from 'node:crypto';
import { allOf, type Check, compileCheck, fieldsOf } from '@logbuddy/checks';
import { type Expression, type Grouping, nodesOf } from '@logbuddy/engine';
import { ERROR_LABEL, type Pipeline, pipelineFaults, type Stage, VALUE_LABEL } from '@logbuddy/parse';
import { RuleFault } from '@logbuddy/rule-files';
import type { Range } from './metric-query.ts';

export interface CompiledRange {
  check: Check;
  groupBy: string[];
  field?: string;
  pipelines: Record<string, Pipeline>;
}

/** An aggregation of these functions is the function itself over the lines of each group. */
const MERGES: Record<string, string[]> = { sum: ['count', 'rate', 'sum'], min: ['min'], max: ['max'] };

/**
 * The labels by which a range may group its lines at once, because of the aggregation around it. Without this,
 * `sum by (route) (count_over_time({…} | json [5m]))` would keep a series for nearly every line.
 */
export function groupingAround(node: Expression, ranges: Map<string, Range>): [name: string, by: Grouping] | undefined {
  if (node.kind !== 'aggregation' || node.of.kind !== 'series') return undefined;
  const { fn, by } = ranges.get(node.of.name)!;
  return !by && MERGES[node.fn]?.includes(fn) ? [node.of.name, node.by] : undefined;
}

export function groupingsIn(root: Expression, ranges: Map<string, Range>): Map<string, Grouping> {
  const found = nodesOf(root).map((node) => groupingAround(node, ranges));
  return new Map(found.filter((pair) => pair !== undefined));
}

function mayFail({ json, unpack, strict, value, where }: Stage): boolean {
  const converts = (field = '') => /^(?:number|duration|bytes)\(/.test(field);
  return (
    Boolean(json ?? unpack ?? strict) || converts(value) || (where !== undefined && fieldsOf(where).some(converts))
  );
}

/** Whether a filter lets lines pass with this value of `__error__`, if it is only about that label. */
function errorTest({ where }: Stage): ((error?: string) => boolean) | undefined {
  const parts = (where?.all ?? (where ? [where] : [])).filter((part) => fieldsOf(part).join() === ERROR_LABEL);
  if (parts.length === 0) return undefined;
  const test = compileCheck(allOf(parts), [ERROR_LABEL]);
  return (error) => test({ time: 0, values: [error] });
}

/** Loki fails a whole evaluation for one line with an error, unless the rule deals with errors. Here that line is passed over. */
function errorStages(stages: Stage[], by: Grouping | undefined, warn: (message: string) => void): Stage[] {
  const last = stages.findLastIndex(mayFail);
  const tests = stages.map(errorTest);
  const wantsErrors =
    tests.some((passes) => passes && !passes()) || (by && !by.without && by.labels.includes(ERROR_LABEL));
  if (last < 0 || wantsErrors) return [];
  if (!stages.some((stage, i) => i > last && (tests[i] || stage.drop?.includes(ERROR_LABEL))))
    warn(
      'a line that the rule cannot parse is passed over, where Loki would fail the rule: add | __error__="" to say so',
    );
  return [{ where: { field: ERROR_LABEL, exists: false } }];
}

export function compileRange(
  range: Range,
  around: Grouping | undefined,
  warn: (message: string) => void,
): CompiledRange {
  const { selector, lineFilters, unwrapped, text: name } = range;
  const by = range.fn === 'absent' ? { labels: [], without: false } : (range.by ?? around);
  const when = allOf([...selector, ...lineFilters]);
  const stages = [...range.stages, ...errorStages(range.stages, by, warn)];
  const isUngrouped = by && !by.without && by.labels.length === 0;
  if (stages.length === 0 && isUngrouped) return { check: { ...when, name }, groupBy: [], pipelines: {} };

  const filters = stages.some(({ where, value }) => where ?? value);
  const hasValue = stages.some(({ value }) => value) && range.fn !== 'absent';
  const pipeline: Pipeline = { ...(stages.length > 0 && { when }), stages };
  const dropped = [...(by?.without ? by.labels : []), ...(unwrapped ? [unwrapped] : [])];
  if (by && !by.without) stages.push({ keep: by.labels.toSorted() });
  else if (dropped.length > 0) stages.push({ drop: dropped });
  const [fault] = pipelineFaults(pipeline).filter(({ warning }) => !warning);
  if (fault) throw new RuleFault(`${fault.path.at(-1)} ${fault.message}`);

  // Named by what it does, so that rules share it, and a reload keeps the state of those that have not changed.
  const prefix = `loki-${hash('sha256', JSON.stringify(pipeline)).slice(0, 10)}`;
  const labels = `${prefix}.*`;
  return {
    check: { ...(filters ? allOf([when, { field: labels, exists: true }]) : when), name },
    groupBy: isUngrouped ? [] : [labels],
    field: hasValue ? `${prefix}.${VALUE_LABEL}` : undefined,
    pipelines: { [prefix]: pipeline },
  };
}
