// Evaluates a formula at one moment.
import { groupBy, labelSetOf } from '@logbuddy/base';
import {
  type Aggregation,
  COMPARISON_OPERATORS,
  type Expression,
  type Grouping,
  type Operation,
  SET_OPERATORS,
} from './parse.ts';
import { avg, max, min, stddev, stdvar, sum } from './statistics.ts';

export type Labels = Readonly<Record<string, string>>;

/** One series' value. `from` are the inputs whose lines explain it. */
export interface Point<Input> {
  labels: Labels;
  value: number;
  from: Input[];
}

const OPERATORS: Record<string, (a: number, b: number) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0 ? Number.NaN : a / b),
  '%': (a, b) => a % b,
  '^': (a, b) => a ** b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
};

const FIGURES = { sum, avg, min, max, stddev, stdvar };
const ALL: Grouping = { labels: [], without: true };

function narrowed(labels: Labels, by: Grouping = ALL): [string, string][] {
  return Object.entries(labels).filter(([name]) => by.labels.includes(name) !== by.without);
}

const signatureOf = ({ labels }: Point<unknown>, by?: Grouping) => labelSetOf(narrowed(labels, by));

/** `onAmbiguous` is called for a series that has several matches where one is allowed. It gives no result. */
export function evaluate<Input>(
  root: Expression,
  pointsOf: (series: string) => Point<Input>[],
  onAmbiguous: () => void = () => {},
): Point<Input>[] | number {
  function visit(node: Expression): Point<Input>[] | number {
    if (node.kind === 'number') return node.value;
    if (node.kind === 'vector') return [{ labels: {}, value: node.value, from: [] }];
    if (node.kind === 'series') return pointsOf(node.name);
    if (node.kind === 'aggregation') return aggregate(node, visit(node.of) as Point<Input>[]);
    const [left, right] = [visit(node.left), visit(node.right)];
    if (typeof right === 'number') {
      if (typeof left === 'number') return Number(OPERATORS[node.operator]!(left, right));
      return left.flatMap((point) => apply(node, point, point.value, right));
    }
    if (typeof left === 'number') return right.flatMap((point) => apply(node, point, left, point.value));
    return SET_OPERATORS.includes(node.operator) ? combine(node, left, right) : join(node, left, right, onAmbiguous);
  }
  return visit(root);
}

/** The point with the operation's result. A comparison keeps it as it is, or drops it. */
function apply<Input>({ operator, bool }: Operation, point: Point<Input>, a: number, b: number): Point<Input>[] {
  const result = OPERATORS[operator]!(a, b);
  if (COMPARISON_OPERATORS.includes(operator) && !bool) return result ? [point] : [];
  return [{ ...point, value: Number(result) }];
}

function aggregate<Input>({ fn, k, by }: Aggregation, points: Point<Input>[]): Point<Input>[] {
  return [...groupBy(points, (point) => signatureOf(point, by)).values()].flatMap((members) => {
    if (fn === 'topk' || fn === 'bottomk') {
      const rank = ({ value }: Point<Input>) => (Number.isNaN(value) ? Infinity : fn === 'topk' ? -value : value);
      return members.sort((a, b) => rank(a) - rank(b) || (signatureOf(a) < signatureOf(b) ? -1 : 1)).slice(0, k);
    }
    const value = fn === 'count' ? members.length : FIGURES[fn](members.map((member) => member.value));
    const telling = fn === 'max' || fn === 'min' ? members.filter((member) => member.value === value) : members;
    return {
      labels: Object.fromEntries(narrowed(members[0]!.labels, by)),
      value,
      from: telling.flatMap(({ from }) => from),
    };
  });
}

function combine<Input>({ operator, on }: Operation, left: Point<Input>[], right: Point<Input>[]): Point<Input>[] {
  const [known, tested] = operator === 'or' ? [left, right] : [right, left];
  const signatures = new Set(known.map((point) => signatureOf(point, on)));
  const kept = tested.filter((point) => signatures.has(signatureOf(point, on)) === (operator === 'and'));
  return operator === 'or' ? [...left, ...kept] : kept;
}

function join<Input>(node: Operation, left: Point<Input>[], right: Point<Input>[], onAmbiguous: () => void) {
  const { on, many } = node;
  const isSwapped = many?.side === 'right';
  const [own, others] = (isSwapped ? [right, left] : [left, right]).map((side) =>
    groupBy(side, (point) => signatureOf(point, on)),
  );
  return [...own!].flatMap(([signature, points]) => {
    const matches = others!.get(signature);
    if (!matches) return [];
    if (matches.length > 1 || (points.length > 1 && !many)) {
      onAmbiguous();
      return [];
    }
    const other = matches[0]!;
    return points.flatMap((point) => {
      const taken = many && { labels: many.labels, without: false };
      const pairs = taken
        ? [...narrowed(point.labels, { ...taken, without: true }), ...narrowed(other.labels, taken)]
        : narrowed(point.labels, on);
      const [a, b] = isSwapped ? [other.value, point.value] : [point.value, other.value];
      return apply(node, { labels: Object.fromEntries(pairs), value: a, from: point.from }, a, b);
    });
  });
}
