import { expect, test } from 'vitest';
import { matchingRoutes, referenceFault, resolveEndpoint, settingsFaults } from '../src/index.ts';

const none = { endpoints: {}, routes: [], healthEndpoints: [], redact: [] };

test.each([
  ['https://hooks.slack.com/services/T1/B2/T0KEN', 'slack', 20],
  ['https://hooks.slack.com/triggers/T1/T0KEN', 'webhook', Infinity],
  ['https://discord.com/api/webhooks/12/T0KEN', 'discord', 20],
  ['https://discord.com.example.test/api/webhooks/12/T0KEN', 'webhook', Infinity],
])('%s is of type %s', (url, type, maxPerMinute) => {
  const id = expect.stringMatching(`^${type}-[0-9a-f]{12}$`);
  expect(resolveEndpoint(url, none)).toMatchObject({
    id,
    maxPerMinute,
    retryForMillis: 86_400_000,
    config: { type },
  });
});

test('each fault has its place, and repeats no secret', () => {
  const faults = settingsFaults({
    ...none,
    endpoints: {
      a: {
        type: 'webhook',
        url: 'htp://T0KEN',
        secret: 'whsec_T0KEN!',
        headers: { x: 'T0KEN\n' },
        body: { t: '{{sumary}}' },
      },
      b: { type: 'pagerduty', url: 'http://127.0.0.1/', routingKey: 'T0KEN' },
      c: { type: 'email', smtp: 'me:T0KEN@host', from: 'me', to: ['ops@example.test'] },
    },
    routes: [
      { match: {}, endpoints: ['a', 'hooks.test/T0KEN'] },
      { match: {}, endpoints: [] },
    ],
    healthEndpoints: ['toString'],
    heartbeatUrl: 'T0KEN',
  });
  expect(faults.map(({ path }) => path.join('.'))).toEqual([
    ...['a.url', 'a.headers.x', 'a.body', 'a.secret', 'b.routingKey', 'c.smtp', 'c.from'].map(
      (path) => `endpoints.${path}`,
    ),
    'routes.0.endpoints.1',
    'routes.1',
    'healthEndpoints.0',
    'heartbeatUrl',
  ]);
  expect(JSON.stringify(faults)).not.toContain('T0KEN');
  expect(referenceFault('slak', { endpoints: { slack: {} } })).toMatch(/"slak".*\(slack\)/);
});

test('the first route that matches decides, unless it continues', () => {
  const routes = [
    { match: { severity: ['critical'] }, endpoints: ['pager'], continue: true },
    { match: { source: ['db'], group: { status: [500, 503] } }, endpoints: ['dba'] },
    { match: { labels: { team: ['web'] } }, endpoints: ['web'] },
    { match: {}, endpoints: ['rest'] },
  ];
  const route = (more) =>
    matchingRoutes(routes, {
      severity: 'error',
      dataSource: 'db',
      alertName: 'a',
      labels: {},
      group: {},
      ...more,
    }).flatMap((r) => r.endpoints);
  expect(route({})).toEqual(['rest']);
  expect(route({ severity: 'critical', group: { status: '503' } })).toEqual(['pager', 'dba']);
  expect(route({ labels: { team: 'web' } })).toEqual(['web']);
  expect(route({ group: undefined })).toEqual(['dba', 'rest']);
});
