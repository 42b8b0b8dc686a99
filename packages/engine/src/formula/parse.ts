// The language of a `formula`: PromQL's operators and aggregations, over named series.

export const AGGREGATIONS = ['sum', 'avg', 'min', 'max', 'count', 'stddev', 'stdvar', 'topk', 'bottomk'] as const;
export const COMPARISON_OPERATORS = ['==', '!=', '>', '>=', '<', '<='];
export const SET_OPERATORS = ['and', 'or', 'unless'];

/** The labels that count: only these, or with `without` all but these. */
export interface Grouping {
  labels: string[];
  without: boolean;
}

export interface Aggregation {
  kind: 'aggregation';
  fn: (typeof AGGREGATIONS)[number];
  /** For `topk` and `bottomk`. */
  k?: number;
  by: Grouping;
  of: Expression;
}

export interface Operation {
  kind: 'operation';
  operator: string;
  left: Expression;
  right: Expression;
  /** A comparison gives 1 or 0, and does not filter. */
  bool?: boolean;
  /** The labels by which the two sides are matched. By default, all. */
  on?: Grouping;
  /** The side that may have many series for one of the other's, and the other's labels that the result takes. */
  many?: { side: 'left' | 'right'; labels: string[] };
}

export type Expression =
  | { kind: 'number'; value: number }
  | { kind: 'vector'; value: number }
  | { kind: 'series'; name: string }
  | Aggregation
  | Operation;

/** A formula that cannot be parsed. Its message is for the user. */
export class FormulaError extends Error {}

/** From the loosest to the tightest. */
const LEVELS = [['or'], ['and', 'unless'], COMPARISON_OPERATORS, ['+', '-'], ['*', '/', '%'], ['^']];
const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\w.])|[\w.@:]+|[=!<>]=|\S/gi;
const MOST_TOKENS = 1000;
const MOST_DEPTH = 50;

/** Whether an expression is one number, as opposed to a number for each set of labels. */
export function isScalar(node: Expression): boolean {
  return node.kind === 'number' || (node.kind === 'operation' && isScalar(node.left) && isScalar(node.right));
}

/** An expression and all those inside it. */
export function nodesOf(node: Expression): Expression[] {
  if (node.kind === 'aggregation') return [node, ...nodesOf(node.of)];
  return node.kind === 'operation' ? [node, ...nodesOf(node.left), ...nodesOf(node.right)] : [node];
}

/** Throws a `FormulaError`. */
export function parseFormula(text: string): Expression {
  const tokens = text.match(TOKEN) ?? [];
  if (tokens.length > MOST_TOKENS) throw new FormulaError('it is too long');
  let at = 0;
  let depth = 0;
  const peek = () => tokens[at]?.toLowerCase() ?? '';
  const take = (...wanted: string[]) => (wanted.includes(peek()) ? tokens[at++]!.toLowerCase() : undefined);

  function fail(wanted: string): never {
    throw new FormulaError(`expected ${wanted}, and found ${at < tokens.length ? `"${tokens[at]}"` : 'the end'}`);
  }

  const need = (token: string) => take(token) ?? fail(`"${token}"`);
  const name = (what: string) => (/^[a-z_@]/.test(peek()) ? tokens[at++]! : fail(what));
  const number = () =>
    /^\.?\d/.test(peek()) && Number.isFinite(Number(peek())) ? Number(tokens[at++]) : fail('a number');

  function bracketed<T>(read: () => T): T {
    need('(');
    const inner = read();
    need(')');
    return inner;
  }

  function labels(): string[] {
    return bracketed(() => {
      const names: string[] = [];
      while (peek() !== ')' && (names.length === 0 || (take(',') && peek() !== ')'))) names.push(name('a label'));
      return names;
    });
  }

  function grouping(only: string, without: string): Grouping | undefined {
    const word = take(only, without);
    return word === undefined ? undefined : { without: word === without, labels: labels() };
  }

  function vector(): Expression {
    const node = expression(0);
    if (isScalar(node)) throw new FormulaError('a number stands where a series is needed');
    return node;
  }

  function aggregation(fn: Aggregation['fn']): Aggregation {
    const before = grouping('by', 'without');
    const inside = bracketed(() => {
      const k = fn === 'topk' || fn === 'bottomk' ? number() : undefined;
      if (k !== undefined) need(',');
      return { k, of: vector() };
    });
    return {
      kind: 'aggregation',
      fn,
      ...inside,
      by: before ?? grouping('by', 'without') ?? { labels: [], without: false },
    };
  }

  function operand(): Expression {
    if (peek() === '(') return bracketed(() => expression(0));
    const sign = take('-', '+');
    if (sign || /^\.?\d/.test(peek())) return { kind: 'number', value: (sign === '-' ? -1 : 1) * number() };
    const written = name('a series, a number or a function');
    if (!['(', 'by', 'without'].includes(peek())) return { kind: 'series', name: written };
    const word = written.toLowerCase();
    if (word === 'vector') return { kind: 'vector', value: bracketed(number) };
    // The order of groups means nothing to an alert.
    if (word === 'sort' || word === 'sort_desc') return bracketed(vector);
    const fn = AGGREGATIONS.find((known) => known === word);
    if (!fn) throw new FormulaError(`the function ${written} is not supported`);
    return aggregation(fn);
  }

  function operation(operator: string, left: Expression, level: number): Operation {
    const bool = COMPARISON_OPERATORS.includes(operator) && take('bool') !== undefined;
    const on = grouping('on', 'ignoring');
    const side = on && !SET_OPERATORS.includes(operator) ? take('group_left', 'group_right') : undefined;
    const many: Operation['many'] = side
      ? { side: side === 'group_left' ? 'left' : 'right', labels: peek() === '(' ? labels() : [] }
      : undefined;
    const right = expression(operator === '^' ? level : level + 1);
    if ((on || SET_OPERATORS.includes(operator)) && (isScalar(left) || isScalar(right)))
      throw new FormulaError(`"${operator}" needs a series on each side`);
    return { kind: 'operation', operator, left, right, bool, on, many };
  }

  /** Reads operators of this level and tighter ones. */
  function expression(least: number): Expression {
    if (++depth > MOST_DEPTH) throw new FormulaError('it is nested too deeply');
    let node = operand();
    for (;;) {
      const level = LEVELS.findIndex((operators) => operators.includes(peek()));
      if (level < least) break;
      node = operation(take(peek())!, node, level);
    }
    depth--;
    return node;
  }

  const root = vector();
  return at < tokens.length ? fail('an operator') : root;
}
