import fs from 'node:fs';
import zlib from 'node:zlib';
import { expect } from 'vitest';
import { jsonLines, lines, logsOf, range, test, until } from './support/index.ts';

const iso = (i) => `2026-03-01T10:00:0${i}.000Z`;
const level = (i) => (i === 2 ? 'ERROR' : 'INFO');
const log = (line) => lines(range(4).map(line));

/** Each has four entries, a second apart, of which the third is an error. */
const LOGS = {
  'JSON with its own keys': log((i) => ({
    '@t': iso(i),
    '@l': i === 2 ? 'Error' : undefined,
    '@mt': 'paid',
    id: 1772359200,
  })),
  logfmt: log((i) => `ts=${iso(i)} level=${level(i)} msg="paid in full"`),
  'CSV with local dates': `Export\r\nWhen;Grade;Text\r\n${log((i) => `01.03.2026 11:00:0${i};${level(i)};paid`)}`,
  syslog: log((i) => `${iso(i)} web-1 shop[7]: ${i === 2 ? 'payment failed' : 'paid'}`),
  access: log((i) => `::1 - - [01/Mar/2026:10:00:0${i} +0000] "GET / HTTP/1.1" ${i === 2 ? 502 : 200} 1`),
  'text with stack traces': log((i) => `2026-03-01 11:00:0${i},000 ${level(i)} shop: paid\n\tat a.B.c(B.java:1)`),
  'CSV with the date and the time apart': `Date,Time,Level\n${log((i) => `01.03.2026,11:00:0${i},${level(i)}`)}`,
  journal: log((i) => ({
    __REALTIME_TIMESTAMP: `${Date.parse(iso(i))}000`,
    PRIORITY: i === 2 ? '3' : '6',
    MESSAGE: 'paid',
  })),
  'JSON in CRI': log((i) => `${iso(i)} stdout F {"level":"${level(i)}"}`),
  'text in Docker': log((i) => ({ log: `${level(i)} paid\n`, stream: 'stdout', time: iso(i) })),
};

/** Each log takes three commands, so most are left to the slow run. */
const TRIED = Object.entries(LOGS).slice(0, process.env.LOGBUDDY_SLOW_TESTS ? undefined : 3);

test.for(TRIED)('init writes a config that reads %s and alerts on it', async ([, content], { lab }) => {
  lab.env.TZ = 'Europe/Berlin';
  const file = lab.write("it's ${my} app[1].log", content);
  expect(await lab.run(['init', file])).toMatchObject({ code: 0, err: '' });
  const [parsed, replayed] = await Promise.all([lab.run(['parse']), lab.run(['replay', '--json'])]);
  expect(jsonLines(parsed.out).map(({ timestamp }) => timestamp)).toEqual(range(4).map(iso));
  expect(jsonLines(replayed.out)).toMatchObject([{ alertName: 'errors', timestamp: iso(2) }]);
});

test('init adds to a config without changing it, and does not guess which is the day', async ({ lab }) => {
  await lab.configure();
  const before = fs.readFileSync(lab.path('config/ds.conf'), 'utf8');
  const run = await lab.run(['init', lab.write('app.csv.gz', zlib.gzipSync('time,level\n03/01/2026 10:00,ERROR\n'))]);
  expect(run).toMatchObject({ code: 0, err: expect.stringMatching(/MM\/dd\/yyyy.* or .*dd\/MM\/yyyy/) });
  expect(run.out).toContain('conf.d/app-2.yaml');
  expect(fs.readFileSync(lab.path('config/ds.conf'), 'utf8')).toBe(before);
  expect(jsonLines((await lab.run(['parse', '--source', 'app-2'])).out)).toMatchObject([{ level: 'ERROR' }]);
});

