import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { alertFaults, Engine } from '../src/index.ts';
import { brief, feed, is, loaded, spec } from './support.ts';

const ALERTS = {
  burst: { silent: true, requiredRules: [is('fail', { count: 2 })], groupBy: ['host'], timeWindowMillis: 10_000 },
  spread: {
    type: 'metric',
    silent: true,
    requiredRules: [is('fail')],
    groupBy: ['user'],
    timeWindowMillis: 5000,
    metric: { fn: 'distinct', field: 'host', gte: 2 },
  },
  breakIn: {
    requiredRules: [{ alert: ['burst', 'spread'] }, is('login', { groupBy: ['account'] })],
    ordered: true,
    groupBy: ['user'],
    timeWindowMillis: 20_000,
  },
};

test("an alert's firings are another's matches, with the line and the fields of the deciding entry", () => {
  const engine = new Engine(spec(ALERTS));
  const fail = (user) => ({ message: 'fail', host: 'h', user });
  const login = (account) => ({ message: 'login', account });
  const rows = [
    [0, login('bob')],
    [1, fail('ann')],
    [2, fail('bob')],
    [3, login('ann')],
    [4, login('bob')],
  ];
  const got = [...feed(engine, rows), ...engine.finish()];
  expect(brief(got)).toEqual(['firing 4 bob']);
  expect(got[0].data).toMatchObject([{ ruleName: 'burst or spread', logs: ['fail@2'] }, { logs: ['login@4'] }]);
});

test('one entry joins a group for each rule that groups it otherwise', () => {
  const requiredRules = [is('flow', { groupBy: ['to'] }), is('flow', { groupBy: ['from'] })];
  const engine = new Engine(spec({ relay: { requiredRules, groupBy: ['host'], timeWindowMillis: 10_000 } }));
  const rows = [
    ['a', 'b'],
    ['b', 'c'],
  ].map(([from, to], i) => [i, { message: 'flow', from, to }]);
  expect(brief(feed(engine, rows))).toEqual(['firing 1 b']);
});

test("an alert takes an ordered alert's firings in time order, though they come only with the watermark", () => {
  const alerts = spec({
    pair: { silent: true, requiredRules: [is('a'), is('b')], ordered: true, timeWindowMillis: 10_000 },
    both: { requiredRules: [{ alert: ['pair'] }, is('c')], timeWindowMillis: 10_000 },
  });
  const rows = [[1, 'c'], [5, 'a'], [6, 'b'], [7, 'c'], [9, 'a'], [10, 'b'], [100]];
  const engine = new Engine(alerts);
  expect(brief(rows.flatMap((row) => feed(engine, [row])))).toEqual(['firing 6', 'firing 10']);
  expect(brief(feed(new Engine(alerts), rows))).toEqual(['firing 6', 'firing 10']);
});

test('batch sizes and crashes change nothing', () => {
  const name = fc.constantFrom('a', 'b');
  const record = fc.record({
    message: fc.constantFrom('fail', 'fail', 'login'),
    host: name,
    user: name,
    account: name,
  });
  const ending = fc.constantFrom('', '', 'batch', 'crash', 'snapshot');
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(4), record, ending), { minLength: 20 }), (steps) => {
      let seconds = 0;
      const rows = steps.map(([gap, fields]) => {
        seconds += gap + 0.25;
        return [seconds, fields];
      });
      const whole = new Engine(spec(ALERTS));
      let engine = new Engine(spec(ALERTS));
      let [snapshot, journal, from] = [[...engine.snapshot()], [], 0];
      const got = steps.flatMap(([, , end], i) => {
        if (end === '' && i + 1 < steps.length) return [];
        const sent = feed(engine, rows.slice(from, i + 1), {}, { save: (saved) => journal.push(saved) });
        from = i + 1;
        if (end === 'snapshot') [snapshot, journal] = [[...engine.snapshot()], []];
        if (end !== 'batch') engine = Engine.restore(snapshot, journal);
        return sent;
      });
      expect([...got, ...engine.finish()]).toEqual([...feed(whole, rows), ...whole.finish()]);
    }),
    { numRuns: cases(40) },
  );
});

test.each([
  [{ requiredRules: [{ alert: ['later'] }] }, 'this source has no alert "later" before this one'],
  [{ requiredRules: [is('x', { groupBy: ['a'] })] }, 'must name one field for each in the alert\'s "groupBy"'],
  [{ requiredRules: [is('x', { alert: ['earlier'] })] }, 'takes either "rule", "check" or "alert"'],
])('%j is a fault', (alert, message) => {
  expect(alertFaults(loaded(alert), {}, new Set(['earlier']))).toMatchObject([{ message }]);
});

