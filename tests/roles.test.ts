import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { grpc, ingestService } from '../packages/protocol/src/grpc.ts';
import { bearer, connect } from './support/grpc.ts';
import { call, test, until } from './support/index.ts';

const ROLES = ['ingest', 'read', 'respond', 'admin'];
const MAY = {
  anyone: ROLES,
  ingest: ['ingest', 'admin'],
  read: ['read', 'respond', 'admin'],
  respond: ['respond', 'admin'],
  admin: ['admin'],
};
const tokens = Object.fromEntries(ROLES.map((role) => [`the-${role}`, { token: `${role}-secret`, role }]));
const as = (role) => ({ headers: { authorization: `Bearer ${role}-secret` } });
/** Routes that take POST or DELETE and change nothing, or that the rule service audits as it carries them out. */
const UNAUDITED = /health$|status$|explain$|backtest$|^\/(ingest|spark|control-plane)\//;

test('on each port, each route in the table refuses every role but its own', async ({ lab }) => {
  lab.env.LOGBUDDY_TOKEN = 'the-token';
  await lab.configure({ app: { tokens } });
  await lab.up();
  const roles = {};
  for (const port of [lab.ports.gateway, lab.ports.rules, lab.ports.ingest]) {
    const { paths } = (await call(port, '/openapi.json', as('read'))).json;
    for (const [path, methods] of Object.entries(paths)) {
      for (const [verb, { 'x-role': needed, 'x-action': action, servers }] of Object.entries(methods)) {
        if (servers) continue;
        const method = verb.toUpperCase();
        const name = `${method} ${path}`;
        roles[name] = needed;
        const statusOf = async (options) =>
          (await call(port, path.replace(/[{}]/g, ''), { method, ...options })).status;
        expect(await statusOf({}), name).toBe(needed === 'anyone' ? 200 : 401);
        for (const role of ROLES.filter((role) => !MAY[needed].includes(role)))
          expect(await statusOf(as(role)), `${name} as ${role}`).toBe(403);
        if (method !== 'GET' && !UNAUDITED.test(path)) expect(action, `${name} names no action`).toBeDefined();
        if (action) expect(['respond', 'admin'], name).toContain(needed);
        // An event stream never ends, and /recent is for the rule service alone.
        if (!/events|recent/.test(path)) expect([401, 403], name).not.toContain(await statusOf(as(MAY[needed][0])));
      }
    }
  }
  // A route that forgets to name a role is for admin alone, and so shows up here.
  const forAdmin = Object.keys(roles).filter((name) => roles[name] === 'admin');
  expect(
    forAdmin.filter((name) => !/sleep|wake|restart|reload|-query|recent|backup|DELETE .*deliveries/.test(name)),
  ).toEqual([]);
  expect(Object.keys(roles).length).toBeGreaterThan(50);

  const client = connect(lab);
  onTestFinished(() => client.close());
  const codeOf = ({ path }, token) =>
    new Promise((done) => {
      const same = (bytes) => bytes;
      client
        .makeBidiStreamRequest(path, same, same, bearer(token))
        .on('error', ({ code }) => done(code))
        .end(Buffer.of());
    });
  for (const [name, method] of Object.entries(ingestService)) {
    expect(await codeOf(method, 'wrong'), name).toBe(grpc.status.UNAUTHENTICATED);
    for (const role of ROLES.filter((role) => !MAY[name === 'ingest' ? 'ingest' : 'admin'].includes(role)))
      expect(await codeOf(method, `${role}-secret`), `${name} as ${role}`).toBe(grpc.status.PERMISSION_DENIED);
  }
});

test("only an admin's draft sees secrets, and a reload ends the streams whose token or role it removes", async ({
  lab,
}) => {
  lab.env.LOGBUDDY_TOKEN = 'the-token';
  await lab.configure({ app: { tokens } });
  lab.log({ message: 'login', password: 'tunafish' });
  await lab.up();
  const body = { source: 'app', draft: { rules: { guess: { check: 'password:tuna*' } } } };
  const matchesAs = async (role, more) =>
    (await lab.api('/api/v1/backtest', { method: 'POST', body: { ...body, ...more }, ...as(role) })).json.rules?.[0]
      .matches;
  expect(await until('the recent lines', () => matchesAs('admin'))).toBe(1);
  expect([await matchesAs('read'), await matchesAs('respond')]).toEqual([0, 0]);
  expect(await matchesAs('read', { lines: '{"password": "tunafish"}' })).toBe(1);

  const client = connect(lab);
  onTestFinished(() => client.close());
  const events = await fetch(`http://127.0.0.1:${lab.ports.gateway}/api/v1/events`, as('read'));
  const pushEnds = {};
  const push = client.ingest(bearer('ingest-secret'), (error) => (pushEnds.code = error.code));
  push.write({ dsName: 'app', logEntries: [{ message: 'first' }] });
  await lab.committed(2);
  const attached = client.attach(bearer('admin-secret'));
  const detached = new Promise((resolve) => attached.on('error', ({ code }) => resolve(code)));
  await once(attached, 'data');

  const { 'the-respond': respond, 'the-admin': admin } = tokens;
  await lab.configure({ app: { tokens: { 'the-respond': respond, 'the-admin': { ...admin, role: 'read' } } } });
  await lab.api('/spark/reload-settings', as('admin'));
  expect(await events.text()).toContain('retry:');
  expect(await until('the push to end', () => pushEnds.code)).toBe(grpc.status.UNAUTHENTICATED);
  expect(await detached).toBe(grpc.status.PERMISSION_DENIED);
});

test('changes are audited under the name of their token, which a reload reads from its file again', async ({ lab }) => {
  lab.env.LOGBUDDY_TOKEN = 'admin-secret';
  lab.write('config/ann', 'first-secret\n');
  await lab.configure({
    app: { tokens: { ann: { token: '${file:ann}', role: 'respond' }, bob: { token: 'bob-secret', role: 'admin' } } },
  });
  const rules = lab.start(['rules']);
  await lab.ready(rules, lab.start(['ingest']), lab.start(['control-panel']));
  expect((await lab.api('/api/v1/me', as('first'))).json).toEqual({ name: 'ann', role: 'respond' });

  const silence = (body) => lab.api('/api/v1/silences', { method: 'POST', body, ...as('first') });
  const { id } = (await silence({ endsAt: '2999-01-01T00:00:00Z' })).json;
  expect((await silence({})).status).toBe(400);
  await lab.api('/api/control-panel/sleep?for=1m');
  lab.write('config/ann', 'second-secret');
  await lab.api('/spark/stop-query/app', as('bob'));
  await lab.api('/spark/reload-settings', as('bob'));
  await until('the new token', async () => (await lab.api('/api/v1/me', as('second'))).status === 200);
  expect((await lab.api('/api/v1/me', as('first'))).status).toBe(401);
  await until('the ingest service', async () => (await lab.api('/spark/list-queries', as('second'))).status === 200);

  expect((await lab.api('/api/v1/audit')).json.items).toMatchObject([
    { by: 'bob', action: 'reload', target: '' },
    { by: 'bob', action: 'source.stop', target: 'app' },
    { by: 'admin', action: 'sleep', target: 'for=1m' },
    { by: 'ann', action: 'silence.add', target: id, at: expect.stringMatching(/Z$/) },
  ]);
  expect((await lab.api('/api/v1/audit?by=ann')).json.items).toHaveLength(1);
  expect(rules.err).toContain('"by":"ann","action":"silence.add"');
  expect(rules.err).not.toContain('-secret');
});
