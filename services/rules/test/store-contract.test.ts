// One contract, on both databases.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { findPostgres, startPostgres } from '../../../tests/support/postgres.mjs';
import { step } from '../src/delivery/incidents/step.ts';
import { Database } from '../src/store/database.ts';
import { Postgres } from '../src/store/postgres/postgres.ts';
import { SqlStore } from '../src/store/sql-store.ts';
import { admitted, eventOf, worldAt } from './admitted.ts';
import { cleared, fired, raised, range } from './delivery-rig.ts';

const AWKWARD = "it's \\' a \\\\ ? $1 $& ; -- é 😀 \n";
const HOUR = 3_600_000;
const at = (time) => ({ timestamp: new Date(time).toISOString() });
const out = (message) => ({ message, endpoints: ['hook'], silenced: false });
const commitOf = ({ outgoing = [], ...more }) => ({
  sources: [{ source: 's', progress: { epoch: 1 }, ...more }],
  outgoing,
  now: 1,
});
const idsOf = ({ items }) => items.map(({ id }) => id);

const hasPostgres = findPostgres();
let postgres = null;
beforeAll(async () => {
  postgres = hasPostgres && (await startPostgres());
});
afterAll(() => postgres?.close());

/** Each makes an empty store, and returns what opens it. */
const DATABASES = {
  async SQLite() {
    const dir = mkdtempSync(join(tmpdir(), 'logbuddy-store-'));
    onTestFinished(() => rmSync(dir, { recursive: true }));
    return async () => new Database(dir);
  },
  async PostgreSQL() {
    const url = await postgres.database();
    return () => Postgres.open(url);
  },
};

