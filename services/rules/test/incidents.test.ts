import { describe, expect, test, vi } from 'vitest';
import { compilePattern } from '../src/delivery/intake/patterns.ts';
import {
  cleared,
  fired,
  HOUR,
  MINUTE,
  pagerduty,
  Rig,
  raised,
  range,
  SECOND,
  START,
  slack,
  webhook,
} from './delivery-rig.ts';

const eventsOf = ({ timeline }) => timeline.map(({ event }) => event);
const wordsOf = (messages) => messages.map(({ status, acknowledged }) => (acknowledged ? 'acknowledged' : status));
const timesOf = (rig, endpoint) => rig.calls.filter(({ to }) => to === endpoint).map(({ at }) => at);

describe('an incident', () => {
  test('runs from the first firing to the resolve, and each notification links to it', async () => {
    const rig = await Rig.start({ out: webhook() }, { app: { publicUrl: 'https://logs.test/' } });
    const [first, second] = [raised(), raised()];
    await rig.commit([first, cleared(), second, fired('h', { status: 'report' })]);
    expect(rig.accepted().map(({ incident }) => incident)).toEqual([first.id, first.id, second.id, undefined]);
    expect(rig.accepted()[1].incidentUrl).toBe(`https://logs.test/?incident=${first.id}`);
    expect(await rig.incidents()).toMatchObject([
      { id: first.id, state: 'resolved', resolvedBy: null },
      { id: second.id, state: 'firing', alertName: 'a', dataSource: 's', group: { host: 'h' }, endpoints: ['out'] },
    ]);
  });

  test('of an alert that does not resolve counts its firings, and ends after an hour with none', async () => {
    const rig = await Rig.start({ out: webhook() });
    await rig.commit([fired(), fired()]);
    await rig.pass(50 * MINUTE);
    await rig.commit([fired()]);
    await rig.crash();
    await rig.pass(59 * MINUTE);
    expect(await rig.incidents()).toMatchObject([{ state: 'firing', count: 3 }]);
    await rig.pass(2 * MINUTE);
    await rig.commit([fired()]);
    expect(await rig.incidents()).toMatchObject([
      { state: 'resolved', count: 3, endedAt: new Date(START + 110 * MINUTE).toISOString() },
      { state: 'firing', count: 1 },
    ]);
    expect(wordsOf(rig.got())).toEqual(Array(4).fill('firing'));
  });

  test('that is acknowledged sends people no repeats, tells the pager once, and keeps its page open', async () => {
    const rig = await Rig.start({ pager: pagerduty(), chat: slack(), hook: webhook() });
    const first = fired();
    await rig.commit([first]);
    await rig.commit([fired(), fired()]);
    for (const _ of range(2)) await rig.respond('acknowledge', first.id);
    for (const _ of range(2)) {
      await rig.pass(45 * MINUTE);
      await rig.commit([fired()]);
    }
    expect(['pager', 'chat'].map((to) => wordsOf(rig.got(to)))).toEqual([['firing', 'acknowledged'], ['firing']]);
    expect(rig.got('hook')).toHaveLength(5);
    const [incident] = await rig.incidents();
    expect([incident.acknowledgedBy, eventsOf(incident)]).toEqual(['ann', ['opened', 'sent', 'acknowledged']]);
    const states = async (id) => (await rig.store.history.find(id)).deliveries.map(({ state }) => state);
    expect(await states(first.id)).toEqual(['sent', 'sent', 'sent']);
    expect(await states(incident.notification)).toEqual(['acknowledged', 'sent', 'acknowledged']);
    await rig.pass(61 * MINUTE);
    expect(wordsOf(rig.got('pager'))).toEqual(['firing', 'acknowledged', 'resolved']);
  });

  test("that a person resolves is resolved everywhere at once, and its alert's own resolve goes nowhere", async () => {
    const rig = await Rig.start({ pager: pagerduty(), chat: slack() });
    const [lasting, counted] = [raised('x'), fired('y')];
    await rig.commit([lasting, counted]);
    await rig.commit([fired('y')]);
    for (const _ of range(2)) await rig.respond('resolve', lasting.id, counted.id);
    await rig.commit([cleared('x')]);
    for (const to of ['pager', 'chat'])
      expect(wordsOf(rig.got(to))).toEqual(['firing', 'firing', 'resolved', 'resolved']);
    expect(rig.got('chat').at(-1).summary).toContain('Resolved by ann');
    await rig.commit([raised('x')]);
    expect((await rig.incidents()).map(({ resolvedBy }) => resolvedBy)).toEqual(['ann', 'ann', null]);
  });

  test('that a person resolves is followed by a new one if its alert still fires after a window and 5m', async () => {
    const alerts = { a: { alertEndpoints: 'pager', timeWindowMillis: '10m' } };
    const rig = await Rig.start({ pager: pagerduty() }, { alerts });
    const [stuck, mended] = [raised('stuck'), raised('mended')];
    await rig.commit([stuck, mended]);
    await rig.respond('resolve', stuck.id, mended.id);
    await rig.pass(14 * MINUTE);
    await rig.commit([cleared('mended')]);
    expect((await rig.incidents()).map(({ reopensAt }) => reopensAt)).toEqual(['2030-01-07T12:15:00.000Z', null]);
    await rig.crash();
    for (const _ of range(2)) {
      await rig.pass(16 * MINUTE);
      const open = await rig.incidents({ state: 'open' });
      const summary = 'Still firing 15m after ann resolved it: Wrong';
      expect(open).toMatchObject([{ group: { host: 'stuck' }, summary }]);
      expect(rig.got('pager').at(-1)).toMatchObject({ status: 'firing', key: stuck.key, summary });
      await rig.respond('resolve', open[0].id);
    }
  });
});

