// Rule files: what becomes of each part of a rule, and of a rule that cannot be run.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { Engine } from '../../engine/src/index.ts';
import { stepOf } from '../../engine/test/support.ts';
import { CompiledPlan, PartDecoder } from '../../parse/src/index.ts';
import { compileLoki } from '../src/index.ts';
import { entriesOf, judge, load, T0 } from './support.ts';

const at = (seconds) => new Date(T0 + seconds * 1000).toISOString();
const line = (seconds, text, labels = { job: 'a' }, metadata?) => ({
  labels,
  metadata,
  text: `${at(seconds)} ${text}`,
});
const json = (rest, labels = { job: 'a' }) => ({ labels, text: `{"ts":"${at(1)}",${rest}}` });

async function run(rule, lines) {
  const loaded = await load([{ alert: 'A', ...rule }]);
  expect(loaded.leftOut).toEqual([]);
  return judge(loaded, lines, T0 + 200_000);
}

/** The series of an expression, 10 s after the start. */
async function series(expr, ...lines) {
  const firing = (await run({ expr }, lines)).filter(
    ({ timestamp, status }) => timestamp === at(10) && status === 'firing',
  );
  return firing.map(({ group, value }) => [group, value]);
}
const labelsAfter = async (stages, ...lines) =>
  (await series(`count_over_time({job="a"} ${stages} | drop job, ts [1m])`, ...lines)).map(([group]) => group);

test('a rule gives its name, labels, annotations and lines', async () => {
  const rule = {
    expr: 'sum by (pod) (rate({job="a"} |= "refused" [30s])) > 0.05',
    for: '10s',
    keep_firing_for: '20s',
    labels: { severity: 'Warning', owner: 'team-{{ $labels.pod }}' },
    annotations: {
      summary: '{{ $labels.pod }}: {{ $value }}',
      runbook: 'https://example.com/${x}',
      text: 'a\n{{ $value | humanize }}',
    },
  };
  const lines = [1, 2, 3].map((seconds) => line(seconds, 'refused', { job: 'a', pod: 'p' }));
  expect(await run(rule, lines)).toMatchObject([
    {
      ...{
        alertName: 'A',
        type: 'metric',
        severity: 'warning',
        group: { pod: 'p' },
        timestamp: at(20),
        summary: 'p: 0.1',
      },
      labels: { severity: 'Warning', owner: 'team-p' },
      annotations: { runbook: 'https://example.com/${x}', text: 'a\n100m' },
      filled: ['labels.owner', 'annotations.text'],
      data: [{ ruleName: '{job="a"} |= "refused"', logs: lines.map(({ text }) => text) }],
    },
    { status: 'resolved', timestamp: at(60) },
  ]);
});

test('a ratio shows the lines of its left side, and says what it worked out', async () => {
  const expr = 'sum(count_over_time({job="a"} |= "bad" [1m])) / sum(count_over_time({job="a"}[1m])) > 0.2';
  expect((await run({ expr }, [line(1, 'bad'), line(2, 'good')]))[0]).toMatchObject({
    summary:
      'sum(count of {job="a"} |= "bad" over 1m) / sum(count of {job="a"} over 1m) > 0.2 holds, with the value 0.5',
    data: [{ count: 1, logs: [`${at(1)} bad`] }],
  });
});