const TIED = [[0], [4, 'a'], [5, 'early'], [5, { message: 'b', n: 9 }], [5, 'late'], [100]];

test.each([
  ['a count', { requiredRules: [is('a'), is('b')] }],
  ['an ordered count', { requiredRules: [is('a'), is('b')], ordered: true }],
  ['a measure', { requiredRules: [is('b')], measure: { fn: 'sum', field: 'n', gte: 8 } }],
])('the firing of %s has the place of its deciding entry among those of one time', (_, feeder) => {
  const fired = (...requiredRules) => {
    const alerts = spec({
      first: { silent: true, timeWindowMillis: 10_000, ...feeder },
      both: { requiredRules, ordered: true, timeWindowMillis: 10_000 },
    });
    let engine = new Engine(alerts);
    const restored = TIED.flatMap((row) => {
      engine = Engine.restore([...engine.snapshot()], []);
      return feed(engine, [row]);
    });
    for (const disorderMillis of [0, 2000]) {
      expect(brief(feed(new Engine(alerts), TIED, { disorderMillis }))).toEqual(brief(restored));
    }
    return restored.length;
  };
  const first = { alert: ['first'] };
  expect([fired(is('early'), first), fired(first, is('late'))]).toEqual([1, 1]);
  expect([fired(first, is('early')), fired(is('late'), first)]).toEqual([0, 0]);
});

test("a count takes a metric's firings in time order, also when lines come one at a time", () => {
  const metric = { fn: 'count', gte: 1 };
  const alerts = spec({
    busy: { type: 'metric', silent: true, requiredRules: [is('a')], metric, timeWindowMillis: 2000, everyMillis: 1000 },
    both: { requiredRules: [{ alert: ['busy'] }, is('c')], timeWindowMillis: 10_000 },
  });
  const rows = [[1, 'c'], [5, 'a'], [7, 'c'], [11, 'a'], [30]];
  const engine = new Engine(alerts);
  expect(brief(rows.flatMap((row) => feed(engine, [row])))).toEqual(['firing 6', 'firing 12']);
  expect(brief(feed(new Engine(alerts), rows))).toEqual(['firing 6', 'firing 12']);
});

/** Two alerts whose waits may end at one deadline, and one that takes their firings and `x` in the order of `names`. */
function deadlines(names) {
  const common = { groupBy: ['host'], timeWindowMillis: 4 };
  return spec(
    {
      quiet: { ...common, type: 'absence', requiredRules: [is('a')] },
      hung: { ...common, type: 'follow_up', requiredRules: [is('a'), is('b')] },
      top: {
        requiredRules: names.map((name) => (name === 'x' ? is('x') : { alert: [name] })),
        ordered: true,
        timeWindowMillis: 3,
      },
    },
    {},
    0,
  );
}

const ofTop = (sent) => sent.filter(({ alertName }) => alertName === 'top');

test.each(['quiet', 'hung'])('the firing of a wait comes after the lines at its deadline: %s', (name) => {
  const rows = [[0, 'a'], [0.004, 'x'], [1]];
  const fired = (...names) => {
    const engine = new Engine(deadlines(names));
    const stepwise = brief(ofTop(rows.flatMap((row) => feed(engine, [row]))));
    expect(brief(ofTop(feed(new Engine(deadlines(names)), rows)))).toEqual(stepwise);
    return stepwise;
  };
  expect([fired('x', name), fired(name, 'x')]).toEqual([['firing 0.004'], []]);
});

test('batches, full steps and restarts do not change the order of lines and deadlines of one time', () => {
  const row = fc.tuple(fc.nat(2), fc.constantFrom('a', 'a', 'b', 'x', 'x', ''), fc.nat(2), fc.boolean());
  const names = fc.shuffledSubarray(['quiet', 'hung', 'x'], { minLength: 2 });
  fc.assert(
    fc.property(names, fc.array(row, { minLength: 20 }), fc.constantFrom(undefined, 1), (names, steps, slice) => {
      let millis = 0;
      const rows = steps.map(([gap, message, host]) => {
        millis += gap;
        return [millis / 1000, { message, host }];
      });
      let engine = new Engine(deadlines(names));
      let from = 0;
      const got = [...rows, [1]].flatMap((_, i, all) => {
        if (steps[i]?.[3]) return [];
        const sent = feed(engine, all.slice(from, i + 1), {}, { slice });
        from = i + 1;
        while (engine.isBehind) sent.push(...engine.judge([], {}, { slice }));
        if (i % 5 === 0) engine = Engine.restore([...engine.snapshot()], []);
        return sent;
      });
      expect(ofTop(got)).toEqual(ofTop(feed(new Engine(deadlines(names)), [...rows, [1]])));
    }),
    { numRuns: cases(100) },
  );
});
