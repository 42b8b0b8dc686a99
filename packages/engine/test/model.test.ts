import { compileMatcher } from '@logbuddy/checks';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { Engine, planOf } from '../src/index.ts';
import { Runner } from '../src/runner.ts';
import { fromPieces } from '../src/saved/snapshot.ts';
import { model } from './model.ts';
import { feed, is, loaded, loadedRules, spec, stepOf, T0 } from './support.ts';

// Times are a few milliseconds apart, so that ties and the edges of windows are common.
const DISORDER = 6;
const int = (min, max) => fc.integer({ min, max });
const oneOf = fc.constantFrom;
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });
const record = (model) => fc.record(model, { noNullPrototype: true });

const rowsArbitrary = fc
  .array(
    record({
      step: fc.oneof({ weight: 12, arbitrary: int(0, 3) }, int(4, 60)),
      delay: fc.oneof(fc.constant(0), int(0, DISORDER)),
      tags: oneOf('a', 'a', 'a', 'b', 'b', 'ab', 'c', ''),
      host: oneOf('h1', 'h1', '__proto__', undefined),
      zone: oneOf('z', 'é'),
      v: oneOf('1', '2', '5', '-3', '0.5', '40', 'x', undefined),
      cut: oneOf(false, false, false, true),
    }),
    { minLength: 1, maxLength: 90, size: 'max' },
  )
  .map((rows) => {
    let time = T0;
    return rows
      .map((row, i) => {
        time += row.step;
        return { ...row, time, plainText: `line ${i}` };
      })
      .sort((a, b) => a.time + a.delay - b.time - b.delay);
  });

const rule = (name) =>
  record({
    check: fc.constant({ field: 'tags', contains: [name] }),
    logTargetCount: int(1, 3),
    maxCompletionsPerAlert: int(1, 2),
  });
const rulesArbitrary = record({ a: rule('a'), b: rule('b'), c: rule('c') });

const common = {
  groupBy: oneOf([], ['host'], ['host', 'zone']),
  cooldownMillis: oneOf(0, 0, 7, 30),
  requiredRules: oneOf([], ['a']),
  summary: oneOf(undefined, '{{fields.zone}} {{value}}'),
};
const window = int(1, 30);
const FUNCTIONS = [
  ...['count', 'rate'].map((fn) => ({ fn })),
  { fn: 'ratio', of: 'b' },
  ...['distinct', 'sum', 'avg', 'min', 'max', 'p50', 'p90', 'p99'].map((fn) => ({ fn, field: 'v' })),
];
const BOUNDS = { rate: [0, 100, 500, 1000], ratio: [0, 0.25, 0.5], count: [0, 1, 2, 4, 7, 9] };
const metric = (functions) =>
  fc
    .tuple(oneOf(...functions), oneOf('gt', 'gt', 'gte', 'lt', 'lte'), int(0, 11), oneOf(0, 0, 2), int(1, 5), int(1, 6))
    .chain(([fn, comparison, bound, minCount, everyMillis, span]) => {
      const bounds = BOUNDS[fn.fn] ?? [0, 1, 2, 5];
      return record({
        ...common,
        metric: fc.constant({ ...fn, [comparison]: bounds[bound % bounds.length], minCount }),
        everyMillis: fc.constant(everyMillis),
        timeWindowMillis: fc.constant(everyMillis * span),
        forMillis: oneOf(0, 0, 4, 9),
        keepFiringMillis: oneOf(0, 0, 4, 9),
        forgetAfterMillis: maybe(int(1, 50)),
      });
    });
const count = (ordered, more = {}) =>
  record({
    ...common,
    ordered: fc.constant(ordered),
    requiredRules: oneOf(['a'], ['a', 'b'], ['b', 'a', 'c'], ['a', 'b', 'a']),
    timeWindowMillis: fc.oneof(window, fc.constant(500)),
    ...more,
  });

const measure = (...functions) =>
  fc
    .tuple(
      oneOf(...functions),
      oneOf({ gt: 1 }, { gte: 2 }, { lt: 3 }, { lte: 5 }, { gte: 2, lte: 2 }, { gt: 1, lte: 6 }),
    )
    .chain(([fn, bounds]) =>
      count(false, { requiredRules: oneOf(['a']), timeWindowMillis: window, measure: oneOf({ ...fn, ...bounds }) }),
    );