describe('stages', () => {
  test.each([
    [
      '| json',
      json('"a.b":{"c":"d"},"9":1.50,"id":12345678901234567890,"n":null,"l":[1]'),
      { a_b_c: 'd', _9: '1.50', id: '12345678901234567890' },
    ],
    ['| json', json('"job":"b","level":"Error"'), { job_extracted: 'b', level: 'Error' }],
    [
      '| json s="l[1]", u=`h["User-Agent"]`, l',
      json('"l":["x","y"],"h":{"User-Agent":"curl"}'),
      { s: 'y', u: 'curl', l: '["x","y"]' },
    ],
    ['| json l | l != "x"', json('"l":["x"]'), { l: '["x"]' }],
    ['| json v | v != "1.0"', json('"v":1'), { v: '1' }],
    ['| json | __error__ != ""', line(1, 'text'), { __error__: 'JSONParserErr' }],
    ['| logfmt', line(1, 'a=1 a=2 b="x \\"y\\"" bare c=d=e f-g=h'), { a: '1', b: 'x "y"', f_g: 'h' }],
    ['| logfmt to="f-g", a', line(1, 'a=1 f-g=h z=1'), { a: '1', to: 'h' }],
    [
      '| logfmt --strict | __error__ = "LogfmtParserErr"',
      line(1, 'a=1 =2 b=3'),
      { a: '1', __error__: 'LogfmtParserErr' },
    ],
    [
      '| pattern `<_> <ip> - "<method> <path>" <rest>`',
      line(1, '::1 - "GET /a'),
      { ip: '::1', method: 'GET', path: '/a' },
    ],
    ['| unpack |= "inner" != "pod"', json('"pod":"p","_entry":"inner"'), { pod: 'p' }],
    ['| decolorize |= "a b"', line(1, '\x1b[31ma\x1b[0m b'), {}],
    ['| logfmt | size > 1KiB, took <= 1m30s | drop size, took', line(1, 'size=2k took=90s'), {}],
    ['| logfmt | ip = ip("10.0.0.0/8")', line(1, 'ip=10.1.2.3'), { ip: '10.1.2.3' }],
    [
      '| logfmt | label_format c=`{{ .a | upper }}{{ .z | default "-" }}` | drop a="x", b="x"',
      line(1, 'a=x b=y'),
      { b: 'y', c: 'X-' },
    ],
    ['| logfmt | keep a, b="x"', line(1, 'a=x b=y c=z'), { a: 'x' }],
    ['|= "no" or "yes" != "a" or "b" |> "<_> yes <_>" |= ""', line(1, 'yes sir'), {}],
    ['| trace = "t"', line(1, 'x', { job: 'a' }, { trace: 't' }), { trace: 't' }],
  ])('%s', async (stages, given, labels) => {
    expect(await labelsAfter(stages, given)).toEqual([labels]);
  });

  test('a selector reads stream labels alone: no metadata, and no key of the line', async () => {
    const lines = [line(1, 'ERROR', { job: 'a' }, { level: 'error' }), json('"level":"error"', { job: 'b' })];
    expect(await series('count_over_time({level="error"}[1m])', ...lines)).toEqual([]);
  });

  test('the range may come before the stages, and comments anywhere', async () => {
    expect(
      await series('sum(count_over_time(({job="a"})[1m] # why\n |= "x" /* so */)) # end', line(1, 'x'), line(2, 'y')),
    ).toEqual([[{}, 1]]);
  });
});

test('a label filter spares the parsing of lines that lack its text, and misses none that escape it', async () => {
  const { job } = await load([{ alert: 'A', expr: 'count_over_time({job="a"} | json | level="error" [1m])' }]);
  const levels = Array.from({ length: 400 }, (_, i) => ({ 100: 'error', 200: '\\u0065rror' })[i] ?? 'info');
  const bytes = Buffer.from(levels.map((level) => `${json(`"level":"${level}"`).text}\n`).join(''));
  const decode = (labels) =>
    new PartDecoder(new CompiledPlan({ format: job.logFormat, ...job.plan })).decode(bytes, {
      ...{ now: T0 + 1e6, live: false, flush: true },
      fields: { _labels: JSON.stringify(labels), _labelNames: JSON.stringify(Object.keys(labels)) },
    });
  const { items, counts } = decode({ job: 'a' });
  expect(items.filter(({ wanted }) => wanted)).toHaveLength(2);
  expect(counts.parsed).toBeLessThan(10);
  expect(decode({ job: 'a', level: 'error' }).items.filter(({ wanted }) => wanted)).toHaveLength(400);
});

test('topk keeps the labels of the largest series', async () => {
  const lines = ['a', 'b', 'b', 'c', 'c', 'c'].map((pod) => line(1, 'x', { job: 'a', pod }));
  const got = await series('topk(2, sum by (pod) (count_over_time({job="a"}[1m]))) ^ 2 ^ 0.5 > 0', ...lines);
  expect(got.map(([{ pod }]) => pod)).toEqual(['b', 'c']);
});

