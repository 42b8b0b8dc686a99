import { expect, onTestFinished, test, vi } from 'vitest';
import { Access, rereadTokens } from '../src/index.ts';

const tokens = { ann: { token: 'a', role: 'respond' }, unset: { token: '${UNSET}', role: 'admin' } };
const app = { bindHost: '127.0.0.1', grpcSettings: {}, tokens };

test('services in one process need no LOGBUDDY_TOKEN for tokens to guard them, and others do', () => {
  const access = new Access(app, {}, true);
  expect(access.admit(undefined, 'read')).toMatchObject({ denied: 'unknown' });
  expect(access.admit('Bearer a', 'read')).toEqual({ name: 'ann', role: 'respond' });
  expect(access.admit(access.authorization, 'admin')).toMatchObject({ role: 'admin' });
  expect(() => new Access(app, {})).toThrow('needs LOGBUDDY_TOKEN');
});

test('a variable that has no value here is no token', () => {
  const access = new Access(app, { LOGBUDDY_TOKEN: 't' });
  expect(access.admit('Bearer ${UNSET}', 'read')).toMatchObject({ denied: 'unknown' });
});

test('tokens are read again soon for an unknown one, later for a known one, and stay while app.conf has faults', () => {
  let now = 0;
  let load = () => ({ bob: { token: 'b', role: 'read' } });
  const access = new Access(app, { LOGBUDDY_TOKEN: 't' });
  access.follow(
    rereadTokens(
      tokens,
      () => load(),
      { warn() {}, debug() {} },
      () => now,
    ),
  );
  const nameAt = (time, token) => {
    now = time;
    return access.admit(`Bearer ${token}`, 'read').name;
  };
  expect([nameAt(50, 'b'), nameAt(150, 'a'), nameAt(150, 'b'), nameAt(150, 'a')]).toEqual([
    undefined,
    'ann',
    'bob',
    undefined,
  ]);
  load = () => JSON.parse('{');
  expect(nameAt(5000, 'b')).toBe('bob');
  load = () => ({});
  expect(nameAt(7000, 'b')).toBeUndefined();
});

test('a watch tells once of a token that is gone or has lost its role, also where there was no token before', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  let listed = {};
  const access = new Access({ ...app, tokens: listed }, {}, true);
  access.follow(() => listed);
  const told = [];
  const watch = (token) =>
    access.watch(token && `Bearer ${token}`, 'read', ({ denied }) => told.push(`${token} ${denied}`));
  for (const token of [undefined, 'kept', 'removed', 'demoted']) watch(token);
  watch('closed')();
  vi.advanceTimersByTime(5000);
  expect(told).toEqual([]);
  listed = { a: { token: 'kept', role: 'read' }, b: { token: 'demoted', role: 'ingest' } };
  vi.advanceTimersByTime(5000);
  expect(told).toEqual(['undefined unknown', 'removed unknown', 'demoted forbidden']);
});