const CASES = [
  ['count', 'with a total', measure({ fn: 'count' }, { fn: 'distinct', field: 'v' }, { fn: 'sum', field: 'v' })],
  [
    'count',
    'with a level',
    measure(
      { fn: 'avg', field: 'v' },
      { fn: 'avg', field: 'v', wholeWindows: true },
      ...[0, 50, 75].map((percent) => ({ fn: 'percentile', field: 'v', percent })),
    ),
  ],
  ['count', '', count(false)],
  ['count', 'in order', count(true)],
  [
    'count',
    'of values',
    fc.boolean().chain((ordered) => count(ordered, { requiredRules: oneOf(['a']), distinct: oneOf('v', 'zone') })),
  ],
  ['metric', 'of matches', metric(FUNCTIONS.slice(0, 3))],
  ['metric', 'of a field', metric(FUNCTIONS.slice(3))],
  ['metric', 'spike', metric([{ fn: 'spike' }])],
  ['absence', '', record({ ...common, timeWindowMillis: window, forgetAfterMillis: maybe(int(31, 60)) })],
  [
    'absence',
    'expected',
    record({ ...common, timeWindowMillis: window, groupBy: oneOf(['host']), expect: oneOf(['h1', 'h9']) }),
  ],
  ['follow_up', '', record({ ...common, requiredRules: oneOf(['a', 'b'], ['a', 'c']), timeWindowMillis: window })],
  ['new_value', '', record({ ...common, field: oneOf('v'), learnMillis: int(0, 30), timeWindowMillis: maybe(window) })],
  ['change', '', record({ ...common, field: oneOf('v') })],
  [
    'report',
    '',
    record({
      ...common,
      timeWindowMillis: window,
      top: maybe(int(1, 3)),
      columns: record({ x: oneOf(...FUNCTIONS), y: oneOf(...FUNCTIONS, { fn: 'count', of: 'c' }) }),
    }),
  ],
];

/** Runs as the services do. Between two epochs it may take a snapshot, crash, or reload with another alert added. */
function run(alert, rules, rows, end, { batched, filtered, events = [], slice, limits }) {
  const specs = [
    { a: alert },
    { other: { type: 'change', field: 'aaa', groupBy: ['zone'] }, a: { ...alert, maxGroups: 99 } },
  ];
  let engine = new Engine(spec(specs[0], rules, DISORDER), limits);
  let [snapshot, journal] = [[...engine.snapshot()], []];
  const sent = [];
  const batches = [[]];
  for (const row of rows) batches[batched && row.cut ? batches.push([]) - 1 : batches.length - 1].push(row);
  batches
    .filter((batch) => batch.length > 0)
    .forEach((batch, i) => {
      const { fields, checks } = planOf(engine.spec);
      const matcher = compileMatcher(checks, fields);
      const all = batch.map((row) => ({ time: row.time, values: fields.map((name) => row[name]) }));
      const entries = filtered ? all.filter((entry) => matcher(entry).length > 0) : all;
      const options = { save: (record) => journal.push(record), slice };
      sent.push(...engine.judge(entries, stepOf(engine, all), options));
      while (engine.isBehind) sent.push(...engine.judge([], {}, options));
      const event = events[i];
      if (event === 'crash') {
        const before = engine.stats();
        engine = Engine.restore(snapshot, journal, limits);
        expect(engine.stats()).toEqual(before);
      }
      if (event === 'reload') sent.push(...engine.reconfigure(spec(specs.reverse()[0], rules, DISORDER)));
      if (event === 'reload' || event === 'snapshot') [snapshot, journal] = [[...engine.snapshot()], []];
    });
  return [...sent, ...engine.finish(end)];
}

const keyOf = ({ group }) => Object.values(group).join('\0');
const essence = (n) => ({
  status: n.status,
  time: Date.parse(n.timestamp),
  key: keyOf(n),
  ...(n.status === 'firing' && { suppressed: n.suppressed, value: n.value, previous: n.previous }),
  ...(n.rows && {
    total: n.total,
    partial: n.partial,
    rows: n.rows.map(({ group, ...row }) => ({ key: keyOf({ group }), ...row })),
  }),
});
const comparable = (list) =>
  JSON.parse(
    JSON.stringify(
      list.toSorted((a, b) => a.key.localeCompare(b.key) || Number(a.key > b.key) - Number(a.key < b.key)),
      (_, value) => (typeof value === 'number' && !Number.isInteger(value) ? Number(value.toFixed(9)) : value),
    ),
  );
const eventsArbitrary = fc.array(oneOf('', '', 'snapshot', 'crash', 'reload'), { maxLength: 25, size: 'max' });

