// What a check means: the fields that it reads, and the function that tests an entry.
import { cidrTest } from './cidr.ts';
import { COMPARISONS, compileComparison } from './comparisons.ts';
import { elementsOf, mayBeArray } from './elements.ts';
import type { Entry } from './entry.ts';
import { LEVELS, normalizeLevel } from './levels.ts';
import { ANY_FIELD, ANY_TEXT, escapesIn, tracesOf, valuesOf } from './record-values.ts';
import { compileRegex } from './regex/index.ts';
import { type Check, FIELD_OPERATORS, timeBounds } from './schema.ts';
import { compileRelation, compileTexts, every, PLACES, some, type TextTest } from './texts.ts';
import { timePartOf } from './time-parts.ts';
import { compileWildcard } from './wildcard.ts';

export type Predicate = (entry: Entry) => boolean;

/** Put after a field's name, it asks whether the record has `null` there: the value is `true`, or else absent. */
export const IS_NULL = '\0null';

/** The checks that `all`, `any` or `not` joins; undefined for any other check. */
export function partsOf(check: Check): Check[] | undefined {
  return check.all ?? check.any ?? (check.not && [check.not]);
}

/** The fields that a check reads. A field check's own comes first. */
export function fieldsOf(check: Check): string[] {
  const fields = new Set<string>();
  const visit = (one: Check) => {
    const parts = partsOf(one);
    if (parts) parts.forEach(visit);
    else for (const field of ownFieldsOf(one)) fields.add(field);
  };
  visit(check);
  return [...fields];
}

function ownFieldsOf(check: Check): string[] {
  const { field } = check;
  if (field !== undefined) {
    const fields = [field === ANY_FIELD || field === ANY_TEXT ? 'plainText' : field];
    for (const [key] of FIELD_OPERATORS) if (check[key] !== undefined) fields.push(check[key]);
    if (check.isNull !== undefined) fields.push(field + IS_NULL);
    return fields;
  }
  if (check.pattern !== undefined) return ['data', 'plainText'];
  if (check.level !== undefined || check.minLevel !== undefined) return ['level'];
  return check.before !== undefined || check.after !== undefined ? [] : ['message'];
}

/** Whether a field's value can be an array. A level is normalised, and a record's text is only text. */
export function hasElements(field: string): boolean {
  return field !== 'level' && field !== 'plainText';
}

/** The levels that a level check accepts. */
export function levelsOf({ level, minLevel }: Check): readonly string[] {
  return level !== undefined ? [normalizeLevel(level)] : LEVELS.slice(LEVELS.indexOf(normalizeLevel(minLevel!)));
}

/** The texts that `equals` accepts, and those that `in` does. 1.0 also stands for 1, which is how JSON's 1.0 reads. */
export function wholeTextsOf(check: Check): string[][] {
  const lists: string[][] = [];
  for (const list of [check.equals === undefined ? undefined : [check.equals], check.in]) {
    if (!list) continue;
    const texts = new Set<string>();
    for (const text of list.map(String)) texts.add(text).add(text.replace(/^(-?\d+)\.0+$/, '$1'));
    lists.push([...texts]);
  }
  return lists;
}

/** A check with no faults as a function. `fields` names an entry's values, and covers `fieldsOf(check)`. */
export function compileCheck(check: Check, fields: readonly string[]): Predicate {
  if (check.all) return every(check.all.map((item) => compileCheck(item, fields)));
  if (check.any) return some(check.any.map((item) => compileCheck(item, fields)));
  if (check.not) {
    const inner = compileCheck(check.not, fields);
    return (entry) => !inner(entry);
  }
  if (check.field === ANY_TEXT) return compileCheck(throughEscapes(check), fields);
  if (check.field !== undefined) return compileFieldCheck(check, check.field, fields);
  const [slot, fallback] = ownFieldsOf(check).map((field) => fields.indexOf(field));
  if (slot === undefined) {
    const [after, before] = timeBounds(check);
    return ({ time }) => time > after && time < before;
  }
  if (check.pattern !== undefined) {
    const regex = compileRegex(check.pattern);
    return ({ values }) => regex.test(values[slot] ?? values[fallback!] ?? '');
  }
  if (check.level !== undefined || check.minLevel !== undefined) {
    return ifPresent(slot, compileTexts(levelsOf(check), PLACES.equals));
  }
  const { longerThan = 0, shorterThan = 0 } = check;
  return ifPresent(
    slot,
    ({ length }) => (longerThan <= 0 || length > longerThan) && (shorterThan <= 0 || length < shorterThan),
  );
}

