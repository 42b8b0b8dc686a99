// bindfs mirrors a folder through FUSE. Stopping its process makes every call on the mount hang.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { expect } from 'vitest';
import { findProgram, lines, test, until } from '../support/index.ts';

const [BINDFS, FUSERMOUNT] = [findProgram('bindfs'), findProgram('fusermount3', 'fuse3')];

test.skipIf(!BINDFS || !FUSERMOUNT)('a mount that hangs is named, and holds up no other file', async ({ lab }) => {
  const log = (name) => lab.append(name, lines([{ level: 'INFO', message: name }]));
  for (const name of ['server/a.log', 'server/b.log', 'logs/app.log', 'other.log']) log(name);
  const mount = lab.path('mount');
  fs.mkdirSync(mount);
  fs.symlinkSync(`${mount}/b.log`, lab.path('logs/link.log'));
  const server = spawn(BINDFS, ['-f', '--no-allow-other', lab.path('server'), mount]);
  try {
    await until('the mount', () => fs.existsSync(`${mount}/a.log`));
    await lab.configure({
      source: { path: [lab.path('logs'), `${mount}/a*.log`] },
      sources: { other: { path: lab.path('other.log'), logFormat: { logType: 'JSON' } } },
    });
    const run = await lab.up();
    await lab.committed(3);
    const isNamed = async () => JSON.stringify(await lab.status()).includes(`mount at ${mount} does not answer`);

    server.kill('SIGSTOP');
    await until('the mount to be named', isNamed);
    for (const name of ['server/a.log', 'server/b.log', 'logs/app.log', 'other.log']) log(name);
    await lab.committed(4);
    await lab.committed(2, 'other');
    server.kill('SIGCONT');
    await lab.committed(6);
    await run.stop();

    server.kill('SIGSTOP');
    log('logs/app.log');
    const blocked = await lab.up();
    await lab.committed(7);
    await until('the mount to be named', isNamed);
    await blocked.stop();
    log('logs/app.log');
    await lab.up();
    await lab.committed(8);
    server.kill('SIGCONT');
    log('server/a.log');
    await lab.committed(9);
    expect(await lab.status()).toMatchObject({ read: 9 });
  } finally {
    server.kill('SIGKILL');
    execFileSync(FUSERMOUNT, ['-uz', mount]);
  }
});