test.each(CASES)('%s %s agrees with the model, however it is batched, filtered and restarted', (type, _, alerts) => {
  let total = 0;
  fc.assert(
    fc.property(
      alerts,
      rulesArbitrary,
      rowsArbitrary,
      int(0, 70),
      fc.boolean(),
      eventsArbitrary,
      (own, rules, rows, more, filtered, events) => {
        const alert = JSON.parse(JSON.stringify({ type, ...own }));
        const end = Math.max(...rows.map(({ time }) => time)) + more;
        const plain = run(alert, rules, rows, end, {});
        expect(comparable(plain.map(essence))).toEqual(comparable(model(loaded(alert), loadedRules(rules), rows, end)));
        expect(run(alert, rules, rows, end, { batched: true, filtered, events })).toEqual(plain);
        // The forms that state takes among many groups, and steps that end after each notification.
        const stressed = { batched: true, events, slice: 1, limits: { manyGroups: 0, warmGroups: 2 } };
        expect(comparable(run(alert, rules, rows, end, stressed).map(essence))).toEqual(comparable(plain.map(essence)));
        expect(new Set(plain.map(({ id }) => id)).size).toBe(plain.length);
        total += plain.length;
      },
    ),
  );
  expect(total).toBeGreaterThan(100);
});

test.each(CASES)('%s %s sends the same after crashes when entries are late', (type, _, alerts) => {
  const lateness = fc.array(oneOf(0, 0, 0, 8, 20, 100), { minLength: 90, maxLength: 90 });
  fc.assert(
    fc.property(alerts, rulesArbitrary, rowsArbitrary, lateness, eventsArbitrary, (own, rules, given, by, events) => {
      const alert = JSON.parse(JSON.stringify({ type, ...own }));
      const rows = given.map((row, i) => ({ ...row, time: row.time - by[i] }));
      const end = T0 + 10_000;
      const steady = run(alert, rules, rows, end, { batched: true });
      expect(run(alert, rules, rows, end, { batched: true, events })).toEqual(steady);
    }),
    { numRuns: cases(100) },
  );
});

test.each(CASES)('%s %s sends the same after crashes when groups are dropped', (type, _, alerts) => {
  const crashes = fc.array(oneOf('snapshot', 'crash'), { maxLength: 25, size: 'max' });
  fc.assert(
    fc.property(alerts, rulesArbitrary, rowsArbitrary, int(2, 3), crashes, (own, rules, rows, maxGroups, events) => {
      const alert = JSON.parse(JSON.stringify({ type, ...own, maxGroups }));
      const end = T0 + 10_000;
      expect(run(alert, rules, rows, end, { batched: true, events })).toEqual(run(alert, rules, rows, end, {}));
    }),
    { numRuns: cases(50) },
  );
});

test.each(CASES)('%s %s sends the same when its groups are found in batches', (type, _, alerts) => {
  const lateness = fc.array(oneOf(0, 0, 0, 0, 0, 8, 100), { minLength: 90, maxLength: 90 });
  fc.assert(
    fc.property(
      alerts,
      rulesArbitrary,
      rowsArbitrary,
      lateness,
      oneOf(2, 3, 50),
      (own, rules, given, by, maxGroups) => {
        const alert = JSON.parse(JSON.stringify({ type, ...own, maxGroups }));
        const rows = given.map((row, i) => ({ ...row, time: row.time - by[i], cut: row.cut && i % 4 === 0 }));
        const sent = (limits) => run(alert, rules, rows, T0 + 10_000, { batched: true, limits });
        expect(sent({ cachedGroups: 0 })).toEqual(sent({}));
      },
    ),
    { numRuns: cases(50) },
  );
});

const HOURS = 3_600_000;
/** What else a step may say, given its watermark. */
const TURNS = [
  ...Array(8).fill(() => ({})),
  () => ({ tick: false }),
  () => ({ asleep: true }),
  () => ({ rewind: true }),
  () => ({ skew: 3 }),
  () => ({ watermark: undefined }),
  (time) => ({ previous: time - 2 }),
  (time) => ({ completeUntil: time }),
  (time) => ({ gap: { from: time - 20, to: time } }),
  (time) => ({ redated: [{ from: time - 200, to: time, by: 50 }] }),
];

