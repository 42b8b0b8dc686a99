import { expect, test } from 'vitest';
import { load, rule, run } from './support.ts';

const is = (name) => rule(name, { s: { action: name }, condition: 's' }, { name });
const correlation = (name, type, rules, more = {}) => ({
  title: name,
  name,
  correlation: { type, rules, 'group-by': ['user'], timespan: '10s', ...more },
});
const event = (at, action, user = 'ann', more = {}) => ({ at, action, user, ...more });

/** "SECOND ALERT GROUP" of each firing. */
async function firings(documents, events, settings) {
  const config = await load([...documents, ...['a', 'b', 'c'].map(is)], { exclude: ['a', 'b', 'c'], ...settings });
  expect(config.source.imported.leftOut).toEqual([]);
  const all = run(config, [...events, { at: 20_000 }]).filter(({ status }) => status === 'firing');
  return all.map(
    ({ at, alertName, group }) => `${at} ${alertName} ${Object.entries(group).map((pair) => pair.join('='))}`,
  );
}

test('event_count fires at the event that reaches the count, over all of its rules', async () => {
  const events = [event(0, 'a'), event(20, 'a'), event(21, 'a', 'bob'), event(22, 'b'), event(23, 'a')];
  expect(await firings([correlation('x', 'event_count', ['a', 'b'], { condition: { gt: 2 } })], events)).toEqual([
    '23 x user=ann',
  ]);
});

test('temporal takes any order, and temporal_ordered only its own', async () => {
  const documents = [
    correlation('any', 'temporal', ['a', 'b']),
    correlation('ordered', 'temporal_ordered', ['a', 'b']),
    correlation('whole', 'temporal_ordered', ['a', 'b'], { condition: { eq: 2 } }),
  ];
  const events = [event(0, 'b'), event(1, 'a'), event(30, 'a'), event(31, 'b'), event(60, 'a'), event(75, 'b')];
  expect((await firings(documents, events)).sort()).toEqual([
    '1 any user=ann',
    '31 any user=ann',
    '31 ordered user=ann',
    '31 whole user=ann',
  ]);
});

test('temporal with a condition counts the different rules', async () => {
  const events = [event(0, 'a'), event(1, 'a'), event(30, 'a'), event(31, 'c')];
  expect(await firings([correlation('x', 'temporal', ['a', 'b', 'c'], { condition: { gte: 2 } })], events)).toEqual([
    '31 x user=ann',
  ]);
});

test.each([
  ['value_count', { field: 'n', gte: 2 }, 2],
  ['value_count', { field: 'n', gte: 2, lte: 5 }, 12],
  ['value_count', { field: ['n', 'host'], gte: 2 }, 1],
  ['value_sum', { field: 'n', gt: 11 }, 2],
  ['value_avg', { field: 'n', gte: 4 }, 2],
  ['value_percentile', { field: 'n', percentile: 99, gt: 5 }, 2],
  ['value_percentile', { field: 'n', percentile: 67.5, gt: 5 }, 2],
  ['value_median', { field: 'n', eq: 1 }, 10],
])('%s %j', async (type, condition, at) => {
  const events = [
    [1, 'h1'],
    [1, 'h2'],
    [10, 'h1'],
  ].map(([n, host], i) => event(i, 'a', 'ann', { n, host }));
  expect(await firings([correlation('x', type, ['a'], { condition })], events)).toEqual([`${at} x user=ann`]);
});

test.each([
  ['one rule', ['a'], 'message', {}],
  ['an alias to group by', ['a', 'b'], 'message', { aliases: { user: { a: 'user', b: 'user' } } }],
  ['an alias for the field', ['a'], 'value', { aliases: { value: { a: 'message' } } }],
  ['two fields', ['a'], ['message', 'other'], {}],
  ['a correlation', ['each'], 'message', {}],
])('value_count with %s counts an empty value, and no absent one', async (_, rules, field, more) => {
  const documents = [
    correlation('x', 'value_count', rules, { condition: { field, gte: 2 }, ...more }),
    correlation('each', 'event_count', ['a'], { condition: { gte: 1 } }),
  ];
  const events = [{ message: 'm' }, {}, { message: '' }].map((fields, i) => event(2 * i, 'a', 'ann', fields));
  expect(await firings(documents, events, { exclude: ['a', 'b', 'c', 'each'] })).toEqual(['4 x user=ann']);
});

