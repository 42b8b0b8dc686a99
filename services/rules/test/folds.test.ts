import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { storms } from '../src/delivery/schedule/folds.ts';
import { Waiting } from '../src/delivery/schedule/waiting.ts';
import {
  alertmanager,
  BUSY,
  cleared,
  fired,
  HOUR,
  MINUTE,
  pagerduty,
  Rig,
  raised,
  range,
  SECOND,
  SENT,
  START,
  slack,
  webhook,
} from './delivery-rig.ts';

const countOf = (messages) => messages.reduce((sum, { digest }) => sum + (digest?.count ?? 1), 0);
const storm = (count, more) => range(count).map((i) => fired(`h${i}`, more));
const timeline = (rig) =>
  rig.calls.map(({ at, message }) => [Math.floor(at / MINUTE), message.status, countOf([message])]);
const mostPerMinute = (calls) =>
  Math.max(0, ...calls.map(({ at }) => calls.filter((call) => call.at >= at && call.at < at + MINUTE).length));

describe('repeats', () => {
  test('people get one firing, then one message that counts the rest; a webhook gets all', async () => {
    const rig = await Rig.start({ out: slack(), hook: webhook() });
    await rig.commit(range(1000).map(() => fired()));
    await rig.pass(MINUTE);
    await rig.crash();
    await rig.commit([fired(), fired('other')]);
    expect((await rig.deliveries('pending')).length).toBeLessThan(5);
    await rig.pass(HOUR);
    expect(rig.calls.filter(({ to }) => to === 'out')).toMatchObject([
      { at: 0 },
      { message: { group: { host: 'other' } } },
      {
        at: 5 * MINUTE,
        message: {
          key: 'a/h',
          summary: '1000 notifications since the message before. The last: Wrong',
          digest: { reason: 'repeats' },
        },
      },
    ]);
    expect(rig.got('hook')).toHaveLength(1002);
  });

  test('a resolve goes at once, and a flapping alert ends as it stands', async () => {
    const rig = await Rig.start({ out: slack() });
    await rig.commit([raised(), cleared(), raised(), cleared(), raised()]);
    await rig.pass(6 * MINUTE);
    await rig.commit([cleared()]);
    expect(timeline(rig)).toEqual([
      [0, 'firing', 1],
      [0, 'resolved', 1],
      [5, 'firing', 3],
      [6, 'resolved', 1],
    ]);
  });

  test('reports are no repeats', async () => {
    const rig = await Rig.start({ out: slack() });
    await rig.commit(range(3).map(() => fired('h', { type: 'report', status: 'report' })));
    expect(rig.got()).toHaveLength(3);
  });
});

