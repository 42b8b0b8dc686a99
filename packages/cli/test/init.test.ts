import { presetNames, readPreset } from '@logbuddy/config';
import { expect, test } from 'vitest';
import { alertWarnings, chooseAlert } from '../src/commands/init/alert.ts';
import { guessFormat } from '../src/commands/init/guess-format.ts';
import { Sample } from '../src/commands/init/sample.ts';

const iso = (i) => `2026-03-01T10:00:0${i}.000Z`;
const text = (lines) => lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join('');

/** What `init` makes of some files, each a list of lines. */
function study(...files) {
  const sample = new Sample(
    files.map((lines, i) => ({ path: `${i}.log`, bytes: Buffer.from(text(lines)), whole: true })),
  );
  const guess = guessFormat(sample, undefined, files.length > 1);
  const alert = chooseAlert(guess);
  const { matches } = sample.count(guess.format, alert.check);
  return { ...guess, ...alert, matches, warnings: [...guess.doubts, ...alertWarnings(guess, alert, matches)] };
}

test.for(presetNames())('the samples of the preset %s choose it', (name) => {
  for (const { lines, entries } of readPreset(name).samples) {
    const { preset, matches } = study([lines]);
    expect([preset?.name, matches]).toEqual([name, entries.filter(({ failure }) => failure).length]);
  }
});

test.for([
  ['Logback', (i) => `2026-03-01 10:00:0${i},000 ERROR [main] com.shop.Main - down`],
  ['a level in brackets', (i) => `2026-03-01 10:00:0${i} [ERROR] down`],
  ['syslog', (i) => `Mar  1 10:00:0${i} h1 shop[7]: down`],
  ['JSON', (i) => ({ time: iso(i), level: 'error', msg: 'down', status: 500, target: 'db' })],
  ['logfmt', (i) => `date=2026-03-01 time=10:00:0${i} level=error`],
])('no preset claims %s', ([, line]) => {
  expect(study([0, 1, 2].map(line)).preset).toBeUndefined();
});

test("one line of a preset's kind does not make the lines after it one entry", () => {
  const lines = ['I0301 10:00:00.000000 1 a.go:1] up', ...new Array(9).fill(`${iso(1)} ERROR down`)];
  expect(study(lines)).toMatchObject({ format: { logType: 'TEXT' }, matches: 9 });
});

test("requests among nginx's errors, as in a container's output, are not joined to them", () => {
  const error = '2026/03/01 10:00:00 [notice] 1#1: start worker processes';
  const request = '192.0.2.1 - - [01/Mar/2026:10:00:01 +0000] "GET / HTTP/1.1" 502 0';
  expect(study([error, error, error, request])).toMatchObject({ format: { logType: ['ACCESS', 'TEXT'] }, matches: 1 });
});

test('where a logger leaves out the level of most lines, those are INFO', () => {
  const { entries } = study([{ '@t': iso(0) }, { '@t': iso(1) }, { '@t': iso(2), '@l': 'Error' }]);
  expect(entries.map(({ level }) => level)).toEqual(['INFO', 'INFO', 'ERROR']);
});

test("a node's pods are read as JSON and text, and alert for each container", () => {
  const pod = (...lines) => lines.map((line, i) => `${iso(i)} stdout F ${line}`);
  const got = study(
    pod('{"sev":"error","msg":"down"}'),
    pod('INFO up', 'ERROR down'),
    pod('E0301 10:00:00.0 1 a.go:1] x'),
  );
  expect(got).toMatchObject({
    format: { logType: ['JSON', 'TEXT'], envelope: 'cri', joinTraces: true },
    groupBy: ['_namespace', '_container', '_shape'],
    matches: 2,
    warnings: [expect.stringContaining('2.log is read better with the preset klog')],
  });
});

test('text among JSON lines is read too, with keys of its own', () => {
  const got = study([{ '@t': iso(0), '@l': 'Error' }, { '@t': iso(1) }, `${iso(2)} ERROR down`]);
  expect(got.entries.map(({ timestamp }) => timestamp)).toEqual([0, 1, 2].map(iso));
  expect(got.matches).toBe(2);
});

test("an error's class is no level", () => {
  const { format } = study([{ time: iso(0) }, { time: iso(1), err: { name: 'Error' } }]);
  expect(format.defaultFields.level).toBeUndefined();
});

test('an undated line with a level of its own is not joined to the entry before it', () => {
  expect(study([`${iso(0)} INFO up`, 'ERROR: down', `${iso(1)} INFO up`]).matches).toBe(1);
  expect(study([`${iso(0)} INFO settings:`, 'a = 1', `${iso(1)} INFO up`]).entries).toHaveLength(2);
});

test('a 5xx is a failure, whatever the level beside it', () => {
  const request = (statusCode, more) => ({ time: iso(0), res: { statusCode }, ...more });
  expect(study([request(200), request(503)])).toMatchObject({ groupBy: ['res.statusCode'], matches: 1, warnings: [] });
  expect(study([request(200, { level: 30 }), request(503, { level: 30 })]).matches).toBe(1);
});

