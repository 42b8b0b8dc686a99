import { describe, expect, test } from 'vitest';
import { Engine, planOf } from '../src/index.ts';
import { brief, feed, is, journalOf, replay, spec, T0 } from './support.ts';

const rules = { beat: is('beat'), start: is('start'), end: is('end') };
const silence = { type: 'absence', requiredRules: ['beat'], timeWindowMillis: 60_000 };
const job = { type: 'follow_up', requiredRules: ['start', 'end'], timeWindowMillis: 60_000 };
const metric = (settings, more = {}) => ({ type: 'metric', timeWindowMillis: 10_000, metric: settings, ...more });
const engineOf = (alert) => new Engine(spec({ a: alert }, rules));
const idle = (engine, seconds, more = {}) => brief(feed(engine, [], { idleMillis: seconds * 1000, ...more }));

test('a jump of a century costs only the state that it expires', () => {
  const rows = [
    [0, {}],
    [0.5, {}],
  ];
  expect(brief(replay(metric({ fn: 'count', gt: 1 }, { everyMillis: 1 }), {}, rows, 3e9))).toEqual([
    'firing 0.501',
    'resolved 10.001',
  ]);
});

test('the first entries of a silent source replace the watermark that stood in for them', () => {
  const engine = engineOf({ ...silence, groupBy: ['host'], expect: ['a', 'b'] });
  engine.judge([], { watermark: T0 + 8_998_000 });
  expect(idle(engine, 63)).toEqual(['firing 9060 a', 'firing 9060 b']);
  const beat = (at) => [at, { message: 'beat', host: 'a' }];
  expect(brief(feed(engine, [beat(0), beat(100), beat(110)], { rewind: true, watermark: T0 + 108_000 }))).toEqual([
    'resolved 0 a',
    'firing 60 a',
    'resolved 100 a',
  ]);
  expect(engine.stats().late).toBe(0);
});

describe('a gap from 10 s to 40 s', () => {
  const gap = { from: T0 + 10_000, to: T0 + 40_000 };
  const through = (alert, more) => {
    const engine = engineOf(alert);
    feed(engine, [
      [0, 'beat'],
      [5, 'start'],
      [9, 'other'],
    ]);
    return [engine, brief([...feed(engine, [], { gap: { ...gap, ...more } }), ...engine.finish(T0 + 2e6)])];
  };

  test.each([
    ['absence', silence, ['firing 90']],
    ['lt', metric({ fn: 'count', lt: 1 }), ['firing 45']],
    ['spike', metric({ fn: 'spike', lt: 0.5 }), ['firing 55']],
    ['follow_up', job, ['firing 65']],
  ])('puts %s off, and does not cancel it', (_, alert, expected) => {
    expect(through(alert)[1]).toEqual(expected);
  });

  test('drops the open waits where lines may have been lost', () => {
    const [engine, sent] = through(job, { lossy: true });
    expect([sent, engine.stats().droppedWaits]).toEqual([[], 1]);
  });

  test.each([
    [50_000, 1, 'firing 120'],
    [60_000, 0, 'firing 60'],
  ])(
    'skips a time of `by` only where it covers over half of the window of %i ms',
    (timeWindowMillis, skipped, first) => {
      const [engine, sent] = through({
        ...silence,
        requiredRules: ['end'],
        timeWindowMillis,
        by: { cron: '* * * * *' },
      });
      expect([engine.stats().skippedChecks, sent]).toEqual([skipped, [first]]);
    },
  );
});

