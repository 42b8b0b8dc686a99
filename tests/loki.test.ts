import { expect } from 'vitest';
import { call, test } from './support/index.ts';

test("a ruler's file runs on pushed streams, through a crash, and check names what is left out", async ({ lab }) => {
  const hook = await lab.hook();
  const count = (stages) => `count_over_time({app=~"sho."} ${stages} [1h])`;
  const rules = [
    {
      alert: 'Refused',
      expr: `${count('|~ "(?i)refused"')} >= 2 and ${count('')} > 0`,
      annotations: { summary: '{{ $labels.pod }}' },
    },
    { record: 'lines', expr: count('') },
  ];
  lab.write('config/loki/a.yml', JSON.stringify({ groups: [{ name: 'g', interval: '1s', rules }] }));
  const lokiRules = { rules: ['loki/*.yml'], alertEndpoints: [hook.url] };
  await lab.configure({ format: { logType: 'TEXT' }, source: { pathInfo: { platform: 'HTTP' }, lokiRules } });
  async function push(...streams) {
    const values = [[`${Date.now()}000000`, 'Connection REFUSED']];
    const body = { streams: streams.map(([app, pod]) => ({ stream: { app, pod }, values })) };
    const options = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
    await expect
      .poll(async () => (await call(lab.ports.ingest, '/ingest/app/loki/api/v1/push', options)).status)
      .toBe(204);
  }

  const first = await lab.up();
  await push(['shop', 'a'], ['shop', 'b'], ['shopping', 'c']);
  await first.kill();
  await lab.up();
  await push(['shop', 'a'], ['shopping', 'c']);
  expect((await lab.run(['check'])).err).toMatch(/loki\/a\.yml:1: lines: it is a recording rule/);
  expect(await hook.received(1)).toMatchObject([
    { alertName: 'Refused', group: { app: 'shop', pod: 'a' }, value: 2, summary: 'a' },
  ]);
});

test('rules of one name keep it, with their routes and silences, when another is added ahead', async ({ lab }) => {
  const [chat, pager] = [await lab.hook(), await lab.hook()];
  const rule = ([severity, limit]) => ({
    alert: 'Errors',
    expr: `sum by (host) (count_over_time({job="a"} | json [1h])) > ${limit}`,
    labels: { severity },
  });
  const write = (limits) =>
    lab.write(
      'config/loki.yml',
      JSON.stringify({ groups: [{ name: 'g', interval: '1s', rules: Object.entries(limits).map(rule) }] }),
    );
  const log = (...hosts) => lab.log(...hosts.map((host) => ({ timestamp: new Date().toISOString(), host })));
  const post = (route, body) => lab.api(`/api/v1/${route}`, { method: 'POST', body });
  const incidents = async () => (await lab.api('/api/v1/incidents?alertName=Errors')).json.items;
  write({ warning: 0, critical: 0 });
  const routes = [
    { match: { alertName: 'Errors', severity: 'critical' }, endpoints: pager.url },
    { match: { alertName: 'Errors' }, endpoints: chat.url },
  ];
  await lab.configure({ source: { lokiRules: { rules: ['loki.yml'], labels: { job: 'a' } } }, app: { routes } });
  await lab.up();
  await post('silences', { alertName: 'Errors', group: { host: 'db*' }, endsAt: '2999-01-01T00:00:00Z' });
  log('db1', 'web1');
  await Promise.all([chat.received(1), pager.received(1)]);

  write({ info: 9, warning: 0, critical: 0 });
  await lab.api('/spark/reload-settings');
  log('db2', 'web2');
  await expect.poll(incidents, { timeout: 20_000 }).toHaveLength(8);
  expect((await incidents()).filter(({ heldBy }) => heldBy)).toHaveLength(4);
  const sent = (severity) =>
    ['web1', 'web2'].map((host) => ({ alertName: 'Errors', status: 'firing', severity, group: { host } }));
  expect(await chat.received(2)).toMatchObject(sent('warning'));
  expect(await pager.received(2)).toMatchObject(sent('critical'));

  const { entries } = (await post('explain', { source: 'app', line: '{"host":"web1"}' })).json;
  const [ofInfo, ofWarning, ofCritical] = entries[0].alerts.map(({ endpoints }) => endpoints);
  expect(ofInfo).toEqual(ofWarning);
  expect(ofCritical).not.toEqual(ofWarning);
  const { items } = (await lab.api('/api/v1/catalogue/alerts')).json;
  expect(new Set(items.map(({ key }) => key)).size).toBe(3);
  expect((await call(lab.ports.rules, '/metrics')).text).toMatch(/notifications_total\{.*alert="Errors".*\} 8/);
});
