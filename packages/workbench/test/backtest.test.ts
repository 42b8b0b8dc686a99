// The back-test, on the tails of real files as the ingest service cuts them.
import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Bell } from '@logbuddy/base';
import { compileSource } from '@logbuddy/config';
import { Replay } from '@logbuddy/engine';
import { Reader } from '@logbuddy/reader';
import { PLATFORMS } from '@logbuddy/sources';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Recent } from '../../../services/ingest/src/recent.ts';
import { cases } from '../../../tests/support/chance.mjs';
import { lines, range, seeded } from '../../../tests/support/lab.mjs';
import { backtest } from '../src/backtest.ts';
import { subjectOf } from './support.ts';

const START = Date.parse('2026-03-01T10:00:00Z');
const root = mkdtempSync(join(tmpdir(), 'logbuddy-backtest-'));
afterAll(() => rmSync(root, { recursive: true }));

const rules = {
  errors: { check: { level: 'ERROR' }, logTargetCount: 4 },
  busy: { check: { field: 'host', equals: 'h0' } },
};
const alerts = {
  burst: { requiredRules: ['errors'], timeWindowMillis: '2m', groupBy: ['host'] },
  silent: { type: 'absence', requiredRules: ['busy'], timeWindowMillis: '1m' },
  few: { type: 'metric', metric: { fn: 'count', lt: 20 }, timeWindowMillis: '1m' },
  digest: { type: 'report', requiredRules: ['errors'], timeWindowMillis: '10m' },
};
const draft = JSON.stringify({
  rules,
  alerts: Object.fromEntries(Object.entries(alerts).map(([name, alert]) => [name, { ...alert, source: 'app' }])),
});

const row = (time, host, level = 'INFO') => ({
  timestamp: new Date(time).toISOString(),
  host,
  level,
  message: 'x'.repeat(100),
});

let folders = 0;
/** Writes one file for each list of rows, and returns the folder. */
function write(files) {
  const dir = join(root, String(folders++));
  mkdirSync(dir);
  for (const [i, rows] of files.entries()) writeFileSync(join(dir, `${i}.log`), lines(rows));
  return dir;
}

async function tryDraft(dir, bytes, { text = draft, until = undefined, source = {}, known = {} } = {}) {
  const subject = subjectOf({ path: join(dir, '*'), ...source }, known);
  const recent = new Recent();
  recent.watch({}, subject.source.pathInfo);
  return backtest({ ...subject, draft: text, log: { recent: JSON.stringify(await recent.log(bytes)), until } });
}

async function replay(dir, until) {
  const { source, rules: loaded } = subjectOf({ path: join(dir, '*'), alertData: alerts }, rules);
  const { spec, job } = compileSource(source, loaded);
  const files = await PLATFORMS.FILE_TEXT.open(source.pathInfo, { finite: true, wake() {} });
  const reader = await Reader.open(files, job, undefined, { finite: true, bell: new Bell() });
  const engine = new Replay(spec);
  const { signal } = new AbortController();
  const all = [];
  for (let epoch = await reader.next(signal); epoch; epoch = await reader.next(signal))
    all.push(...engine.judge(epoch));
  await files.close();
  return [...all, ...engine.finish(until)];
}

const gistOf = ({ alertName, status, group, timestamp, summary }) =>
  JSON.stringify([timestamp, alertName, status, group, summary]);

test('a back-test equals a replay of the same period', async () => {
  const counts = fc.array(fc.integer({ min: 1, max: 600 }), { minLength: 1, maxLength: 3 });
  const quiet = fc.option(fc.integer({ min: 0, max: 600_000 }), { nil: undefined });
  const property = fc.asyncProperty(
    counts,
    fc.nat(),
    fc.integer({ min: 30_000, max: 150_000 }),
    quiet,
    async (counts, seed, bytes, quiet) => {
      const random = seeded(seed + 1);
      const files = [1000, ...counts].map((count, host) =>
        range(count).map((n) => {
          // Lines are up to four seconds out of order, and no two have the same time.
          const time =
            START +
            Math.floor((n * 1_800_000) / count / 4000) * 4000 +
            Math.floor(random() * 4) * 1000 +
            (n % 250) * 4 +
            host;
          return row(time, `h${host}`, random() < 0.04 ? 'ERROR' : 'INFO');
        }),
      );
      const until = quiet === undefined ? undefined : START + 1_810_000 + quiet;
      const result = await tryDraft(write(files), bytes, { until });
      const isWhole = result.read === files.flat().length;
      const period = isWhole
        ? files
        : files.map((rows) => rows.filter(({ timestamp }) => Date.parse(timestamp) >= Date.parse(result.from)));
      const expected = await replay(write(period), until);
      expect([result.read, result.total]).toEqual([period.flat().length, expected.length]);
      expect(expected.map(gistOf)).toEqual(expect.arrayContaining(result.notifications.map(gistOf)));
    },
  );
  await fc.assert(property, { numRuns: cases(20) });
});

test('the period starts after the last file that is left out', async () => {
  const minutes = (from, to, host) => range(to - from).map((n) => row(START + (from + n) * 60_000, host));
  const dir = write([minutes(30, 60, 'h0'), minutes(0, 60, 'h1')]);
  writeFileSync(join(dir, '0.log.1.gz'), gzipSync(lines(minutes(0, 30, 'h0'))));
  utimesSync(join(dir, '0.log.1.gz'), 0, START / 1000 + 29 * 60);
  expect(await tryDraft(dir, 1 << 20)).toMatchObject({ from: '2026-03-01T10:29:00.001Z', read: 60 });
});

test("a draft that only changes a rule is tried with the source's alerts that use it", async () => {
  const dir = write([range(4).map((n) => row(START + n, 'h0', 'WARN'))]);
  const text = 'rules: { errors: { check: "level:warn", logTargetCount: 2 } }';
  const result = await tryDraft(dir, 1 << 20, {
    text,
    known: rules,
    source: { alertData: { burst: alerts.burst, silent: alerts.silent } },
  });
  expect(result).toMatchObject({ alerts: ['burst'], total: 2 });
});
