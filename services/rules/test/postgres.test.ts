// What only a store across a network has to get right.
import { once } from 'node:events';
import net from 'node:net';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findPostgres, query, startPostgres } from '../../../tests/support/postgres.mjs';
import { Registry } from '../src/cluster/registry.ts';
import { SENDER_LOST } from '../src/health/watch.ts';
import { Postgres } from '../src/store/postgres/postgres.ts';
import { SqlStore } from '../src/store/sql-store.ts';

const commitOf = (text) => ({ source: 's', progress: {}, journal: [Buffer.from(text)], outgoing: [], now: 1 });
const journalOf = async (store) => (await store.load('s'))?.journal.map(String) ?? [];

async function open(url) {
  const db = await Postgres.open(url);
  onTestFinished(() => db.close());
  return { db, store: new SqlStore(db) };
}

/** Passes connections on. With `breaks` set, the next commit loses its connection, and `deliver` then sends it on. */
async function unreliableLink(url) {
  const link = { breaks: false, url: new URL(url) };
  const { port } = link.url;
  const sockets = [];
  const server = net.createServer((near) => {
    const far = net.connect(Number(port), '127.0.0.1');
    for (const socket of [near, far]) sockets.push(socket.on('error', () => {}));
    far.pipe(near);
    near.on('end', () => far.end());
    far.on('error', () => near.destroy());
    near.on('data', (bytes) => {
      if (!link.breaks || !bytes.includes('begin_write')) return far.write(bytes);
      far.unpipe(near);
      link.deliver = () => far.write(bytes) && once(far.resume(), 'data');
      Promise.resolve(link.breaks()).then(() => near.destroy());
      link.breaks = false;
    });
  });
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  link.url.port = server.address().port;
  return link;
}

describe.skipIf(!findPostgres())('PostgreSQL', () => {
  let postgres = null;
  beforeAll(async () => {
    postgres = await startPostgres();
    return () => postgres.close();
  }, 60_000);

  test('a commit whose answer is lost succeeds, and is there once', async () => {
    const link = await unreliableLink(await postgres.database());
    const { store } = await open(link.url.href);
    link.breaks = () => link.deliver();
    await store.commit(commitOf('one'));
    await store.commit(commitOf('two'));
    expect([link.breaks, await journalOf(store)]).toEqual([false, ['one', 'two']]);
  });

  test('a commit that is held up on its way fails, and does not land later', async () => {
    const link = await unreliableLink(await postgres.database());
    const { store } = await open(link.url.href);
    link.breaks = () => {};
    await expect(store.commit(commitOf('late'))).rejects.toThrow(/^PostgreSQL at 127.0.0.1:\d+\/store\d+: /);
    await link.deliver();
    await store.commit(commitOf('again'));
    expect(await journalOf(store)).toEqual(['again']);
  });

  test('a commit whose answer is lost in a crash waits for the server, and succeeds', async () => {
    const link = await unreliableLink(await postgres.database());
    const { store } = await open(link.url.href);
    let restarted = null;
    link.breaks = async () => {
      await link.deliver();
      await postgres.crash();
      restarted = postgres.start();
    };
    await store.commit(commitOf('one'));
    await restarted;
    expect(await journalOf(store)).toEqual(['one']);
  });

  test('a lease has one holder, and the one before is refused at the commit', async () => {
    const url = await postgres.database();
    const [a, b] = await Promise.all(
      ['a:1', 'b:1'].map(async (address) => {
        const { db, store } = await open(url);
        const registry = new Registry(db, url, address, () => {});
        onTestFinished(() => registry.leave());
        await registry.renew({});
        const take = async (lease) => {
          const token = await registry.take(lease);
          db.tokens = new Map([...(db.tokens ?? []), [lease, token]]);
          return token;
        };
        return { store, take };
      }),
    );
    const [first] = [await a.take('source s'), await a.take('delivery')];
    await a.store.commit(commitOf('a'));
    expect(await b.take('source s')).toBeUndefined();
    await expect(b.store.commit(commitOf('early'))).rejects.toThrow('taken over');

    await query(url, "UPDATE logbuddy.members SET expires_at = now() WHERE address = 'a:1'");
    expect(await b.take('source s')).toBeGreaterThan(first);
    await b.take('delivery');
    await expect(a.store.commit(commitOf('stale'))).rejects.toThrow('taken over');
    await expect(a.store.confirmLease('s')).rejects.toThrow('taken over');
    await expect(a.store.outbox.change('hook', [{ kind: 'forget', key: 'k' }])).rejects.toThrow('taken over');
    await b.store.commit(commitOf('b'));
    expect(await journalOf(b.store)).toEqual(['a', 'b']);
  });

  test('a member gets time to recover a large source, and a renewal does not take that back', async () => {
    const url = await postgres.database();
    const { db, store } = await open(url);
    const registry = new Registry(db, url, 'a:1', () => {});
    onTestFinished(() => registry.leave());
    await store.commit({ ...commitOf(''), snapshot: Array(40).fill(Buffer.alloc(1e6)) });
    const expiry = async () => (await query(url, 'SELECT expires_at FROM logbuddy.members'))[0].expires_at.getTime();
    await registry.renew({});
    const before = await expiry();
    await registry.allowRecovery('s');
    await registry.renew({});
    expect((await expiry()) - before).toBeGreaterThanOrEqual(10_000);
  });

  test.each([
    ['another, within seconds', 'b:1', 5, undefined],
    ['another, after an outage', 'b:1', 60, true],
    ['itself, after an outage', 'a:1', 60, true],
  ])('a sender that is replaced by %s', async (_, address, seconds, isLost) => {
    const url = await postgres.database();
    const { db, store } = await open(url);
    for (const registry of ['a:1', address].map((at) => new Registry(db, url, at, () => {}))) {
      onTestFinished(() => registry.leave());
      await registry.join();
      await registry.renew({});
      expect(await registry.take('delivery')).toBeGreaterThan(0);
      await query(url, `UPDATE logbuddy.members SET expires_at = now() - interval '${seconds} s'`);
    }
    expect(await store.setting(SENDER_LOST)).toBe(isLost);
  });

  test('a newer store, and a database that cannot hold every character, are refused', async () => {
    const url = await postgres.database();
    await open(url);
    await query(url, 'UPDATE logbuddy.format SET version = 99');
    await expect(open(url)).rejects.toThrow('written by a newer LogBuddy (format version 99');
    await expect(open(await postgres.database('ENCODING LATIN1 TEMPLATE template0'))).rejects.toThrow('need UTF8');
  });
});
