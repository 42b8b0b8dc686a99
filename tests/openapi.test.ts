import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv } from 'ajv';
import { expect } from 'vitest';
import { error, errorsTo } from './support/errors.ts';
import { call, test, until } from './support/index.ts';

const portOf = (lab, servers) => (servers ? new URL(servers[0].url).port : lab.ports.gateway);
const operationsOf = ({ paths }) =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ name: `${method.toUpperCase()} ${path}`, ...operation })),
  );

test('every route of the three services is in valid OpenAPI and on the page, with a summary', async ({ lab }) => {
  lab.env.LOGBUDDY_TOKEN = 'the-token';
  await lab.configure({});
  const runs = [lab.start(['control-panel'])];
  await until('the control panel', async () => (await lab.api('/health')).status === 200);
  expect((await lab.api('/openapi.json')).status).toBe(502);
  expect(await call(lab.ports.gateway, '/docs')).toMatchObject({
    status: 502,
    text: expect.not.stringMatching(/http/),
  });
  await lab.ready(...runs, lab.start(['rules']), lab.start(['ingest']));

  const { json: api } = await lab.api('/openapi.json');
  expect(await new Validator().validate(structuredClone(api))).toEqual({ valid: true });
  const operations = operationsOf(api);
  expect(operations.filter(({ summary, tags }) => !summary || !tags).map(({ name }) => name)).toEqual([]);
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);

  // Each service lists its routes from its router.
  const names = operations.map(({ name }) => name);
  for (const service of ['rules', 'ingest']) {
    const { json } = await call(lab.ports[service], '/openapi.json', {
      headers: { authorization: 'Bearer the-token' },
    });
    expect(names).toEqual(expect.arrayContaining(operationsOf(json).map(({ name }) => name)));
  }
  expect(operations.filter(({ servers }) => servers).map(({ name, servers }) => [name, servers[0].url])).toEqual([
    ['POST /health', `http://localhost:${lab.ports.rules}`],
    ['GET /recent', `http://localhost:${lab.ports.ingest}`],
    ['POST /ingest/{source}', `http://localhost:${lab.ports.ingest}`],
    ...[
      'POST /v1/logs',
      'POST /loki/api/v1/push',
      'GET /ready',
      'POST /_bulk',
      'PUT /_bulk',
      'POST /{index}/_bulk',
      'PUT /{index}/_bulk',
    ].map((name) => [name.replace(' ', ' /ingest/{source}'), `http://localhost:${lab.ports.ingest}`]),
  ]);

  const page = await call(lab.ports.gateway, '/docs');
  for (const path of Object.keys(api.paths)) expect(page.text).toContain(`<code>${path}</code>`);
  expect(page.text).not.toMatch(/<script|(?:https?:)?\/\/|undefined|\[object/);
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");
  for (const [, id] of page.text.matchAll(/href="#(.*?)"/g)) expect(page.text).toContain(`id="${id}"`);
});

test('each route gives the JSON that the reference promises', async ({ lab }) => {
  const hook = await lab.hook(() => 400);
  await lab.configure(errorsTo(hook));
  await lab.up();
  lab.log(error('one'), error('two'));
  const listed = async (route) => (await lab.api(route)).json.items;
  const [letter, other] = await until('dead letters', () =>
    listed('/api/v1/deliveries?state=dead').then((items) => items.length >= 2 && items),
  );
  const silence = { alertName: 'other', endsAt: '2999-01-01T00:00:00Z' };
  const { incident } = letter.notification;
  const ids = {
    'GET /api/v1/incidents/{id}': incident,
    'POST /api/v1/incidents/{id}/acknowledge': incident,
    'POST /api/v1/incidents/{id}/resolve': incident,
    'GET /api/v1/alerts/{id}': letter.notification.id,
    'POST /api/v1/deliveries/{id}/retry': letter.id,
    'DELETE /api/v1/deliveries/{id}': other.id,
    'DELETE /api/v1/silences/{id}': (await lab.api('/api/v1/silences', { method: 'POST', body: silence })).json.id,
  };
  const bodies = {
    'POST /api/v1/incidents/acknowledge': { ids: [incident] },
    'POST /api/v1/incidents/resolve': { ids: [incident] },
    'POST /api/v1/silences': silence,
    'POST /api/v1/explain': { source: 'app', line: JSON.stringify(error('three')) },
    'POST /api/v1/backtest': { source: 'app', draft: { rules: { draft: { check: { level: 'ERROR' } } } } },
  };

  const { json: api } = await lab.api('/openapi.json');
  const ajv = new Ajv({ strict: false, formats: { 'date-time': /^\d{4}-\d\d-\d\dT.*Z$/ } });
  // Reading comes before whatever changes what there is to read.
  const turn = ({ name }) => (/-query|sleep/.test(name) ? 3 : name in ids ? 1 : name.startsWith('GET') ? 0 : 2);
  let checked = 0;
  for (const { name, responses, servers } of operationsOf(api).sort((a, b) => turn(a) - turn(b))) {
    const [status, { content }] = Object.entries(responses)[0];
    const schema = content?.['application/json']?.schema;
    if (!schema || / \/(recent|ingest)/.test(name)) continue;
    const [method, path] = name.split(' ');
    const route = path
      .replace('{id}', ids[name])
      .replace('{name}', 'app')
      .replace(/\/lines$/, '$&?source=app');
    const answer = await call(portOf(lab, servers), route, {
      method,
      body: bodies[name],
      headers: { 'query-id': 'app' },
    });
    expect(answer.status, `${name}: ${answer.text}`).toBe(Number(status));
    ajv.validate({ ...schema, components: api.components }, answer.json);
    expect(ajv.errors, name).toBeNull();
    checked++;
  }
  expect(checked).toBeGreaterThan(40);
});