describe('escalation', () => {
  const endpoints = { out: webhook(), second: webhook(), third: webhook() };
  const escalate = [
    { afterMillis: '30m', endpoints: ['third', 'out'] },
    { afterMillis: '10m', endpoints: 'second' },
  ];
  const onAlert = { alerts: { a: { alertEndpoints: 'out', escalate } } };
  const onRoute = { alerts: { a: {} }, app: { routes: [{ endpoints: 'out', escalate }] } };

  test.each([onAlert, onRoute])('takes each step once, through crashes, and the resolve follows', async (config) => {
    const rig = await Rig.start(endpoints, config);
    const [left, taken] = [raised('left'), raised('taken')];
    await rig.commit([left, taken]);
    expect((await rig.incidents())[0].nextEscalation).toEqual({
      at: new Date(START + 10 * MINUTE).toISOString(),
      endpoints: ['second'],
    });
    await rig.respond('acknowledge', taken.id);
    for (const _ of range(5)) {
      await rig.pass(7 * MINUTE);
      await rig.crash();
    }
    await rig.commit([cleared('left'), cleared('taken')]);
    expect([timesOf(rig, 'second'), timesOf(rig, 'third')]).toEqual([
      [10 * MINUTE, 35 * MINUTE],
      [30 * MINUTE, 35 * MINUTE],
    ]);
    expect(rig.got('second')[0]).toEqual({ ...left, escalated: { afterMillis: 10 * MINUTE } });
    // An endpoint that had the firing would drop another with its id.
    expect(new Set(rig.got().map(({ id }) => id)).size).toBe(5);
  });

  test('waits for the end of a silence, and follows a reload', async () => {
    const rig = await Rig.start(endpoints, { alerts: { a: { alertEndpoints: 'out' } } });
    await rig.commit([raised()]);
    await rig.pass(5 * MINUTE);
    await rig.reload(endpoints, onAlert);
    await rig.silence({});
    await rig.pass(15 * MINUTE);
    expect([timesOf(rig, 'out'), timesOf(rig, 'second')]).toEqual([[0], [15 * MINUTE]]);
  });

  test.each([-2 * HOUR, 2 * HOUR])('keeps its time when the wall clock steps by %i ms', async (step) => {
    const rig = await Rig.start(endpoints, onAlert);
    await rig.commit([fired()]);
    await rig.pass(MINUTE);
    vi.setSystemTime(Date.now() + step);
    await rig.pass(10 * MINUTE);
    expect(timesOf(rig, 'second')).toEqual([10 * MINUTE + step]);
    expect(await rig.incidents()).toMatchObject([{ state: 'firing' }]);
  });
});

