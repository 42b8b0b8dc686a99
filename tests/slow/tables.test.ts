import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { call, freePort, jsonLines, lines, logsOf, ROOT, range, seeded, test, until } from '../support/index.ts';
import { endToEndContract } from '../support/source-contract.ts';
import { DeltaWriter, WRITERS } from '../support/tables/index.mjs';

const T0 = Date.UTC(2026, 2, 1);
const COLUMNS = { ts: 'timestamp', level: 'string', message: 'string' };
const sourceAt = (platform, location, options) => ({ path: undefined, pathInfo: { platform, location, options } });
const errorsTo = (hook) => ({
  format: { logType: 'TABLE' },
  rules: { error: { check: { level: 'ERROR' } } },
  alerts: { errors: { requiredRules: ['error'], alertEndpoints: [hook.url] } },
});
const messagesOf = (hook) => hook.notifications.flatMap(logsOf).map((log) => JSON.parse(log).message);

/** A local S3 server, and dummy keys for the lab's commands. `upload` copies a table's new files to it, commits last. */
async function s3(lab, root) {
  const port = await freePort();
  const keys = { AWS_ACCESS_KEY_ID: 'S3RVER', AWS_SECRET_ACCESS_KEY: 'S3RVER', AWS_EC2_METADATA_DISABLED: 'true' };
  Object.assign(lab.env, keys, { AWS_SESSION_TOKEN: '', AWS_PROFILE: '' });
  const uploaded = new Set();
  let child: ChildProcess;
  const server = {
    options: { endpointUrl: `http://127.0.0.1:${port}`, region: 'us-east-1', pollMillis: 50 },
    async start() {
      const script = `${ROOT}/tests/support/s3-server.mjs`;
      child = spawn(process.execPath, ['--openssl-legacy-provider', script, port, lab.path('s3')]);
      await once(child.stdout, 'data');
    },
    stop: () => child.kill('SIGKILL') && once(child, 'close'),
    async upload(last) {
      const names = fs.readdirSync(root, { recursive: true }).filter((name) => fs.statSync(`${root}/${name}`).isFile());
      for (const name of names.sort((a, b) => last.endsWith(a) - last.endsWith(b))) {
        if (uploaded.has(name)) continue;
        uploaded.add(name);
        const body = fs.readFileSync(`${root}/${name}`);
        expect((await call(port, `/lake/logs/${encodeURI(name)}`, { method: 'PUT', body })).status).toBe(200);
      }
    },
  };
  await server.start();
  return server;
}

for (const [platform, Writer] of Object.entries(WRITERS)) {
  const setUp = (lab) => {
    const table = new Writer(lab.path('table'), { level: 'string', message: 'string' });
    return {
      pathInfo: { platform, location: table.root },
      format: { logType: 'TABLE' },
      produce: (records) => table.append([records.map((record) => JSON.parse(record))]),
      outage() {
        fs.renameSync(table.root, lab.path('away'));
        return () => fs.renameSync(lab.path('away'), table.root);
      },
    };
  };
  endToEndContract(platform, setUp, { backlogMegabytes: platform === 'DELTA' ? 160 : 8 });

  describe(platform, () => {
    test.concurrent('gives each row once through kill -9 in the middle of a large commit', async ({ lab }) => {
      const [table, hook] = [new Writer(lab.path('table'), COLUMNS), await lab.hook()];
      const config = errorsTo(hook);
      await lab.configure({ ...config, source: sourceAt(platform, table.root) });
      let run = await lab.up();
      await until('the source', async () => (await lab.status())?.state === 'running');
      const now = Date.now() - 60_000;
      const rows = range(30_000).map((i) => ({ ts: now + i, level: i % 1000 ? 'INFO' : 'ERROR', message: `row ${i}` }));
      table.append([rows.slice(0, 10_000), rows.slice(10_000, 20_000), rows.slice(20_000)], { rowGroupSize: 3000 });
      await lab.committed(30_000);
      await run.stop();

      // Damage stops the reader inside the last file, so that the crash is sure to come in the middle of the commit.
      const more = rows.map((row) => ({ ...row, message: `later ${row.message}` }));
      table.append([more.slice(0, 15_000), more.slice(15_000).map((row) => ({ ...row, ts: row.ts + 1 }))], {
        rowGroupSize: 3000,
      });
      const whole = fs.readFileSync(table.lastData);
      fs.writeFileSync(table.lastData, Buffer.from(whole).fill(255, whole.length >> 1, (whole.length >> 1) + 30_000));
      run = await lab.up();
      const status = await until('a failure', async () =>
        (await lab.status())?.state === 'failing' ? lab.status() : undefined,
      );
      expect(status.error).toMatch(table.lastData);
      expect(status.read).toBeGreaterThan(45_000);
      expect(status.read).toBeLessThan(60_000);
      await run.kill();
      fs.writeFileSync(table.lastData, whole);
      await lab.up();
      await lab.settled(60_000);
      const expected = [...rows, ...more].filter(({ level }) => level === 'ERROR').map(({ message }) => message);
      expect(messagesOf(hook).sort()).toEqual(expected.sort());
      expect(await lab.status()).toMatchObject({ read: 60_000 });
    });

    test.concurrent('is followed in S3, through an outage', async ({ lab, onTestFinished }) => {
      const [table, hook] = [new Writer(lab.path('table'), COLUMNS), await lab.hook()];
      const server = await s3(lab, table.root);
      onTestFinished(server.stop);
      const random = seeded(1);
      // Larger than the one read that fetches a small file whole.
      const filler = range(15_000).map(() => ({ level: 'INFO', message: `${random()}${random()}` }));
      const add = (message, others = []) => {
        table.append([[...others, { level: 'ERROR', message }]]);
        return server.upload(table.lastCommit);
      };
      await add('first', filler);
      await lab.configure({ ...errorsTo(hook), source: sourceAt(platform, 's3a://lake/logs', server.options) });
      await lab.up();
      await hook.received(1);
      await add('second');
      await hook.received(2);
      await server.stop();
      await until('a failure', async () => /cannot read s3:\/\/lake\/logs/.test((await lab.status()).error));
      await server.start();
      await add('third');
      await lab.settled(15_003);
      expect(messagesOf(hook)).toEqual(['first', 'second', 'third']);
    });
  });
}

