import { expect, test } from 'vitest';
import { Access } from '../src/access.ts';

const app = { tokens: {}, bindHost: '0.0.0.0', ingestHost: 'ingest', grpcSettings: { serverHost: 'rules' } };
const accessWith = (list) => new Access(app, { LOGBUDDY_TOKEN: 'off', LOGBUDDY_ALLOWED_HOSTS: list });

test('LOGBUDDY_ALLOWED_HOSTS lets its names in, on any port and in any letter case, and no others', () => {
  const access = accessWith('Control-Panel, host.docker.internal,,fd00::1');
  for (const host of ['control-panel:8000', 'HOST.docker.internal', '[fd00::1]:8081', 'ingest:8081', 'localhost'])
    expect(access.foreignCause({ host }), host).toBeUndefined();
  for (const host of ['control-panel.elsewhere.example', 'docker.internal', 'not a host'])
    expect(access.foreignCause({ host }), host).toContain('LOGBUDDY_ALLOWED_HOSTS');
  expect(access.foreignCause({ host: 'control-panel', origin: 'https://elsewhere.example' })).toContain('origin');
});

test.each(['panel:8000', 'http://panel', '*.example'])('an allowed host written as %s is refused', (name) => {
  expect(() => accessWith(`ingest,${name}`)).toThrow(`has "${name}"`);
});