test.for([
  ['Uvicorn', (path, status) => `INFO:     192.0.2.1:4410 - "GET ${path} HTTP/1.1" ${status} Done`],
  ['Django', (path, status) => `[01/Mar/2026 10:00:00] "GET ${path} HTTP/1.1" ${status} 512`],
  ['morgan in colour', (path, status) => `\x1b[0mGET ${path} \x1b[31m${status}\x1b[0m 1.2 ms - 503\x1b[0m`],
  ['morgan', (path, status) => `GET ${path} ${status} 503 - 1.2 ms`],
])('a 5xx in the text of %s is a failure, and a word in an address is none', ([, request]) => {
  expect(study([request('/?q=error', 200), request('/', 404)]).matches).toBe(0);
  expect(study([request('/', 200), request('/', 503)]).matches).toBe(1);
});

test.for([
  ['etcd', (letter) => `2026-03-01 10:00:00.000123 ${letter} | etcdmain: listen`],
  ['Telegraf', (letter) => `2026-03-01T10:00:00Z ${letter}! [agent] write`],
  ['Gitea', (letter) => `2026/03/01 10:00:00 cmd/web.go:9:run() [${letter}] listen`],
  ['CUPS', (letter) => `${letter} [01/Mar/2026:10:00:00 +0000] listen`],
])('the level of %s is one letter', ([, line]) => {
  const { entries, matches, warnings } = study([...'INWEC'].map(line));
  expect(entries.map(({ level }) => level)).toEqual(['INFO', 'INFO', 'WARN', 'ERROR', 'FATAL']);
  expect([matches, warnings]).toEqual([2, []]);
});

test('a column of other letters holds no levels', () => {
  expect(study([...'CDE'].map((drive) => `${iso(0)} ${drive} has 9 GB free`)).matches).toBe(0);
});

test.for([
  ['kernel: shop[7]: segfault at 0 ip 00005581', 1],
  ['kernel: Out of memory: Killed process 7 (shop)', 1],
  ['worker 1 (pid: 7) died, killed by signal 9', 1],
  ['run.sh: line 3: 7 Aborted (core dumped) ./shop', 1],
  ['caught java.io.IOException.', 1],
  ['saved error=timeout', 1],
  ['query[A] error.example from 192.0.2.1', 0],
  ['connect 192.0.2.1:443: Connection refused (111)', 1],
  ["built with 'CFLAGS=-Werror=format-security'", 0],
  ['rotated /var/log/error.log', 0],
  ['client error-mailer connected', 0],
  ['served /api/error', 0],
  ['moved 7 to /var/spool/failed', 0],
  ['SIGTERM[soft,auth-failure] received', 1],
  ['/dev/sda: I/O error', 1],
  ['ok=7 failed=0 error=nil', 0],
])('with no levels, %j counts as %i failures', ([line, count]) => {
  expect(study([`${iso(0)} - ${line}`]).matches).toBe(count);
});

test('it warns where the alert cannot match, and not where the sample is merely healthy', () => {
  expect(study([{ time: iso(0), level: 'info' }])).toMatchObject({ matches: 0, warnings: [] });
  expect(study([{ time: iso(0), msg: '0 errors' }]).warnings).toEqual([expect.stringContaining('may never match')]);
  expect(study([{ time: iso(0), level: 'sev1' }]).warnings[0]).toContain('{ SEV1: ERROR }');
});

test('numbers with a comma and local dates are declared, unless a value would be lost', () => {
  const rows = [`${iso(0)};12,5;1,234.5;1,234;7;1 Mar 2026 10:00`, `${iso(1)};1.250.000;2.5;2;8;2 Mar 2026 10:00`];
  const { format, doubts } = study(['time;amount;price;unclear;count;due', ...rows]);
  expect(format.customFields).toEqual({ amount: 'DECIMAL_COMMA', price: 'NUMERIC', due: 'DATE' });
  expect(doubts).toEqual([expect.stringContaining('unclear has values such as 1,234')]);
});

test('one value with a decimal comma settles how the others in its column read', () => {
  const { format, doubts } = study(['time;amount', `${iso(0)};1,234`, `${iso(1)};2,5`, `${iso(2)};12.000`]);
  expect([format.customFields, doubts]).toEqual([{ amount: 'DECIMAL_COMMA' }, []]);
});

test('a row of units or totals in a short table changes neither its type nor its time', () => {
  const rows = [0, 1, 2].map((i) => `${iso(i)},INFO,1`);
  for (const lines of [
    [',,$', ...rows],
    [...rows, 'Total,,3'],
  ]) {
    expect(study(['When,Severity,Amount', ...lines]).format).toMatchObject({
      logType: 'TABLE',
      defaultFields: { timestamp: 'When' },
    });
  }
});

test('a table with only its header is read by the names of its columns', () => {
  expect(study(['Logged At;EventTime;Severity;Text'])).toMatchObject({
    format: { logType: 'TABLE', defaultFields: { timestamp: 'EventTime', level: 'Severity', message: 'Text' } },
    check: { minLevel: 'ERROR' },
    warnings: [expect.stringContaining('no rows yet')],
  });
});