test('init says why it cannot use a file, and writes nothing', async ({ lab }) => {
  const wide = lab.write('wide.log', Buffer.from(`\ufeff${LOGS.logfmt}`, 'utf16le'));
  const runs = await Promise.all(['none.log', lab.write('empty.log', ''), wide].map((file) => lab.run(['init', file])));
  expect(runs.map(({ err }) => err)).toEqual(
    [/does not exist/, /no entries/, /--encoding "utf-16le"/].map((cause) => expect.stringMatching(cause)),
  );
  expect(fs.existsSync(lab.path('config'))).toBe(false);
  expect((await lab.run(['init', wide, '--encoding', 'utf-16le'])).out).toContain('reads as LOGFMT');
});

test('explain says why each part of each rule holds or not', async ({ lab }) => {
  const rules = {
    slow: { check: { all: [{ minLevel: 'WARN' }, { field: 'ms', gt: 100 }] } },
    typo: { check: { field: 'usr', equals: 'ann' } },
  };
  await lab.configure({
    rules,
    alerts: { a: { requiredRules: ['slow'] }, b: { requiredRules: [{ check: { level: 'ERROR' } }] } },
    format: { logType: 'TABLE' },
  });
  lab.log('level,user,ms', 'info,bob,1');
  const { out, code } = await lab.run(['explain', 'err,ann\x1b,120ms']);
  expect(code).toBe(0);
  expect(out).toContain('slow: does not match (for a)');
  expect(out).toContain('yes  minLevel "WARN": level is "ERROR"');
  expect(out).toContain('no   ms gt 100: ms is "120ms", which is not a number');
  expect(out).toContain('usr is absent; the nearest is "user"');
  expect(out).toContain('level ERROR: matches (for b)');
  expect(out).not.toContain('\x1b');
});

test('half a stack trace survives a kill, and goes out whole once the log is quiet', async ({ lab }) => {
  const hook = await lab.hook();
  const configure = (flushMillis) =>
    lab.configure({
      format: { logType: 'TEXT', envelope: 'cri', logEntryStartRegex: '^\\S', flushMillis },
      alerts: { a: { requiredRules: [{ check: { level: 'ERROR' } }], alertEndpoints: [hook.url] } },
    });
  await configure('1h');
  lab.log(`${iso(0)} stderr F INFO up`, `${iso(0)} stderr F ERROR boom`, `${iso(0)} stderr P   at f`);
  const first = await lab.up();
  await lab.committed(1);
  await first.kill();
  lab.log(`${iso(0)} stderr F (a.js:1)`);
  await configure(200);
  await lab.up();
  expect((await hook.received(1)).map(logsOf)).toEqual([['ERROR boom\n  at f(a.js:1)']]);
});

test('a UTF-16 file holds up no other, and its source is healthy once it is gone', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure({
    source: { path: lab.path('logs') },
    format: { logType: 'TEXT' },
    alerts: { a: { requiredRules: [{ check: { level: 'ERROR' } }], alertEndpoints: [hook.url] } },
  });
  const wide = lab.write('logs/a.log', Buffer.from('\ufeffERROR wide\n', 'utf16le'));
  lab.write('logs/b.log', 'ERROR narrow\n');
  await lab.up();
  expect((await hook.received(1)).map(logsOf)).toEqual([['ERROR narrow']]);
  const complains = async () => /a\.log .*logFormat\.encoding/.test(JSON.stringify(await lab.status()));
  await until('the message', complains);
  fs.rmSync(wide);
  await until('health', async () => !(await complains()));
});

test('a UTF-16 file makes its source unhealthy, and is read once the encoding is named', async ({ lab }) => {
  await lab.configure({ format: { logType: 'LOGFMT' } });
  lab.write('logs/app.log', Buffer.from(`\ufeff${LOGS.logfmt}`, 'utf16le'));
  const run = await lab.up();
  await until('the message', async () => /logFormat\.encoding/.test(JSON.stringify(await lab.status())));
  await run.stop();
  await lab.configure({ format: { logType: 'LOGFMT', encoding: 'utf-16le' } });
  await lab.up();
  await lab.committed(4);
  expect(await lab.status()).toMatchObject({ read: 4, parseFailures: 0 });
});