describe('storms', () => {
  test('what fits the limit goes out one by one', async () => {
    const rig = await Rig.start({ out: slack() });
    const sent = storm(15);
    await rig.commit(sent);
    expect(rig.got()).toEqual(sent);
  });

  test('a burst is one digest, and another alert does not wait', async () => {
    const rig = await Rig.start({ out: slack() });
    const [sent, rare] = [[...storm(900), fired('h7'), fired('h7')], fired('h', { alertName: 'b' })];
    await rig.commit([...sent, rare]);
    const [digest, other] = rig.got();
    expect(other).toEqual(rare);
    expect(digest).toMatchObject({
      alertName: 'a',
      status: 'firing',
      group: {},
      digest: { reason: 'storm', count: 902 },
    });
    expect(digest.digest.groups[0]).toEqual({ alertName: 'a', group: { host: 'h7' }, count: 3 });
    expect(digest.data[0].logs).toEqual([...sent.slice(0, 5), ...sent.slice(-5)].map(({ id }) => id));
  });

  test.each([1, 40])(
    'a lasting storm of %i a second keeps to the limit and leaves room for another alert',
    async (rate) => {
      const rig = await Rig.start({ out: slack() });
      for (const second of range(180)) {
        await rig.commit(range(rate).map((i) => fired(`${second}.${i}`)));
        if (second === 50) await rig.crash();
        if (second % 70 === 30) {
          const rare = fired(`${second}`, { alertName: 'b' });
          await rig.commit([rare]);
          expect(rig.got().at(-1)).toEqual(rare);
        }
        await rig.pass(SECOND);
      }
      await rig.pass(3 * MINUTE);
      expect(countOf(rig.got())).toBe(180 * rate + 3);
      expect(mostPerMinute(rig.calls)).toBeLessThanOrEqual(20);
    },
  );

  test('with no rate limit, only more than 100,000 waiting are folded', () => {
    const waiting = new Waiting({ audience: 'program' });
    const add = (id, alert) =>
      waiting.add({
        id,
        key: `${alert}${id % 100}`,
        source: 's',
        alert,
        status: 'firing',
        attempts: 0,
        groupKey: null,
      });
    const view = { now: 0, policy: { audience: 'program', repeatMillis: 0 }, waiting, logEntryOf: () => undefined };
    for (const id of range(100_000)) add(id, id < 5 ? 'b' : 'a');
    expect(storms(view, Infinity)).toEqual([]);
    add(100_000, 'b');
    expect(storms(view, Infinity).map(({ members }) => [members[0].alert, members.length])).toEqual([['a', 99_995]]);
  });

  test('one group that flaps past the limit still pages', async () => {
    const rig = await Rig.start({ out: pagerduty({ repeatMillis: 0 }) });
    await rig.commit(range(50).flatMap(() => [raised(), cleared()]));
    await rig.pass(MINUTE);
    expect(timeline(rig)).toEqual([
      [0, 'firing', 99],
      [0, 'resolved', 1],
    ]);
  });

  test('a pager hears by name of the end of each page that it holds', async () => {
    const rig = await Rig.start({ out: pagerduty({ maxPerMinute: 10 }) });
    await rig.commit([raised('first')]);
    await rig.commit(range(100).map((i) => raised(`h${i}`)));
    await rig.pass(2 * HOUR);
    await rig.commit([cleared('first'), ...range(100).map((i) => cleared(`h${i}`))]);
    await rig.pass(2 * HOUR);
    const [first, digest, ...rest] = rig.got();
    expect(rest).toMatchObject([first, digest].map(({ key }) => ({ key, status: 'resolved' })));
    expect(rig.calls[3].at).toBeGreaterThan(2 * HOUR);
    expect(await rig.deliveries()).toEqual([]);
  });
});

describe('pagers', () => {
  test('an alert with no resolve is closed after an hour of quiet, and one that is still firing is not', async () => {
    const rig = await Rig.start({ out: pagerduty() });
    await rig.commit([fired(), raised('lasting')]);
    await rig.pass(30 * MINUTE);
    await rig.commit([fired()]);
    await rig.crash();
    await rig.pass(3 * HOUR);
    expect(timeline(rig)).toEqual([
      [0, 'firing', 1],
      [0, 'firing', 1],
      [30, 'firing', 1],
      [90, 'resolved', 1],
    ]);
    expect(rig.got().at(-1).key).toBe('a/h');
    expect((await rig.store.outbox.memory('out')).notificationLog).toMatchObject([{ key: 'a/lasting' }]);
  });

  test('a closing that a crash cuts off comes again under the same id, and a later firing follows it', async () => {
    const rig = await Rig.start({ out: pagerduty({ resolveAfterMillis: '10m' }) });
    await rig.commit([fired()]);
    rig.answer = () => BUSY;
    await rig.pass(11 * MINUTE);
    await rig.crash();
    await rig.commit([fired()]);
    rig.answer = () => SENT;
    await rig.pass(MINUTE);
    expect(new Set(rig.calls.slice(1, -1).map(({ message }) => message.id)).size).toBe(1);
    expect(rig.got().map(({ status }) => status)).toEqual(['firing', 'resolved', 'firing']);
  });

  test('Alertmanager is reminded every minute while an alert fires, and of its resolve for five', async () => {
    const rig = await Rig.start({ out: alertmanager() });
    await rig.commit(range(150).map((i) => raised(`h${i}`)));
    await rig.pass(150 * SECOND);
    await rig.crash();
    await rig.commit([cleared('h0')]);
    await rig.pass(10 * MINUTE);
    const heard = (key) =>
      rig.reminders.flatMap(({ at, messages }) =>
        messages.filter((m) => m.key === key).map((m) => `${Math.floor(at / SECOND)} ${m.status}`),
      );
    expect(heard('a/h0')).toEqual([
      ...[60, 120, 150].map((at) => `${at} firing`),
      ...[210, 270, 330, 390].map((at) => `${at} resolved`),
    ]);
    expect(heard('a/h149')).toHaveLength(13);
  });
});

