// What only a store across a network has to get right.
import { once } from 'node:events';
import net from 'node:net';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findPostgres, query, startPgBouncer, startPostgres } from '../../../tests/support/postgres.mjs';
import { findProgram } from '../../../tests/support/programs.mjs';
import { Registry } from '../src/cluster/registry.ts';
import { SENDER_LOST } from '../src/health/watch.ts';
import { Postgres } from '../src/store/postgres/postgres.ts';
import { SqlStore } from '../src/store/sql-store.ts';

const pgbouncer = findProgram('pgbouncer');
const commitOf = (text, more) => ({
  sources: [{ source: 's', progress: {}, journal: Buffer.from(text), ...more }],
  outgoing: [],
  now: 1,
});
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
  });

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
    await store.commit(commitOf('', { snapshot: Array(40).fill(Buffer.alloc(1e6)) }));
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

  describe.skipIf(!pgbouncer)('behind PgBouncer', () => {
    async function pooled(...settings) {
      const pooler = await startPgBouncer(pgbouncer, await postgres.database(), settings);
      onTestFinished(pooler.close);
      return pooler.url;
    }

    async function member(url) {
      const { db, store } = await open(url);
      const news = [];
      const registry = new Registry(db, url, 'a:1', (word) => news.push(word));
      onTestFinished(() => registry.leave());
      await registry.join();
      await registry.renew({});
      db.tokens = new Map([['source s', await registry.take('source s')]]);
      return { store, news };
    }

    test('in transaction mode, commits work on sessions that forget everything', async () => {
      const { store, news } = await member(await pooled('pool_mode = transaction', 'server_reset_query_always = 1'));
      for (const text of ['one', 'two']) await store.commit(commitOf(text));
      expect(await journalOf(store)).toEqual(['one', 'two']);
      await vi.waitFor(() => expect(news).toContain('outbox'));
    });

    test("the next client of the server's session finds none of our settings, and listens to nothing", async () => {
      const url = await pooled('pool_mode = transaction', 'default_pool_size = 1');
      const session = `SELECT pg_backend_pid() AS pid, array(SELECT pg_listening_channels()) AS channels,
        (SELECT json_object_agg(name, setting) FROM pg_settings WHERE name !~ '^application_name|^plpgsql') AS settings`;
      const before = await query(url, session);
      await (await member(url)).store.commit(commitOf('one'));
      expect(await query(url, session)).toEqual(before);
    });

    test('statement mode is refused at the start', async () => {
      await expect(open(await pooled('pool_mode = statement'))).rejects.toThrow('transaction or session mode');
    });
  });

  test("each transaction overrides the database's own defaults, and a direct connection hears announcements", async () => {
    const url = await postgres.database();
    const alter = `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET`;
    await query(url, `${alter} synchronous_commit = off; ${alter} default_transaction_isolation = serializable`);
    const { db } = await open(url);
    const sql =
      "SELECT current_setting('synchronous_commit') AS sync, current_setting('transaction_isolation') AS level";
    expect(await db.all(sql)).toEqual([{ sync: 'on', level: 'read committed' }]);
    const news = [];
    const registry = new Registry(db, url, 'a:1', (word) => news.push(word));
    onTestFinished(() => registry.leave());
    await registry.renew({});
    await registry.take('delivery');
    await vi.waitFor(() => expect(news).toEqual(['members']));
  });

  test('a newer store, and a database that cannot hold every character, are refused', async () => {
    const url = await postgres.database();
    await open(url);
    await query(url, 'UPDATE logbuddy.format SET version = 99');
    await expect(open(url)).rejects.toThrow('written by a newer LogBuddy (format version 99');
    await expect(open(await postgres.database('ENCODING LATIN1 TEMPLATE template0'))).rejects.toThrow('need UTF8');
  });
});