test.for([
  ['MM/dd/yyyy, h:mm:ss a', '[Nest] 12  - 03/21/2026, 10:00:00 PM'],
  ['MM/dd/yyyy, h:mm:ss a', '3/21/2026, 9:00:00 AM'],
  ['dd/MM/yyyy - HH:mm:ss.SSS z', 'L 01/03/2026 - 22:00:00.123 +0100', 'L 21/03/2026 - 22:00:00.123 +0100'],
  ["dd-MM-yyyy' at 'HH:mm", '21-03-2026 at 22:00'],
  ['HH:mm:ss dd/MM/yyyy', '22:00:00 21/03/2026'],
  ['MM.dd HH:mm:ss', '[07.04 10:00:00]', '[07.26 10:00:00]'],
  // Only in this order does the log go on over midnight.
  ['dd/MM/yyyy HH:mm:ss', '01/03/2020 23:59:00', '02/03/2020 00:01:00'],
])('a date of numbers gets the pattern %s', ([timestampFormat, ...times]) => {
  const { format, warnings, entries } = study(times.map((time) => `${time} ERROR down`));
  expect([format.defaultFields, warnings]).toEqual([{ timestampFormat }, []]);
  expect(entries.filter(({ timestamp }) => timestamp)).toHaveLength(times.length);
});

test("the time of the file's last change shows which is the day", () => {
  const patternAt = (modified) => {
    const file = { path: 'a.log', bytes: Buffer.from('03/04/2020 10:00:00 up\n'), whole: true };
    const sample = new Sample([{ ...file, modified: Date.parse(modified) }]);
    return guessFormat(sample, undefined, false).format.defaultFields.timestampFormat;
  };
  expect(['2020-03-20', '2020-04-04', '2021-01-01'].map(patternAt)).toEqual([
    'MM/dd/yyyy HH:mm:ss',
    'dd/MM/yyyy HH:mm:ss',
    undefined,
  ]);
});

test('of two years the later is taken, and it says so', () => {
  expect(study(['17/06/09 20:10:40 INFO up'])).toMatchObject({
    entries: [{ timestamp: expect.stringMatching(/^2017-06-/) }],
    warnings: [expect.stringContaining('is taken for 2017-06-09')],
  });
});

test('an epoch or a time of day inside the line counts where every line has it in one place', () => {
  const timesOf = (...lines) => study(lines).entries.map(({ timestamp }) => timestamp);
  expect(timesOf('7 node-1 1772359200 up', '12 node-2 1772359201 job 1772359209')).toEqual([iso(0), iso(1)]);
  expect(timesOf('a b|at=1772359200000|up', 'c|at=1772359201000|up')).toEqual([iso(0), iso(1)]);
  expect(timesOf('INFO [main] 10:00:00,250 up')).toEqual([expect.stringMatching(/:00\.250Z$/)]);
  expect(timesOf(`<Event ${'a="b" '.repeat(30)}><Created At="${iso(1)}"/>`)).toEqual([iso(1)]);
  expect(timesOf('order 1772359200 paid', 'no order')).toEqual([undefined, undefined]);
  expect(timesOf('order 1772359200 paid', 'order 2999999999 paid')).toEqual([undefined, undefined]);
  expect(timesOf('took 00:10:00', 'took 00:07:00')).toEqual([undefined, undefined]);
});

test("the machine's zone is set just where the times name none", () => {
  const hasZone = (time) => 'timeZone' in study([`${time} up`]).format;
  expect(['2026:03:01-10:00:00', '2026-03-01 10:00:00'].map(hasZone)).toEqual([true, true]);
  expect(['2026-03-01 10:00:00 CET', iso(0), '1772359200'].map(hasZone)).toEqual([false, false, false]);
});

test('a preset is not chosen where it would join dated entries of another layout to its own', () => {
  const own = '[Sun Mar 01 10:00:00.000123 2026] [core:notice] [pid 1] up';
  expect(study([own, own, own, 'Mar  1 10:00:05 h1 httpd[1]: [core:error] down']).matches).toBe(1);
});

test("a preset's log may have its time under a key of the vendor's own", () => {
  const { preset, entries } = study([`CEF:0|Acme|Gate|1|7|Login|1|user=ann acmeTime=${iso(0)}`]);
  expect([preset.name, entries[0].timestamp]).toEqual(['cef', iso(0)]);
});

test("the event's time is not that of an object inside it, nor a date without its time of day", () => {
  expect(study([{ object: { created: iso(0) }, receivedAt: iso(1) }]).entries[0].timestamp).toBe(iso(1));
  expect(study(['Datum;Uhrzeit;Text', '01.03.2026;10:00:01;up']).entries[0].timestamp).toBe(iso(1));
});

test('Compose clears the line before its prefix', () => {
  expect(study([`\x1b[2Kweb-1  | ${iso(0)} ERROR down`])).toMatchObject({
    format: { envelope: 'compose' },
    matches: 1,
  });
});