test.each([
  [{ expr: '{job="a"} |= "x"' }, /must be inside a function/],
  [{ expr: 'up == 0' }, /"up" is no function of a log query/],
  [{ expr: 'count_over_time({job="a"} |~ "(?=x)" [1m])' }, /a regex cannot be used/],
  [{ expr: 'count_over_time({job="a"} |~ "\\d" [1m])' }, /write \\\\d, or use backticks/],
  [{ expr: 'count_over_time({job="a"} | regexp "x" [1m])' }, /no named group/],
  [{ expr: 'count_over_time({job="a"} | pattern "<a><b>" [1m])' }, /no text between/],
  [
    { expr: 'count_over_time({job="a"} | line_format "{{ if .a }}b{{ end }}" [1m])' },
    /line_format: "if" is not supported/,
  ],
  [{ expr: 'count_over_time({job="a"}[5])' }, /not a duration/],
  [{ expr: 'sum_over_time({job="a"}[5m])' }, /needs unwrap/],
  [{ expr: 'rate_counter({job="a"} | unwrap x [5m])' }, /rate_counter is not supported/],
  [{ expr: 'count_over_time({job="a"}[5m]) >' }, /found the end/],
  [{ expr: `${'('.repeat(400)}vector(1)${')'.repeat(400)}` }, /nested too deeply/],
  [{ expr: `count_over_time({job="a"} | ${'('.repeat(5000)}a="b" [1m])` }, /nested too deeply/],
  [{ expr: 'vector(1)', for: 'soon' }, /^for: /],
  [{ expr: 'vector(1)', record: 'x' }, /recording rule/],
  [{ expr: ['a'] }, /must be text/],
])('rule %# is left out and named, and the others run', async (rule, reason) => {
  const { leftOut, source } = await load([
    { alert: 'Bad', ...rule },
    { alert: 'Good', expr: 'vector(1)' },
  ]);
  expect(leftOut).toMatchObject([{ file: 'loki.yml', rule: 'Bad', reason: expect.stringMatching(reason) }]);
  expect(Object.values(source.alertData).map(({ alertName }) => alertName)).toEqual(['Good']);
});

test.each([
  [{ expr: 'sum(rate({job="a"}[5m])) == 0' }, /can never fire/],
  [{ expr: 'count_over_time({job="a"}[5m]) < 1' }, /can never fire/],
  [{ expr: 'count_over_time({job="a"}[5s]) > 0' }, /shorter than the interval/],
  [{ expr: 'count_over_time({job="b"}[5m]) > 0' }, /selector matches no line/],
  [{ expr: 'count_over_time({job="a"} | json [5m]) > 0' }, /cannot parse is passed over/],
  [{ expr: 'count_over_time({job="a"} | detected_level="error" [5m]) > 0' }, /Loki adds detected_level/],
  [{ expr: 'vector(1)', annotations: { summary: '{{ range $labels }}' } }, /annotations.summary stays as text/],
  [
    {
      expr: '(sum(rate({job="a"} | json | __error__="" [5m])) or vector(0)) == 0',
      annotations: { a: '{{ $labels.x }}' },
    },
    /^$/,
  ],
])('rule %# has its warning', async (rule, warning) => {
  const { warnings, leftOut } = await load([{ alert: 'A', ...rule }], { labels: { job: 'a' } });
  expect(leftOut).toEqual([]);
  expect(warnings.join('\n')).toMatch(warning);
});

test('rules of one name all run, and an edit of one changes no other', async () => {
  const rule = (more) => ({ alert: 'A', expr: `sum by (b) (count_over_time({job="a"} | logfmt ${more} [1m])) > 1` });
  const [before, after] = [await load([rule(''), rule('| c="d"')]), await load([rule(''), rule('| c="e"')])];
  expect(after.spec.alerts.map(({ key }) => key)).toEqual(before.spec.alerts.map(({ key }) => key));
  expect(after.spec.alerts[0]).toEqual(before.spec.alerts[0]);
  expect(after.spec.alerts[1]).not.toEqual(before.spec.alerts[1]);
});

