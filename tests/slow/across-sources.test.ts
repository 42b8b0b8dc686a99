import { expect, onTestFinished } from 'vitest';
import { acrossSources, deployed, failed } from '../support/across-sources.ts';
import { Cluster } from '../support/cluster.mjs';
import { lines, test } from '../support/index.ts';
import { findPostgres, startPostgres } from '../support/postgres.mjs';

test.skipIf(!findPostgres())(
  'sources on different members feed one alert, also when its member is killed',
  async ({ lab }) => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.close());
    const hook = await lab.hook();
    const cluster = new Cluster(lab, await postgres.database());
    const config = acrossSources(lab, { alertEndpoints: [hook.url] });
    await cluster.configure({ ...config, alerts: {} });
    lab.log();
    lab.write('logs/deploys.log', '');
    await Promise.all([cluster.add('rules'), cluster.add('rules')]);
    await cluster.add('ingest');
    const panel = await cluster.add('control-panel');
    await cluster.formed();
    await cluster.configure(config);
    expect((await panel.api('/spark/reload-settings')).json).toMatchObject({ reloaded: true });

    lab.append('logs/deploys.log', lines([deployed()]));
    lab.log(failed(Date.now() + 1), failed(Date.now() + 2));
    await hook.received(2);
    lab.append('logs/deploys.log', lines([deployed()]));
    lab.log(failed(Date.now() + 1));
    await cluster.settled(3);
    cluster.at((await cluster.source('app')).ruleService).signal('SIGKILL');
    lab.log(failed());
    await hook.received(3);
    await cluster.settled(4);
    expect(hook.notifications.map(({ alertName }) => alertName).sort()).toEqual(['bad-deploy', 'bad-deploy', 'page']);
  },
);
