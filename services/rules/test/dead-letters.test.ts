import { describe, expect, test, vi } from 'vitest';
import {
  BUSY,
  cleared,
  fired,
  HOUR,
  MINUTE,
  pagerduty,
  REFUSED,
  Rig,
  raised,
  range,
  SECOND,
  SENT,
  slack,
  webhook,
} from './delivery-rig.ts';

const statuses = (messages) => messages.map(({ status }) => status);

/** Commits each notification in turn. The endpoint refuses those whose letter in `answers` is `x`. */
async function play(rig, answers, notifications) {
  for (const [i, notification] of notifications.entries()) {
    rig.answer = () => (answers[i] === 'x' ? REFUSED : SENT);
    await rig.commit([notification]);
    await rig.pass(SECOND);
  }
  rig.answer = () => SENT;
  rig.calls = [];
}

describe.each([
  ['alone', {}],
  ['in a group', { groupBy: 'alertName', groupWaitMillis: 0 }],
])('a dead letter that is sent again, %s', (_, keys) => {
  test.each([
    ['x', ['firing'], ['firing']],
    ['x.', [], []],
    ['.x', ['resolved'], ['resolved']],
    ['xx', ['firing', 'resolved'], []],
    ['.x.', [], []],
    ['xxx', ['firing', 'resolved', 'firing'], ['firing', 'firing']],
  ])('after firings and resolves that went %j gives a webhook %j and a pager %j', async (answers, toHook, toPager) => {
    const rig = await Rig.start({ out: webhook(keys), pager: pagerduty({ ...keys, repeatMillis: 0 }) });
    await play(rig, answers, [raised(), cleared(), raised()].slice(0, answers.length));
    await rig.retry();
    expect([statuses(rig.got()), statuses(rig.got('pager'))]).toEqual([toHook, toPager]);
    expect(await rig.deliveries()).toEqual([]);
  });
});

test('a dead firing of an alert that does not resolve is sent however old, unless a person has resolved it', async () => {
  const rig = await Rig.start({ out: webhook() });
  const [kept, resolved] = [fired('kept'), fired('resolved')];
  await play(rig, 'xx', [kept, resolved]);
  await rig.respond('resolve', resolved.id);
  await rig.pass(61 * MINUTE);
  rig.calls = [];
  await rig.retry();
  expect(rig.got()).toEqual([kept]);
  expect((await rig.store.history.find(resolved.id)).deliveries).toMatchObject([{ state: 'outdated' }]);
});

test("a dead letter's attempts rise each time", async () => {
  const rig = await Rig.start({ out: webhook() });
  rig.answer = () => REFUSED;
  await rig.commit([fired()]);
  for (const _ of range(3)) await rig.retry();
  expect(await rig.deliveries()).toMatchObject([{ state: 'dead', attempts: 4 }]);
});

describe.each(['reload', 'crash'])('a %s that points an alert at another endpoint of the config', (change) => {
  const endpoints = { old: webhook(), out: webhook() };
  const byAlert = (id) => ({ alerts: { a: { alertEndpoints: id }, b: { alertEndpoints: 'old' } } });
  const byRoute = (id) => ({
    alerts: { a: { groupBy: 'host' }, b: { alertEndpoints: 'old' } },
    app: { routes: [{ match: { group: { host: ['dead', 'waiting', 'told'] } }, endpoints: id }, { endpoints: 'old' }] },
  });

  test.each([byAlert, byRoute])('moves its waiting and dead letters, and resolves at both (%#)', async (config) => {
    const rig = await Rig.start(endpoints, config('old'));
    const [dead, waiting, other] = [fired('dead'), raised('waiting'), fired('h', { alertName: 'b' })];
    await play(rig, 'x.', [dead, raised('told')]);
    rig.answer = ({ to }) => (to === 'old' ? BUSY : SENT);
    await rig.commit([waiting, other]);
    await rig[change](endpoints, config('out'));
    await rig.retry();
    rig.answer = () => SENT;
    const ends = [cleared('waiting'), cleared('told')];
    await rig.commit(ends);
    await rig.pass(MINUTE);
    expect(rig.got()).toEqual([waiting, dead, ...ends]);
    expect(new Set(rig.got('old'))).toEqual(new Set([other, ends[1]]));
  });
});

test.each([-2 * HOUR, 2 * HOUR])('waits keep their length when the wall clock steps by %i ms', async (step) => {
  const rig = await Rig.start({
    failing: webhook({ retryForMillis: '1h' }),
    chat: slack(),
    grouped: webhook({ groupBy: 'alertName' }),
    limited: webhook({ maxPerMinute: 1 }),
  });
  rig.answer = ({ to }) => (to === 'failing' ? BUSY : SENT);
  await rig.commit([fired()]);
  await rig.commit([fired()]);
  rig.calls = [];
  vi.setSystemTime(Date.now() + step);
  await rig.pass(10 * SECOND);
  expect(rig.calls.map(({ to }) => to)).toEqual(Array(3).fill('failing'));
  await rig.pass(5 * MINUTE);
  const times = (id) => rig.calls.filter(({ to }) => to === id).map(({ at }) => at - step);
  expect(['chat', 'grouped', 'limited'].map(times)).toEqual([[5 * MINUTE], [30 * SECOND], [61 * SECOND]]);
  expect(await rig.deliveries('dead')).toEqual([]);
});

test('a delivery says why it waits', async () => {
  const rig = await Rig.start({
    retry: webhook(),
    repeat: slack(),
    group: webhook({ groupBy: 'alertName' }),
    'rate-limit': webhook({ maxPerMinute: 1 }),
  });
  rig.answer = ({ to }) => (to === 'retry' ? BUSY : SENT);
  for (const _ of range(2)) await rig.commit([fired()]);
  const oldestFirst = (await rig.deliveries()).reverse();
  await rig.dispatcher.explainWaits(oldestFirst);
  for (const id of ['retry', 'repeat', 'group', 'rate-limit'])
    expect(oldestFirst.find(({ endpoint }) => endpoint === id).waiting.why).toBe(id);
});
