import { inWeeklyHours } from '@logbuddy/notify';
import { describe, expect, test } from 'vitest';
import {
  BUSY,
  cleared,
  fired,
  HOUR,
  MINUTE,
  pagerduty,
  Rig,
  raised,
  SECOND,
  SENT,
  START,
  webhook,
} from './delivery-rig.ts';

const to = (...alertEndpoints) => ({ alerts: { a: { alertEndpoints } } });

describe('silences', () => {
  test('hold back what they match, and what is still firing goes out at their end', async () => {
    const rig = await Rig.start({ out: webhook() });
    await rig.silence({ alertName: 'a', dataSource: 's' });
    const [lasting, loud] = [raised('lasting'), fired('h', { alertName: 'b' })];
    await rig.commit([fired(), lasting, raised('brief'), cleared('brief'), loud]);
    expect((await rig.history()).map(({ silenced }) => silenced)).toEqual([true, true, true, true, undefined]);
    await rig.crash();
    await rig.pass(9 * MINUTE);
    expect(rig.got()).toEqual([loud]);
    await rig.pass(2 * MINUTE);
    await rig.crash();
    const resolve = cleared('lasting');
    await rig.commit([resolve]);
    expect(rig.got()).toEqual([loud, lasting, resolve]);
  });

  test('one that is deleted lets a firing go, unless another covers it', async () => {
    const rig = await Rig.start({ out: webhook() });
    const { id } = await rig.silence({});
    await rig.silence({ group: { host: 'y' } });
    await rig.commit([raised('x'), raised('y')]);
    await rig.dispatcher.silences.remove(id, Date.now());
    await rig.pass(2 * SECOND);
    expect(rig.got()).toMatchObject([{ group: { host: 'x' } }]);
  });

  test('whoever heard of a firing hears of its resolve', async () => {
    const rig = await Rig.start({ out: pagerduty() });
    await rig.commit([raised()]);
    await rig.silence({});
    await rig.commit([cleared()]);
    expect(rig.got().map(({ status }) => status)).toEqual(['firing', 'resolved']);
  });

  test('weekly hours come round again', async () => {
    const rig = await Rig.start({ out: webhook() });
    await rig.silence({
      endsAt: undefined,
      weekly: { days: ['mon'], from: '13:00', to: '13:30', timeZone: 'Europe/Berlin' },
    });
    await rig.commit([raised()]);
    await rig.pass(HOUR);
    expect(rig.calls.map(({ at }) => at)).toEqual([30 * MINUTE]);
    expect(rig.dispatcher.silences.at(START + 7 * 24 * HOUR)(fired())).toBeDefined();
  });

  test.each([
    ['2030-01-06T02:59Z', false],
    ['2030-01-06T03:00Z', true],
    ['2030-01-06T06:59Z', true],
    ['2030-01-06T07:00Z', false],
    ['2030-01-07T03:00Z', false],
    ['2030-07-07T02:00Z', true],
    ['2030-07-07T06:00Z', false],
  ])('Saturday night in New York, at %s: %s', (time, expected) => {
    expect(
      inWeeklyHours({ days: ['sat'], from: '22:00', to: '02:00', timeZone: 'America/New_York' }, Date.parse(time)),
    ).toBe(expected);
  });
});

test('routes decide for alerts that name no endpoint, and for health alerts before the fallback', async () => {
  const endpoints = { own: webhook(), db: webhook(), rest: webhook(), ops: webhook() };
  const routes = [
    { match: { group: { host: 'db' } }, endpoints: 'db' },
    { match: { alertName: 'b' }, endpoints: 'rest' },
  ];
  const alerts = { a: { alertEndpoints: ['own', 'own'] }, b: { groupBy: 'host' } };
  const rig = await Rig.start(endpoints, { alerts, app: { routes } });
  const route = async (notification) => {
    rig.calls = [];
    await rig.commit([notification]);
    return rig.calls.map((call) => call.to).sort();
  };
  const health = (host) => fired(host, { alertName: 'logbuddy-health' });
  expect(await route(fired('db'))).toEqual(['own']);
  expect(await route(fired('db', { alertName: 'b' }))).toEqual(['db']);
  expect(await route(fired('web', { alertName: 'b' }))).toEqual(['rest']);
  expect(await route(health('db'))).toEqual(['db']);
  expect(await route(health('web'))).toEqual(['db', 'own', 'rest']);
  await rig.reload(endpoints, { alerts, app: { routes, healthEndpoints: 'ops' } });
  expect(await route(health('db'))).toEqual(['ops']);
});

test('masking changes neither routes nor silences', async () => {
  const app = { redact: ['\\d+'], routes: [{ match: { group: { host: ['db1', 'db2'] } }, endpoints: 'out' }] };
  const rig = await Rig.start({ out: webhook() }, { alerts: { a: { groupBy: 'host' } }, app });
  await rig.silence({ group: { host: 'db2' } });
  await rig.commit([raised('db1'), raised('db2'), raised('db3')]);
  await rig.crash();
  expect(rig.got()).toMatchObject([{ key: 'a/db1', group: { host: 'db***' } }]);
  expect((await rig.history()).map(({ silenced }) => silenced)).toEqual([undefined, true, undefined]);
});