test('alerts that rest send and save the same as alerts that take part in every step', () => {
  const anyAlert = fc.oneof(...CASES.map(([type, , alerts]) => alerts.map((own) => ({ type, ...own }))));
  const turn = record({
    more: oneOf(...TURNS),
    lateBy: oneOf(0, 0, 0, 0, 20, 100),
    event: oneOf('', '', '', '', '', 'snapshot', 'reload', 'standings'),
    slice: oneOf(undefined, undefined, 1),
  });
  function trace(given, rules, rows, turns, bufferedBytes) {
    const alerts = JSON.parse(JSON.stringify({ ...given }));
    alerts.fed = { requiredRules: [{ alert: ['0'] }] };
    let engine = new Engine(spec(alerts, rules, DISORDER), { bufferedBytes });
    const seen = [];
    let shift = 0;
    rows.forEach((row, i) => {
      const { more, lateBy, event, slice } = turns[i];
      // Histories are forgotten after hours, which is too many windows for some types to pass.
      if (row.step > 55 && given.every(({ type }) => type === 'count')) shift += 4 * HOURS;
      const values = planOf(engine.spec).fields.map((name) => row[name]);
      const entries = [{ time: row.time + shift - lateBy, values }];
      const step = stepOf(engine, entries);
      Object.assign(step, more(step.watermark));
      seen.push(
        engine.hasWorkFor(step),
        engine.judge(row.cut ? [] : entries, step, { slice, save: (one) => seen.push(one.toString('latin1')) }),
      );
      seen.push(engine.isBehind, engine.isGatheringLate, engine.headroom());
      if (event === 'standings') seen.push(engine.standings(new Map([['host', 'h1']])));
      if (event === 'reload')
        seen.push(engine.reconfigure(spec({ ...alerts, 1: { ...alerts[1], maxGroups: i + 5 } }, rules, DISORDER)));
      if (event !== 'snapshot') return;
      const snapshot = [...engine.snapshot()];
      seen.push(...fromPieces(snapshot));
      if (i % 2 === 0) engine = Engine.restore(snapshot, [], { bufferedBytes });
    });
    return [...seen, ...fromPieces(engine.snapshot()), engine.finish(), engine.stats()].map((one) =>
      JSON.stringify(one),
    );
  }
  const fewOf = (alert) => fc.array(alert, { minLength: 2, maxLength: 5 });
  const counts = count(false).map((own) => ({ type: 'count', ...own }));
  const turns = fc.array(turn, { minLength: 90, maxLength: 90 });
  const sets = fc.oneof(fewOf(anyAlert), fewOf(anyAlert), fewOf(counts));
  fc.assert(
    fc.property(sets, rulesArbitrary, rowsArbitrary, turns, oneOf(1e9, 500), (...given) => {
      const resting = trace(...given);
      const neverRests = vi.spyOn(Runner.prototype, 'restsUntil', 'get').mockReturnValue(-Infinity);
      try {
        expect(resting).toEqual(trace(...given));
      } finally {
        neverRests.mockRestore();
      }
    }),
    { numRuns: cases(240), endOnFailure: true },
  );
});

test('groups that a full step left due are judged at their own time after a rewind', () => {
  const metric = { fn: 'count', gte: 1 };
  const alert = { type: 'metric', groupBy: ['host'], metric, timeWindowMillis: 5000, everyMillis: 1000 };
  const engine = new Engine(spec({ a: alert }));
  const rows = ['a', 'b', 'c'].map((host) => [0, { host }]);
  expect(feed(engine, rows, { watermark: T0 + 1000 }, { slice: 1 })).toHaveLength(1);
  expect(engine.judge([], { rewind: true })).toEqual([]);
  const rest = engine.judge([], { watermark: T0 + 1000 });
  expect(rest.map(({ timestamp }) => Date.parse(timestamp) - T0)).toEqual([1000, 1000]);
});

test('a step passes by the alerts that have nothing to do in it', () => {
  const engine = new Engine(spec({ a: { requiredRules: [is('a')] }, b: { requiredRules: [is('b')] } }));
  feed(engine, [
    [0, 'c'],
    [10, 'c'],
  ]);
  const endStep = vi.spyOn(Runner.prototype, 'endStep');
  onTestFinished(() => endStep.mockRestore());
  expect(feed(engine, [[20, 'b']])).toHaveLength(1);
  expect(endStep.mock.contexts.map(({ alert }) => alert.key)).toEqual(['b']);
});

test("a group's two late waits fire in the same order after a reload", () => {
  const alert = { type: 'follow_up', requiredRules: ['a', 'b'], timeWindowMillis: 1 };
  const rules = Object.fromEntries(['a', 'b'].map((tag) => [tag, { check: { field: 'tags', contains: [tag] } }]));
  const rows = [0, 0, 0, 0, 0, -8, 0, -100, 2, -8, -14].map((millis, i) => ({
    time: T0 + millis,
    tags: 'a',
    plainText: `line ${i}`,
    cut: [3, 8, 10].includes(i),
  }));
  const sent = (events) => run(alert, rules, rows, T0 + 10_000, { batched: true, events });
  expect(sent(['', '', '', 'reload'])).toEqual(sent([]));
});