test.each([
  ['temporal', {}, 1],
  ['event_count', { condition: { gte: 2 } }, 1],
  ['value_count', { condition: { field: 'action', gte: 2 } }, 1],
])('%s groups each rule by its own field for an alias', async (type, more, at) => {
  const keys = { 'group-by': ['ip'], aliases: { ip: { a: 'to', b: 'source' } }, ...more };
  const events = [
    { at: 0, action: 'a', to: '1', source: '2' },
    { at: 0.5, action: 'b', to: '1', source: '2' },
    { at: 1, action: 'b', source: '1' },
  ];
  expect(await firings([correlation('x', type, ['a', 'b'], keys)], events)).toEqual([`${at} x ip=1`]);
});

test("a correlation uses another's firings, grouped by its own fields, and a cooldown holds no feeder back", async () => {
  const documents = [
    correlation('outer', 'temporal_ordered', ['many', 'b'], { timespan: '1m' }),
    correlation('many', 'event_count', ['a'], { 'group-by': ['host'], condition: { gte: 2 } }),
  ];
  const fails = (at, user) => [at, at + 1].map((one) => event(one, 'a', user, { host: 'h' }));
  const events = [event(0, 'b'), ...fails(1, 'bob'), ...fails(5, 'ann'), event(30, 'b', 'cy'), event(40, 'b')];
  expect(await firings(documents, events, { cooldownMillis: '1h' })).toEqual(['40 outer user=ann']);
});

test.each([
  ['value_count', { field: 'action', gt: 1 }],
  ['temporal', { gte: 2 }],
])('%s with a least count is decided at each event', async (type, condition) => {
  const x = (timespan) => correlation('x', type, ['a', 'b', 'c'], { condition, timespan });
  expect(await firings([x('60s')], [event(0.5, 'a'), event(60.25, 'b')])).toEqual(['60.25 x user=ann']);
  expect(await firings([x('1s')], [event(0.75, 'a'), event(1.25, 'b')])).toEqual(['1.25 x user=ann']);
  const chain = [x('2h'), correlation('outer', 'temporal_ordered', ['x', 'd']), is('d')];
  expect(await firings(chain, [event(1, 'a'), event(2.25, 'b'), event(2.5, 'd')])).toEqual(['2.5 outer user=ann']);
});

const VALUE_TYPES = ['value_sum', 'value_avg', 'value_median', 'value_percentile'];
const valued = (at, n) => event(at, 'a', 'ann', { n });
/** Events whose values are 1, 2, 3 and so on. */
const burst = (from, count, apart = 0.05) => Array.from({ length: count }, (_, i) => valued(from + i * apart, i + 1));
const timesOf = async (type, condition, events, rules = ['a'], more = {}) => {
  const x = correlation('x', type, rules, { condition: { field: 'n', percentile: 50, ...condition }, ...more });
  const sorted = events.toSorted((a, b) => a.at - b.at);
  return (await firings([x], sorted)).map(Number.parseFloat);
};

test.each([
  ['event_count', { lte: 3 }, 3, 110],
  ['event_count', { lt: 4 }, 1, 110],
  ['event_count', { eq: 3 }, 3, 110.1],
  ['event_count', { gt: 5, lte: 10 }, 10, 110.25],
  ['value_count', { lte: 3 }, 3, 110],
  ['value_count', { gt: 5, lte: 10 }, 6, 110.25],
  ['value_sum', { gt: 100, lt: 200 }, 14, 110.65],
  ['value_avg', { lt: 10 }, 3, 110],
  ['value_median', { gt: 5, lte: 10 }, 12, 110],
  ['value_percentile', { eq: 2 }, 3, 110],
])('%s %j fires for a burst within its bounds, and for no part of a larger one', async (type, condition, count, at) => {
  const falling = burst(50, 100).map((one) => ({ ...one, n: 101 - one.n }));
  expect(await timesOf(type, condition, [...burst(0, 100), ...falling, ...burst(100, count)])).toEqual([at]);
});

test('a range is not met by a lone event with the start or the end of a burst, nor by the end of a long burst', async () => {
  const range = { gt: 5, lte: 10 };
  expect(await timesOf('event_count', range, [valued(0, 1), ...burst(9.7, 100), valued(24.35, 1)])).toEqual([]);
  expect(await timesOf('event_count', { lte: 3 }, burst(0, 22, 1))).toEqual([]);
});

test.each([
  ['event_count', 3, [110, 200.15]],
  ['value_sum', 6, [110, 200.15]],
  ['value_avg', 2, [110, 210]],
])('%s with neq is silent for a burst that equals it', async (type, neq, expected) => {
  expect(await timesOf(type, { neq }, [...burst(0, 3), ...burst(100, 2), ...burst(200, 4)])).toEqual(expected);
});