for (const [name, create] of Object.entries(DATABASES)) {
  describe.skipIf(name === 'PostgreSQL' && !hasPostgres)(name, () => {
    let [open, store, history, outbox] = [];
    beforeEach(async () => {
      open = await create();
      store = new SqlStore(await open());
      ({ history, outbox } = store);
      return () => store.close();
    });

    test("a stream's batches stay until their reader has spent them, or their source writes it no more", async () => {
      const batch = (stream, seq) => ({ stream, seq, header: AWKWARD, entries: Buffer.from([0, seq]) });
      const change = (source, streams) =>
        store.commit(commitOf({ source, streams: { written: [], spent: [], ...streams } }));
      const read = (stream, after = 0, upTo = 9, limit = 9) => store.streams.read('s', stream, after, upTo, limit);
      await change('s', { written: [batch('a', 1), batch('b', 2), batch('a', 3), batch('a', 4)] });
      expect([await read('a', 1, 3), await read('a', 0, 9, 1)]).toEqual([[batch('a', 3)], [batch('a', 1)]]);
      await change('s\talert', { spent: [{ source: 's', stream: 'a', seqs: [1, 4] }], kept: [] });
      await change('s', { kept: ['a'] });
      expect([await read('a'), await read('b')]).toEqual([[batch('a', 3)], []]);
    });

    test('a commit comes back whole after a restart, whatever its text and bytes', async () => {
      const [snapshot, journal] = [range(10).map(() => randomBytes(1 << 20)), Buffer.from([0, 39, 92, 0])];
      const positions = { [AWKWARD]: { at: `${AWKWARD}\0\ud800` }, moved: 1, gone: 2 };
      await store.commit(commitOf({ source: AWKWARD, positions, journal: Buffer.from('old') }));
      await store.commit(commitOf({ source: AWKWARD, snapshot }));
      await store.commit(
        commitOf({ source: AWKWARD, progress: { epoch: 3 }, positions: { moved: 5, gone: null }, journal }),
      );
      await store.close();
      store = new SqlStore(await open());
      const saved = await store.load(AWKWARD);
      expect([saved.progress, saved.journal]).toEqual([{ epoch: 3 }, [journal]]);
      expect(Buffer.concat(saved.snapshot).equals(Buffer.concat(snapshot))).toBe(true);
      expect(await store.positions(AWKWARD)).toEqual({ [AWKWARD]: positions[AWKWARD], moved: 5 });
      expect([await store.sourceNames(), await store.load('other')]).toEqual([[AWKWARD], undefined]);
      await store.commit(commitOf({ source: AWKWARD, positions: { fresh: 0 }, freshPositions: true }));
      expect(await store.positions(AWKWARD)).toEqual({ fresh: 0 });
    });

    test('a commit that fails at its end leaves nothing', async () => {
      const outgoing = [out(fired()), out(fired('h', { id: null }))];
      const snapshot = range(10).map(() => Buffer.alloc(1 << 20));
      await expect(store.commit(commitOf({ positions: { a: 1 }, snapshot, outgoing }))).rejects.toThrow(/null/i);
      expect([await store.load('s'), await store.positions('s'), await history.end()]).toEqual([undefined, {}, 0]);
      expect(await outbox.counts()).toEqual({ pending: 0, dead: 0 });
    });

    test('a commit that fails within a statement of many rows leaves nothing, and the next one is stored', async () => {
      const storm = (bad) => range(70).map((i) => out(fired(`${i}`, i === bad ? { id: null } : {})));
      await expect(store.commit(commitOf({ positions: { a: 1 }, outgoing: storm(50) }))).rejects.toThrow(/null/i);
      expect([await store.positions('s'), await history.end()]).toEqual([{}, 0]);
      await store.commit(commitOf({ outgoing: storm() }));
      expect([await history.count({}), await outbox.counts()]).toEqual([70, { pending: 70, dead: 0 }]);
    });

    test('changes to a setting that overlap are all kept', async () => {
      const add = (n) => store.changeSetting('list', (list = []) => [...new Set([...list, n])]);
      await Promise.all(range(6).map(add));
      expect((await store.setting('list')).toSorted()).toEqual(range(6));
      await store.setSetting('list', null);
      expect([await store.setting('list'), await store.setting('other')]).toEqual([null, undefined]);
    });

    test('history is filtered, paged and counted', async () => {
      const messages = range(12).map((i) =>
        fired('h', { id: `m${i}`, alertName: 'ab'[i % 2], summary: `${AWKWARD}\0`, ...at(HOUR * (100 + (i >> 2))) }),
      );
      await history.record(
        messages.slice(0, 5).map((message) => out(message)),
        1,
      );
      await store.commit(commitOf({ outgoing: messages.slice(5).map((message) => out(message)) }));
      const first = await history.page({ alertName: 'b', limit: 4 });
      expect(idsOf(first)).toEqual(['m11', 'm9', 'm7', 'm5']);
      expect(await history.page({ alertName: 'b', limit: 4, cursor: Number(first.next) })).toEqual({
        items: [messages[3], messages[1]],
        next: null,
        cursor: expect.any(String),
      });
      expect(idsOf(await history.page({ from: 101 * HOUR, to: 102 * HOUR, limit: 9 }))).toEqual([
        'm7',
        'm6',
        'm5',
        'm4',
      ]);
      for (const filter of [{ source: `${AWKWARD}\0` }, { from: 200 * HOUR }, { active: true }])
        expect(idsOf(await history.page({ ...filter, limit: 9 }))).toEqual([]);
      expect(
        await history.timelineCounts({ alertName: 'a', from: 101 * HOUR, to: 104 * HOUR, stepMillis: HOUR }),
      ).toEqual([101, 102].map((hour) => ({ start: hour * HOUR, status: 'firing', severity: 'error', count: 2 })));
      const counts = [{}, { alertName: 'b', from: 101 * HOUR - 1, to: 102 * HOUR + 1 }, { active: true }];
      expect(await Promise.all(counts.map((query) => history.count(query)))).toEqual([12, 4, 0]);
      expect(await history.span()).toEqual({ from: 100 * HOUR, to: 103 * HOUR });
      const partial = { from: 101 * HOUR - 1, to: 102 * HOUR + 1, stepMillis: HOUR };
      expect(await history.timelineCounts({ ...partial, alertName: 'b' })).toMatchObject([{ count: 2 }, { count: 2 }]);
      expect(await history.timelineCounts({ ...partial, active: true })).toEqual([]);
      const end = await history.end();
      expect(await history.after(end - 1, 5)).toEqual([{ place: end, notification: messages[11] }]);
      await history.add([{ id: 'm2', aiOverview: 'In short' }]);
      expect(await history.find('m2')).toMatchObject({
        ...{ notification: { aiOverview: 'In short' }, active: false },
        deliveries: [{ endpoint: 'hook', state: 'pending', attempts: 0 }],
      });
    });

    test('incidents are opened, counted, found, changed and ended', async () => {
      const { incidents } = store;
      const record = async (messages, now, hold) => history.record(await admitted(store, messages, now, hold), now);
      const [loud, quiet] = [raised('loud'), raised('quiet')];
      const counted = () => range(40).map((i) => fired(`${i}`, { alertName: 'b' }));
      await record([loud, ...counted()], 1);
      await record([quiet], 2, { by: 'silence', id: AWKWARD });
      const repeats = counted();
      await record(repeats, 3);
      expect(idsOf(await history.page({ active: true, limit: 9 }))).toEqual([quiet.id, loud.id]);
      expect([await incidents.anyLasting('s', 'a'), await incidents.anyLasting('s', 'b')]).toEqual([true, false]);
      expect(await incidents.page({ state: 'open', alertName: 'b', limit: 1 })).toMatchObject({
        items: [{ incident: { count: 2, firedAt: 3 }, firing: { id: repeats[39].id } }],
        total: 40,
      });
      expect([await incidents.nextDue(0), await incidents.nextDue(2 * HOUR)]).toEqual([HOUR + 1, Infinity]);
      await incidents.shift(['s'], -1);
      expect(await incidents.seqs({ dueBy: HOUR })).toHaveLength(40);

      const [held] = await incidents.at(await incidents.seqs('held'));
      const { incident, update } = step(held.incident, eventOf('review', held.firing), worldAt(4));
      await incidents.save([{ ...held, incident, ...update }], [], 4, {});
      expect(await history.find(quiet.id)).toMatchObject({ active: true, deliveries: [{ endpoint: 'hook' }] });
      expect([await incidents.seqs('held'), (await history.find(quiet.id)).notification.silenced]).toEqual([
        [],
        undefined,
      ]);

      await record([cleared('loud')], 5);
      expect(await incidents.current([loud.key, quiet.key])).toEqual(new Map([[quiet.key, incident]]));
      expect(await incidents.find([loud.id, 'other'])).toMatchObject([{ incident: { state: 'resolved' } }]);
      expect([await incidents.ofAlert('s', 'a', 9), await incidents.ofAlert('s', 'a', 9, -1)]).toMatchObject([
        [{}],
        [{}, {}],
      ]);
      for (const [filter, total] of [
        [{}, 42],
        [{ state: 'resolved', source: 's' }, 1],
        [{ groupKey: 'none' }, 0],
      ])
        expect((await incidents.page({ ...filter, limit: 1 })).total).toBe(total);
    });

    test('each change to the outbox is kept', async () => {
      const messages = range(4).map(() => fired());
      await history.record(
        messages.map((message) => out(message)),
        1,
      );
      const [a, b, c, d] = (await outbox.waiting('hook', 0, 9)).map(({ id }) => id);
      const [digest, closing] = [fired('h', { digest: { reason: 'storm' } }), cleared('x')];
      const logEntry = { key: 'k', firedAt: 5 };
      await outbox.change('hook', [
        { kind: 'attempt', id: a, attempts: 3 },
        { kind: 'fail', id: a, failingSince: 7, reason: 'busy' },
        { kind: 'copy', id: a, to: { endpoint: 'successor' }, key: 'k', now: 8 },
        { kind: 'readdress', id: a, endpoints: ['successor'] },
        { kind: 'remove', ids: [b], ending: 'folded', into: c },
        { kind: 'join', id: a, groupKey: 'group' },
        { kind: 'replace', id: c, message: digest, groupKey: null, createdAt: 1 },
        { kind: 'bury', ids: [d], reason: 'refused' },
        { kind: 'lose', message: closing, now: 9, reason: AWKWARD },
        { kind: 'logEntry', logEntry: { key: 'k' }, message: digest },
        { kind: 'logEntry', logEntry },
        { kind: 'logEntry', logEntry: { key: 'gone' } },
        { kind: 'forget', key: 'gone' },
        ...[1, 2].map((pausedUntil) => ({ kind: 'rateLimiter', state: { pausedUntil } })),
      ]);
      expect(await outbox.waiting('hook', 0, 9)).toMatchObject([
        { id: a, attempts: 3, failingSince: 7, digest: null, key: 'group' },
        { id: c, messageId: digest.id, digest: 'storm' },
      ]);
      expect(await outbox.waiting('successor', 0, 9)).toMatchObject([
        { messageId: messages[0].id, attempts: 1, createdAt: 8 },
      ]);
      expect([await outbox.messages([c, a]), await outbox.addressees(a)]).toEqual([
        [messages[0], digest],
        ['successor'],
      ]);
      await expect(outbox.messages([b])).rejects.toThrow('no longer');
      expect(await outbox.memory('hook')).toEqual({ notificationLog: [logEntry], rateLimiter: { pausedUntil: 2 } });
      expect([await outbox.loggedMessages('hook', ['k']), await outbox.endpoints()]).toEqual([
        [digest],
        ['hook', 'successor'],
      ]);
      expect((await history.find(messages[1].id)).deliveries).toMatchObject([
        { state: 'folded', digest: { messageId: digest.id, state: 'pending' } },
      ]);
      expect(await outbox.deadLetters()).toEqual([
        { source: 's', alert: 'a', endpoint: 'hook', count: 2, reason: AWKWARD },
      ]);
      expect((await outbox.page({ state: 'dead', limit: 1 })).items).toMatchObject([
        { notification: closing, attempts: 1 },
      ]);

      await outbox.revive([d], [], 20);
      expect(await outbox.waiting('hook', c, 9)).toMatchObject([{ id: d, createdAt: 20 }]);
      expect([await outbox.purge({ endpoint: 'hook', state: 'pending' }), await outbox.purge({ id: b })]).toEqual([
        3, 0,
      ]);
      expect(await outbox.counts()).toEqual({ pending: 1, dead: 1 });
    });

    test('pruning keeps what is firing, and the messages that still wait', async () => {
      const [lasting, waiting, dead, recent] = [raised('h'), fired('i'), fired('j'), fired('k')].map((one) => ({
        ...one,
        ...at(0),
      }));
      await history.record([...(await admitted(store, [lasting], 1)), out(waiting), out(dead)], 1);
      await history.record([out(recent)], 9);
      const ids = (await outbox.waiting('hook', 0, 9)).map(({ id }) => id);
      await outbox.change('hook', [{ kind: 'bury', ids: [ids[2]], reason: 'refused' }]);
      const most = { notifications: 100, deadLetters: 100 };
      expect([await history.prune(5, most), await history.prune(5, most)]).toEqual([true, false]);
      expect(idsOf(await history.page({ limit: 9 }))).toEqual([recent.id, lasting.id]);
      expect([await outbox.messages([ids[1]]), await outbox.counts()]).toEqual([[waiting], { pending: 3, dead: 0 }]);
      expect(await history.timelineCounts({ from: 0, to: HOUR, stepMillis: HOUR })).toMatchObject([{ count: 2 }]);
    });

    test('of commits that overlap, ids become visible in order', async () => {
      const commits = range(40).map((i) =>
        store.commit(commitOf({ source: `s${i % 8}`, outgoing: range(1 + (i % 7)).map(() => out(fired())) })),
      );
      let isDone = false;
      const done = Promise.all(commits).finally(() => (isDone = true));
      const seen = [];
      for (let isLast = false; !isLast; ) {
        isLast = isDone;
        seen.push(...(await outbox.waiting('hook', seen.at(-1)?.id ?? 0, 1000)));
      }
      await done;
      expect(seen.length).toBe((await outbox.counts()).pending);
      const messages = await outbox.messages(seen.map(({ id }) => id));
      expect(messages.map(({ id }) => id)).toEqual(seen.map(({ messageId }) => messageId));
    });
  });
}
