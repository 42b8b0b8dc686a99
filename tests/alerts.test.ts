import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { jsonLines, lines, logsOf, range, test } from './support/index.ts';

const at = (seconds) => new Date(Date.UTC(2026, 2, 1, 10) + seconds * 1000).toISOString();
const row = (seconds, message, more = {}) => ({ timestamp: at(seconds), message, ...more });
const is = (message, more = {}) => ({ check: { field: 'message', equals: message }, ...more });

const rules = { fail: is('fail'), ok: is('ok'), start: is('start') };
const byHost = { groupBy: ['host'], timeWindowMillis: '10m' };
const everyType = {
  burst: { ...byHost, requiredRules: [{ rule: 'fail', count: 2 }, 'ok'], ordered: true },
  slow: { ...byHost, type: 'metric', everyMillis: '1m', metric: { fn: 'p90', field: 'ms', gt: 800 } },
  quiet: { ...byHost, type: 'absence', requiredRules: ['ok'] },
  hung: { ...byHost, type: 'follow_up', requiredRules: ['start', 'ok'] },
  novel: { type: 'new_value', field: 'host', learnMillis: 0, summary: '{{value}} said {{fields.message}}' },
  moved: { type: 'change', field: 'version', groupBy: ['host'] },
  table: { ...byHost, type: 'report', columns: { failed: { fn: 'count', of: 'fail' } } },
};

test('a replay, and a live run that is killed halfway, send the same notifications of every type', async ({ lab }) => {
  const hook = await lab.hook();
  const alerts = Object.fromEntries(
    Object.entries(everyType).map(([name, alert]) => [name, { ...alert, alertEndpoints: [hook.url] }]),
  );
  const rows = range(120).map((i) => {
    const message = i > 40 && i < 80 && i % 4 === 2 ? 'other' : ['fail', 'fail', 'ok', 'start'][i % 4];
    return row(i * 50 + 7, message, { host: `h${i % 3}`, ms: i % 50 === 0 ? 900 : 9, version: i >> 5 });
  });
  rows.push(row(9000, 'end', { host: 'h0' }));
  // The live clock stays the allowed disorder behind the last entry.
  const replayed = await lab.replay({ rules, alerts, source: { idleMillis: '1h' } }, lines(rows), [
    '--until',
    at(8998),
  ]);
  expect(new Set(replayed.map(({ alertName }) => alertName))).toEqual(new Set(Object.keys(everyType)));

  lab.log(...rows.slice(0, 61));
  const first = await lab.up();
  await lab.committed(61);
  await first.kill();
  lab.log(...rows.slice(61));
  await lab.up();
  await lab.settled(rows.length);
  const sorted = (list) =>
    list.map(({ backfill: _, incident: __, ...rest }) => rest).sort((a, b) => (a.id < b.id ? -1 : 1));
  expect(sorted(hook.notifications)).toEqual(sorted(replayed.filter(({ partial }) => !partial)));
});

test('a source that has never had an entry is absent, until its first match', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure({
    alerts: { quiet: { type: 'absence', timeWindowMillis: 200, alertEndpoints: [hook.url] } },
    source: { maxOutOfOrderMillis: 0 },
  });
  lab.log();
  await lab.up();
  const [firing] = await hook.received(1);
  expect(firing).toMatchObject({ status: 'firing', summary: 'no entries for 200ms, never seen' });
  lab.log(row(0, 'hello'));
  const [, resolved] = await hook.received(2);
  expect(resolved).toMatchObject({ status: 'resolved', key: firing.key });
  expect(logsOf(resolved)).toEqual([JSON.stringify(row(0, 'hello'))]);
});

test("a replay prints a report's rows, and says what may make it differ from what was meant", async ({ lab }) => {
  const table = { ...byHost, type: 'report', columns: { mean: { fn: 'avg', field: 'ms' } } };
  await lab.configure({ alerts: { table, moved: { ...everyType.moved, maxGroups: 1 } } });
  const log = [row(0, 'x', { host: 'a', ms: 2.5, version: 1 }), row(1, 'x', { version: 1 }), row(700, 'x')];
  const { out, err } = await lab.run(['replay', '--until', at(60), lab.write('a.log', lines(log))]);
  expect(out).toContain('\n    host="": count 1, mean -\n    host=a: count 1, mean 2.5\n');
  expect(err).toContain('alert "moved" dropped 1 group past its maxGroups');
  expect(err).toContain('the logs go on past --until');
});

test('check names what is wrong with an alert', async ({ lab }) => {
  const alerts = {
    a: { requiredRules: ['fial'] },
    b: { type: 'metric', timeWindowMillis: '90s', everyMillis: '1m', metric: { fn: 'p95', gt: 1 } },
    c: { type: 'change', field: 'v', ordered: true },
  };
  await lab.configure({ rules, alerts });
  const { code, err } = await lab.run(['check']);
  expect(code).toBe(2);
  for (const part of [
    'the nearest is "fail"',
    'p95 needs "field"',
    'multiple of everyMillis',
    'c.ordered: unknown key',
  ]) {
    expect(err).toContain(part);
  }
});

