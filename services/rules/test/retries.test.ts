import { expect, test } from 'vitest';
import {
  BUSY,
  cleared,
  fired,
  HOUR,
  MINUTE,
  REFUSED,
  Rig,
  raised,
  range,
  SECOND,
  SENT,
  webhook,
} from './delivery-rig.ts';

const ids = (messages) => messages.map(({ id }) => id);

test('back-off doubles from a second to five minutes, and the key keeps its order', async () => {
  const rig = await Rig.start({ out: webhook() });
  rig.answer = () => (rig.calls.length < 12 ? BUSY : SENT);
  const sent = [raised(), cleared(), raised()];
  await rig.commit(sent);
  await rig.pass(HOUR);
  expect(rig.got()).toEqual(sent);
  expect(new Set(rig.calls.slice(0, 13).map(({ message }) => message.id))).toEqual(new Set([sent[0].id]));
  for (const i of range(12)) {
    const most = Math.min(SECOND * 2 ** i, 5 * MINUTE);
    expect(rig.calls[i + 1].at - rig.calls[i].at).toSatisfy((gap) => gap >= 0.75 * most && gap <= most);
  }
});

test('a message that keeps failing, or hangs, holds up only its own key', async () => {
  const rig = await Rig.start({ out: webhook(), other: webhook() });
  rig.answer = ({ to, message }) =>
    to === 'other' ? SENT : { bad: BUSY, slow: undefined, good: SENT }[message.group.host];
  await rig.commit([fired('bad'), fired('bad'), fired('slow')]);
  await rig.pass(10 * MINUTE);
  const good = fired('good');
  await rig.commit([good]);
  expect(rig.got()).toEqual([good]);
  expect(rig.got('other')).toHaveLength(4);
});

test('Retry-After pauses the whole endpoint, also across a crash, but not once its config is changed', async () => {
  const rig = await Rig.start({ out: webhook() });
  rig.answer = () => (rig.calls.length % 3 === 0 ? { ...BUSY, retryAfterMillis: 2 * MINUTE } : SENT);
  await rig.commit([fired('x')]);
  await rig.commit([fired('y')]);
  await rig.crash();
  await rig.pass(3 * MINUTE);
  expect(rig.calls.map(({ at }) => at)).toEqual([0, 2 * MINUTE, 2 * MINUTE]);
  await rig.commit([fired('z')]);
  await rig.reload({ out: webhook({ url: 'http://127.0.0.1:2/' }) });
  expect(rig.calls.at(-1)).toMatchObject({ outcome: SENT, config: { url: 'http://127.0.0.1:2/' } });
});

test('an endpoint that is down gets one probe at a time, and everything soon after it is back', async () => {
  const rig = await Rig.start({ out: webhook() });
  rig.answer = () => BUSY;
  await rig.commit(range(500).map((i) => fired(`h${i}`)));
  await rig.pass(10 * MINUTE);
  expect(rig.calls.length).toBeLessThan(100);
  expect(rig.dispatcher.senders.failing()).toMatchObject([{ endpoint: 'out', reason: 'HTTP 503' }]);
  rig.answer = () => SENT;
  await rig.pass(10 * SECOND);
  expect(new Set(ids(rig.got())).size).toBe(500);
  expect(rig.dispatcher.senders.failing()).toEqual([]);
});

test("running out of time makes dead letters of all that waited, but LogBuddy's own downtime does not count", async () => {
  const rig = await Rig.start({ out: webhook({ retryForMillis: '10m' }) });
  rig.answer = () => undefined;
  await rig.commit(range(50).map((i) => fired(`h${i % 20}`)));
  await rig.pass(HOUR);
  rig.answer = () => BUSY;
  await rig.crash();
  await rig.pass(9 * MINUTE);
  expect(await rig.store.outbox.counts()).toEqual({ pending: 50, dead: 0 });
  await rig.pass(2 * MINUTE);
  expect(await rig.store.outbox.counts()).toEqual({ pending: 0, dead: 50 });
  expect((await rig.deliveries('dead'))[0].reason).toBe('HTTP 503; given up after 10m');
});

test('a refusal is a dead letter at once, which can be sent again or purged', async () => {
  const rig = await Rig.start({ out: webhook() });
  const [one, two, three] = [fired(), fired(), fired()];
  rig.answer = ({ message }) => (message.id === three.id ? SENT : REFUSED);
  await rig.commit([one, two, three]);
  const dead = await rig.deliveries('dead');
  expect(dead).toMatchObject([{ notification: two, attempts: 1, reason: 'HTTP 400' }, { notification: one }]);
  rig.answer = () => SENT;
  expect(await rig.dispatcher.retry({ id: Number(dead[1].id) })).toBe(1);
  expect(await rig.dispatcher.purge({ state: 'dead' })).toBe(1);
  await rig.pass(MINUTE);
  expect(rig.got()).toEqual([three, one]);
  expect(await rig.deliveries()).toEqual([]);
});

test('what is purged while it waits is not sent', async () => {
  const rig = await Rig.start({ out: webhook(), other: webhook() });
  rig.answer = () => BUSY;
  await rig.commit([fired(), fired()]);
  expect(await rig.finish(rig.dispatcher.purge({ state: 'pending', endpoint: 'out' }))).toBe(2);
  rig.answer = () => SENT;
  await rig.pass(MINUTE);
  expect([rig.got('out').length, rig.got('other').length]).toEqual([0, 2]);
});

test('on a full disk sending waits, and nothing is sent twice', async () => {
  const rig = await Rig.start({ out: webhook() });
  const sent = [fired(), fired()];
  rig.answer = () => {
    rig.diskFull = rig.calls.length === 0;
    return SENT;
  };
  await rig.commit(sent);
  await rig.pass(MINUTE);
  expect(rig.got()).toEqual([sent[0]]);
  rig.diskFull = false;
  await rig.pass(MINUTE);
  expect(rig.got()).toEqual(sent);
});

test('history is bounded by age and number, and keeps what is firing or still to be sent', async () => {
  const rig = await Rig.start({ out: webhook() }, { app: { historyMillis: '1m' } });
  const [waiting, firing] = [fired('slow'), raised()];
  rig.answer = ({ message }) => ({ slow: BUSY, bad: REFUSED })[message.group.host] ?? SENT;
  await rig.commit([fired(), waiting, firing, fired('bad')]);
  await rig.pass(2 * MINUTE);
  // Each open incident keeps its newest firing.
  expect(await rig.history()).toHaveLength(3);
  await rig.pass(HOUR);
  expect(await rig.history()).toMatchObject([firing]);
  expect(await rig.incidents()).toMatchObject([{ id: firing.id }]);
  expect(await rig.deliveries()).toMatchObject([{ state: 'pending', notification: waiting }]);

  const more = range(5).map(() => fired('bad'));
  await rig.commit(more);
  expect(await rig.store.history.prune(0, { notifications: 3, deadLetters: 4 })).toBe(true);
  expect(await rig.history()).toMatchObject([firing, ...more.slice(2)]);
  expect((await rig.deliveries('dead')).map((item) => item.notification).reverse()).toMatchObject(more.slice(1));
});
