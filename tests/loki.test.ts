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