describe('inhibition', () => {
  const config = (inhibitor, down) => ({
    alerts: {
      a: { alertEndpoints: 'out', groupBy: 'host', inhibitedBy: [inhibitor] },
      down: { alertEndpoints: 'db', groupBy: 'host', ...down },
    },
    app: { redact: ['\\d+'] },
  });
  const endpoints = { out: webhook(), db: webhook() };
  const down = { alertName: 'down' };

  test('holds a firing, even one just before it in the batch, and sends what still fires at its end', async () => {
    const rig = await Rig.start(endpoints, config('down'));
    const [lasting, cause] = [raised('x'), raised('db', down)];
    await rig.commit([lasting, cause, raised('brief'), fired('counted'), raised('db2', down)]);
    await rig.commit([cleared('brief'), cleared('db2', down)]);
    await rig.crash();
    await rig.pass(MINUTE);
    expect(rig.got()).toEqual([]);
    expect((await rig.history()).filter(({ inhibited }) => inhibited)).toHaveLength(4);
    expect((await rig.incidents())[0].heldBy).toEqual({
      by: 'inhibitor',
      id: cause.id,
      dataSource: 's',
      alertName: 'down',
    });
    await rig.commit([cleared('db', down)]);
    await rig.pass(2 * SECOND);
    expect(rig.got()).toMatchObject([{ id: lasting.id }]);
    expect(eventsOf((await rig.incidents())[0])).toEqual(['opened', 'held', 'sent']);
  });

  test('with `equal` goes by the values as they were before masking', async () => {
    const rig = await Rig.start(endpoints, config({ alert: 's/down', equal: 'host' }));
    await rig.commit([raised('h1', down), raised('h2', down)]);
    await rig.commit([raised('h1'), raised('h2'), raised('h3')]);
    await rig.commit([cleared('h2', down)]);
    await rig.pass(2 * SECOND);
    expect(rig.got().map(({ key }) => key)).toEqual(['a/h3', 'a/h2']);
  });

  test.each([2 * MINUTE, 70 * MINUTE])(
    'by an alert that does not resolve lasts for its window of %i ms',
    async (window) => {
      const rig = await Rig.start(endpoints, config('down', { timeWindowMillis: window }));
      await rig.commit([fired('db', down), raised()]);
      await rig.pass(window - MINUTE);
      await rig.crash();
      await rig.pass(2 * MINUTE);
      expect(timesOf(rig, 'out')).toEqual([window]);
    },
  );
});

describe('routes', () => {
  test('page at night and chat by day, and a resolve goes where its firing went', async () => {
    const weekly = { days: ['mon'], from: '09:00', to: '12:05' };
    const routes = [{ match: { weekly }, endpoints: 'chat' }, { endpoints: 'pager' }];
    const rig = await Rig.start({ chat: slack(), pager: pagerduty() }, { alerts: { a: {} }, app: { routes } });
    await rig.commit([raised('day')]);
    await rig.pass(10 * MINUTE);
    await rig.commit([raised('night'), cleared('day'), cleared('night')]);
    expect(['chat', 'pager'].map((to) => rig.got(to).map(({ key }) => key))).toEqual([
      ['a/day', 'a/day'],
      ['a/night', 'a/night'],
    ]);
  });

  test('by status part firings from resolves, but a page is always closed', async () => {
    const routes = [{ match: { status: 'firing' }, endpoints: ['out', 'pager'] }, { endpoints: 'ends' }];
    const endpoints = { out: webhook(), pager: pagerduty(), ends: webhook() };
    const rig = await Rig.start(endpoints, { alerts: { a: {} }, app: { routes } });
    await rig.commit([raised(), cleared()]);
    expect(Object.keys(endpoints).map((to) => wordsOf(rig.got(to)))).toEqual([
      ['firing'],
      ['firing', 'resolved'],
      ['resolved'],
    ]);
  });
});

