import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect } from 'vitest';
import { connections, hostNames, requests, START_SECONDS, take } from '../bench/logs/job-logs.mjs';
import { jsonLines, lines, logsOf, ROOT, range, test, until } from './support/index.ts';

const iso = (second) => new Date(second * 1000).toISOString();
const rowsOf = (text) => text.trimEnd().split('\n');

describe('traffic', () => {
  const csv = take(
    requests(5, (second) => (second % 400 < 150 ? 20 : 2)),
    8000,
  );
  const rows = rowsOf(csv)
    .slice(1)
    .map((line) => JSON.parse(`[${line}]`))
    .map(([, , , at, request, status, bytes]) => ({
      at,
      request,
      status,
      bytes,
      section: / (\/\w*)/.exec(request)[1],
    }));

  test('tables and alerts are those of a plain count', async ({ lab }) => {
    const tables = {};
    for (const { at, section, status, bytes } of rows) {
      const key = `${iso(at - (at % 10))} ${section}`;
      const [count, errors, sum] = tables[key] ?? [0, 0, 0];
      tables[key] = [count + 1, errors + Number(status >= 400), sum + bytes];
    }
    const flips = [];
    for (let at = START_SECONDS, last = Math.max(...rows.map(({ at }) => at)); at <= last; at++) {
      const count = rows.filter((row) => row.at >= at - 120 && row.at < at).length;
      if (count > 1200 !== (flips.length % 2 === 1))
        flips.push([flips.length % 2 ? 'resolved' : 'firing', iso(at), count / 120]);
    }
    expect(flips.length).toBeGreaterThan(3);

    const all = jsonLines((await lab.run(['traffic', '--json', lab.write('in.csv', csv)])).out);
    const reports = all.filter(({ alertName }) => alertName === 'section-stats');
    const found = reports.flatMap(({ from, rows }) =>
      rows.map((row) => [`${from} ${row.group.section}`, [row.count, row.errors, row.bytes]]),
    );
    expect(Object.fromEntries(found)).toEqual(tables);
    expect(reports.reduce((sum, { total }) => sum + total, 0)).toBe(rows.length);
    const alerts = all.filter(({ alertName }) => alertName === 'high-traffic');
    expect(alerts.map(({ status, timestamp, value }) => [status, timestamp, value])).toEqual(flips);
  });

  test('every form of a log gives the same output, and malformed lines are counted', async ({ lab }) => {
    const access = rows.map(({ at, request, status, bytes }) => {
      const [, day, month, year, time] = new Date(at * 1000).toUTCString().split(' ');
      return `10.0.0.1 - - [${day}/${month}/${year}:${time} +0000] "${request}" ${status} ${bytes}`;
    });
    const spreadsheet = `\ufeffStatus;Bytes;Date;Request\r\n${rows.map((r) => `${r.status};${r.bytes.toLocaleString('de')};${iso(r.at)};${r.request}\r\n`).join('')}`;
    const junk = lines([
      'junk',
      '"a","-","b",yesterday,"GET / HTTP/1.0",200,1',
      `"a","-","b",${START_SECONDS},"GET /cut"`,
    ]);
    const [clean, dirty, ...others] = await Promise.all([
      lab.run(['traffic', lab.write('in.csv', csv)]),
      lab.run(['traffic'], { input: csv + junk }),
      lab.run(['traffic', '-'], { input: csv.slice(csv.indexOf('\n') + 1) }),
      lab.run(['traffic', lab.write('access.log.gz', gzipSync(lines(access)))]),
      lab.run(['traffic', lab.write('sheet.csv', spreadsheet)]),
      lab.run(['traffic', '--encoding=utf-16le', lab.write('wide.csv', Buffer.from(spreadsheet, 'utf16le'))]),
    ]);
    expect(clean.out).toMatch(/HIGH TRAFFIC.*RECOVERED/s);
    for (const { out } of [dirty, ...others]) expect(out).toBe(clean.out);
    expect(dirty.err).toContain('skipped 3 malformed lines');
    expect((await lab.run(['traffic', 'wide.csv'])).err).toContain('give --encoding=utf-16le');
  });

  test.for([
    ['upstream timed out', ': upstream timed out'],
    ['a,-,b,1709287200,GET /cut', ': a,-,b,1709287200,GET /cut'],
    ['a,-,b,1709287200,GET /,200,1,more', ': a,-,b,1709287200,GET /,200,1,more'],
    ['a,-,b,1709287200,GET /,OK,1', ': a,-,b,1709287200,GET /,OK,1'],
    ['a,-,b,1709287200,GET /,20', ': a,-,b,1709287200,GET /,20'],
    ['a,-,b,soon,GET /,200,1', ' one dated: soon'],
    ['a,-,b,,GET /,200,1', ' one with no time'],
  ])('shows the malformed row %s', async ([row, example], { lab }) => {
    const { err } = await lab.run(['traffic'], { input: lines([...rowsOf(csv).slice(0, 40), row]) });
    expect(err).toContain(`skipped 1 malformed line, such as${example}\n`);
  });

  test('the codes that servers log for a request with no answer count', async ({ lab }) => {
    const input = lines(['0', '000', '009', '499'].map((status) => `a,-,b,${START_SECONDS},GET /a,${status},0`));
    const [report] = jsonLines((await lab.run(['traffic', '--json'], { input })).out);
    expect(report.rows).toMatchObject([{ count: 4, errors: 1 }]);
  });

  test('a size that cannot be one adds nothing to its row', async ({ lab }) => {
    const input = lines(['1234', '-12', '1e999', '-'].map((bytes) => `a,-,b,${START_SECONDS},GET /a,200,${bytes}`));
    const [report] = jsonLines((await lab.run(['traffic', '--json'], { input })).out);
    expect(report.rows).toMatchObject([{ count: 4, bytes: 1234 }]);
  });

  test.for([
    ['no header', (row) => row],
    ['the end of a row at its top', (row) => ` HTTP/1.0,200,1\n${row}`],
    ['other columns', (row) => `bytes,rfc931,authuser,date,request,status,remotehost\n${row}`],
  ])('--follow goes on from a CSV with a header to one with %s', async ([, start], { lab }) => {
    const row = (second, section) => `7,-,b,${START_SECONDS + second},GET ${section} HTTP/1.0,200,7`;
    const file = lab.write('in.csv', lines([rowsOf(csv)[0], row(0, '/old'), row(30, '/old')]));
    const run = lab.start(['traffic', '--follow', file]);
    await until('a table', () => run.out.includes('/old'));
    fs.renameSync(lab.path('in.csv'), lab.path('in.csv.1'));
    lab.write('in.csv', lines([start(row(90, '/new')), row(91, '/new'), row(200, '/last')]));
    await until('a table of the new file', () => /\/new +2 +0 +14 B/.test(run.out));
    expect(await run.stop()).toBe(0);
  });

  test('prints a table while the pipe is open', async ({ lab }) => {
    const run = lab.start(['traffic']);
    run.child.stdin.write(lines([0, 30].map((second) => `a,-,b,${START_SECONDS + second},GET /a HTTP/1.0,200,1`)));
    await until('a table', () => run.out.includes('1 request, 0.1/s'));
    run.child.stdin.end();
    expect(await run.exit).toBe(0);
  });

  test('--follow waits for the first line, and reports while the log is quiet', async ({ lab }) => {
    const run = lab.start(['traffic', '--follow', '--every', '1s', lab.write('in.csv', '')]);
    lab.append(
      'in.csv',
      `a,-,b,${START_SECONDS - 9},GET /\x1b[2J/x HTTP/1.0,200,1\na,-,b,${START_SECONDS},GET / HTTP/1.0,200,1\n`,
    );
    await until('a table', () => run.out.includes('/\\u001b[2J'));
    expect(await run.stop()).toBe(0);
  });
});

