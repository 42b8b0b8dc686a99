import { escapeRegex, parseInstant } from '@logbuddy/base';
import { cidrTest } from './cidr.ts';
import { type Entry, toNumber } from './entry.ts';
import { LEVELS, normalizeLevel } from './levels.ts';
import { compileRegex } from './regex/index.ts';
import { type Check, timeBounds } from './schema.ts';

export type Predicate = (entry: Entry) => boolean;
type TextTest = (text: string) => boolean;

const LONG_INTEGER = /^-?\d{16,100}$/;

export const COMPARISONS = ['gt', 'gte', 'lt', 'lte'] as const;

/** The fields that a check reads. */
export function fieldsOf(check: Check): string[] {
  const inner = check.all ?? check.any ?? (check.not && [check.not]);
  if (inner) return [...new Set(inner.flatMap(fieldsOf))];
  if (check.field !== undefined) return [check.field];
  if (check.pattern !== undefined) return ['data', 'plainText'];
  if (check.level !== undefined || check.minLevel !== undefined) return ['level'];
  return check.before !== undefined || check.after !== undefined ? [] : ['message'];
}

/** The levels that a level check accepts. */
export function levelsOf({ level, minLevel }: Check): readonly string[] {
  return level !== undefined ? [normalizeLevel(level)] : LEVELS.slice(LEVELS.indexOf(normalizeLevel(minLevel!)));
}

/** The texts that `equals` accepts, and those that `in` does. 1.0 also stands for 1, which is how JSON's 1.0 reads. */
export function wholeTextsOf(check: Check): string[][] {
  const lists = [check.equals === undefined ? undefined : [check.equals], check.in].filter(
    (list) => list !== undefined,
  );
  return lists.map((list) => [
    ...new Set(list.map(String).flatMap((text) => [text, text.replace(/^(-?\d+)\.0+$/, '$1')])),
  ]);
}

/** A check with no faults as a function. `fields` names an entry's values, and covers `fieldsOf(check)`. */
export function compileCheck(check: Check, fields: readonly string[]): Predicate {
  if (check.all) return every(check.all.map((item) => compileCheck(item, fields)));
  if (check.any) return some(check.any.map((item) => compileCheck(item, fields)));
  if (check.not) {
    const inner = compileCheck(check.not, fields);
    return (entry) => !inner(entry);
  }
  const [slot, fallback] = fieldsOf(check).map((field) => fields.indexOf(field));
  if (slot === undefined) {
    const [after, before] = timeBounds(check);
    return ({ time }) => time > after && time < before;
  }
  if (check.pattern !== undefined) {
    const regex = compileRegex(check.pattern);
    return ({ values }) => regex.test(values[slot] ?? values[fallback!] ?? '');
  }
  const test = every(textTests(check));
  const whenAbsent = check.exists === false && textTests({ ...check, exists: undefined }).length === 0;
  return ({ values }) => {
    const text = values[slot];
    return text === undefined ? whenAbsent : test(text);
  };
}

function every<T>(tests: ((value: T) => boolean)[]): (value: T) => boolean {
  if (tests.length === 1) return tests[0]!;
  return (value) => {
    for (let i = 0; i < tests.length; i++) if (!tests[i]!(value)) return false;
    return true;
  };
}

function some<T>(tests: ((value: T) => boolean)[]): (value: T) => boolean {
  if (tests.length === 1) return tests[0]!;
  return (value) => {
    for (let i = 0; i < tests.length; i++) if (tests[i]!(value)) return true;
    return false;
  };
}

/** What must hold of a field that is present. */
function textTests(check: Check): TextTest[] {
  if (check.level !== undefined || check.minLevel !== undefined) return [isOneOf(levelsOf(check))];
  if (check.field === undefined) {
    const { longerThan = 0, shorterThan = 0 } = check;
    return [({ length }) => (longerThan <= 0 || length > longerThan) && (shorterThan <= 0 || length < shorterThan)];
  }
  const tests: TextTest[] = [];
  // Letter case is ignored as a regex ignores it, so that the raw-text filter agrees by construction.
  const literal = (
    texts: string[] | undefined,
    before: string,
    after: string,
    exact: (texts: string[]) => TextTest,
  ) => {
    if (!texts) return;
    const regex = check.ignoreCase && new RegExp(`${before}(?:${texts.map(escapeRegex).join('|')})${after}`, 'i');
    tests.push(regex ? (text) => regex.test(text) : exact(texts));
  };
  for (const texts of wholeTextsOf(check)) literal(texts, '^', '$', isOneOf);
  literal(check.contains, '', '', (parts) => some(parts.map((part) => (text) => text.includes(part))));
  literal(check.startsWith, '^', '', (parts) => some(parts.map((part) => (text) => text.startsWith(part))));
  literal(check.endsWith, '', '$', (parts) => some(parts.map((part) => (text) => text.endsWith(part))));
  for (const key of COMPARISONS) if (check[key] !== undefined) tests.push(comparison(key, check[key]));
  if (check.cidr) tests.push(cidrTest(check.cidr));
  if (check.matches !== undefined) {
    const regex = compileRegex(check.matches, check);
    tests.push((text) => regex.test(text));
  }
  if (check.exists === false) tests.push(() => false);
  return tests;
}

function isOneOf(texts: readonly string[]): TextTest {
  const [only] = texts;
  const set = new Set(texts);
  return set.size === 1 ? (text) => text === only : (text) => set.has(text);
}

function comparison(operator: (typeof COMPARISONS)[number], operand: number | string): TextTest {
  const isTime = Number.isNaN(toNumber(String(operand)));
  // Past 2^53, neighbouring integers are the same number.
  const isLong = LONG_INTEGER.test(String(operand));
  const readLong = (text: string) => (LONG_INTEGER.test(text) ? BigInt(text) : toNumber(text));
  const read = isTime ? (text: string) => parseInstant(text) ?? Number.NaN : isLong ? readLong : toNumber;
  const bound = read(String(operand));
  if (operator === 'gt') return (text) => read(text) > bound;
  if (operator === 'gte') return (text) => read(text) >= bound;
  if (operator === 'lt') return (text) => read(text) < bound;
  return (text) => read(text) <= bound;
}