describe('a silence', () => {
  test.each([
    [' db-* ', 'db-7', true],
    ['db-7 ', ' db-7', true],
    ['db-*', 'web-db-7', false],
    ['*a*a', 'a', false],
    ['a*b*c', 'a.c.b\nc', true],
    ['d.', 'db', false],
    ['a\\*', 'ab', false],
    ['a\\*', 'a*', true],
    ['db***', 'db7', false],
    ['db***', 'db***', true],
  ])('for %j holds %j: %s', (pattern, text, expected) => {
    expect(compilePattern(pattern).test(text)).toBe(expected);
  });

  test('matches labels, severities and lists, and the same one is made once', async () => {
    const rig = await Rig.start({ out: webhook() });
    const { id } = await rig.silence({ severity: ['info', 'error'], labels: { team: 'd*' } });
    expect((await rig.silence({ labels: { team: ['d*'] }, severity: ['error', 'info'] })).id).toBe(id);
    const labels = { team: 'db' };
    await rig.commit([fired('1', { labels }), fired('2', { labels, severity: 'critical' }), fired('3')]);
    expect(rig.got().map(({ key }) => key)).toEqual(['a/2', 'a/3']);
  });

  test.for([
    [{ group: { host: 'db17' } }, 10 * MINUTE],
    [{ group: { host: 'db*' } }, 10 * MINUTE],
    [{ group: { host: 'db***' } }, 10 * MINUTE],
    [{ labels: { rack: 'r*' } }, 10 * MINUTE],
    [{ group: { host: ['db1*', 'db3'] } }, 0],
    [{ labels: { rack: 'r4*' } }, 0],
  ])(
    'holds a masked value that it names in full, and has no wildcard on what is hidden: %j',
    async ([match, sentAt]) => {
      const rig = await Rig.start({ out: webhook() }, { app: { redact: ['\\d+'] } });
      await rig.silence(match);
      await rig.commit([raised('db17', { labels: { rack: 'r42' } })]);
      await rig.crash();
      await rig.pass(11 * MINUTE);
      expect(timesOf(rig, 'out')).toEqual([sentAt]);
    },
  );

  test('does not take stars that the log itself has for a mask', async () => {
    const rig = await Rig.start({ out: webhook() });
    await rig.silence({ group: { host: 'db***' } });
    await rig.silence({ group: { host: 'web' }, endsAt: new Date(START + HOUR).toISOString() });
    await rig.commit([raised('db***')]);
    await rig.pass(11 * MINUTE);
    expect(timesOf(rig, 'out')).toEqual([10 * MINUTE]);
  });
});

test('what fired on old lines and still fires once the source has caught up reaches everybody, once', async () => {
  const rig = await Rig.start({ pager: pagerduty(), chat: slack(), hook: webhook() });
  const old = { backfill: true, timestamp: new Date(START - 2 * HOUR).toISOString() };
  rig.backfilling = true;
  await rig.commit([raised('lasting', old), raised('over', old), fired('counted', old)]);
  await rig.pass(MINUTE);
  await rig.crash();
  rig.backfilling = false;
  await rig.pass(2 * SECOND);
  await rig.commit([cleared('over', old)]);
  await rig.pass(MINUTE);
  await rig.crash();
  await rig.commit([cleared('lasting')]);
  const live = (to) => rig.got(to).flatMap(({ backfill, key, status }) => (backfill ? [] : `${key} ${status}`));
  for (const to of ['pager', 'chat']) expect(live(to)).toEqual(['a/lasting firing', 'a/lasting resolved']);
  expect(rig.got('hook').filter(({ key }) => key === 'a/lasting')).toHaveLength(2);
  expect(await rig.incidents({ state: 'open' })).toEqual([]);
});
