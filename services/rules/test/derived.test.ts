import { compileSource } from '@logbuddy/config';
import { Engine } from '@logbuddy/engine';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { brief, configOf, DerivedWorld, START } from './derived-world.ts';

const is = (message, more = {}) => ({ check: { field: 'message', equals: message }, ...more });
const line = (message, host = 'h1') => ({ message, host });
const started = (alerts, logs) => new DerivedWorld(alerts, logs).start();

/** What befalls LogBuddy in each second: which sources are read, whether lazy commits are made, and whether it is killed. */
const SECONDS = 40;
const Schedule = fc.record({
  seconds: fc.array(
    fc.record({ a: fc.boolean(), b: fc.boolean(), flush: fc.boolean(), judge: fc.boolean(), end: fc.nat(9) }),
    { minLength: SECONDS, maxLength: SECONDS },
  ),
  lagging: fc.constantFrom('a', 'b'),
  lagUntil: fc.nat(SECONDS),
});
const Log = (...messages) =>
  fc
    .array(fc.tuple(fc.integer({ min: 1, max: SECONDS }), fc.constantFrom(...messages), fc.constantFrom('h1', 'h2')), {
      minLength: 1,
      maxLength: 30,
      size: 'max',
    })
    .map((rows) => rows.sort((x, y) => x[0] - y[0]).map(([at, message, host]) => [at, line(message, host)]));

async function live(alerts, logs, { seconds, lagging, lagUntil }) {
  const world = await started(alerts, logs);
  for (const second of seconds) {
    world.now++;
    for (const source of ['a', 'b'])
      if (second[source] && (source !== lagging || world.now > lagUntil)) await world.read(source);
    if (second.flush) await world.flush();
    if (second.judge) await world.judgeDerived();
    if (second.end === 0) for (const session of world.sessions.values()) await session.close();
    if (second.end <= 1) await world.start();
  }
  const sent = await world.runUntil(SECONDS + 30);
  expect(world.store.batches).toEqual([]);
  return sent;
}

test('an alert across sources sends what it would on one merged source, through kills and with one source lagging', async () => {
  const alertsWith = (other) => ({
    ordered: { requiredRules: [is('start', other), is('end', { count: 2 })], ordered: true },
    unordered: { requiredRules: [is('start', { ...other, count: 2 }), is('end')], cooldownMillis: 3000 },
    hung: { type: 'follow_up', requiredRules: [is('start', other), is('end')] },
  });
  const complete = (alerts) =>
    Object.fromEntries(
      Object.entries(alerts).map(([key, one]) => [key, { ...one, groupBy: ['host'], timeWindowMillis: 6000 }]),
    );
  const merged = configOf({ b: complete(alertsWith({ groupBy: ['app'] })) });
  const { spec, job } = compileSource(merged.sources.get('b'), {});
  const comparable = (sent) => sent.map(({ id, ...rest }) => JSON.stringify(rest)).sort();
  let total = 0;
  await fc.assert(
    fc.asyncProperty(Log('start', 'other'), Log('end', 'other'), Schedule, async (starts, b, schedule) => {
      const a = starts.map(([at, { message, host }]) => [at, { message, app: host }]);
      const entries = Object.entries({ a, b })
        .flatMap(([source, rows]) =>
          rows.map(([at, fields]) => {
            const record = { plainText: `${source} ${at} ${Object.values(fields).join(' ')}`, ...fields };
            return { time: START + at * 1000, values: job.plan.fields.map((name) => record[name]) };
          }),
        )
        .sort((x, y) => x.time - y.time);
      const engine = new Engine(spec);
      const expected = [...engine.judge(entries, { firstTime: entries[0].time }), ...engine.finish(START + 3_600_000)];
      const sent = await live(
        { a: {}, b: complete(alertsWith({ source: 'a', groupBy: ['app'] })) },
        { a, b },
        schedule,
      );
      expect(comparable(sent)).toEqual(comparable(expected));
      total += sent.length;
    }),
    { numRuns: cases(25) },
  );
  expect(total).toBeGreaterThan(10);
});

