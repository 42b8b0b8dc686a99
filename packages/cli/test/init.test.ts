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

test('it warns where the alert cannot match, and not where the sample is merely healthy', () => {
  expect(study([{ time: iso(0), level: 'info' }])).toMatchObject({ matches: 0, warnings: [] });
  expect(study([{ time: iso(0), msg: '0 errors' }]).warnings).toEqual([expect.stringContaining('may never match')]);
  expect(study([{ time: iso(0), level: 'sev1' }]).warnings[0]).toContain('{ SEV1: ERROR }');
});

test('numbers with a comma and local dates are declared, unless a value would be lost', () => {
  const rows = [`${iso(0)};12,5;1,234;7;1 Mar 2026 10:00`, `${iso(1)};1.250,75;2,5;8;2 Mar 2026 10:00`];
  const { format, doubts } = study(['time;amount;unclear;count;due', ...rows]);
  expect(format.customFields).toEqual({ amount: 'NUMERIC', due: 'DATE' });
  expect(doubts).toEqual([expect.stringContaining('unclear has values such as 1,234')]);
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
  ['[Nest] 12  - 03/21/2026, 10:00:00 PM   ERROR [Shop] down', 'M/d/yyyy, h:mm:ss a'],
  ['3/21/2026, 9:00:00 AM ERROR down', 'M/d/yyyy, h:mm:ss a'],
  ['21/03/2026, 22:00:00 ERROR down', 'd/M/yyyy, HH:mm[:ss[.S][,S]]'],
])("the time of JavaScript's toLocaleString gets a pattern: %s", ([line, timestampFormat]) => {
  expect(study([line, line])).toMatchObject({ format: { defaultFields: { timestampFormat } }, warnings: [] });
});