describe('backfill', () => {
  const old = (more) => ({ timestamp: new Date(START - 5 * HOUR).toISOString(), backfill: true, ...more });

  test('readers get one digest of it, pagers none, and webhooks all', async () => {
    const rig = await Rig.start({ out: slack(), pager: pagerduty(), manager: alertmanager(), hook: webhook() });
    rig.backfilling = true;
    await rig.commit(storm(150, old()));
    await rig.pass(MINUTE);
    await rig.crash();
    const live = fired();
    await rig.commit([fired('h', old({ alertName: 'b' })), live]);
    rig.backfilling = false;
    await rig.pass(MINUTE);
    expect(rig.got()).toMatchObject([
      live,
      { backfill: true, alertName: 'several alerts', digest: { reason: 'backfill', count: 151 } },
    ]);
    expect([...rig.got('pager'), ...rig.got('manager')]).toEqual([live, live]);
    expect(rig.got('hook').filter(({ backfill }) => backfill)).toHaveLength(151);
  });
});

test('through any outages, crashes and reloads, each notification is told once, in order, within the limit', async () => {
  const step = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        events: fc.array(fc.tuple(fc.constantFrom('a', 'b'), fc.nat(12)), { maxLength: 40, size: 'max' }),
      }),
    },
    { weight: 3, arbitrary: fc.record({ pass: fc.constantFrom(SECOND, 20 * SECOND, 2 * MINUTE) }) },
    { weight: 2, arbitrary: fc.record({ mood: fc.constantFrom('well', 'busy', 'hanging') }) },
    fc.record({ event: fc.constantFrom('crash', 'reload') }),
  );
  const endpoints = (version) => {
    const common = { headers: { version: `${version}` } };
    const limits = { ...common, maxPerMinute: 6, repeatMillis: '1m' };
    return {
      hook: webhook(common),
      slow: webhook({ ...common, maxPerMinute: 6 }),
      chat: slack(limits),
      pager: pagerduty({ ...limits, resolveAfterMillis: '3m' }),
    };
  };
  const property = fc.asyncProperty(fc.array(step, { maxLength: 25, size: 'max' }), async (steps) => {
    const rig = await Rig.start(endpoints(0));
    const firing = new Set();
    const all = [];
    const commit = (notifications) => all.push(...notifications) && rig.commit(notifications);
    // `a` is a count alert, and `b` a metric whose groups fire and resolve in turn.
    const next = ([alertName, host]) => {
      if (alertName === 'a') return fired(`${host}`);
      return firing.delete(host)
        ? cleared(`${host}`, { alertName })
        : firing.add(host) && raised(`${host}`, { alertName });
    };
    try {
      for (const [i, { events, pass, mood, event }] of steps.entries()) {
        if (events) await commit(events.map(next));
        if (pass) await rig.pass(pass);
        if (mood) rig.answer = () => ({ well: SENT, busy: BUSY })[mood];
        if (event) await rig[event](endpoints(i));
      }
      rig.answer = () => SENT;
      await rig.crash();
      await commit([...firing].map((host) => next(['b', host])));
      await rig.pass(20 * MINUTE);

      expect(await rig.deliveries()).toEqual([]);
      for (const key of new Set(all.map((one) => one.key))) {
        expect(rig.got('hook').filter((one) => one.key === key)).toEqual(all.filter((one) => one.key === key));
      }
      for (const to of ['slow', 'chat', 'pager']) {
        const calls = rig.calls.filter((call) => call.to === to);
        expect(mostPerMinute(calls)).toBeLessThanOrEqual(6);
        // Whatever was tried may have arrived, so it counts here, and must have got through in the end.
        const tried = new Map(calls.map(({ message }) => [message.id, message]));
        if (to !== 'pager') expect(countOf([...tried.values()])).toBe(all.length);
        if (to !== 'pager') expect(rig.got(to)).toHaveLength(tried.size);
        const lastWords = new Map(rig.got(to).map(({ key, status }) => [key, status]));
        if (to === 'pager') expect([...lastWords.values()]).not.toContain('firing');
        // A pager is not told of a flap that was over before its turn, so only `a` must add up there.
        const ofA = (messages) => countOf(messages.filter((one) => one.alertName === 'a' && one.status === 'firing'));
        expect(ofA([...tried.values()])).toBe(ofA(all));
        expect(new Set(rig.got(to).map((one) => one.alertName))).toEqual(new Set(all.map((one) => one.alertName)));
      }
    } finally {
      await rig.close();
    }
  });
  await fc.assert(property, { numRuns: cases(12) });
});
