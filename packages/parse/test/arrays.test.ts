import { fieldsOf, IS_NULL } from '@logbuddy/checks';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { compiledPlanOf, decode } from './support.ts';

const JSON_ = { logType: 'JSON' };
const logOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

test('a name reaches into each object of an array, and a number picks one element', () => {
  const record = { tags: ['a', null], items: [{ id: 1 }, { other: 0 }, { id: [2, 3] }, 'x', [{ id: 4 }]] };
  const fields = ['tags', 'tags.0', 'tags.1', 'tags.2', 'items.id', 'items.2.id.1', 'items.none'];
  const { entries } = decode(compiledPlanOf(JSON_, [...fields, 'plainText']), logOf(Array(40).fill(record)));
  for (const { values } of entries) {
    expect(values.slice(0, -1)).toEqual(['["a",null]', 'a', undefined, undefined, '[1,2,3,4]', '3', undefined]);
  }
});

test.each([
  [{ field: '.level', equals: 'notice' }, { level: 'notice' }, { lvl: 'notice' }],
  [{ field: '.message', contains: ['x'] }, { message: 'x' }, { msg: 'x' }],
  [{ field: '.odd', equals: 'x' }, { '.odd': 'x' }, { odd: 'y' }],
  [{ field: 'a.b', isNull: true }, { a: { b: null } }, { a: { c: null } }],
  [{ field: 'a', isNull: false }, { a: 'null' }, { a: null }],
])("%j tests the record's own key", (rule, matching, other) => {
  const log = logOf(Array.from({ length: 100 }, (_, i) => (i % 2 ? matching : other)));
  expect(expectExact(log, [rule]).entries.map(({ values }) => values.at(-1))).toEqual(
    Array(50).fill(JSON.stringify(matching)),
  );
});

test('records whose arrays lack the text are not parsed', () => {
  const rule = { field: 'tags', equals: 'prod' };
  const log = logOf(Array.from({ length: 400 }, (_, i) => ({ tags: ['eu', i === 200 ? 'prod' : 'dev'] })));
  const { entries, parsed } = decode(compiledPlanOf(JSON_, ['tags'], [rule]), log);
  expect(entries).toHaveLength(1);
  expect(parsed).toBeLessThan(40);
});

const scalar = fc.constantFrom('a', 'A', 'prod', 'a]', 'x/y', 'é"', '', '[7]', 'a long value', 7, 500, 0.5, true, null);
const value = fc.oneof(scalar, fc.array(fc.oneof(scalar, scalar, fc.tuple(scalar)), { maxLength: 3 }));
const record = fc.record({ tags: value, items: fc.array(fc.record({ id: value }), { maxLength: 2 }) });
const spell = fc.constantFrom(
  (line) => line,
  (line) => line,
  (line) => line.replaceAll(',', ', ').replaceAll('500', '5e2'),
  (line) => line.replaceAll('/', '\\/').replaceAll('o', '\\u006f'),
);
const log = fc
  .array(fc.tuple(record, spell), { minLength: 30, maxLength: 50 })
  .map((rows) => rows.map(([one, respell]) => `${respell(JSON.stringify(one))}\n`).join(''));
const field = fc.constantFrom('tags', 'tags.0', 'items.id', 'items.1.id', 'items', '*');
const operand = fc.constantFrom('a', 'prod', 'x/y', 'é"', '7', '500', 'true', '[7]', '7,', '"a"', 'a long value');
const check = fc.oneof(
  fc.record({ field, equals: operand, ignoreCase: fc.boolean() }),
  fc.record({ field, contains: fc.tuple(operand), ignoreCase: fc.boolean() }),
  fc.record({ field, gte: fc.constantFrom(7, 100), lt: fc.constantFrom(8, 501) }),
);

function expectExact(bytes, checks, more = []) {
  const fields = [...new Set([...checks.flatMap(fieldsOf), ...more, 'plainText'])];
  const [fast, plain] = [false, true].map((each) => decode(compiledPlanOf(JSON_, fields, checks, each), bytes));
  expect(fast.entries).toEqual(plain.entries);
  return fast;
}

test('on arrays, the filter and the projection give what the plain path gives', () => {
  fc.assert(
    fc.property(log, check, (bytes, rule) => void expectExact(bytes, [rule])),
    { numRuns: cases(300) },
  );
});

const unlike = (count) =>
  Array.from({ length: count }, (_, i) => `${((i + 1) * 2654435761).toString(36).split('').reverse().join('')}-text`);

test('beside many unlike texts and many absent fields too', () => {
  const absent = [...unlike(40), 'tags.1', `items.id${IS_NULL}`];
  const others = { field: 'tags', contains: unlike(200), ignoreCase: true };
  fc.assert(fc.property(log, check, (bytes, rule) => void expectExact(bytes, [others, rule], absent)));
});

test.each(['contains', 'in'])('10,000 unlike texts under "%s" leave few records to parse', (operator) => {
  const texts = unlike(10_000);
  const rules = Array.from({ length: 1000 }, (_, i) => ({
    field: 'message',
    [operator]: texts.slice(10 * i, 10 * i + 10),
    ignoreCase: true,
  }));
  const records = Array.from({ length: 2000 }, (_, i) => ({
    message: i % 500 ? `order ${i}` : texts[i].toUpperCase(),
  }));
  const { entries, parsed } = expectExact(logOf(records), rules);
  expect(entries).toHaveLength(4);
  expect(parsed).toBeLessThan(40);
});
