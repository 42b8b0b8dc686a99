import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { expect } from 'vitest';
import { Checkpoints } from '../services/rules/src/store/backup.ts';
import { Database } from '../services/rules/src/store/database.ts';
import { error, errorsTo, messagesOf } from './support/errors.ts';
import { test, until } from './support/index.ts';

test('a backup of running or killed services can be restored, and goes on from its positions', async ({ lab }) => {
  lab.env.LOGBUDDY_TOKEN = 'the-token';
  const hook = await lab.hook();
  await lab.configure(errorsTo(hook));
  const run = await lab.up();
  lab.log(error('before'));
  await hook.received(1);
  await until('the receipt', async () => (await lab.api('/api/v1/status')).json.deliveries.pending === 0);
  mkdirSync(lab.path('copies'));
  const backup = (name, options) => lab.run(['backup', lab.path(`copies/${name}`)], options);
  expect(await backup('no', { env: { LOGBUDDY_TOKEN: 'wrong' } })).toMatchObject({
    code: 1,
    err: expect.stringContaining('LOGBUDDY_TOKEN'),
  });
  expect(await backup('running')).toMatchObject({ code: 0 });
  lab.log(error('after'));
  await hook.received(2);
  await run.kill();
  expect(await backup('killed')).toMatchObject({ code: 0 });
  expect(readdirSync(lab.path('copies')).sort()).toEqual(['killed', 'running']);
  expect(statSync(lab.path('copies/running')).mode & 0o77).toBe(0);

  const restore = (name, folder) => {
    mkdirSync(lab.path(folder));
    renameSync(lab.path(`copies/${name}`), lab.path(`${folder}/logbuddy.db`));
  };
  restore('killed', 'other');
  const db = new Database(lab.path('other'));
  expect(await db.all('SELECT seq FROM notifications')).toHaveLength(2);
  await db.close();

  rmSync(lab.path('data'), { recursive: true });
  restore('running', 'data');
  await lab.up();
  await until('the line after the backup', () => hook.calls.length === 3);
  const sent = hook.calls.map(({ body }) => body);
  expect(messagesOf(sent)).toEqual(['before', 'after', 'after']);
  expect(sent[2].id).toBe(sent[1].id);
});

test('the main file stays as it is during each pause, however much is committed', async ({ lab }) => {
  const db = new Database(lab.path('data'));
  const checkpoints = new Checkpoints(db);
  const grows = async (name) => {
    const { size } = statSync(db.file);
    await db.write([['INSERT INTO settings VALUES (?, ?)', name, 'x'.repeat(5_000_000)]], { synced: false });
    return statSync(db.file).size > size;
  };
  for (const round of [1, 2]) {
    await checkpoints.pause();
    expect(await grows(`during ${round}`)).toBe(false);
    await checkpoints.resume();
    expect(await grows(`after ${round}`)).toBe(true);
  }
  await db.close();
});
