import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { acrossSources, badDeploy, deployed, failed } from './support/across-sources.ts';
import { jsonLines, lines, test, until } from './support/index.ts';

const T0 = Date.UTC(2026, 2, 1);
const [deploys, failures] = [[deployed(T0 + 5000)], [1000, 6000, 7000].map((millis) => failed(T0 + millis))];
const FIRINGS = ['bad-deploy', 'page'].map((alertName) => ({
  alertName,
  dataSource: 'app',
  group: { service: 'cart' },
  timestamp: new Date(T0 + 7000).toISOString(),
}));

test('replay, test and explain know of alerts across sources', async ({ lab }) => {
  const config = acrossSources(lab);
  await lab.configure({ ...config, alerts: {} });
  for (const name of ['app', 'ds', 'rule'])
    lab.write(`old/${name}.conf`, readFileSync(lab.path(`config/${name}.conf`)));
  await lab.configure(config);
  lab.log(...failures);
  lab.write('logs/deploys.log', lines(deploys));
  const expected = FIRINGS.map(({ alertName, group }) => ({ alertName, group }));
  const tests = [
    { name: 'after a deploy', lines: failures, otherSources: { deploys: { lines: deploys } }, expect: expected },
    { name: 'with none', lines: failures, expect: [] },
  ];
  lab.write('config/tests/a.yaml', JSON.stringify({ source: 'app', tests }));

  expect(jsonLines((await lab.run(['replay', '--json'])).out)).toMatchObject(FIRINGS);
  const against = await lab.run(['replay', '--json', '--source', 'app', '--against', 'old']);
  expect(jsonLines(against.out)).toMatchObject(FIRINGS.map((one) => ({ ...one, change: 'gained' })));
  expect(await lab.run(['replay', '--source', 'app', 'logs/app.log'])).toMatchObject({
    out: '',
    err: expect.stringContaining('alert "bad-deploy" is left out'),
  });
  expect(await lab.run(['test'])).toMatchObject({ code: 0, err: expect.stringContaining('2 passed') });
  const explained = await lab.run(['explain', '--source', 'deploys', JSON.stringify(deploys[0])]);
  expect(explained.out).toContain('matches (for app/bad-deploy)');
});

test('a replay of every source names those that it cannot read, and the alerts that need them', async ({ lab }) => {
  const { alerts, sources } = acrossSources(lab);
  const deploys = { ...sources.deploys, path: undefined, pathInfo: { platform: 'HTTP' } };
  await lab.configure({ alerts: { ...alerts, own: { requiredRules: [{ check: 'failed' }] } }, sources: { deploys } });
  lab.log(failures[0]);
  const { out, err } = await lab.run(['replay', '--json']);
  expect(jsonLines(out)).toMatchObject([{ alertName: 'own' }]);
  expect(err).toMatch(/source "deploys" is left out.*alert "bad-deploy" is left out.*alert "page" is left out/s);
});

test('a replay goes on without a source that has no file yet, names it and fails', async ({ lab }) => {
  const own = { requiredRules: [{ check: 'failed' }], timeWindowMillis: '1m', silent: true };
  const { sources } = acrossSources(lab);
  const unlinked = { ...sources.deploys, path: lab.path('logs/unlinked.log') };
  const page = { type: 'composite', all: ['own'], none: ['deploys/freeze'] };
  await lab.configure({ alerts: { own, page }, sources: { ...sources, unlinked } });
  lab.log(failures[0]);
  const { code, out, err } = await lab.run(['replay', '--json']);
  expect(jsonLines(out)).toMatchObject([{ alertName: 'page' }]);
  expect([code, err]).toEqual([1, expect.stringMatching(/"deploys" counts as empty.*"unlinked" counts as empty/s)]);
});

test('an alert across sources survives a kill, and shows in status and the workbench', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure(acrossSources(lab, { alertEndpoints: [hook.url] }));
  lab.write('logs/deploys.log', lines([deployed()]));
  lab.log(failed(Date.now() + 1));
  const run = await lab.up();
  const post = async (route, body) => (await lab.api(route, { method: 'POST', body })).json;
  await until('the deploy and a failure to be judged', async () => {
    const { entries } = await post('/api/v1/explain', { source: 'deploys', line: JSON.stringify(deployed()) });
    return entries[0].alerts.some(
      ({ alertName, text }) => alertName === 'app/bad-deploy' && /1 of 1.*1 of 2/.test(text),
    );
  });
  await run.kill();
  lab.log(failed());
  await lab.up();
  await hook.received(2);
  expect(hook.notifications.map(({ alertName }) => alertName).sort()).toEqual(['bad-deploy', 'page']);
  const { sources } = (await lab.api('/api/v1/status')).json;
  expect(sources.map(({ name }) => name)).toEqual(['app', 'deploys']);
  expect(sources[0].alerts).toMatchObject({ 'bad-deploy': { notifications: 1 }, page: { notifications: 1 } });

  const alerts = { mine: { ...badDeploy, source: 'app' }, also: { source: 'app', type: 'composite', all: ['page'] } };
  const tried = await post('/api/v1/backtest', { source: 'app', draft: { alerts } });
  expect(tried.notifications.map(({ alertName }) => alertName).sort()).toEqual(['also', 'mine']);
  const without = await post('/api/v1/backtest', { source: 'app', draft: { alerts }, otherLines: { deploys: '' } });
  expect(without).toMatchObject({ alerts: ['mine', 'also'], total: 0 });

  const any = { source: ['*'], requiredRules: [{ check: 'cart' }], timeWindowMillis: '1h', silent: true };
  const draft = { alerts: { any, both: { source: 'app', type: 'composite', all: ['any', 'deploys/any'] } } };
  expect(await post('/api/v1/backtest', { source: 'app', draft })).toMatchObject({
    notifications: [{ summary: 'any and deploys/any are firing' }],
  });
});

test('explain and the workbench take a line that matches a silent alert', async ({ lab }) => {
  const hook = await lab.hook();
  const part = { requiredRules: [{ check: 'failed' }], timeWindowMillis: '1m', silent: true };
  await lab.configure({ alerts: { part, page: { type: 'composite', all: ['part'], alertEndpoints: [hook.url] } } });
  const line = JSON.stringify(failures[0]);
  const { code, out } = await lab.run(['explain', line]);
  expect([code, out]).toEqual([0, expect.stringContaining('matches (for part, page)')]);
  expect(out).not.toContain('No endpoint');

  lab.log();
  await lab.up();
  const { json } = await lab.api('/api/v1/explain', { method: 'POST', body: { source: 'app', line } });
  expect(json.entries[0].alerts).toContainEqual(
    expect.objectContaining({ alertName: 'part', silent: true, endpoints: [] }),
  );
});
