// LogQL's tests of labels and lines, as checks.
import { escapeRegex } from '@logbuddy/base';
import { allOf, anyOf, type Check, compileRegex, parseCidr } from '@logbuddy/checks';
import { CONVERSIONS, patternParts } from '@logbuddy/parse';
import { RuleFault } from '@logbuddy/rule-files';
import { regexOf } from './regex.ts';
import type { Scanner } from './scanner.ts';

export const LINE_FILTER = /\|[=~>]|![=~>]/y;
export const MATCH_OPERATOR = /=~|!~|!=|=/y;
const LABEL_OPERATOR = /=~|!~|[=!<>]=|[=<>]/y;
const BOUNDS: Record<string, string[]> = {
  '>': ['gt'],
  '>=': ['gte'],
  '<': ['lt'],
  '<=': ['lte'],
  '=': ['gte', 'lte'],
  '==': ['gte', 'lte'],
  '!=': ['lt', 'gt'],
};
const MOST_DEPTH = 20;

const negatedIf = (isNegated: boolean, check: Check): Check => (isNegated ? (check.not ?? { not: check }) : check);

/** `=`, `!=`, `=~` or `!~`. A label that is absent counts as empty. */
export function matcherOf(field: string, operator: string, value: string): Check {
  const absent: Check = { not: { field, exists: true } };
  let check: Check = value === '' ? absent : { field, equals: value };
  if (operator.endsWith('~')) {
    const matches = regexOf(value, true);
    if (value === '.+') check = { field, exists: true };
    // `in` would take 1.0 for 1, so a text with a dot stays a regex.
    else check = /^[\w-]+(?:\|[\w-]+)*$/.test(value) ? { field, in: value.split('|') } : { field, matches };
    if (compileRegex(matches).test('')) check = { any: [absent, check] };
  } else if (/^-?\d+\.0+$/.test(value)) check = { field, matches: `^${escapeRegex(value)}$` };
  return negatedIf(operator[0] === '!', check);
}

/** Such as `|= "a" or "b"`. Undefined where it lets every line pass. */
export function readLineFilter(scanner: Scanner): Check | undefined {
  const [sign, kind] = scanner.need(LINE_FILTER);
  const texts: string[] = [];
  do {
    if (scanner.word('ip')) throw new RuleFault('ip() is supported in a label filter, and not in a line filter');
    texts.push(scanner.string());
  } while (scanner.word('or'));
  const field = 'plainText';
  if (texts.includes('') && kind !== '>') return sign === '!' ? { field, exists: false } : undefined;
  const checks = texts.map((text): Check => {
    if (kind === '=') return { field, contains: [text] };
    return { field, matches: kind === '~' ? regexOf(text) : regexOfPattern(text) };
  });
  return negatedIf(sign === '!', anyOf(checks));
}

function regexOfPattern(pattern: string): string {
  const parts = patternParts(pattern);
  if (parts.some((part, i) => i % 2 === 1 && part !== '_')) throw new RuleFault('a pattern filter takes only <_>');
  return regexOf(
    `(?s)${parts
      .filter((_, i) => i % 2 === 0)
      .map(escapeRegex)
      .join('.*')}`,
    true,
  );
}

function readComparison(scanner: Scanner, label: string, operator: string): Check {
  const literal = scanner.need(/[-+]?[\d.](?:e[-+]\d|[\w.µμ])*/y, 'a string, a number, a duration or a size');
  const kind = (['number', 'duration', 'bytes'] as const).find((one) => Number.isFinite(CONVERSIONS[one](literal)));
  if (!kind) throw new RuleFault(`${literal} is not a number, a duration or a size`);
  if (!BOUNDS[operator]) throw new RuleFault(`${operator} needs a quoted string`);
  const field = `${kind}(${label})`;
  const bounds = BOUNDS[operator].map((key) => ({ field, [key]: CONVERSIONS[kind](literal) }));
  return operator === '!=' ? { any: bounds } : Object.assign({}, ...bounds);
}

function readAddressTest(scanner: Scanner, field: string, operator: string): Check {
  const range = scanner.bracketed(() => scanner.string());
  if (!parseCidr(range)) throw new RuleFault(`ip() takes an address or a range such as 10.0.0.0/8, and not "${range}"`);
  if (operator === '=') return { field, cidr: [range] };
  if (operator !== '!=') throw new RuleFault('ip() goes with = or !=');
  return { all: [{ field, exists: true }, { not: { field, cidr: [range] } }] };
}

/** Such as `status >= 500 or level = "error"`. It is worked out from left to right, as Loki's manual says. */
export function readLabelFilter(scanner: Scanner, warn: (message: string) => void, depth = 0): Check {
  if (depth > MOST_DEPTH) throw new RuleFault('a label filter is nested too deeply');

  function predicate(): Check {
    if (scanner.peek('(')) return scanner.bracketed(() => readLabelFilter(scanner, warn, depth + 1));
    const label = scanner.name('a stage or a label');
    const operator = scanner.need(LABEL_OPERATOR, `an operator after "${label}"`);
    if (scanner.word('ip')) return readAddressTest(scanner, label, operator);
    if (!scanner.isAtString) return readComparison(scanner, label, operator);
    if (/[<>]/.test(operator)) throw new RuleFault(`${operator} needs a number, a duration or a size`);
    return matcherOf(label, operator, scanner.string());
  }

  let check = predicate();
  let isAfterOr = false;
  for (let count = 0; ; count++) {
    const joint = scanner.word('or', 'and') ?? scanner.take(',') ?? scanner.peek(/[A-Za-z_(]/y);
    if (!joint) return check;
    if (count > 200) throw new RuleFault('a label filter has over 200 parts');
    if (isAfterOr && joint !== 'or') warn('"a or b and c" in a label filter is read as "(a or b) and c": add brackets');
    isAfterOr = joint === 'or';
    check = isAfterOr ? { any: [...(check.any ?? [check]), predicate()] } : allOf([check, predicate()]);
  }
}