/** Tests the record's text and, only where an escape may hide what is sought, its values. */
function throughEscapes(check: Check): Check {
  const asWritten = { ...check, field: 'plainText' };
  const escapes = [...(check.contains ?? []), ...(check.wildcard ?? [])].flatMap(escapesIn);
  if (escapes.length === 0) return asWritten;
  const hasEscape = { field: 'plainText', contains: escapes, ignoreCase: true };
  return { any: [asWritten, { all: [hasEscape, { ...check, field: ANY_FIELD }] }] };
}

function ifPresent(slot: number, test: TextTest): Predicate {
  return ({ values }) => {
    const text = values[slot];
    return text !== undefined && test(text);
  };
}

function compileFieldCheck(check: Check, field: string, fields: readonly string[]): Predicate {
  const slot = fields.indexOf(ownFieldsOf(check)[0]!);
  const { exists, isNull, timePart } = check;
  const predicates: Predicate[] = [];
  // Taking a record apart into its values costs ten times as much as searching its text.
  if (field === ANY_FIELD && check.contains && !timePart) {
    predicates.push(ifPresent(slot, compileTexts(tracesOf(check.contains), PLACES.contains, check.ignoreCase)));
  }
  for (const test of valueTests(check)) {
    const ofPart: TextTest = (text) => {
      const part = timePartOf(text, timePart!);
      return part !== undefined && test(part);
    };
    predicates.push(onAnyValue(field, slot, timePart ? ofPart : test));
  }
  for (const [key, operator] of FIELD_OPERATORS) {
    if (check[key] === undefined) continue;
    const other = fields.indexOf(check[key]);
    const relation = compileRelation(PLACES[operator], check.ignoreCase);
    let part: string | undefined;
    const holds = onAnyValue(field, slot, (text) => relation(text, part!));
    predicates.push((entry) => {
      part = entry.values[other];
      return part !== undefined && holds(entry);
    });
  }
  if (exists !== undefined) predicates.push(({ values }) => (values[slot] !== undefined) === exists);
  if (isNull !== undefined) {
    const nullSlot = fields.indexOf(field + IS_NULL);
    predicates.push(({ values }) => (values[slot] === undefined && values[nullSlot] !== undefined) === isNull);
  }
  return every(predicates);
}

/** A test holds for an array if it holds for any element, or for the array's own text. */
function onAnyValue(field: string, slot: number, test: TextTest): Predicate {
  if (field === ANY_FIELD) return ifPresent(slot, (record) => valuesOf(record).some(test));
  if (!hasElements(field)) return ifPresent(slot, test);
  return ({ values }) => {
    const text = values[slot];
    return text !== undefined && (test(text) || (mayBeArray(text) && elementsOf(text).some(test)));
  };
}

/** One test for each operator on a value. The comparisons make one together, so one element must lie in their range. */
function valueTests(check: Check): TextTest[] {
  const { ignoreCase } = check;
  const tests = wholeTextsOf(check).map((texts) => compileTexts(texts, PLACES.equals, ignoreCase));
  for (const key of ['contains', 'startsWith', 'endsWith'] as const) {
    if (check[key]) tests.push(compileTexts(check[key], PLACES[key], ignoreCase));
  }
  if (check.wildcard) tests.push(some(check.wildcard.map((pattern) => compileWildcard(pattern, ignoreCase))));
  const bounds = COMPARISONS.flatMap((key) => (check[key] === undefined ? [] : compileComparison(key, check[key])));
  if (bounds.length > 0) tests.push(every(bounds));
  if (check.cidr) tests.push(cidrTest(check.cidr));
  if (check.matches !== undefined) {
    const regex = compileRegex(check.matches, check);
    tests.push((text) => regex.test(text));
  }
  return tests;
}
