// Reads a metric query. Each range function, such as `rate({…}[5m])`, becomes a named series. What is left around them
// is the language of a `formula` alert, and the engine's parser reads that.
import { type Expression, FormulaError, type Grouping, parseFormula } from '@logbuddy/engine';
import { RuleFault } from '@logbuddy/rule-files';
import { millisOf } from './durations.ts';
import { type LogQuery, readSelector, readStages } from './log-query.ts';
import { Scanner } from './scanner.ts';

export interface Range extends LogQuery {
  /** As a series of a formula names it. */
  fn: string;
  quantile?: number;
  windowMillis: number;
  offsetMillis?: number;
  by?: Grouping;
  /** The log query as it is written. */
  text: string;
}

export interface MetricQuery {
  ranges: Map<string, Range>;
  formula: string;
  root: Expression;
}

/** Each with its function in a formula, and whether it needs `unwrap`. */
const RANGE_FUNCTIONS: Record<string, [fn: string, unwraps?: boolean]> = {
  count_over_time: ['count', false],
  bytes_over_time: ['sum', false],
  bytes_rate: ['rate', false],
  rate: ['rate'],
  absent_over_time: ['absent'],
  ...Object.fromEntries(
    'sum avg min max first last stddev stdvar quantile'.split(' ').map((fn) => [`${fn}_over_time`, [fn, true]]),
  ),
};
const UNGROUPED = ['count', 'sum', 'rate', 'absent'];
const MOST_CHARACTERS = 20_000;
const MOST_RANGES = 20;
const DURATION = /[\w.]+/y;

export function readMetricQuery(text: string, warn: (message: string) => void): MetricQuery {
  if (text.length > MOST_CHARACTERS) throw new RuleFault('it has over 20,000 characters');
  const scanner = new Scanner(text);
  const ranges = new Map<string, Range>();
  let formula = '';
  for (let end = 0; !scanner.isDone; end = scanner.at) {
    const start = scanner.at;
    if (scanner.peek('{')) throw new RuleFault('a log query must be inside a function such as count_over_time');
    let token = scanner.need(/[\w.]+|\S/y);
    if (Object.hasOwn(RANGE_FUNCTIONS, token.toLowerCase()) && scanner.peek('(')) {
      const range = readRange(scanner, token.toLowerCase(), warn);
      // A colon is in no label's name, so none is taken for a series.
      token = `range:${ranges.size + 1}`;
      if (ranges.set(token, range).size > MOST_RANGES) throw new RuleFault('it has over 20 range functions');
    } else if (/^(?:rate_counter|label_replace|approx_topk)$/.test(token))
      throw new RuleFault(`${token} is not supported`);
    formula += (start > end ? ' ' : '') + token + (scanner.at > start + token.length ? ' ' : '');
  }
  try {
    return { ranges, formula: formula.replace(/ +/g, ' ').replaceAll(' )', ')').trim(), root: parseFormula(formula) };
  } catch (error) {
    throw error instanceof FormulaError ? new RuleFault(error.message) : error;
  }
}

function readRange(scanner: Scanner, name: string, warn: (message: string) => void): Range {
  const [fn, unwraps] = RANGE_FUNCTIONS[name]!;
  scanner.need('(');
  const quantile = fn === 'quantile' ? Number(scanner.need(/\d*\.?\d+(?=\s*,)/y, 'a quantile')) : undefined;
  if (quantile !== undefined) scanner.need(',');
  let open = 0;
  while (scanner.take('(')) open++;
  const start = scanner.at;
  const query = readSelector(scanner);
  const readRest = () => {
    for (readStages(scanner, query, warn); open > 0 && scanner.take(')'); readStages(scanner, query, warn)) open--;
  };
  readRest();
  const before = scanner.text.slice(start, scanner.at);
  scanner.need('[', 'a stage, or a range such as [5m]');
  const windowMillis = millisOf(scanner.need(DURATION, 'a duration'));
  scanner.need(']');
  const offsetMillis = scanner.word('offset') && millisOf(scanner.need(DURATION, 'a duration'));
  const resumed = scanner.at;
  readRest();
  const text = `${before}${scanner.text.slice(resumed, scanner.at)}`.replace(/\s+/g, ' ').trim();
  scanner.need(')');

  const word = scanner.word('by', 'without');
  const labels = word && scanner.bracketed(() => (scanner.peek(')') ? [] : scanner.list(() => scanner.name())));
  if (word && UNGROUPED.includes(fn)) throw new RuleFault(`${name} takes no "${word}": put sum ${word} (…) around it`);
  if (unwraps === true && !query.unwrapped) throw new RuleFault(`${name} needs unwrap`);
  if (unwraps === false && query.unwrapped) throw new RuleFault(`${name} takes no unwrap`);
  if (name.startsWith('bytes')) query.stages.push({ value: 'length(plainText)' });
  const by = labels && { labels, without: word === 'without' };
  return { ...query, fn, quantile, windowMillis, offsetMillis: offsetMillis || undefined, by, text };
}