test('a rule that is added ahead of others of its name leaves them their keys', async () => {
  const rule = (severity) => ({ alert: 'A', expr: 'rate({job="a"}[1m]) > 1', labels: { severity } });
  const keysOf = async (severities) => (await load(severities.map(rule))).spec.alerts.map(({ key }) => key);
  const [added, ...others] = await keysOf(['info', 'warning', 'critical']);
  expect(others).toEqual(await keysOf(['warning', 'critical']));
  expect(others).not.toContain(added);
});

test('a held firing ends the cooldown of its own rule, among several of its name', async () => {
  const rule = (severity) => ({ alert: 'A', expr: 'count_over_time({job="a"}[1m]) > 0', labels: { severity } });
  const { spec, job } = await load(['warning', 'critical'].map(rule));
  for (const alert of spec.alerts) alert.cooldownMillis = 3_600_000;
  const engine = new Engine(spec);
  const entries = entriesOf(job, [line(1, 'x'), line(30, 'x')]);
  const sent = engine.judge(entries, stepOf(engine, entries));
  engine.cancelCooldowns(sent.filter(({ severity }) => severity === 'warning'));
  const standings = engine.standings(new Map(job.plan.fields.map((name, i) => [name, entries[0].values[i]])));
  expect(standings.map(({ cooldownUntil }) => cooldownUntil !== undefined)).toEqual([false, true]);
});

test('rules that are alike in name and labels all run', async () => {
  const { spec } = await load(['A', 'A', 'A-2', 'A'].map((alert) => ({ alert, expr: 'rate({job="a"}[1m]) > 1' })));
  expect(new Set(spec.alerts.map(({ key }) => key)).size).toBe(4);
});

test('a damaged expression is compiled or left out, and never throws', () => {
  const whole =
    'sum by (a) (rate({a="b", c=~"d|e"} |= "x" or "y" | json f="g.h[0]" | logfmt --strict | (i > 1s or j != `k`) | label_format l=`{{ .m | printf "%s" }}` | unwrap bytes(n) [5m] offset 1m)) / on (a) group_left (o) topk(1, vector(2)) > bool 3';
  const edit = fc.tuple(
    fc.nat(whole.length),
    fc.nat(12),
    fc.constantFrom('', ...'(){}[]"`|\\,=#.-0', 'constructor', '__proto__'),
  );
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
      const expr = edits.reduce(
        (text, [place, drop, added]) => text.slice(0, place) + added + text.slice(place + drop),
        whole,
      );
      const value = { groups: [{ rules: [{ alert: 'A', expr, annotations: { a: `{{${expr.slice(120, 145)}` } }] }] };
      const { alerts, leftOut } = compileLoki(
        [{ file: 'a', line: 1, value }],
        { labels: {}, intervalMillis: 1000 },
        true,
      );
      expect(alerts.length + leftOut.length).toBe(1);
    }),
    { numRuns: cases(500) },
  );
});

test.each(['\n', '\r\n'])("a warning and a rule that is left out have the rule's own line, with %j", async (end) => {
  const file = `# first
groups:
  - name: one
    rules: &shared
      - alert: A
        expr: |
          count_over_time({job="a"}[1m])
            > 1

      - record: r
      - { alert: B, expr: 'count_over_time({job="a"}[1m]) > 1', odd: 1 }
  - name: two
    rules: none
  - name: three
    rules: *shared
---
spec:
  groups:
    - rules:
        - alert: C
`.replaceAll('\n', end);
  const { leftOut, warnings } = await load([], { file });
  expect(leftOut.map(({ line, rule }) => [line, rule])).toEqual([
    [10, 'r'],
    [12, undefined],
    [14, 'r'],
    [20, 'C'],
  ]);
  expect(warnings).toContainEqual(expect.stringContaining('loki.yml:11 and 1 more: "odd" is no key'));
});