describe('logbuddy test', () => {
  const alerts = { burst: { requiredRules: [{ rule: 'fail', count: 2 }], groupBy: ['host'], timeWindowMillis: '1m' } };
  const twice = (host, from = 0) => [row(from, 'fail', { host }), row(from + 1, 'fail', { host })];
  async function run(lab, ...tests) {
    await lab.configure({ rules, alerts });
    lab.write('config/tests/a.yaml', JSON.stringify({ tests: tests.map((one) => ({ name: 'n', ...one })) }, null, 2));
    return lab.run(['test']);
  }

  test('takes lines or files, and expectations in any order', async ({ lab }) => {
    lab.write('config/tests/sample.log', lines(twice('${HOME}')));
    const { code, err } = await run(
      lab,
      {
        lines: [...twice('a'), ...twice('b', 5)],
        expect: [{ alertName: 'burst' }, { alertName: 'burst', group: { host: 'a' } }],
      },
      {
        files: 'sample.log',
        expect: [{ alertName: 'burst', group: { host: '${HOME}' }, timestamp: '2026-03-01 10:00:01' }],
      },
    );
    expect([code, err]).toEqual([0, '2 passed, 0 failed\n']);
  });

  test('shows what differs, is missing and is unexpected', async ({ lab }) => {
    const { code, out } = await run(
      lab,
      {
        lines: twice('a'),
        expect: [
          { alertName: 'burst', group: { host: 'b' } },
          { alertName: 'burst', suppressed: 3 },
        ],
      },
      { lines: twice('a'), expect: [] },
      { lines: ['not JSON'], expect: [] },
    );
    expect(code).toBe(1);
    expect(out).toContain('FAIL  config/tests/a.yaml:3  n');
    expect(out).toContain('group.host: expected "b", got "a"');
    expect(out).toContain('missing:    FIRING burst {"suppressed":3}');
    expect(out).toContain(`unexpected: ${at(1)} FIRING app/burst [error] 2 × fail within 1m (host=a)`);
    expect(out).toContain('2 records; matches: fail 2');
    expect(out).toContain('no line could be read as an entry');
  });

  test('says where the clock ended, for a wait that does not pass the deadline', async ({ lab }) => {
    await lab.configure({ rules, alerts: { hung: everyType.hung } });
    const tests = [{ name: 'n', lines: [row(0, 'start')], wait: '10m', expect: [{ alertName: 'hung' }] }];
    lab.write('config/tests/a.yaml', JSON.stringify({ tests }));
    expect((await lab.run(['test'])).out).toContain(`the clock ends at ${at(600)}`);
  });

  test('refuses misspelled names, and a run with no tests', async ({ lab }) => {
    const misnamed = await run(lab, { lines: twice('a'), alerts: ['brust'], expect: [] });
    expect(misnamed).toMatchObject({
      code: 2,
      err: expect.stringMatching(/a\.yaml:\d+: tests\.0\.alerts\.0: .*"burst"/),
    });
    expect(await run(lab, { lines: twice('a'), expects: [] })).toMatchObject({
      code: 2,
      err: expect.stringContaining('"expect"'),
    });
    fs.rmSync(lab.path('config/tests'), { recursive: true });
    expect(await lab.run(['test'])).toMatchObject({ code: 2, err: expect.stringContaining('no test file') });
  });
});

describe('replay --against', () => {
  const log = lines([row(0, 'fail', { host: 'a' }), row(1, 'ok', { host: 'a' }), row(2, 'start', { host: 'b' })]);
  const on = (...messages) => ({ a: { requiredRules: [{ check: { field: 'message', in: messages } }] } });
  async function configure(lab, old, now) {
    await lab.configure(old);
    fs.renameSync(lab.path('config'), lab.path('old'));
    await lab.configure(now);
  }

  test('prints only what is gained and lost, and fails above --max-new', async ({ lab }) => {
    await configure(
      lab,
      { alerts: on('fail', 'ok') },
      { alerts: { a: { ...on('ok', 'start').a, summary: '{{fields.host}}' } } },
    );
    const run = (...flags) => lab.run(['replay', '--against', 'old', ...flags, '-'], { input: log });
    const { code, out, err } = await run('--json', '--max-new', '1');
    expect(jsonLines(out)).toMatchObject([
      { change: 'lost', timestamp: at(0) },
      { change: 'gained', timestamp: at(2), summary: 'b' },
    ]);
    expect([code, err]).toEqual([0, '3 records, 1 notification gained, 1 lost\n']);
    expect(await run('--max-new', '0')).toMatchObject({ code: 1, out: expect.stringContaining(`+ ${at(2)} FIRING`) });
    expect(await lab.run(['replay', '--max-new', '0'])).toMatchObject({ code: 2 });
  });

  test('reads the log under each format where the two differ', async ({ lab }) => {
    const format = { logType: 'JSON', defaultFields: { message: 'host' } };
    await configure(lab, { alerts: on('b') }, { alerts: on('b'), format });
    const { out } = await lab.run(['replay', '--against', 'old', '--json', lab.write('a.log', log)]);
    expect(jsonLines(out)).toMatchObject([{ change: 'gained', timestamp: at(2) }]);
    expect(await lab.run(['replay', '--against', 'old', '-'], { input: log })).toMatchObject({ code: 2 });
  });
});