describe('traces', () => {
  const span = (second, rest) => `${iso(START_SECONDS)} ${iso(START_SECONDS + second)} ${rest}`;

  test('prints a trace while the pipe is open, and writes statistics during the run', async ({ lab }) => {
    const run = lab.start(['traces', '--stats', 'stats.json', '--stats-every', '0s']);
    run.child.stdin.write(lines([span(1, 'a db x->y'), span(2, 'a w\x1bb null->x'), span(7, 'b web null->x')]));
    await until('the first trace', () => run.out.endsWith('\n') && run.err.includes('1 trace, 1 open'));
    expect(jsonLines(run.out)).toMatchObject([{ id: 'a', root: { service: 'w\x1bb', calls: [{ service: 'db' }] } }]);
    expect(run.out).not.toContain('\x1b');
    run.child.stdin.end(
      lines([span(2, 'a late x->z'), '2024-02-30 10:00:00 2024-03-01 10:00:00 c web null->x', 'junk']),
    );
    expect(await run.exit).toBe(0);
    const stats = JSON.parse(fs.readFileSync(lab.path('stats.json'), 'utf8'));
    expect(stats).toMatchObject({ lines: 6, malformed: 2, traces: 2, orphans: 1, averageSize: 1.5, averageDepth: 1.5 });
  });

  test('a time that does not exist makes its line malformed, wherever that stands', async ({ lab }) => {
    const odd = `${iso(START_SECONDS)} 2024-02-30T10:00:00Z odd web null->x`;
    const input = lines([
      odd,
      span(1, 'a web null->x'),
      odd,
      span(2, 'b web null->x'),
      span(4e9, 'c web null->x'),
      odd,
    ]);
    const { out, err } = await lab.run(['traces'], { input });
    expect(jsonLines(out).map(({ id }) => id)).toEqual(['a', 'b', 'c']);
    expect(err).toContain(`3 malformed lines, such as: ${odd}`);
  });

  test('a span that ends in the future hurries no other trace', async ({ lab }) => {
    const input = lines([span(1, 'a web null->x'), span(4e9, 'b web null->x'), span(1, 'a db x->y')]);
    await lab.run(['traces', '-', 'out.json'], { input });
    expect(jsonLines(fs.readFileSync(lab.path('out.json'), 'utf8'))).toMatchObject([
      { id: 'a', root: { calls: [{}] } },
      { id: 'b' },
    ]);
  });
});