const above = (message, seconds, more = {}) => ({
  type: 'metric',
  requiredRules: [is(message)],
  timeWindowMillis: seconds * 1000,
  metric: { fn: 'count', gt: 0 },
  groupBy: ['host'],
  ...more,
});

test('a composite fires exactly while its condition holds, through kills and with one source lagging', async () => {
  const composite = (roles) => ({ type: 'composite', groupBy: ['host'], ...roles });
  const alerts = {
    a: { x: above('x', 5), maintenance: { requiredRules: [is('m')], timeWindowMillis: 2000 } },
    b: {
      y: above('y', 7),
      z: { requiredRules: [is('z')], groupBy: ['host'], timeWindowMillis: 4000 },
      both: composite({ all: ['a/x', 'y'], none: ['a/maintenance'] }),
      nested: composite({ any: ['both', 'z'], none: ['a/x'] }),
      anywhere: composite({ all: ['y', 'z'], groupBy: [] }),
    },
  };
  let total = 0;
  await fc.assert(
    fc.asyncProperty(Log('x', 'x', 'm'), Log('y', 'z'), Schedule, async (a, b, schedule) => {
      const sent = await live(alerts, { a, b }, schedule);
      const lasts = { maintenance: 2, z: 4 };
      const firing = (name, at, host) => {
        if (host === undefined) return firing(name, at, 'h1') || firing(name, at, 'h2');
        const changes = brief(sent, name).map((one) => one.split(' '));
        const [status, since] = changes.findLast(([, time, own = host]) => time <= at && own === host) ?? [];
        return status === 'firing' && at < Number(since) + (lasts[name] ?? Infinity);
      };
      const conditions = {
        both: (at, host) => firing('x', at, host) && firing('y', at, host) && !firing('maintenance', at, host),
        nested: (at, host) => (firing('both', at, host) || firing('z', at, host)) && !firing('x', at, host),
        anywhere: (at) => firing('y', at) && firing('z', at),
      };
      for (const [name, holds] of Object.entries(conditions)) {
        const expected = [];
        for (const group of name === 'anywhere' ? [[]] : [['h1'], ['h2']]) {
          for (let at = 1; at < SECONDS + 20; at++) {
            if (holds(at, ...group) !== holds(at - 1, ...group))
              expected.push([holds(at, ...group) ? 'firing' : 'resolved', at, ...group].join(' '));
          }
        }
        expect(brief(sent, name).sort(), name).toEqual(expected.sort());
        total += expected.length;
      }
    }),
    { numRuns: cases(20) },
  );
  expect(total).toBeGreaterThan(10);
});