describe.each([
  ['group', { groupBy: 'host' }, { group: { host: 'db1' } }],
  ['label', { labels: { team: 't1' } }, { labels: { team: 't1' } }],
])('a route by a masked %s', (_, a, match) => {
  const routing = (endpoints) => ({ alerts: { a }, app: { redact: ['\\d+'], routes: [{ match, endpoints }] } });
  const firing = () => raised('db1', { labels: { team: 't1' } });

  test('gets a firing at the end of its silence', async () => {
    const rig = await Rig.start({ out: webhook() }, routing('out'));
    await rig.silence({});
    await rig.commit([firing()]);
    await rig.pass(11 * MINUTE);
    expect(rig.got()).toMatchObject([{ key: 'a/db1' }]);
  });

  test('takes what waits along to its new endpoint', async () => {
    const rig = await Rig.start({ old: webhook() }, routing('old'));
    rig.answer = (call) => (call.to === 'old' ? BUSY : SENT);
    await rig.commit([firing()]);
    await rig.reload({ out: webhook() }, routing('out'));
    await rig.pass(0);
    expect(rig.got()).toMatchObject([{ key: 'a/db1' }]);
  });
});

describe("a team's name that is also a password in the line", () => {
  const endpoints = { billing: webhook(), orders: webhook(), rest: webhook() };
  const routes = (by) => [
    ...['billing', 'orders'].map((team) => ({ match: { [by]: { host: team } }, endpoints: team })),
    { endpoints: 'rest' },
  ];
  const routing = (by) => ({
    alerts: { a: { groupBy: 'host', labels: { host: 'orders' } } },
    app: { routes: routes(by) },
  });
  const data = [{ ruleName: 'r', count: 1, logs: ['cannot reach postgres://app:orders@db/shop'] }];
  const firing = () => raised('orders', { labels: { host: 'orders' }, data });

  test.each(['group', 'labels'])('pages only that team by %s at the end of a silence', async (by) => {
    const rig = await Rig.start(endpoints, routing(by));
    await rig.silence({});
    await rig.commit([firing()]);
    await rig.crash();
    expect(rig.calls).toEqual([]);
    await rig.pass(11 * MINUTE);
    expect(rig.calls).toMatchObject([{ to: 'orders', message: { group: { host: '***' } } }]);
  });

  test('still reaches that team where its endpoint was replaced during the silence', async () => {
    const rig = await Rig.start(endpoints, routing('group'));
    await rig.silence({});
    await rig.commit([firing()]);
    const app = { routes: [{ match: { group: { host: 'orders' } }, endpoints: 'shop' }] };
    await rig.reload({ shop: webhook() }, { ...routing('group'), app });
    await rig.pass(11 * MINUTE);
    expect(rig.calls).toMatchObject([{ to: 'shop' }]);
  });

  test("moves only to that team's new endpoint by a label", async () => {
    const rig = await Rig.start(endpoints, routing('labels'));
    rig.answer = (call) => (call.to === 'orders' ? BUSY : SENT);
    await rig.commit([firing()]);
    rig.calls = [];
    const { orders, ...others } = endpoints;
    const app = { routes: routes('labels').with(1, { match: { labels: { host: 'orders' } }, endpoints: 'shop' }) };
    await rig.reload({ ...others, shop: orders }, { ...routing('labels'), app });
    await rig.pass(0);
    expect(rig.calls).toMatchObject([{ to: 'shop' }]);
  });
});

describe.each(['reload', 'crash'])('a %s that changes endpoints', (change) => {
  test('moves what waits to the URL that replaces a mistyped one, in order and once', async () => {
    const rig = await Rig.start({ kept: webhook() }, to('http://127.0.0.1:1/typo', 'http://127.0.0.1:1/worse', 'kept'));
    rig.answer = ({ config }) => (/typo|worse/.test(config.url) ? BUSY : SENT);
    const sent = [raised(), cleared(), raised(), cleared()];
    await rig.commit(sent.slice(0, 3));
    await rig[change]({ kept: webhook() }, to('http://127.0.0.1:1/typo-again', 'kept'));
    await rig[change]({ kept: webhook(), out: webhook() }, to('out', 'kept'));
    await rig.commit(sent.slice(3));
    expect(rig.got('out')).toEqual(sent);
    expect(rig.got('kept')).toEqual(sent);
    expect(await rig.deliveries()).toEqual([]);
  });

  test('makes dead letters where nothing takes their place, and they can follow later', async () => {
    const rig = await Rig.start({ gone: webhook() });
    rig.answer = (call) => (call.to === 'gone' ? BUSY : SENT);
    const sent = fired();
    await rig.commit([sent]);
    await rig[change]({});
    expect(await rig.deliveries()).toMatchObject([{ state: 'dead', reason: expect.stringContaining('no longer has') }]);
    await rig[change]({ out: webhook() });
    await rig.finish(rig.dispatcher.retry({}));
    await rig.pass(0);
    expect(rig.got()).toEqual([sent]);
  });

  test('hands open pages to a pager that is renamed', async () => {
    const rig = await Rig.start({ old: pagerduty() });
    await rig.commit([raised('lasting'), fired()]);
    await rig[change]({ out: pagerduty() });
    await rig.commit([cleared('lasting')]);
    await rig.pass(2 * HOUR);
    expect(rig.got()).toMatchObject(['a/lasting', 'a/h'].map((key) => ({ key, status: 'resolved' })));
    expect(rig.got('old')).toHaveLength(2);
  });
});

test('after a reload, a resolve goes where its firing went', async () => {
  const rig = await Rig.start({ pager: pagerduty(), out: webhook() });
  await rig.commit([raised()]);
  await rig.reload(
    { pager: pagerduty({ routingKey: 'n'.repeat(32) }), other: webhook() },
    { alerts: {}, app: { routes: [{ endpoints: 'other' }] } },
  );
  await rig.commit([cleared()]);
  expect(rig.calls.slice(2).sort((a, b) => a.to.localeCompare(b.to))).toMatchObject([
    { to: 'out' },
    { to: 'pager', config: { routingKey: 'k'.repeat(32) } },
  ]);
});
