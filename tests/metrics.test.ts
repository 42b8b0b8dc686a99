import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { call, findProgram, ROOT, test, until } from './support/index.ts';

const promtool = findProgram('promtool', 'prometheus');
const read = (name) => readFileSync(`${ROOT}/${name}`, 'utf8');
const dashboard = JSON.parse(read('deploy/grafana/logbuddy.json'));
const panelQueries = dashboard.panels.flatMap(({ targets }) => targets.map(({ expr }) => expr));
const ruleQueries = parse(read('deploy/prometheus/alerts.yml')).groups[0].rules.map(({ expr }) => expr);
const ODD = 'say "hi" \\ there';

function check(args, input) {
  const { status, stdout, stderr } = spawnSync(promtool, args, { input, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
}

/** Each service's metrics, after one alert has reached one endpoint, failed at a second and died at a third. */
async function scrapeBusy(lab) {
  lab.env.LOGBUDDY_TOKEN = 'secret-token';
  const [good, down, refusing, ops] = await Promise.all([200, 503, 400, 200].map((status) => lab.hook(() => status)));
  const alertEndpoints = ['good', `${down.url}?key=secret-key`, 'refusing'];
  await lab.configure({
    rules: { [ODD]: { check: { level: 'ERROR' } } },
    alerts: { burst: { alertName: 'Burst', requiredRules: [ODD], groupBy: ['message'], alertEndpoints } },
    sources: { pushed: { pathInfo: { platform: 'HTTP' }, logFormat: { logType: 'TEXT' }, alertData: {} } },
    // The dead letter raises a health alert, which must not add to the deliveries that fail.
    app: { endpoints: { good: { url: good.url }, refusing: { url: refusing.url } }, healthEndpoints: [ops.url] },
  });
  await lab.up();
  const time = new Date().toISOString();
  lab.log({ time, level: 'INFO' }, { time, level: 'ERROR', message: 'secret-line' }, 'ERROR secret-junk');
  await lab.api('/api/v1/alerts/secret-id');
  await lab.api('/secret-path');
  const headers = { authorization: 'Bearer secret-token' };
  const scrape = async (service) => (await call(lab.ports[service], '/metrics', { headers })).text;
  const signs = [
    'deliveries{state="dead"} 1',
    'deliveries{state="pending"} 1',
    'failing_seconds{',
    '"running"} 1',
    'endpoint="good",result="sent"} 1',
  ];
  await until('every outcome', () => scrape('rules').then((text) => signs.every((sign) => text.includes(sign))));
  // Only an epoch whose answer the reader waits for is timed, as a push's is.
  const push = () => call(lab.ports.ingest, '/ingest/pushed', { method: 'POST', headers, body: 'hello' });
  await until('a push', async () => (await push()).status === 204);
  await until('the epoch', async () => (await scrape('ingest')).includes('result="committed"'));
  return { rules: await scrape('rules'), ingest: await scrape('ingest'), gateway: await scrape('gateway'), scrape };
}

test('metrics count what happened, need the token, and hold no secret or log text', async ({ lab }) => {
  const { rules, ingest, gateway, scrape } = await scrapeBusy(lab);
  expect(rules.split('\n')).toEqual(
    expect.arrayContaining([
      'logbuddy_records_read_total{source="app"} 3',
      'logbuddy_parse_failures_total{source="app"} 1',
      `logbuddy_rule_matches_total{source="app",rule=${JSON.stringify(ODD)}} 1`,
      'logbuddy_notifications_total{source="app",alert="Burst"} 1',
      'logbuddy_delivery_duration_seconds_count{endpoint="good",result="sent"} 1',
      'logbuddy_delivery_duration_seconds_count{endpoint="refusing",result="failed"} 1',
      'logbuddy_http_requests_total{route="/api/v1/alerts/:id",code="404"} 1',
      'logbuddy_sleeping 0',
    ]),
  );
  expect(gateway).toContain('logbuddy_http_requests_total{route="unknown",code="404"} 1');
  expect(rules + ingest + gateway).not.toMatch(/secret|127\.0\.0\.1/);
  for (const service of ['rules', 'ingest', 'gateway'])
    expect((await call(lab.ports[service], '/metrics')).status).toBe(401);

  await lab.api('/api/control-panel/sleep');
  expect(await scrape('rules')).toContain('logbuddy_sleeping 1');
  await lab.configure({});
  await lab.api('/spark/reload-settings');
  expect(await scrape('rules')).not.toContain('alert="Burst"');
});

test('the dashboard and the alert rules use only metrics and labels that exist, and the docs list all', async ({
  lab,
}) => {
  const { rules, ingest, gateway } = await scrapeBusy(lab);
  const text = rules + ingest + gateway;
  const labelsOf = new Map([['up', []]]);
  for (const [, name, labels = ''] of text.matchAll(/^(\w+)(\{.*\})? /gm))
    labelsOf.set(name, labels.match(/\w+(?==")/g) ?? []);

  const variables = dashboard.templating.list.filter(({ type }) => type === 'query').map(({ query }) => query);
  for (const query of [...panelQueries, ...ruleQueries, ...variables]) {
    const names = query.match(/\b(?:up|(?:logbuddy|process|nodejs)_\w+)\b/g);
    expect([...labelsOf.keys()], query).toEqual(expect.arrayContaining(names));
    const used = [...query.matchAll(/(\w+)=~?"|by \((.*?)\)/g)].flatMap(([, one, list]) => one ?? list.split(', '));
    for (const name of names) expect(['job', ...labelsOf.get(name)], query).toEqual(expect.arrayContaining(used));
  }
  const documented = read('docs/monitoring.md').match(/(?<=`)(?:logbuddy|process|nodejs)_\w+(?=`)/g);
  expect(new Set(documented)).toEqual(new Set(text.match(/(?<=^# TYPE )\w+/gm)));
});

test.skipIf(!promtool)("promtool accepts each service's metrics, the rules and the dashboard", async ({ lab }) => {
  const { rules, ingest, gateway } = await scrapeBusy(lab);
  for (const text of [rules, ingest, gateway]) check(['check', 'metrics'], text);
  check(['check', 'config', `${ROOT}/deploy/prometheus/prometheus.yml`]);
  check(['test', 'rules', `${ROOT}/deploy/prometheus/alerts.test.yml`]);
  const recorded = panelQueries.map((query, i) => ({
    record: `panel${i}`,
    expr: query.replaceAll('$__rate_interval', '1m'),
  }));
  check(['check', 'rules', lab.write('panels.yml', JSON.stringify({ groups: [{ name: 'panels', rules: recorded }] }))]);
});