describe('an alert across sources', () => {
  const hung = {
    type: 'follow_up',
    requiredRules: [is('start', { source: 'a' }), is('end')],
    timeWindowMillis: 10_000,
  };
  const pair = { requiredRules: [is('start', { source: 'a' }), is('end')], timeWindowMillis: '1h' };

  test('fires on time though its sources are quiet and commit nothing', async () => {
    const world = await started({ a: {}, b: { hung } }, { a: [[1, line('start')]] });
    await world.runUntil(5);
    for (world.now = 6; world.now <= 14; world.now++) {
      for (const source of ['a', 'b']) await world.read(source);
      await world.judgeDerived();
    }
    expect(brief(world.store.sent, 'hung')).toEqual(['firing 11']);
  });

  test('goes on without a source that has stalled for five minutes, unless its silence would fire the alert', async () => {
    const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
    onTestFinished(() => clock.mockRestore());
    const world = await started({ a: {}, b: { hung, pair } }, { a: [[9, line('start')]], b: [[1, line('end')]] });
    await world.runUntil(5);
    expect(await world.runUntil(30, ['a'])).toEqual([]);
    clock.mockReturnValue(301_000);
    expect(await world.runUntil(32, ['a'])).toMatchObject([{ alertName: 'pair' }]);
    expect(brief(await world.runUntil(34), 'hung')).toEqual(['firing 19']);
  });

  test('takes a match that comes after the watermark has passed it', async () => {
    const logs = {
      a: [
        [1, line('other')],
        [3, line('start'), 30],
      ],
      b: [[5, line('end')]],
    };
    const world = await started({ a: {}, b: { pair: { ...pair, ordered: true } } }, logs);
    expect(await world.runUntil(40)).toMatchObject([{ data: [{ logs: ['a 3 start h1'] }, { logs: ['b 5 end h1'] }] }]);
  });

  test.each([-3600, 3600])('is neither blind nor early after the wall clock steps by %i s', async (step) => {
    const logs = {
      a: [
        [1, line('start')],
        [step + 20, line('start', 'h2'), 20],
      ],
      b: [[step + 8, line('end'), 8]],
    };
    const world = await started({ a: {}, b: { hung: { ...hung, groupBy: ['host'] } } }, logs);
    await world.runUntil(5);
    world.wallError = step * 1000;
    for (const source of ['a', 'b']) {
      await world.read(source, { stepMillis: world.wallError });
      await world.judgeDerived();
    }
    expect(await world.runUntil(30)).toEqual([]);
    expect(brief(await world.runUntil(35), 'hung')).toEqual([`firing ${step + 30} h2`]);
  });

  test('lets a match during sleep close its wait', async () => {
    const world = await started(
      { a: {}, b: { hung } },
      {
        a: [[1, line('start')]],
        b: [
          [1, line('other')],
          [8, line('end')],
        ],
      },
    );
    await world.runUntil(5);
    world.asleep = true;
    await world.runUntil(20);
    world.asleep = false;
    expect(await world.runUntil(60)).toEqual([]);
  });

  test.each([
    ['b', 20, 38],
    ['b', 200, undefined],
    ['a', 200, 206],
  ])(
    'where %s cannot be read again and is down for %i s, a wait opened meanwhile fires at %s',
    async (deaf, down, firesAt) => {
      const world = await started(
        { a: {}, b: { hung } },
        {
          a: [
            [1, line('other')],
            [15, line('start')],
          ],
          b: [[1, line('other')]],
        },
      );
      await world.runUntil(5);
      world.now += down;
      for (const source of ['a', 'b']) await world.read(source, { gap: source === deaf });
      while (world.now < 300 && world.store.sent.length === 0) await world.runUntil(world.now + 1);
      expect(world.store.sent.length > 0 ? world.now : undefined).toBe(firesAt);
    },
  );

  test('marks what comes of old lines at a first start as backfill', async () => {
    const logs = {
      a: [
        [-9000, line('start'), 0],
        [20, line('start')],
      ],
      b: [
        [-8990, line('end'), 0],
        [21, line('end')],
      ],
    };
    const sent = await (await started({ a: {}, b: { pair } }, logs)).runUntil(30);
    expect(sent.map(({ backfill }) => backfill)).toEqual([true, undefined]);
  });

  test('keeps its matches through a reload that changes only its wording, and leaves no batch once removed', async () => {
    const logs = {
      a: [
        [1, line('start')],
        [19, line('start')],
      ],
      b: [[9, line('end')]],
    };
    const world = await started({ a: {}, b: { pair } }, logs);
    await world.runUntil(2);
    await world.reload({ a: {}, b: { pair: { ...pair, summary: 'on {{fields.host}}' } } });
    expect(await world.runUntil(20)).toMatchObject([{ summary: 'on h1', dataSource: 'b' }]);
    expect(world.store.batches).toHaveLength(1);
    await world.reload({ a: {}, b: {} });
    expect(world.store.batches).toEqual([]);
  });
});

