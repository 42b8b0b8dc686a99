import { expect } from 'vitest';
import { call, test, until } from './support/index.ts';

test('a reload that fails shows in a health alert, status and a metric, until one succeeds', async ({ lab }) => {
  const hook = await lab.hook();
  await lab.configure({ app: { healthEndpoints: hook.url } });
  const run = await lab.up();
  const told = () => hook.calls.filter(({ body }) => body.group.problem === 'reload-failed').map(({ body }) => body);
  const shown = async () => [
    (await lab.api('/api/v1/status')).json.reloadFailure?.faults,
    /^logbuddy_config_reload_failing (\d)/m.exec((await call(lab.ports.rules, '/metrics')).text)[1],
  ];

  lab.write('config/conf.d/bad.yaml', 'alerts: {b: {source: nowhere}}');
  run.child.kill('SIGHUP');
  await until('the alert', () => told().length === 1);
  expect(told()[0].summary).toContain('bad.yaml:1');
  expect(await shown()).toEqual([[expect.stringContaining('nowhere')], '1']);

  lab.write('config/conf.d/bad.yaml', '{}');
  run.child.kill('SIGHUP');
  await until('its resolve', () => told()[1]?.status === 'resolved');
  expect(await shown()).toEqual([undefined, '0']);
  expect((await lab.api('/api/v1/audit')).json.items).toMatchObject([{ by: 'SIGHUP', action: 'reload' }]);
});
