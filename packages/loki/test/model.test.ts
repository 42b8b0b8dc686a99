// Generated rules on generated lines give what a plain evaluator gives.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { plainRuler } from './plain-logql.ts';
import { briefly, judge, load, T0 } from './support.ts';

const of = fc.constantFrom;
const text = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));

const selector = of(
  '{job="web"}',
  '{job=~"w.*", pod!="b"}',
  '{job=~".+", level!~"err|warn"}',
  '{job="web", level=""}',
  '{pod=~"a|"}',
);
const lineFilter = of('', '', ' |= "GET"', ' != "/pay"', ' |~ "(?i)post|PUT"', ' !~ `5\\d\\d`');
const parser = of(
  ' | json',
  ' | json',
  ' | logfmt',
  ' | json status, route="req.route", ms, took',
  ' | regexp `(?P<route>/\\w+).*?(?P<status>[245]\\d\\d)`',
  ' | pattern `<_> route=<route> status=<status> <_>`',
  ' | json | drop __error__ | logfmt',
);
const stage = of(
  ...['', '', ' | status >= 500', ' | status != 200', ' | status =~ "5.." or ms < 3 and level != "info"'],
  ...[
    ' | level = "error"',
    ' | level = "warn" or status =~ "503|404"',
    ' | level_extracted != ""',
    ' | took > 1.5s',
    ' | __error__ = ""',
    ' | route = "/pay" or (ms > 4)',
  ],
  ...[
    ' | label_format route=req_route',
    ' | label_format route="{{.pod}}-{{.status}}"',
    ' | keep route, status, ms, pod',
  ],
  ' | line_format "{{.status}} {{.route}}" |~ "^5"',
);
const window = of('[10s]', '[30s]', '[30s]', '[1m]', '[25s]', '[5s]', '[20s] offset 15s');
const by = of('by (route)', 'by (pod, status)', 'by (job)', 'by ()', 'without (ts, ms, took, pod, status)');
const plainLog = text(selector, lineFilter);
const parsedLog = text(selector, lineFilter, parser, stage, stage);
const unwrapped = text(
  parsedLog,
  of(' | unwrap ms ', ' | unwrap ms | __error__="" ', ' | unwrap duration(took) '),
  window,
);
const counted = text(
  of('count_over_time(', 'count_over_time(', 'rate(', 'bytes_over_time(', 'bytes_rate('),
  fc.oneof(plainLog, parsedLog),
  window,
  ')',
);
const range = fc.oneof(
  { weight: 3, arbitrary: counted },
  text(of('sum_over_time(', 'rate(', 'max_over_time(', 'min_over_time('), unwrapped, ')'),
  text(of(...'avg min max first last stddev stdvar'.split(' ')), '_over_time(', unwrapped, ') ', by),
  text('quantile_over_time(0.75, ', unwrapped, ') ', by),
);
const aggregated = text(of('sum', 'sum', 'sum', 'max', 'min', 'avg', 'count'), ' ', by, ' (', range, ')');
// The thresholds are odd numbers, so that the order in which fractions are added decides nothing.
const compared = of(
  ' > 0',
  ' >= 0',
  ' > 0.1001',
  ' > 1.001',
  ' > 2.001',
  ' >= 3.001',
  ' > 200.001',
  ' < 2.001',
  ' * 2 > 3.001',
  '',
);
const summed = (labels) => text(`sum by (${labels}) (count_over_time(`, parsedLog, window, '))');
const expr = fc.oneof(
  { weight: 4, arbitrary: text(fc.oneof(range, aggregated, aggregated), compared) },
  text(summed('route'), of(' / ', ' - ', ' > ', ' > bool '), summed('route'), compared),
  text(summed('pod'), of(' > 1', ' == 2', ' != 1'), of(' and ', ' or ', ' unless '), summed('pod'), compared),
  text(summed('pod, route'), ' / on (pod) group_left ', summed('pod'), compared),
  text('(', summed(''), ' or vector(0)) < 2'),
  text('2.5 < ', summed('status')),
  text('absent_over_time(', fc.oneof(plainLog, parsedLog), window, ')'),
);
const rule = fc.record({ expr, for: of('0s', '0s', '10s', '25s') });

const event = fc.record({
  gap: of(1, 300, 1000, 1000, 2500, 2500, 4000, 30_000),
  labels: of(
    { job: 'web', pod: 'a' },
    { job: 'web', pod: 'b' },
    { job: 'web', pod: 'a', level: 'warn' },
    { job: 'db' },
  ),
  style: of('json', 'json', 'logfmt'),
  method: of('GET', 'POST', 'put'),
  route: of('/cart', '/pay'),
  status: of(200, 200, 404, 500, 503, 'none'),
  level: of('info', 'error'),
  ms: of(1, 2, 3, 5, 8, 0.5, '', 'slow'),
  took: of('250ms', '2s', '1.5s', '3'),
});

function linesOf(events) {
  let time = T0;
  return events.map(({ gap, labels, style, method, route, status, level, ms, took }) => {
    time += gap;
    const ts = new Date(time).toISOString();
    const json = JSON.stringify({ ts, req: { method, route }, route, status, level, ms, took, tags: ['x'] });
    const pairs = `${ts} ${method} route=${route} status=${status} level="${level}" ms=${ms} took=${took}`;
    return { time, labels, text: style === 'json' ? json : pairs };
  });
}

test('rules fire and resolve as a plain evaluator says, also through restarts', async () => {
  let compared = 0;
  const events = fc.array(event, { minLength: 80, maxLength: 120 });
  const rules = fc.array(rule, { minLength: 1, maxLength: 12, size: 'max' });
  await fc.assert(
    fc.asyncProperty(rules, events, fc.nat(2), fc.boolean(), async (given, all, restarts, isFile) => {
      const labels = isFile ? { job: 'web', pod: 'a' } : undefined;
      const lines = linesOf(all).map((line) => (isFile ? { ...line, labels, isBare: true } : line));
      const until = lines.at(-1).time + 120_000;
      const loaded = await load(
        given.map((one, i) => ({ ...one, alert: `r${i}` })),
        { labels },
      );
      expect(loaded.leftOut).toEqual([]);
      const sent = judge(loaded, lines, until, restarts);
      compared += sent.length;
      for (const [i, one] of given.entries()) {
        const own = sent.filter(({ alertName }) => alertName === `r${i}`);
        expect(briefly(own), one.expr).toEqual(briefly(plainRuler(one, lines, 10_000, T0, until)));
      }
    }),
    { numRuns: cases(30), endOnFailure: true },
  );
  expect(compared).toBeGreaterThan(30);
});