describe('a composite', () => {
  const both = { type: 'composite', all: ['x', 'y'], groupBy: ['host'] };
  const operands = { x: above('x', 60), y: above('y', 60, { silent: true }) };
  const logs = {
    a: [
      [1, line('x')],
      [3, line('y')],
    ],
  };

  test('shows the alerts that are firing, and their lines', async () => {
    const sent = await (await started({ a: { ...operands, both } }, logs)).runUntil(70);
    expect(sent.filter(({ type }) => type === 'composite')).toMatchObject([
      {
        summary: 'x and y are firing (host=h1)',
        data: [
          { ruleName: 'x', logs: ['a 1 x h1'] },
          { ruleName: 'y', logs: ['a 3 y h1'] },
        ],
      },
      { status: 'resolved', summary: 'x is not firing (host=h1)' },
    ]);
  });

  test('that a reload adds sees what is firing already, and resolves when it is removed', async () => {
    const world = await started({ a: operands }, logs);
    await world.runUntil(10);
    await world.reload({ a: { ...operands, both } });
    expect(brief(await world.runUntil(20), 'both')).toEqual(['firing 8 h1']);
    await world.reload({ a: operands });
    expect(brief(world.store.sent, 'both')).toEqual(['firing 8 h1', 'resolved 18 h1']);
  });

  test('resolves when a reload resets an alert that it names', async () => {
    const world = await started({ a: { ...operands, both } }, logs);
    await world.runUntil(10);
    await world.reload({ a: { ...operands, x: above('x', 30), both } });
    expect(brief(await world.runUntil(20), 'both')).toEqual(['firing 4 h1', 'resolved 8 h1']);
  });

  test('judges a late firing with what the other alerts were at its time', async () => {
    const once = (message) => ({ requiredRules: [is(message)], groupBy: ['host'], timeWindowMillis: 5000 });
    const late = {
      a: [
        [1, line('x')],
        [20, line('x')],
        [3, line('y'), 40],
        [10, line('y'), 41],
        [4, line('y'), 45],
      ],
    };
    const world = await started({ a: { x: once('x'), y: once('y'), both } }, late);
    expect(brief(await world.runUntil(60), 'both')).toEqual(['firing 3 h1', 'resolved 6 h1']);
  });

  test('fires when its cooldown ends, if its condition still holds', async () => {
    const rows = {
      a: [
        [1, line('x')],
        [6, line('x')],
      ],
    };
    const alerts = {
      x: { requiredRules: [is('x')], timeWindowMillis: 4000 },
      one: { type: 'composite', any: ['x'], cooldownMillis: 7000 },
    };
    const sent = await (await started({ a: alerts }, rows)).runUntil(20);
    expect(brief(sent, 'one')).toEqual(['firing 1', 'resolved 5', 'firing 8', 'resolved 10']);
  });
});

test('a source that never starts keeps an alert backfilling for five minutes, and no longer', async () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const pair = { requiredRules: [is('start', { source: 'a' }), is('end')], timeWindowMillis: '1h' };
  const world = await started({ a: {}, b: { pair } }, {});
  await world.runUntil(5, ['b']);
  expect(world.sessions.get('b\tpair').status.isBackfilling).toBe(true);
  clock.mockReturnValue(301_000);
  await world.runUntil(6, ['b']);
  expect(world.sessions.get('b\tpair').status.isBackfilling).toBe(false);
});

test("status names a follow_up while its second rule's source has stalled", async () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const across = { requiredRules: [is('start'), is('end', { source: 'b' })], timeWindowMillis: '5s' };
  const alerts = { a: { hung: { ...across, type: 'follow_up' }, pair: across }, b: {} };
  const world = await started(alerts, { a: [[4, line('start')]], b: [[1, line('other')]] });
  const blocked = () => ['hung', 'pair'].flatMap((key) => world.sessions.get(`a\t${key}`).status.blocked);
  await world.runUntil(3);
  await world.runUntil(20, ['a']);
  expect(blocked()).toEqual([]);
  clock.mockReturnValue(301_000);
  expect(await world.runUntil(21, ['a'])).toEqual([]);
  expect(blocked()).toEqual([{ alertName: 'hung', waitsFor: 'b' }]);
  expect(brief(await world.runUntil(23), 'hung')).toEqual(['firing 9']);
  expect(blocked()).toEqual([]);
});
