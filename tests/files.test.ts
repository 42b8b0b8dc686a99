import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { jsonLines, lines, logsOf, range, test, until } from './support/index.ts';

const LOG = 'logs/app.log';
const errors = (...messages) => lines(messages.map((message) => ({ level: 'ERROR', message })));

/** Configures an alert for each error. The result waits for so many records, and gives the messages that were sent. */
async function alertOnErrors(lab, { location = LOG, options, format } = {}) {
  const hook = await lab.hook();
  await lab.configure({
    format,
    rules: { error: { check: { level: 'ERROR' } } },
    alerts: { errors: { requiredRules: ['error'], alertEndpoints: [hook.url] } },
    source: { path: undefined, pathInfo: { platform: 'FILE_TEXT', location: lab.path(location), options } },
  });
  return async (count) => {
    await lab.settled(count);
    return hook.notifications
      .flatMap(logsOf)
      .map((line) => (format ? line : JSON.parse(line).message))
      .sort();
  };
}

test.concurrent('each line is sent once through rotations, some of them after a crash', async ({ lab }) => {
  const sent = await alertOnErrors(lab);
  const rename = (from, to) => fs.renameSync(lab.path(`${LOG}${from}`), lab.path(`${LOG}${to}`));
  lab.write(LOG, errors('a'));
  const run = await lab.up();
  await lab.committed(1);
  rename('', '.1');
  lab.append(`${LOG}.1`, errors('b'));
  lab.write(LOG, errors('c'));
  await lab.committed(3);
  await run.kill();

  lab.append(LOG, errors('d'));
  rename('.1', '.3');
  lab.write(`${LOG}.2.gz`, gzipSync(fs.readFileSync(lab.path(LOG))));
  lab.write(`${LOG}.1`, errors('e'));
  lab.write(LOG, errors('f', 'g', 'h'));
  await lab.up();
  expect(await sent(8)).toEqual([...'abcdefgh']);
});

test.concurrent('a table that is joined at its end keeps its header', async ({ lab }) => {
  const sent = await alertOnErrors(lab, { options: { StartingOffsets: 'latest' }, format: { logType: 'TABLE' } });
  lab.write(LOG, lines(['message;level', ...range(1000).map((i) => `old ${i};ERROR`)]));
  const run = await lab.up();
  await until('a first commit', async () => (await lab.status())?.state === 'running');
  await run.stop();
  lab.append(LOG, 'new;ERROR\n');
  await lab.up();
  expect(await sent(1)).toEqual(['new;ERROR']);
  expect(await lab.status()).toMatchObject({ read: 1, parseFailures: 0 });
});

const MANY = process.env.LOGBUDDY_SLOW_TESTS ? 10_000 : 1000;

test.concurrent(`${MANY} files are followed with 256 descriptors`, async ({ lab }) => {
  const sent = await alertOnErrors(lab, { location: 'logs' });
  for (const i of range(MANY)) lab.write(`logs/job-${i}`, lines([{ level: 'INFO', message: 'started' }]));
  await lab.up({ through: ['bash', '-c', 'ulimit -n 256; exec "$@"', '--'] });
  await lab.committed(MANY);
  lab.append('logs/job-0', errors('first'));
  lab.append(`logs/job-${MANY - 1}`, errors('last'));
  expect(await sent(MANY + 2)).toEqual(['first', 'last']);
});

test.concurrent('a broken gzip shows in status while the other files are read', async ({ lab }) => {
  const sent = await alertOnErrors(lab, { location: 'logs' });
  lab.write('logs/old.gz', 'not a gzip');
  lab.write(LOG, errors('a'));
  await lab.up();
  expect(await sent(1)).toEqual(['a']);
  await until('the error', async () => /old\.gz: broken gzip/.test(JSON.stringify(await lab.status())));
});

test.concurrent('parse reads files, gzips, pipes and standard input, and names each', async ({ lab }) => {
  await lab.configure();
  const pod = 'pods/shop_cart-1_0b1c/web/0.log';
  lab.write(pod, errors('plain'));
  lab.write('a.gz', gzipSync(errors('packed')));
  lab.write('b.gz', gzipSync(errors('piped')));
  const through = ['bash', '-c', 'exec "$@" <(zcat b.gz)', '--'];
  const { code, out } = await lab.run(['parse', pod, 'a.gz', '-'], { input: errors('typed'), through });
  expect(code).toBe(0);
  expect(Object.fromEntries(jsonLines(out).map(({ message, fields }) => [message, fields]))).toMatchObject({
    plain: { _file: pod, _namespace: 'shop', _pod: 'cart-1', _container: 'web' },
    packed: { _file: 'a.gz' },
    piped: { _file: expect.stringMatching(/^\/dev\/fd\//) },
    typed: { _file: '-' },
  });
});

test.concurrent('a gzip is unpacked however it comes to standard input', async ({ lab }) => {
  await lab.configure();
  lab.write('a.gz', gzipSync(errors('packed')));
  for (const command of ['"$@" - < a.gz', 'cat a.gz | "$@" -', '"$@" /dev/stdin < a.gz', '"$@" <(cat a.gz)']) {
    const { out } = await lab.run(['parse'], { through: ['bash', '-c', command, '--'] });
    expect(jsonLines(out), command).toMatchObject([{ message: 'packed' }]);
  }
});

test.concurrent('parse names a file that is missing or broken', async ({ lab }) => {
  await lab.configure();
  lab.write('cut.gz', gzipSync(errors('a')).subarray(0, 20));
  for (const [name, reason] of [
    ['none.log', 'no such file or directory'],
    ['cut.gz', 'broken gzip: unexpected end of file'],
  ]) {
    expect(await lab.run(['parse', name])).toMatchObject({
      code: 2,
      err: `logbuddy: cannot read ${name}: ${reason}\n`,
    });
  }
});
