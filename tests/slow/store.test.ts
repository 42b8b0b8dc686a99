import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { expect } from 'vitest';
import { error, errorsTo, messagesOf } from '../support/errors.ts';
import { findProgram, range, test, until } from '../support/index.ts';

const prlimit = findProgram('prlimit', 'util-linux');
const STORE = 'data/logbuddy.db';

test('a second owner of a data folder is refused, and the first goes on', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure(errorsTo(hook));
  await lab.up();
  expect(await lab.run(['up'])).toMatchObject({
    code: 1,
    err: expect.stringContaining('another LogBuddy is using the data folder'),
  });
  lab.log(error('one'));
  await hook.received(1);
  for (const name of readdirSync(lab.path('data'))) expect(statSync(lab.path(`data/${name}`)).mode & 0o077).toBe(0);
});

for (const victim of ['data', STORE, `${STORE}-wal`]) {
  test.concurrent(`with ${victim} deleted under a running service, a crash repeats and loses nothing`, async ({
    lab,
  }) => {
    const hook = await lab.hook();
    await lab.configure(errorsTo(hook, 2));
    const run = await lab.up();
    lab.log(error('one'), error('two'), error('three'));
    await lab.settled(3);
    rmSync(lab.path(victim), { recursive: true });
    await until('it to be noticed', () =>
      /was moved or deleted while in use, and has been written again/.test(run.err),
    );
    expect((await lab.run(['rules'])).err).toContain('another LogBuddy is using the data folder');
    for (const name of readdirSync(lab.path('data'))) expect(statSync(lab.path(`data/${name}`)).mode & 0o077).toBe(0);
    lab.log(error('four'), error('five'));
    await lab.settled(5);
    await run.kill();
    await lab.up();
    lab.log(error('six'));
    await lab.settled(6);
    expect(messagesOf(hook.notifications)).toEqual(['one', 'two', 'three', 'four', 'five', 'six']);
    expect(hook.calls).toHaveLength(3);
  });
}

test.concurrent('a store that is replaced under a running service is left alone, and reading stops', async ({
  lab,
}) => {
  await lab.configure(errorsTo(await lab.hook()));
  const run = await lab.up();
  renameSync(lab.write('backup', 'a backup'), lab.path(STORE));
  lab.log(error('one'));
  await until('health to fail', async () => (await lab.api('/api/control-panel/health')).status === 503);
  expect((await lab.status()).error).toMatch(/was replaced while in use/);
  expect(await run.stop()).toBe(1);
  expect(readFileSync(lab.path(STORE), 'utf8')).toBe('a backup');
});

test('a damaged or newer store is refused by name and left as it is', async ({ lab }) => {
  await lab.configure(errorsTo(await lab.hook(), 2));
  lab.log(error('held in the window'));
  const run = await lab.up();
  await lab.committed(1);
  expect(await run.stop()).toBe(0);
  const good = readFileSync(lab.path(STORE));
  const changed = (change) => {
    const bytes = Buffer.from(good);
    change(bytes);
    return bytes;
  };
  const forms = [
    [Buffer.alloc(0), /is damaged/],
    [Buffer.from('not a database, but a long enough text '.repeat(20)), /is damaged/],
    [good.subarray(0, good.length / 2), /is damaged/],
    [changed((bytes) => bytes.fill(0xab, 3 * 4096, 6 * 4096)), /is damaged/],
    [changed((bytes) => bytes.write('HELD', bytes.lastIndexOf('held in the window'))), /fails its checksum/],
    [changed((bytes) => bytes.writeUInt32BE(99, 60)), /written by a newer LogBuddy \(format version 99/],
  ];
  for (const [bytes, message] of forms) {
    lab.write(STORE, bytes);
    const { code, err } = await lab.run(['rules']);
    expect([code, err]).toEqual([1, expect.stringMatching(message)]);
    expect(err).toContain(lab.path(STORE));
    expect(readFileSync(lab.path(STORE)).equals(bytes), err).toBe(true);
    expect(readdirSync(lab.path('data'))).toEqual(['logbuddy.db']);
  }
});

test.skipIf(!prlimit)(
  'while the store cannot grow, reading stops and says why; then all goes on with nothing lost',
  async ({ lab }) => {
    const hook = await lab.hook();
    await lab.configure(errorsTo(hook, 2));
    const run = await lab.up();
    const messages = range(6).map(String);
    lab.log(error(messages[0]));
    await lab.committed(1);

    const limitFiles = (bytes) => execFileSync(prlimit, [`--pid=${run.child.pid}`, `--fsize=${bytes}:`]);
    limitFiles(1);
    lab.log(...messages.slice(1).map((message) => error(message)));
    await until('health to fail', async () => (await lab.api('/api/control-panel/health')).status === 503);
    expect(await lab.status()).toMatchObject({
      state: 'failing',
      error: expect.stringMatching(/^cannot commit: .*disk/),
      read: 1,
    });
    expect(hook.notifications).toEqual([]);

    limitFiles('unlimited');
    await lab.settled(6);
    expect(messagesOf(hook.notifications)).toEqual(messages);
    expect((await lab.api('/api/control-panel/health')).status).toBe(200);
    expect((await lab.status()).read).toBe(6);
  },
);

test.skipIf(!prlimit)('a stop on a full disk is a clean one, and the next start loses nothing', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure(errorsTo(hook, 2));
  const run = await lab.up();
  lab.log(error('one'));
  await lab.committed(1);
  execFileSync(prlimit, [`--pid=${run.child.pid}`, '--fsize=1:']);
  lab.log(error('two'));
  expect(await run.stop()).toBe(0);
  await lab.up();
  expect(messagesOf(await hook.received(1))).toEqual(['one', 'two']);
});