describe('pipeline', () => {
  const node = (type, more, ...children) => ({ type, ...more, children });
  const errors = (...children) => node('RegexpFilter', { map: { level: '^eror$' } }, ...children);
  const write = (lab, ...nodes) => lab.write('job/p.yaml', JSON.stringify(nodes));
  const log = range(4).map((i) => `t=${iso(START_SECONDS + i)} level=${i ? 'eror' : 'info'} n=${i} password=hunter2`);

  test('runs sources in turn, in any format, with values as written', async ({ lab }) => {
    lab.write('job/a.log', lines([...log, 'junk']));
    lab.write(
      'job/b.json',
      lines([{ http: { code: 500 }, path: '/a' }, { http: { code: 200 } }, { http: { code: 500 } }]),
    );
    const count = node('CounterAction', { args: 'failed' }, node('PrintCountersSink'));
    const file = write(
      lab,
      node(
        'FileSource',
        { args: 'a.log' },
        errors(node('FileSink', { args: 'errors.log' })),
        node('PrintKeySink', { args: 'level' }),
      ),
      node(
        'Source',
        { pathInfo: { platform: 'FILE_TEXT', location: '*.json' }, logFormat: { logType: 'JSON' } },
        node('RegexpFilter', { map: { 'http.code': 500 } }, node('PrintKeySink', { args: 'path' }), count),
      ),
    );
    const { out, err } = await lab.run(['pipeline', file]);
    expect(out).toBe('info\neror\neror\neror\n/a\nfailed: 1\n\nfailed: 2\n');
    expect(err).toContain('skipped 1 malformed line, such as: junk');
    expect(fs.readFileSync(lab.path('job/errors.log'), 'utf8')).toBe(lines(log.slice(1)));
  });

  test('AlertSink retries, masks secrets, and takes the keys of an alert', async ({ lab }) => {
    const each = await lab.hook(() => (each.calls.length === 0 ? 503 : 200));
    const chat = await lab.hook();
    const third = await lab.hook();
    const sinks = [
      node('AlertSink', { name: 'each', args: '${HOOK}' }),
      node('AlertSink', { endpoint: { type: 'slack', url: chat.url } }),
      node('AlertSink', {
        args: third.url,
        alert: { requiredRules: [{ rule: 'event', count: 3 }], timeWindowMillis: '1m' },
      }),
    ];
    const file = write(lab, node('FileSource', { args: '-' }, errors(...sinks)));
    expect((await lab.run(['pipeline', file], { input: lines(log), env: { HOOK: each.url } })).code).toBe(0);
    expect(each.notifications.map((one) => /n=(\d)/.exec(logsOf(one))[1])).toEqual(['1', '2', '3']);
    expect(JSON.stringify(each.calls)).not.toContain('hunter2');
    expect(chat.calls).toHaveLength(1);
    expect(third.notifications.map((one) => logsOf(one).length)).toEqual([3]);

    each.answer = () => 404;
    const failed = await lab.run(['pipeline', file], { input: lines(log), env: { HOOK: each.url } });
    expect([failed.code, failed.err]).toEqual([1, expect.stringContaining('each could not deliver 3 of its 3')]);
  });

  test('--follow reads a file that comes later', async ({ lab }) => {
    const run = lab.start([
      'pipeline',
      '--follow',
      write(lab, node('FileSource', { args: 'a.log' }, node('PrintKeySink', { args: 'n' }))),
    ]);
    await until('the wait to be told', () => run.err.includes('no file matches'));
    lab.write('job/a.log', lines(log));
    await until('the values', () => run.out === '0\n1\n2\n3\n');
    expect(await run.stop()).toBe(0);
  });

  test('a source does not read what a sink writes beside its files', async ({ lab }) => {
    lab.write('job/logs/a.log', lines(log));
    const file = write(lab, node('FileSource', { args: 'logs' }, node('FileSink', { args: 'logs/é (copy).log' })));
    for (const _ of range(2)) await lab.run(['pipeline', file]);
    expect(fs.readFileSync(lab.path('job/logs/é (copy).log'), 'utf8')).toBe(lines([...log, ...log]));
  });

  test('names every fault with its line', async ({ lab }) => {
    const yaml = `- type: FileSource
  args: a.log
  logFormat: { logType: YAML }
  children:
    - { type: PrintKeySnk }
    - { name: errors, type: RegexpFilter, map: { lvl: "(" } }
    - { type: CounterAction, arg: total }
    - { type: AlertSink, endpoint: { type: slack } }
    - { type: PrintCountersSink, children: [{ type: FileSource }] }
`;
    const { code, err } = await lab.run(['pipeline', path.basename(lab.write('p.yaml', yaml))]);
    expect(code).toBe(2);
    expect(rowsOf(err).slice(1)).toEqual(
      [
        /3: .*"YAML" is not one of/,
        /5: .*"PrintKeySink"/,
        /6: errors: map.lvl: /,
        /7: .*arg: unknown key/,
        /7: .*needs "args"/,
        /8: .*needs "url"/,
        /9: .*a sink/,
        /9: .*a source/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });
});

describe('connections', () => {
  const hosts = hostNames(30);

  test('parse finds the same lines by bisection, by a scan, on threads and in a pipe', async ({ lab }) => {
    const text = take(connections(7, hosts, 20), 650_000);
    const file = lab.write('c.log', text);
    const rows = rowsOf(text)
      .filter((line) => line.endsWith(` ${hosts[0]}`))
      .map((line) => line.split(' '));
    const within = (init, end) => rows.filter(([at]) => at >= init && at <= end);
    const expected = (...period) => lines(within(...period).map(([at, host]) => `${at} ${host}`));
    const [init, end] = [rows[9000][0], rows[9500][0]];
    const parse = (input, ...flags) =>
      lab.run(['connections', 'parse', input ? '-' : file, `--targetHost=${hosts[0]}`, ...flags], { input });
    const period = [`--initTimestamp=${init}`, `--endTimestamp=${end}000`];
    const [narrow, scan, piped, split, unique] = await Promise.all([
      parse('', ...period),
      parse('', ...period, '--presearchTimestamp=false'),
      parse(text, ...period, '--splits=2'),
      parse('', '--initTimestamp=0', '--endTimestamp=10000000000', '--splits=2'),
      parse(
        '',
        `--initDateTime=${iso(init)}`,
        `--endDateTime=${iso(+end + 3600).slice(0, 19)}+01:00[Europe/Paris]`,
        '--uniqueHosts',
      ),
    ]);
    for (const { out } of [narrow, scan, piped]) expect(out).toBe(expected(init, end));
    expect(narrow.err).toMatch(/^\d\d,\d{3} lines/);
    expect([split.out, split.err]).toEqual([expected(0, Infinity), expect.stringMatching(/^650,000 lines/)]);
    expect(rowsOf(unique.out)).toEqual([...new Set(within(init, end).map(([, host]) => host))]);
  });

  test('parse takes a time with no seconds, and a row of nines for no end', async ({ lab }) => {
    const parse = (...period) =>
      lab.run(['connections', 'parse', '-', '--targetHost=b', ...period], {
        input: '1366815540 x b\n1366815600 a b\n',
      });
    const end = `--endTimestamp=${'9'.repeat(18)}`;
    expect((await parse('--initDateTime=2013-04-24T17:00+02:00[Europe/Madrid]', end)).out).toBe('1366815600 a\n');
    expect((await parse('--initTimestamp=1366815600000000', end)).err).toMatch(/takes epoch seconds or milliseconds/);
  });

  test('parse takes the other spellings of its options', async ({ lab }) => {
    const flags = '--initTimestamp=0 --endTimestamp=99 --split==2 --presearchTimestamp==false --uniqueNames=true';
    const file = lab.write('c.log', '10 a x\n20 a x\n');
    expect((await lab.run(['connections', 'parse', file, '--targetHost=x', ...flags.split(' ')])).out).toBe('a\n');
  });

  test('parse takes times as written, and whole host names', async ({ lab }) => {
    const input = lines([
      '10 a x',
      '1709287200123 b x',
      '4102444800\tc  x\r',
      '20 x d',
      '30 e xx',
      '40 f x extra',
      'x',
    ]);
    const { out } = await lab.run(
      ['connections', 'parse', '-', '--targetHost=x', '--initTimestamp=0', '--endDateTime=2100-01-01'],
      { input },
    );
    expect(out).toBe('10 a\n1709287200123 b\n4102444800 c\n');
  });

  const follow = ['connections', 'follow', 'c.log', '--targetHost=x', '--sourceHost=x', '--json'];

  test('follow puts old lines in their own windows, and one that is too late in the next', async ({ lab }) => {
    const rows = [
      [10, 'b x'],
      [20, 'a x'],
      [3700, 'x c'],
      [3590, 'b d'],
      [4000, 'x a'],
      [30, 'late x'],
      [36_000, 'e f'],
    ];
    lab.write('c.log', lines(rows.map(([second, rest]) => `${START_SECONDS + second} ${rest}`)));
    const { out } = await lab.run([...follow, '--statsWindow=PT1H', '--fromStart=true', '--exitAtEnd=true']);
    const hour = (n, connectedToTarget, connectedFromSource, topSource) => {
      return {
        from: iso(START_SECONDS + n * 3600),
        to: iso(START_SECONDS + n * 3600 + 3600),
        connectedToTarget,
        connectedFromSource,
        topSource,
      };
    };
    expect(jsonLines(out)).toEqual([
      hour(0, ['a', 'b'], [], 'b'),
      hour(1, ['late'], ['a', 'c'], 'x'),
      hour(10, [], [], 'e'),
    ]);
  });

  test.for([false, true])(
    'follow counts a new line where it is read, with --fromStart=%s',
    async (fromStart, { lab }) => {
      lab.write('c.log', `${START_SECONDS} old x\n`);
      const run = lab.start([...follow, '--statsWindow=PT1S', `--fromStart=${fromStart}`]);
      await until('an empty window', () => run.out.includes('"topSource":null'));
      const before = Date.now();
      lab.append('c.log', `${START_SECONDS} new x\n`);
      await until('its window', () => run.out.includes('new'));
      expect(await run.stop()).toBe(0);
      const busy = jsonLines(run.out).filter(({ topSource }) => topSource);
      expect(busy.map(({ connectedToTarget }) => connectedToTarget)).toEqual(
        fromStart ? [['old'], ['new']] : [['new']],
      );
      expect(Date.parse(busy.at(-1).to)).toBeGreaterThan(before);
    },
  );

  test('follow makes a missing file', async ({ lab }) => {
    const run = lab.start(follow);
    await until('the start', () => run.err.includes('following'));
    expect(fs.readFileSync(lab.path('c.log'), 'utf8')).toBe('');
  });
});

test("search bisects each of a source's tables, under its header, and merges them by time", async ({ lab }) => {
  const row = (i) => `${iso(START_SECONDS + i)},u${i % 7},${i % 5 ? 'info' : 'err'}`;
  for (const half of [0, 1])
    lab.write(`logs/${half}.csv`, lines(['time,user,level', ...range(50_000).map((i) => row(2 * i + half))]));
  await lab.configure({ format: { logType: 'TABLE' }, source: { path: lab.path('logs/*.csv') } });
  const flags = [
    'search',
    '--from',
    iso(START_SECONDS + 60_000),
    '--to',
    iso(START_SECONDS + 60_020),
    '--where',
    'level=Error',
  ];
  const found = await lab.run(flags);
  expect(found.out).toBe(lines([60_000, 60_005, 60_010, 60_015].map(row)));
  expect(Number(/^[\d,]+/.exec(found.err)[0].replace(',', ''))).toBeLessThan(40_000);
  expect((await lab.run([...flags, '--where', 'user=u1'])).out).toBe(lines([row(60_005)]));
  expect((await lab.run([...flags, '--query', 'user:(U1 OR x*) -level:info'])).out).toBe(lines([row(60_005)]));
  expect(rowsOf((await lab.run(['search', '--distinct', 'user'])).out)).toEqual(range(7).map((i) => `u${i}`));
});

test('search merges several sources by time, each in its own format', async ({ lab }) => {
  const json = (i) => JSON.stringify({ time: iso(START_SECONDS + i), id: i % 3 });
  const pairs = (i) => `time=${iso(START_SECONDS + i)} id=${i % 3}`;
  lab.log(...[0, 3, 4, 9].map(json));
  const web = { path: lab.write('logs/web.log', lines([1, 2, 6].map(pairs))), logFormat: { logType: 'LOGFMT' } };
  await lab.configure({
    sources: { 'web-1': web, pushed: { pathInfo: { platform: 'HTTP' }, logFormat: { logType: 'JSON' } } },
  });
  const search = (...flags) => lab.run(['search', ...flags]);
  expect((await search('--query', 'id:0')).out).toBe(lines([json(0), json(3), pairs(6), json(9)]));
  const named = await search('--source', 'web-*,app', '--source', 'app', '--with-source', '--where', 'id=1');
  expect(named.out).toBe(lines([`web-1: ${pairs(1)}`, `app: ${json(4)}`]));
  expect((await search('--distinct', 'id')).out).toBe('0\n1\n2\n');
  expect((await search('--source', 'db-*')).err).toContain('a name like "db-*"');

  fs.rmSync(lab.path('logs/app.log'));
  expect(await search('--query', 'id:0')).toMatchObject({
    code: 1,
    out: lines([pairs(6)]),
    err: expect.stringContaining('source "app" counts as empty: no file matches'),
  });
});

test('a wrong call gets one line, exits with 2 and overwrites nothing', async ({ lab }) => {
  lab.write('kept', 'text\n');
  lab.write('loop.yaml', '- { type: FileSource, args: kept, children: [{ type: FileSink, args: kept }] }');
  const parse = 'connections parse kept --targetHost=x';
  const calls = {
    'traffic gone.csv': 'cannot read gone.csv: no such file',
    'traffic --window 120': 'a time with a unit',
    'traces gone.log kept': 'cannot read gone.log',
    'traces kept kept': 'would overwrite the input',
    'traces kept gone/out': 'cannot write gone/out',
    'pipeline gone.yaml': 'cannot read gone.yaml',
    'pipeline loop.yaml': 'both read and written',
    [`${parse} --initTimestamp=1`]: '--endDateTime or --endTimestamp',
    [`${parse} --initTimestamp=1 --endDateTime=2019`]: 'not "2019"',
    'connections follow kept --exitAtEnd=true': 'without --fromStart',
    'search --where user': 'FIELD=VALUE',
  };
  for (const [call, message] of Object.entries(calls)) {
    const { code, out, err } = await lab.run(call.split(' '));
    expect([call, code, out, rowsOf(err)]).toEqual([call, 2, '', [expect.stringContaining(message)]]);
  }
  expect(fs.readFileSync(lab.path('kept'), 'utf8')).toBe('text\n');
});

const PAGES = path.join(ROOT, 'docs/jobs');

test.for(fs.readdirSync(PAGES).filter((name) => name.endsWith('.md')))(
  'the commands of %s print what it shows',
  async (page, { lab }) => {
    fs.cpSync(path.join(PAGES, 'samples'), lab.dir, { recursive: true });
    const blocks = [...fs.readFileSync(path.join(PAGES, page), 'utf8').matchAll(/```console\n(.*?)```/gs)];
    expect(blocks).not.toEqual([]);
    for (const [, command, shown] of blocks.flatMap(([, block]) => [
      ...block.matchAll(/^\$ (.*)\n((?:[^$].*\n)*)/gm),
    ])) {
      const [program, ...args] = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
      if (program === 'cat') expect(fs.readFileSync(lab.path(args[0]), 'utf8')).toBe(shown);
      else expect(await lab.run(args)).toMatchObject({ code: 0, out: shown });
    }
  },
);