test.concurrent('a commit in no order gives the alerts of one sorted file', async ({ lab }) => {
  const random = seeded(7);
  const seconds = range(40_000).filter((second) => second % 9000 > 400);
  const rows = seconds.map((second) => ({
    ts: T0 + 1000 * second,
    level: random() < 0.05 ? 'ERROR' : 'INFO',
    message: `${second}`,
  }));
  const config = {
    rules: { error: { check: { level: 'ERROR' } } },
    alerts: {
      silence: { type: 'absence', requiredRules: ['error'], timeWindowMillis: '3m' },
      many: {
        type: 'metric',
        requiredRules: ['error'],
        timeWindowMillis: '2m',
        everyMillis: '1m',
        metric: { fn: 'count', gt: 11 },
      },
      burst: { requiredRules: [{ rule: 'error', count: 4 }], timeWindowMillis: '20s' },
      calm: { requiredRules: ['error'], cooldownMillis: '1h' },
      hourly: { type: 'report', requiredRules: ['error'], timeWindowMillis: '1h' },
    },
  };
  const brief = ({ alertName, status, timestamp, value, total }) =>
    `${timestamp} ${alertName} ${status} ${value ?? total}`;
  const expected = (await lab.replay(config, lines(rows))).map(brief).sort();
  expect(expected.length).toBeGreaterThan(30);

  const shuffled = (some) =>
    some
      .map((row) => [random(), row])
      .sort(([a], [b]) => a - b)
      .map(([, row]) => row);
  const files = range(40).map((file) => shuffled(rows.filter((_, i) => Math.floor(i / 4000) * 4 + (i % 4) === file)));
  new DeltaWriter(lab.path('table'), COLUMNS).append(shuffled(files), { rowGroupSize: 100 });
  await lab.configure({ ...config, format: { logType: 'TABLE' }, source: sourceAt('DELTA', lab.path('table')) });
  const { out, err } = await lab.run(['replay', '--json']);
  expect(jsonLines(out).map(brief).sort()).toEqual(expected);
  expect(err).not.toMatch('late');
});

test.concurrent('status shows a skipped commit, and the clock does not run on between commits', async ({ lab }) => {
  const [table, hook] = [new DeltaWriter(lab.path('table'), COLUMNS), await lab.hook()];
  const time = Date.now() - 60_000;
  const alerts = { silence: { type: 'absence', timeWindowMillis: 1000, alertEndpoints: [hook.url] } };
  await lab.configure({ format: { logType: 'TABLE' }, alerts, source: sourceAt('DELTA', table.root) });
  table.append([[{ ts: time }]]);
  await lab.up();
  await lab.committed(1);
  table.rewrite([{ ts: time }]);
  await until('the commit to be counted', async () => (await lab.status()).skippedCommits === 1);
  await expect
    .poll(() => lab.status())
    .toMatchObject({
      state: 'running',
      clock: new Date(time - 2000).toISOString(),
      examples: { skippedCommits: 'version 2 (UPDATE) deleted or rewrote rows' },
    });
});
