// The keys of a `formula` alert, and their faults.
import { Dictionary, Duration, type Fault, type Static, Strict, suggestion, Type } from '@logbuddy/base';
import { type Expression, FormulaError, nodesOf, parseFormula } from '../formula/parse.ts';
import { SeriesSchema, WINDOW_FUNCTIONS } from '../formula/series.ts';
import type { Common, NamedRule } from './common.ts';
import { evaluationKeys } from './metric-settings.ts';

export const schema = Strict({
  series: Dictionary(SeriesSchema, { description: 'The names that the formula uses' }),
  formula: Type.String({ description: 'Such as errors / requests > 0.05 and requests > 20' }),
  ...evaluationKeys,
  everyMillis: Duration({ least: 1000, default: 10_000, description: 'How often it is evaluated' }),
});
export type Own = Static<typeof schema>;

export function placeOf(rule: string | number = 1, rules: (NamedRule | undefined)[]): number {
  return /^\d+$/.test(String(rule)) ? Number(rule) - 1 : rules.findIndex((one) => one?.name === rule);
}

export function faults(alert: Common & Own, rules: (NamedRule | undefined)[]): Fault[] {
  const found: Fault[] = [];
  const problem = (message: string, ...path: string[]) => found.push({ path, message });
  for (const [name, { rule, fn, field, quantile }] of Object.entries(alert.series)) {
    const place = placeOf(rule, rules);
    const takes = WINDOW_FUNCTIONS[fn]!.field;
    if (!rules.includes(undefined) && (place < 0 || place >= Math.max(1, rules.length)))
      problem('is not among requiredRules', 'series', name, 'rule');
    if (!takes && field === undefined) problem(`${fn} needs "field"`, 'series', name);
    if (takes === 'never' && field !== undefined) problem(`${fn} takes no "field"`, 'series', name, 'field');
    if ((fn === 'quantile') !== (quantile !== undefined)) problem('"quantile" goes with fn: quantile', 'series', name);
  }
  if (!Number.isInteger(alert.everyMillis)) problem('must be a whole number of milliseconds', 'everyMillis');
  try {
    const known = Object.keys(alert.series);
    for (const name of namesIn(parseFormula(alert.formula)))
      if (!known.includes(name)) problem(`no series is named "${name}"${suggestion(name, known)}`, 'formula');
  } catch (error) {
    if (!(error instanceof FormulaError)) throw error;
    problem(error.message, 'formula');
  }
  return found;
}

export const namesIn = (root: Expression) => nodesOf(root).flatMap((node) => (node.kind === 'series' ? node.name : []));