describe('a late entry', () => {
  test.each([
    [
      'is judged by a metric at its own time',
      metric({ fn: 'max', field: 'v', gt: 5 }),
      [
        [20, { v: 1 }],
        [12, { v: 9 }],
        [1, { v: 99 }],
      ],
      ['firing 2', 'resolved 12', 'firing 13', 'resolved 23'],
    ],
    [
      'puts an absence off',
      silence,
      [
        [0, 'beat'],
        [50, 'x'],
        [30, 'beat'],
      ],
      ['firing 90'],
    ],
    [
      'resolves an absence',
      silence,
      [
        [0, 'beat'],
        [70, 'x'],
        [55, 'beat'],
      ],
      ['firing 60', 'resolved 60', 'firing 115'],
    ],
    [
      'ends a wait',
      job,
      [
        [0, 'start'],
        [50, 'x'],
        [10, 'end'],
      ],
      [],
    ],
    [
      'opens no wait that has ended already',
      job,
      [
        [10, 'end'],
        [50, 'x'],
        [0, 'start'],
      ],
      [],
    ],
    [
      'from long ago is paired by its own time',
      job,
      [
        [0, 'x'],
        [-900, 'start'],
        [-890, 'end'],
        [-800, 'start'],
      ],
      ['firing -740'],
    ],
    [
      'does not undo a change',
      { type: 'change', field: 'v' },
      [
        [10, { v: 2 }],
        [50, {}],
        [0, { v: 1 }],
        [60, { v: 2 }],
      ],
      [],
    ],
  ])('%s', (_, alert, rows, expected) => {
    expect(brief(replay(alert, rules, rows, 200))).toEqual(expected);
  });

  test('is counted in the next report', () => {
    const got = replay({ type: 'report', timeWindowMillis: 10_000 }, {}, [[1], [15], [2], [11]]);
    expect(got).toMatchObject([
      { total: 1, late: 0 },
      { total: 2, late: 1, partial: true },
    ]);
  });

  test('makes a report by itself', () => {
    const got = replay(
      { type: 'report', requiredRules: ['beat'], timeWindowMillis: 10_000 },
      rules,
      [[15], [2, 'beat']],
      30,
    );
    expect(got).toMatchObject([{ total: 0, late: 1, summary: expect.stringContaining('1 that came late') }]);
  });

  test.each([
    ['count', { requiredRules: [{ rule: 'beat', count: 99 }], timeWindowMillis: 10_000 }],
    ['metric', metric({ fn: 'count', gt: 99 })],
  ])('is counted as unjudged where a %s has forgotten the others of its time', (_, alert) => {
    const engine = new Engine(spec({ a: alert }, rules), { historyCells: 1024, leastHistoryCells: 0 });
    const beats = (...seconds) => seconds.map((at) => [at, 'beat']);
    feed(engine, beats(...Array(3000).keys()));
    feed(engine, beats(5));
    for (let tick = 0; tick < 5; tick++) idle(engine, 10);
    expect(engine.stats().unjudged).toBe(1);
  });

  test('from before the history keeps no other from being judged', () => {
    const share = metric({ fn: 'ratio', of: 'end', gt: 0.5 });
    const engine = new Engine(spec({ a: share }, rules), { historyCells: 1024, leastHistoryCells: 0 });
    const rows = (message, ...seconds) => seconds.map((at) => [at, message]);
    feed(engine, rows('beat', ...Array(3000).keys()));
    const sent = [...feed(engine, rows('end', 5, ...Array(20).fill(2500))), ...engine.finish()];
    expect([brief(sent), engine.stats().unjudged]).toEqual([['firing 2501', 'resolved 2511'], 1]);
  });

  test('is under the cooldown of a late firing', () => {
    const alert = { requiredRules: ['beat'], cooldownMillis: 60_000 };
    expect(
      brief(
        replay(alert, rules, [
          [900, 'x'],
          [0, 'beat'],
          [1, 'beat'],
          [60, 'beat'],
        ]),
      ),
    ).toEqual(['firing 0', 'firing 60']);
  });
});

test('absence by cron follows its time zone through a change of offset', () => {
  const seconds = (time) => (Date.parse(time) - T0) / 1000;
  const alert = {
    ...silence,
    timeWindowMillis: 6 * 3_600_000,
    by: { cron: '0 3 * * 1-5', timeZone: 'America/New_York' },
  };
  const rows = ['2026-03-05T07:00Z', '2026-03-06T08:00Z', '2026-03-09T07:30Z'].map((time) => [seconds(time), 'beat']);
  expect(replay(alert, rules, rows).map(({ status, timestamp }) => [status, timestamp])).toEqual([
    ['firing', '2026-03-09T07:00:00.000Z'],
    ['resolved', '2026-03-09T07:30:00.000Z'],
  ]);
});

test('by default a group is not forgotten before its long window can fire', () => {
  const month = 30 * 86_400;
  const got = replay({ ...silence, groupBy: ['h'], timeWindowMillis: month * 1000 }, rules, [[0, 'beat']], 2 * month);
  expect(brief(got)).toEqual([`firing ${month} `, `resolved ${month + 7 * 86_400} `]);
});

