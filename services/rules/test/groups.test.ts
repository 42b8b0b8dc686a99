import { expect, test } from 'vitest';
import {
  alertmanager,
  BUSY,
  cleared,
  fired,
  MINUTE,
  pagerduty,
  Rig,
  raised,
  range,
  SECOND,
  SENT,
  slack,
  webhook,
} from './delivery-rig.ts';

const byAlert = { groupBy: 'alertName' };
const hosts = (count, make) => range(count).map((i) => make(`h${i}`));
const told = (rig, to) =>
  rig
    .got(to)
    .map(({ status, acknowledged, digest }) => (acknowledged ? 'acknowledged' : `${status} ${digest?.count ?? ''}`));

test.each([pagerduty, slack, webhook])(
  'forty hosts are one message, which resolves with the last (%#)',
  async (type) => {
    const rig = await Rig.start({ out: type(byAlert) }, { app: { publicUrl: 'http://logs.test' } });
    await rig.commit(hosts(30, raised));
    await rig.pass(20 * SECOND);
    await rig.commit(hosts(40, raised).slice(30));
    await rig.crash();
    await rig.pass(MINUTE);
    const [first] = rig.got();
    expect(rig.calls).toMatchObject([
      { at: 30 * SECOND, message: { digest: { reason: 'group', count: 40 }, group: {} } },
    ]);
    expect(first.incidentUrl).toBe(`http://logs.test/?groupKey=${first.key}`);
    expect(await rig.incidents({ groupKey: first.key })).toHaveLength(40);

    await rig.commit([raised('late'), ...hosts(40, cleared)]);
    await rig.crash();
    await rig.pass(MINUTE);
    expect(rig.got().map(({ status }) => status)).not.toContain('resolved');
    await rig.commit([cleared('late')]);
    expect(rig.got().at(-1).status).toBe('resolved');
    expect(new Set(rig.got().map(({ key }) => key))).toEqual(new Set([first.key]));
    expect(await rig.deliveries()).toEqual([]);
  },
);

test('groups go by the values before masking, across alerts, and one firing alone keeps its words', async () => {
  const rig = await Rig.start({ out: webhook({ groupBy: 'group.host' }) }, { app: { redact: ['\\d+'] } });
  await rig.commit([raised('db1'), raised('db2'), raised('db1', { alertName: 'b', severity: 'critical' })]);
  await rig.pass(MINUTE);
  expect(rig.got()).toMatchObject([
    { alertName: 'several alerts', severity: 'critical', group: { host: 'db***' }, digest: { count: 2 } },
    { alertName: 'a', summary: 'Wrong', digest: { count: 1 } },
  ]);
});

test('a group that is over within its wait still opens its page, and closes it', async () => {
  const rig = await Rig.start({ out: pagerduty(byAlert) });
  await rig.commit([...hosts(2, raised), ...hosts(2, cleared)]);
  await rig.pass(MINUTE);
  expect(told(rig)).toEqual(['firing 2', 'resolved 1']);
});

test("a group's page is acknowledged with the last of its incidents", async () => {
  const rig = await Rig.start({ out: pagerduty(byAlert) });
  const firings = hosts(3, raised);
  await rig.commit(firings);
  await rig.pass(MINUTE);
  await rig.respond('acknowledge', firings[0].id, firings[1].id);
  await rig.crash();
  expect(told(rig)).toEqual(['firing 3']);
  await rig.respond('acknowledge', firings[2].id);
  expect(told(rig)).toEqual(['firing 3', 'acknowledged']);
  expect(rig.got()[1].key).toBe(rig.got()[0].key);
});

test('a page of alerts that do not resolve closes when the last has been quiet, and not while one lasts', async () => {
  const rig = await Rig.start({ out: pagerduty({ ...byAlert, resolveAfterMillis: '10m' }) });
  await rig.commit([fired('x'), raised('y', { alertName: 'b' })]);
  await rig.pass(7 * MINUTE);
  await rig.commit([fired('z')]);
  await rig.pass(30 * MINUTE);
  const ends = rig.calls.filter(({ message }) => message.status === 'resolved');
  expect(ends).toMatchObject([{ at: 17 * MINUTE, message: { alertName: 'a' } }]);
});

test('Alertmanager gets the same labels for a group, whoever joins it', async () => {
  const rig = await Rig.start({ out: alertmanager({ groupBy: 'source' }) });
  const other = { alertName: 'b', severity: 'critical' };
  for (const notifications of [[raised('x')], [raised('y', other)], [cleared('x'), cleared('y', other)]]) {
    await rig.commit(notifications);
    await rig.pass(MINUTE);
  }
  expect(rig.got()).toMatchObject(Array(3).fill({ alertName: 'a', severity: 'error', group: { host: 'x' } }));
});

test('a renamed pager closes the group that the old name opened', async () => {
  const rig = await Rig.start({ old: pagerduty(byAlert) });
  await rig.commit(hosts(2, raised));
  await rig.pass(MINUTE);
  await rig.crash({ out: pagerduty(byAlert) });
  await rig.commit(hosts(2, cleared));
  expect(rig.got()).toMatchObject([{ status: 'resolved', key: rig.got('old')[0].key }]);
});

test('a notification shows what became of its digest, however often that was folded again', async () => {
  const rig = await Rig.start({ out: webhook(byAlert) });
  const firings = hosts(450, fired);
  for (const i of range(3)) await rig.commit(firings.slice(150 * i, 150 * (i + 1)));
  rig.answer = () => BUSY;
  await rig.pass(30 * SECOND);
  const receipts = () =>
    Promise.all([0, 149, 449].map(async (i) => (await rig.store.history.find(firings[i].id)).deliveries));
  const messageId = rig.calls[0].message.id;
  const digest = { messageId, state: 'pending', reason: 'HTTP 503', attempts: 1 };
  expect(await receipts()).toMatchObject(Array(3).fill([{ state: 'folded', digest }]));
  rig.answer = () => SENT;
  await rig.pass(MINUTE);
  expect(await receipts()).toMatchObject(
    Array(3).fill([{ state: 'folded', digest: { messageId, state: 'sent', attempts: 2 } }]),
  );
  expect(told(rig)).toEqual(['firing 450']);
});
