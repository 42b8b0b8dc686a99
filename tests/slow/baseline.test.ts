import { expect } from 'vitest';
import { lines, range, test } from '../support/index.ts';

const MINUTE = 60_000;

test('a first start learns a baseline from the backlog, and keeps it through a kill', async ({ lab }) => {
  const hook = await lab.hook();
  const metric = { fn: 'max', field: 'ms', compareTo: '1d', gt: 2 };
  await lab.configure({
    alerts: { a: { type: 'metric', timeWindowMillis: '10m', metric, alertEndpoints: [hook.url] } },
  });
  const row = (time, ms) => ({ timestamp: new Date(time).toISOString(), ms });
  const start = Date.now() - 1500 * MINUTE;
  lab.write('logs/app.log', lines(range(1500).map((minute) => row(start + minute * MINUTE, 100))));
  const run = await lab.up();
  await lab.committed(1500);
  await run.kill();
  lab.write('logs/app.log', lines([row(Date.now(), 500)]));
  await lab.up();
  expect(await hook.received(1)).toMatchObject([{ value: 5, summary: expect.stringContaining('500 against 100') }]);
  const body = { source: 'app', line: JSON.stringify(row(Date.now(), 1)) };
  const { entries } = (await lab.api('/api/v1/explain', { method: 'POST', body })).json;
  expect(entries[0].alerts[0].text).toContain('500 against 100 (1d before), which is 5×');
});