describe('a reload', () => {
  const high = (gt, more?) => spec({ a: metric({ fn: 'count', gt }, more) });

  test('keeps the window under a new threshold', () => {
    const engine = new Engine(high(5));
    feed(engine, [[0], [1], [2], [6]]);
    expect(engine.reconfigure(high(2))).toEqual([]);
    expect(idle(engine, 1)).toEqual(['firing 5']);
  });

  test.each([
    ['removes', spec({})],
    ['resets', high(0, { timeWindowMillis: 20_000 })],
  ])('resolves what it %s', (_, next) => {
    const engine = new Engine(high(0));
    const [firing] = feed(engine, [[0], [5]]);
    expect(engine.reconfigure(next)).toMatchObject([{ status: 'resolved', key: firing.key }]);
  });

  test('sends the open window of a report that it resets, with the matches that still wait for the clock', () => {
    const report = (timeWindowMillis) => spec({ a: { type: 'report', timeWindowMillis } });
    const engine = new Engine(report(60_000));
    feed(engine, [[0], [30], [59.5], [60.5]]);
    expect(engine.reconfigure(report(10_000)).map(({ total, partial }) => [total, partial])).toEqual([
      [3, undefined],
      [1, true],
    ]);
    feed(engine, [[61], [65]]);
    expect(engine.reconfigure(spec({}))).toEqual([]);
  });

  test("resolves a silence while a table's first rows are being read", () => {
    const engine = new Engine(spec({ a: silence }, rules));
    engine.judge([], { watermark: T0 - 2000 });
    expect(idle(engine, 100)).toEqual(['firing 60']);
    feed(engine, [[1]], { rewind: true, watermark: undefined, completeUntil: 0 });
    expect(brief(engine.reconfigure(spec({})))).toEqual(['resolved 60']);
  });

  test('resolves a host that is no longer expected, and gives a new one a whole window', () => {
    const expecting = (...hosts) => spec({ a: { ...silence, groupBy: ['host'], expect: hosts } }, rules);
    const engine = new Engine(expecting('a', 'b'));
    feed(engine, [[0], [100]]);
    expect(brief(engine.reconfigure(expecting('a', 'c')))).toEqual(['resolved 98 b']);
    expect(idle(engine, 100)).toEqual(['firing 158 c']);
  });

  test('gives an alert that comes back ids of its own, and starts a new one at the next entry', () => {
    const once = { a: { requiredRules: ['beat'] } };
    const engine = new Engine(spec(once, rules));
    const [first] = feed(engine, [[0, 'beat']]);
    engine.reconfigure(spec({}, rules));
    engine.reconfigure(spec({ ...once, b: { ...silence, requiredRules: ['end'] } }, rules));
    expect(feed(engine, [[0, 'beat']], { firstTime: T0 + 500_000, newestTime: T0 + 500_000 })[0].id).not.toBe(first.id);
    expect(brief(engine.finish(T0 + 1e6))).toEqual(['firing 560']);
  });
});

test('raw lines are planned and journalled only where they may be shown', () => {
  expect(
    planOf(spec({ a: { type: 'report', timeWindowMillis: 1000 }, b: { ...silence, includeLogs: false } }, rules))
      .fields,
  ).not.toContain('plainText');
  const engine = engineOf({ requiredRules: [{ rule: 'beat', count: 2 }], timeWindowMillis: 60_000 });
  const [journal] = journalOf(
    engine,
    ['beat', 'beat', 'other', 'beat'].map((message, second) => [second, message]),
  );
  expect(journal.toString().match(/\w+@\d/g)).toEqual(['beat@3']);
});

test.each([
  ['is skipped', '2026-03-28T23:00Z', '2026-03-29T01:00:00.000Z'],
  ['comes twice', '2026-10-24T23:00Z', '2026-10-25T00:30:00.000Z'],
  ['comes for the second time', '2026-10-25T01:00Z', '2026-10-26T01:30:00.000Z'],
])('a cron time that %s at a change of summer time', (_, last, expected) => {
  const alert = { type: 'absence', timeWindowMillis: 600_000, by: { cron: '30 2 * * *', timeZone: 'Europe/Oslo' } };
  const seconds = (Date.parse(last) - T0) / 1000;
  expect(replay(alert, {}, [[seconds]], seconds + 200_000)).toMatchObject([{ timestamp: expected }]);
});

test('a report that a reload adds marks the windows of which it has missed entries', () => {
  const engine = new Engine(spec({}));
  // A backlog is being read, in which some parts are far ahead of others.
  feed(engine, [[25]], { watermark: T0, completeUntil: T0 });
  engine.reconfigure(spec({ a: { type: 'report', timeWindowMillis: 10_000 } }));
  const sent = [
    ...feed(engine, [[5], [15], [26], [35]], { watermark: T0 + 33_000, disorderMillis: undefined }),
    ...engine.finish(T0 + 50_000),
  ];
  expect(sent.map(({ partial }) => partial)).toEqual([true, true, true, undefined]);
  expect(sent[0].summary).toMatch(/, not counting those before a reload$/);
});
