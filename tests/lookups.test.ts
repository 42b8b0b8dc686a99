import { expect } from 'vitest';
import { range, test } from './support/index.ts';

const now = (more) => ({ timestamp: new Date().toISOString(), level: 'ERROR', ...more });
const lookups = { owners: { file: 'owners.csv', key: 'service' } };
const alert = {
  requiredRules: [{ check: 'owners.team:*', count: 2 }],
  timeWindowMillis: '1h',
  groupBy: ['service'],
  labels: { team: '{{fields.owners.team}}', leak: '{{fields.password}}' },
  annotations: { note: 'ask {{labels.team}} about {{fields.message}}' },
};

test('an ingest service gets the table from the rule service, and a reload reads it again and keeps state', async ({
  lab,
}) => {
  const [shop, money] = [await lab.hook(), await lab.hook()];
  const routes = Object.entries({ shop, money }).map(([team, { url }]) => ({
    match: { labels: { team } },
    endpoints: [url],
  }));
  await lab.configure({ alerts: { a: alert }, app: { routes } });
  lab.write('config/conf.d/lookups.yaml', JSON.stringify({ lookups }));
  // It takes several pages to send.
  const others = range(150_000).map((i) => `other-${i},nobody\n`);
  const owners = (team) => lab.write('config/owners.csv', `service,team\n${others.join('')}cart,${team}\n`);
  owners('shop');
  await lab.ready(...['rules', 'ingest', 'control-panel'].map((name) => lab.start([name])));
  const secret = { message: 'token=abcdef123456', password: 'hunter2' };
  lab.log(...['cart', 'unknown', 'unknown', 'cart', 'cart'].map((service) => now({ service, ...secret })));
  const [first] = await shop.received(1);
  expect(first).toMatchObject({
    labels: { team: 'shop' },
    annotations: { note: expect.stringMatching(/^ask shop about token=/) },
  });
  expect(JSON.stringify(first)).not.toMatch(/hunter2|abcdef/);

  lab.write('config/owners.csv', 'service,team\ncart,"money\n');
  expect(JSON.stringify((await lab.api('/spark/reload-settings')).json)).toMatch(/line 2: a quote is never closed/);
  owners('money');
  expect((await lab.api('/spark/reload-settings')).status).toBe(200);
  lab.log(now({ service: 'cart' }));
  expect(await money.received(1)).toMatchObject([{ labels: { team: 'money' }, data: [{ count: 2 }] }]);

  const line = JSON.stringify(now({ service: 'cart' }));
  const explained = await lab.api('/api/v1/explain', { method: 'POST', body: { source: 'app', line } });
  expect(JSON.stringify(explained.json)).toContain('money');
  const draft = 'alerts: { paid: { source: app, requiredRules: [{ check: "owners.team:money" }] } }';
  const tried = await lab.api('/api/v1/backtest', { method: 'POST', body: { source: 'app', draft, lines: line } });
  expect(tried.json.notifications).toHaveLength(1);
  const body = { source: 'app', draft: draft.replace('owners.team', 'owners.teem'), lines: line };
  expect((await lab.api('/api/v1/backtest', { method: 'POST', body })).json.warnings).toContain(
    'line 1: alerts.paid: the lookup owners has no column "teem"; the nearest is "team"',
  );
});

test('check, explain and test know the columns', async ({ lab }) => {
  await lab.configure({ alerts: { a: alert, b: { requiredRules: [{ check: 'owners.teem:x' }] } } });
  lab.write('config/conf.d/lookups.yaml', JSON.stringify({ lookups }));
  lab.write('config/owners.csv', 'service,team\ncart,shop\ncart,other\n');
  const log = [now({ service: 'cart' }), now({ service: 'cart' })];
  const tests = [{ name: 'owned', source: 'app', lines: log, expect: [{ alertName: 'a', labels: { team: 'shop' } }] }];
  lab.write('config/tests/a.yaml', JSON.stringify({ tests }));
  const { err } = await lab.run(['check']);
  expect(err).toMatch(/has no column "teem"; the nearest is "team"/);
  expect(err).toMatch(/line 3: an earlier row has this key/);
  expect((await lab.run(['explain', JSON.stringify(log[0])])).out).toMatch(/owners\.team is "shop"/);
  expect(await lab.run(['test'])).toMatchObject({ code: 0 });
});
