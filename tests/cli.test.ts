import { existsSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { error, errorsTo, messagesOf } from './support/errors.ts';
import { call, jsonLines, lines, lockUsualPorts, range, test, until } from './support/index.ts';

const NOWHERE = { url: 'http://127.0.0.1:1/' };
const at = (second, message) => error(message, { timestamp: `2026-03-01T10:00:0${second}Z` });

test('the demo shows an alert, answers at the address that it prints, and cleans up', async ({ lab }) => {
  const unlock = await lockUsualPorts();
  const demo = lab.start(['demo']);
  await until('its address', () => demo.err.includes('localhost')).finally(unlock);
  await until('an alert', () => demo.out.includes('FIRING app-logs/error-burst'));
  const [, port] = /http:\/\/localhost:(\d+)/.exec(demo.err);
  expect((await call(port, '/api/v1/alerts')).json.items.at(-1).alertName).toBe('error-burst');
  const [, line, log] = /echo '(.*)' >> (.*)/.exec(demo.err);
  lab.append(log, `${line}\n`);
  await until("the user's own alert", () => demo.out.includes('FIRING app-logs/crash'));
  expect(await demo.stop('SIGINT')).toBe(0);
  expect(existsSync(log)).toBe(false);
});

test('replay merges files by time, reads gzip and standard input, and stores nothing', async ({ lab }) => {
  await lab.configure(errorsTo(NOWHERE, 2));
  const files = [
    lab.write('a.log', lines([at(1, 'a'), at(4, 'd')])),
    lab.write('b.log.gz', gzipSync(lines([at(2, 'b')]))),
    '-',
  ];
  const { out, err } = await lab.run(['replay', '--json', ...files], { input: JSON.stringify(at(3, 'c')) });
  expect(jsonLines(out).map((notification) => messagesOf([notification]).join(''))).toEqual(['ab', 'cd']);
  expect(err).toBe('4 records, 2 notifications\n');
  expect(existsSync(lab.path('data'))).toBe(false);
});

test("with no file, parse and replay read the source's own location from its start", async ({ lab }) => {
  const pathInfo = { platform: 'FILE_TEXT', location: '../logs', options: { startingOffsets: 'latest' } };
  await lab.configure({ ...errorsTo(NOWHERE), source: { pathInfo } });
  expect(await lab.run(['replay'])).toMatchObject({ code: 1, err: expect.stringContaining(lab.path('logs')) });
  lab.log({ ts: 1772359200, lvl: 'err', msg: 'hi', http: { code: 500 } }, 'panic');
  const { out, err } = await lab.run(['parse']);
  expect(jsonLines(out)).toMatchObject([
    {
      timestamp: '2026-03-01T10:00:00.000Z',
      level: 'ERROR',
      message: 'hi',
      fields: { 'http.code': '500', _file: lab.path('logs/app.log') },
    },
    { message: 'panic', plainText: 'panic', parseError: 'not a JSON object' },
  ]);
  expect(err).toContain('1 did not parse, such as: not a JSON object: panic');
  expect((await lab.run(['replay'])).out).toMatch(/^2026-03-01T10:00:00.000Z FIRING app\/errors /);
});

test('replay, test and explain print no secret', async ({ lab }) => {
  const alerts = { a: { requiredRules: ['any'], groupBy: ['token'] } };
  await lab.configure({
    rules: { any: { check: { field: 'token', exists: true } } },
    alerts,
    app: { redactExcept: 'page_token' },
  });
  const line = JSON.stringify(error('no', { token: 'hunter"2', page_token: 'p2' }));
  lab.log(line, 'not JSON, "token":hunter3');
  const tests = {
    tests: [{ name: 't', source: 'app', lines: [line], expect: [{ alertName: 'a', group: { token: 'x' } }] }],
  };
  const runs = [['replay'], ['explain', line], ['test', lab.write('t.yaml', JSON.stringify(tests))]];
  const [replayed, explained, tested] = (await Promise.all(runs.map((run) => lab.run(run)))).map(
    ({ out, err }) => out + err,
  );
  expect(replayed).toContain('"token":"***","page_token":"p2"');
  expect(explained).toContain('token is "***"');
  expect(tested).toContain('group.token: expected "x", got "***"');
  expect(replayed + explained + tested).not.toContain('hunter');
});

test('replay --follow prints alerts as the log grows', async ({ lab }) => {
  await lab.configure(errorsTo(NOWHERE));
  lab.log(error('one'));
  const run = lab.start(['replay', '--follow', '--json', 'logs/app.log']);
  await until('the first', () => run.out.includes('one'));
  lab.log(error('two'));
  await until('the second', () => run.out.includes('two'));
  expect(await run.stop('SIGINT')).toBe(0);
  expect(messagesOf(jsonLines(run.out))).toEqual(['one', 'two']);
});

test('log text cannot command the terminal', async ({ lab }) => {
  await lab.configure({ format: { logType: 'LOGFMT' }, ...errorsTo(NOWHERE, 1, { groupBy: ['msg'] }) });
  const line = 'level=error msg=\x1b[2J\x9b\x07\u202e';
  for (const args of [['replay'], ['replay', '--json'], ['parse']]) {
    const { out, err } = await lab.run([...args, '-'], { input: `${line}\n\x1b[2J\n` });
    expect(out).toContain('\\u001b[2J');
    expect(out + err).toMatch(/^[\n -~×…]*$/);
    if (args[0] === 'parse') expect(jsonLines(out)[0].plainText).toBe(line);
  }
});

test('a closed pipe ends quietly', async ({ lab }) => {
  await lab.configure();
  const run = lab.start(['parse', lab.write('big.log', lines(range(50_000).map((i) => error(`${i}`))))]);
  run.child.stdout.once('data', () => run.child.stdout.destroy());
  expect([await run.exit, run.err]).toEqual([0, '']);
});

test('a mistake gets one clear message and no stack trace', async ({ lab }) => {
  await lab.configure({ sources: { other: { path: 'x', logFormat: { logType: 'JSON' } } } });
  const mistakes = [
    [['replya'], /Did you mean replay/],
    [['replay', '--until', 'noon'], /ISO 8601/],
    [['replay', '-'], /choose a source with --source: app, other/],
    [['parse', '--source', 'ap', '-'], /no source is named "ap"/],
    [['parse', '--source', 'app', 'missing.log'], /missing\.log/],
    [['check', '--config', 'nowhere'], /no such folder/],
    [['receiver', '--port', '70000'], /port number/],
  ];
  for (const [args, message] of mistakes) {
    const { code, out, err } = await lab.run(args);
    expect([code, out], err).toEqual([2, '']);
    expect(err).toMatch(message);
    expect(err).not.toMatch(/^\s+at /m);
  }
});

test('a port in use is named, with the key that sets it', async ({ lab }) => {
  await lab.configure();
  await lab.hook(undefined, lab.ports.gateway);
  expect(await lab.run(['up'])).toMatchObject({ code: 1, err: expect.stringMatching(/it is in use.*gatewayPort/) });
});

test('the receiver prints a repeated notification once', async ({ lab }) => {
  const run = lab.start(['receiver', '--port', '0', '--json']);
  const [, port] = await until('its address', () => /:(\d+)\//.exec(run.err));
  for (const id of ['a', 'a', 'b'])
    await call(port, '/webhook', { method: 'POST', headers: { 'webhook-id': id }, body: { id } });
  expect(await run.stop()).toBe(0);
  expect(jsonLines(run.out)).toEqual([{ id: 'a' }, { id: 'b' }]);
});

test('parse prints each record of a long log once, in order, less what is absent', async ({ lab }) => {
  await lab.configure();
  const rows = range(5000).map((i) => (i % 2 ? { msg: `"${i}"` } : { level: 'warn' }));
  lab.log(...rows);
  const _file = lab.path('logs/app.log');
  const entryOf = (row) => ({
    ...(row.msg ? { message: row.msg } : { level: 'WARN' }),
    fields: { ...row, _file },
    plainText: JSON.stringify(row),
  });
  expect((await lab.run(['parse'])).out).toBe(lines(rows.map(entryOf)));
});
