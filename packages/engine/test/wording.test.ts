import { expect, test } from 'vitest';
import { alertFaults } from '../src/index.ts';
import { is, loaded, loadedRules, replay } from './support.ts';

const rules = {
  req: is('req'),
  err: { check: { field: 'ms', gte: 900 } },
  end: is('end'),
  many: is('req', { logTargetCount: 2 }),
};
const rows = [
  [0, { message: 'req', ms: 10, host: 'h1' }],
  [1, { message: 'req', ms: 950, host: 'h1' }],
];
const minute = { timeWindowMillis: 60_000, requiredRules: ['req'], groupBy: ['host'] };
const metric = (settings) => ({ ...minute, type: 'metric', everyMillis: 60_000, metric: settings });

test.each([
  [
    { requiredRules: [{ check: { all: [{ field: 'ms', gt: 900 }, { not: { level: 'INFO' } }] } }] },
    '1 × ms > 900 and not level INFO',
    ['req@1'],
  ],
  [metric({ fn: 'p95', field: 'ms', gt: 900 }), 'p95 of ms in req over 1m is 950, above 900 (host=h1)', ['req@1']],
  [
    metric({ fn: 'ratio', of: 'err', gte: 0.05 }),
    'share of err in req over 1m is 50%, at least 5% (host=h1)',
    ['req@1'],
  ],
  [metric({ fn: 'rate', lt: 1 }), 'rate of req over 1m is 0.03333/s, below 1/s (host=h1)', ['req@0', 'req@1']],
  [{ ...minute, type: 'absence' }, 'no req for 1m, last seen 2026-03-01T10:00:01.000Z (host=h1)', ['req@1']],
  [
    { ...minute, type: 'follow_up', requiredRules: ['req', 'end'] },
    'no end within 1m of the req at 2026-03-01T10:00:00.000Z (host=h1)',
    ['req@0'],
  ],
  [{ type: 'new_value', field: 'ms', learnMillis: 500 }, 'ms "950", never seen before', ['req@1']],
  [{ type: 'change', field: 'ms' }, 'ms changed from "10" to "950"', ['req@0', 'req@1']],
  [{ ...minute, type: 'report' }, '2 × req in the 1m from 2026-03-01T10:00:00.000Z; most: host=h1 (2)', []],
  [
    {
      ...metric({ fn: 'count', gt: 1 }),
      includeLogs: false,
      summary: '{{ group.host }}: {{value}}, {{fields.ms}} {{fields.no}}',
    },
    'h1: 2, 950 ?',
    [],
  ],
])('%#: the summary and lines say what happened', (alert, summary, logs) => {
  expect(replay(alert, rules, rows, 100)[0]).toMatchObject({ summary, data: [{ logs }] });
});

test('a silence that ends is told in whole seconds', () => {
  const got = replay({ ...minute, type: 'absence' }, rules, [rows[0], [78.069, rows[0][1]]]);
  expect(got[1].summary).toBe('req seen again after 1m18s (host=h1)');
});

test('log text stays one short line of text in a summary, and a line is cut at 8 KiB', () => {
  const record = Object.fromEntries([
    ['message', 'req'],
    ['plainText', '€'.repeat(5000)],
    ['__proto__', `{{value}}\n\x1b${'x'.repeat(999)}`],
  ]);
  const alert = {
    requiredRules: ['req'],
    groupBy: ['__proto__'],
    summary: '{{fields.__proto__}}|{{constructor.name}}',
  };
  const [{ summary, group, data }] = replay(alert, rules, [[0, record]]);
  expect(summary).toBe(`{{value}}\\n\\u001b${'x'.repeat(189)}…|?`);
  expect(Object.keys(group)).toEqual(['__proto__']);
  expect(data[0].logs).toEqual(['€'.repeat(2730)]);
});

const absence = { ...minute, type: 'absence' };
test.each([
  [{}, 'requiredRules: an alert of type count takes at least one rule'],
  [{ requiredRules: ['many'] }, ': needs "timeWindowMillis"'],
  [{ requiredRules: ['req', 'end'] }, 'fires only when one entry matches all of its rules'],
  [{ requiredRules: ['toString'] }, 'requiredRules.0: no rule is named "toString"'],
  [{ requiredRules: [{ count: 1 }] }, 'requiredRules.0: takes either "rule", "check" or "alert"'],
  [{ requiredRules: [{ check: { field: 'a' } }] }, 'requiredRules.0.check: needs one of'],
  [{ requiredRules: ['req'], summary: '{{user}}' }, 'summary: {{user}} always prints as "?"'],
  [{ ...minute, type: 'follow_up' }, 'requiredRules: an alert of type follow_up takes exactly 2 rules'],
  [metric({ fn: 'count' }), 'metric: needs one of gt, gte, lt, lte'],
  [metric({ fn: 'count', gt: 9, lt: 1 }), 'metric: no value is above 9 and below 1'],
  [metric({ fn: 'ratio', of: 'er', gt: 0.1 }), 'metric.of: no rule is named "er"; the nearest is "err"'],
  [metric({ fn: 'ratio', of: 'err', gt: 5 }), 'metric: a ratio is from 0 to 1'],
  [{ type: 'absence' }, ': an alert of type absence needs "timeWindowMillis"'],
  [{ ...absence, groupBy: [], expect: ['a'] }, 'expect: needs exactly one "groupBy" field'],
  [{ ...absence, by: { cron: '0 25 * * *' } }, 'by.cron: is not a schedule'],
  [{ ...absence, by: { cron: '0 0 30 2 *' } }, 'by.cron: names a time that never comes'],
  [{ ...absence, by: { cron: '0 3 * * *', timeZone: 'Oslo' } }, 'by.timeZone: "Oslo" is not an IANA time zone'],
  [{ ...minute, type: 'report', columns: { count: { fn: 'count' } } }, 'columns.count: every row has "count" already'],
])('%#: %j has a fault', (alert, expected) => {
  const faults = alertFaults(loaded(alert), loadedRules(rules)).map(
    ({ path, message }) => `${path.join('.')}: ${message}`,
  );
  expect(faults).toEqual([expect.stringContaining(expected)]);
});

test('a rule with faults of its own causes no more', () => {
  expect(alertFaults(loaded({ requiredRules: ['broken'] }), { broken: undefined })).toEqual([]);
});

test('a template does not pass off a forgotten group as one that has recovered', () => {
  const alert = { type: 'absence', groupBy: ['host'], timeWindowMillis: 10_000, forgetAfterMillis: 60_000 };
  const sent = replay({ ...alert, summary: '{{group.host}} is silent' }, {}, [[0, { host: 'h1' }]], 100);
  expect(sent.map(({ summary }) => summary)).toEqual([
    'h1 is silent',
    'h1 is silent (no longer watched: no entries for 1m)',
  ]);
});

test('a metric shows lines of a burst that arrives newest first', () => {
  const alert = { type: 'metric', timeWindowMillis: 10_000, metric: { fn: 'count', gte: 20 } };
  const burst = Array.from({ length: 20 }, (_, i) => [(99 - i) / 100, 'x']);
  expect(replay(alert, {}, burst, 2)[0].data[0].logs).toEqual(['x@0.81', 'x@0.82', 'x@0.83', 'x@0.84', 'x@0.85']);
});