test.each([
  [{ lte: 2 }, [110, 210]],
  [{ eq: 2 }, [111]],
  [{ neq: 3 }, [110, 210]],
  [{ gt: 1, lte: 3 }, [1, 101]],
])('temporal %j counts all the rules of a timespan', async (condition, expected) => {
  const events = [event(0, 'a'), event(1, 'b'), event(2, 'c'), event(100, 'a'), event(101, 'c'), event(200, 'b')];
  expect(await timesOf('temporal', condition, events, ['a', 'b', 'c'])).toEqual(expected);
});

test.each(VALUE_TYPES)('%s sees events that are spread over nearly all of its timespan', async (type) => {
  const [condition, events] =
    type === 'value_sum'
      ? [{ gt: 1000 }, [valued(0.5, 501), valued(7200.25, 500)]]
      : [{ gt: 1000 }, [valued(0.5, 1000), valued(7200.25, 1001), valued(7200.3, 1001), valued(7200.4, 0)]];
  const at = ['value_sum', 'value_avg'].includes(type) ? 7200.25 : 7200.3;
  expect(await timesOf(type, condition, events, ['a'], { timespan: '2h' })).toEqual([at]);
});

test.each([
  ['value_sum', { gte: 3 }],
  ['value_avg', { gt: 1 }],
  ['value_percentile', { percentile: 75, gt: 1 }],
  ['value_sum', { eq: 3 }],
  ['value_avg', { lt: 2 }],
  ['event_count', { eq: 2 }],
])('%s %j stands in a sequence where its deciding event does', async (type, condition) => {
  const inner = correlation('inner', type, ['a'], { condition: { field: 'n', ...condition }, timespan: '1m' });
  const outer = (rules, kind = 'temporal_ordered') => [inner, correlation('outer', kind, rules)];
  const withB = (at) => [valued(1, 1), valued(2.25, 2), event(at, 'b')].sort((a, b) => a.at - b.at);
  expect(await firings(outer(['inner', 'b']), withB(2.5))).toEqual(['2.5 outer user=ann']);
  expect(await firings(outer(['inner', 'b']), withB(2))).toEqual([]);
  expect(await firings(outer(['b', 'inner']), withB(2.5))).toEqual([]);
  expect(await firings(outer(['b', 'inner'], 'temporal'), withB(12))).toEqual(['12 outer user=ann']);
});

test('a rule that a correlation uses is silent unless it is generated', async () => {
  const counting = (name, used) => correlation(name, 'event_count', [used], { condition: { gte: 9 } });
  const documents = [counting('x', 'a'), { ...counting('y', 'b'), generate: true }];
  expect(await firings(documents, [event(0, 'a'), event(1, 'b')], { exclude: [] })).toEqual(['1 b ']);
});

test.each([
  [correlation('x', 'temporal', ['a', 'gone']), /no rule has the id or name "gone"/],
  [correlation('x', 'temporal', ['a', 'x']), /uses itself/],
  [correlation('x', 'temporal', ['a', 'linux']), /for another log source/],
  [correlation('x', 'event_count', ['a']), /needs "condition"/],
  [correlation('x', 'value_sum', ['a'], { condition: { gt: 1 } }), /needs one "field"/],
  [correlation('x', 'event_count', ['a'], { condition: { lt: 1 } }), /holds for no count of 1 or more/],
  [correlation('x', 'temporal', ['a'], { condition: { gt: 1 } }), /holds for no count of its rules from 1 to 1/],
  [
    correlation('x', 'value_sum', ['a'], { condition: { field: 'n', gt: 2, lt: 1 } }),
    /no value is above 2 and below 1/,
  ],
  [correlation('x', 'value_percentile', ['a'], { condition: { field: 'n', percentile: 101, gt: 1 } }), /0 to 100/],
  [correlation('x', 'temporal', ['a'], { timespan: '5 minutes' }), /"timespan" must be/],
  [correlation('x', 'temporal', ['a'], { aliases: { user: { b: 'u' } } }), /alias "user" names no field for "a"/],
])('bad correlation %# is left out, and its rules stay silent', async (document, reason) => {
  const { source } = await load([document, is('a'), { ...is('linux'), logsource: { product: 'linux' } }]);
  expect(source.imported.leftOut).toMatchObject([{ rule: 'x', reason: expect.stringMatching(reason) }]);
  expect(source.alertData).toEqual({});
});

test('both sides of neq have the title as their name, and a second rule with that title gets its id', async () => {
  const notTwo = (name) => ({ ...correlation(name, 'event_count', ['a'], { condition: { neq: 2 } }), title: 'T' });
  const events = [0, 100, 101, 102].map((at) => event(at, 'a'));
  expect((await firings([notTwo('x'), notTwo('y')], events)).sort()).toEqual([
    '10 T (sigma:y) user=ann',
    '10 T user=ann',
    '102 T (sigma:y) user=ann',
    '102 T user=ann',
  ]);
});
