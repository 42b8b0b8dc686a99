import { expect, onTestFinished, test, vi } from 'vitest';
import { httpServer } from '../../../tests/support/destinations.ts';
import { SENDER_LOST, watchHealth } from '../src/health/watch.ts';
import { RuleService } from '../src/rule-service.ts';
import { BUSY, fired, MINUTE, REFUSED, Rig, range, SECOND, SENT, webhook } from './delivery-rig.ts';

/** Watches a source whose state and counts the test sets. */
async function watched(app) {
  const rig = await Rig.start(
    { out: webhook(), ops: webhook() },
    { alerts: { a: { alertEndpoints: 'out' } }, app: { healthEndpoints: 'ops', ...app } },
  );
  const counts = {
    read: 0,
    parsed: 0,
    parseFailures: 0,
    unjudged: 0,
    droppedWaits: 0,
    skippedChecks: 0,
    droppedGroups: 0,
  };
  const progress = { counts, examples: {}, time: { lags: { parts: [] } } };
  const source = { progress, health: { state: 'running' }, failure: undefined, sleep: {}, cluster: {}, blocked: [] };
  let stop = async () => {};
  onTestFinished(() => stop());
  const restart = async () => {
    await stop();
    await rig.crash();
    const status = { progress, stats: counts, blocked: source.blocked };
    const { config, store, dispatcher } = rig;
    const { healthOf } = RuleService.prototype;
    const service = {
      config,
      store,
      dispatcher,
      healthOf,
      sleep: source.sleep,
      fleet: { healthOf: () => source.health },
      deployment: source.cluster,
    };
    stop = await watchHealth({ ...service, session: () => ({ failure: source.failure, status }) }, rig.log);
  };
  await restart();
  const told = () => rig.got('ops').map(({ status, group }) => `${status} ${group.problem}`);
  /** Each ten seconds adds `more` to the counts. */
  const pass = async (millis, more = {}) => {
    for (const _ of range(millis / (10 * SECOND))) {
      for (const [name, count] of Object.entries(more)) counts[name] += count;
      await rig.pass(10 * SECOND);
    }
  };
  return { rig, source, told, pass, restart };
}

test.each([
  ['failing', 1, { state: 'failing', error: 'permission denied' }, /permission denied/],
  ['waiting', 10, { state: 'waiting', error: 'no file matches' }, /no file matches.*pathInfo/],
  ['stopped', 10, { state: 'stopped' }, /start-query/],
])(
  'a source that is %s for %i min raises one alert, also across a restart',
  async (problem, minutes, health, advice) => {
    const { rig, source, told, pass, restart } = await watched();
    source.health = health;
    await pass(minutes * MINUTE - 10 * SECOND);
    expect(told()).toEqual([]);
    await pass(20 * SECOND);
    expect(rig.got('ops')).toMatchObject([
      { alertName: 'logbuddy-health', dataSource: 's', summary: expect.stringMatching(advice) },
    ]);
    source.health = { state: 'waiting' };
    await restart();
    await pass(10 * SECOND);
    source.health = health;
    await pass(11 * MINUTE);
    source.health = { state: 'running' };
    await pass(10 * SECOND);
    expect(told()).toEqual([`firing ${problem}`, `resolved ${problem}`]);
  },
);

test('records that expired unread raise one alert, even where a restart comes before the next look', async () => {
  const { rig, source, told, pass, restart } = await watched();
  source.progress.lost = { reason: 'offsets 0 to 9 of logs-0 have expired', at: Date.now() };
  await restart();
  await pass(10 * SECOND);
  expect(rig.got('ops')).toMatchObject([{ summary: expect.stringMatching(/offsets 0 to 9.*failOnDataLoss/) }]);
  await restart();
  await pass(11 * MINUTE);
  expect(told()).toEqual(['firing data-loss', 'resolved data-loss']);
});

test('a listener that dropped messages is not told to keep them for longer', async () => {
  const { rig, source, pass } = await watched();
  rig.config.sources.get('s').pathInfo.platform = 'SYSLOG';
  source.progress.lost = { reason: 'some were dropped', at: Date.now() };
  await pass(10 * SECOND);
  const [{ summary }] = rig.got('ops');
  expect(summary).toMatch(/some were dropped.*TCP/);
  expect(summary).not.toMatch(/failOnDataLoss|oldest/);
});

test('only a sleep with no end raises an alert', async () => {
  const { source, told, pass } = await watched();
  source.sleep.period = { until: Infinity };
  await pass(11 * MINUTE);
  expect(told()).toEqual([]);
  source.sleep.period = { until: null };
  await pass(11 * MINUTE);
  source.sleep.period = undefined;
  await pass(10 * SECOND);
  expect(told()).toEqual(['firing asleep', 'resolved asleep']);
});

test('a source that is behind and reads nothing raises an alert, and one that is idle or catching up does not', async () => {
  const { source, told, pass } = await watched();
  source.health = { state: 'running', lag: 0 };
  await pass(3 * MINUTE);
  source.health = { state: 'running', lag: 5000 };
  await pass(3 * MINUTE, { read: 10 });
  expect(told()).toEqual([]);
  await pass(2 * MINUTE);
  expect(told()).toEqual(['firing stalled']);
  await pass(MINUTE, { read: 10 });
  expect(told()).toEqual(['firing stalled', 'resolved stalled']);
});

test.each([
  ['unparseable', { parseFailures: 400 }, { parseFailures: 900 }],
  ['late', {}, { unjudged: 1 }],
  ['dropped-waits', {}, { droppedWaits: 1 }],
  ['skipped-check', {}, { skippedChecks: 1 }],
  ['dropped-groups', {}, { droppedGroups: 1 }],
])('%s input raises an alert, and good input resolves it', async (problem, tolerable, bad) => {
  const { told, pass, restart } = await watched();
  const input = { read: 1000, parsed: 1000 };
  await pass(7 * MINUTE, { ...input, ...tolerable });
  expect(told()).toEqual([]);
  await pass(6 * MINUTE, { ...input, ...bad });
  await restart();
  await pass(MINUTE, { ...input, ...bad });
  await pass(6 * MINUTE, input);
  expect(told()).toEqual([`firing ${problem}`, `resolved ${problem}`]);
});

test('a follow_up that waits for a stalled source raises an alert, which a restart leaves open', async () => {
  const { source, told, pass, restart } = await watched();
  const blocked = { alertName: 'hung', waitsFor: 'jobs' };
  source.blocked.push(blocked);
  await pass(10 * SECOND);
  source.blocked.pop();
  await restart();
  await pass(5 * MINUTE + 10 * SECOND);
  source.blocked.push(blocked);
  await pass(2 * MINUTE);
  expect(told()).toEqual(['firing blocked-alert']);
  source.blocked.pop();
  await pass(10 * SECOND);
  expect(told()).toEqual(['firing blocked-alert', 'resolved blocked-alert']);
});

test('level rules that see no level raise an alert, which a restart leaves open and a level resolves', async () => {
  const { source, told, pass } = await watched();
  const see = (sampled, ...unseen) => {
    source.health = { state: 'running', fields: { sampled, unseen: unseen.map((field) => ({ field })) } };
  };
  see(2, 'level');
  await pass(5 * MINUTE);
  see(50, 'user');
  await pass(MINUTE);
  expect(told()).toEqual([]);
  see(50, 'level', 'user');
  await pass(MINUTE);
  source.health = { state: 'running' };
  await pass(5 * MINUTE);
  expect(told()).toEqual(['firing no-level']);
  see(1);
  await pass(5 * MINUTE);
  expect(told()).toEqual(['firing no-level', 'resolved no-level']);
});

test('an endpoint that fails for ten minutes, and its dead letters, raise alerts', async () => {
  const { rig, told, pass } = await watched();
  rig.answer = ({ to }) => (to === 'out' ? BUSY : SENT);
  await rig.commit([fired()]);
  await pass(11 * MINUTE);
  rig.answer = ({ to }) => (to === 'out' ? REFUSED : SENT);
  await pass(6 * MINUTE);
  await rig.dispatcher.purge({ state: 'dead' });
  await pass(10 * SECOND);
  expect(told().sort()).toEqual([
    'firing dead-letters',
    'firing endpoint-failing',
    'resolved dead-letters',
    'resolved endpoint-failing',
  ]);
});

test('a PostgreSQL that is down is reported without waiting for it', async () => {
  const { rig, source, told, pass } = await watched();
  const hanging = [vi.spyOn(rig.store.history, 'record'), vi.spyOn(rig.store.outbox, 'counts')];
  for (const call of hanging) call.mockReturnValue(new Promise(() => {}));
  source.cluster.outage = 'PostgreSQL is down';
  source.health = { state: 'failing', error: source.cluster.outage };
  await pass(2 * MINUTE);
  expect(rig.got('ops')).toMatchObject([{ summary: expect.stringContaining('PostgreSQL is down') }]);
  for (const call of hanging) call.mockRestore();
  source.cluster.outage = undefined;
  source.health = { state: 'running' };
  await pass(10 * SECOND);
  expect([told().at(-1), new Set(rig.got('ops').map(({ id }) => id)).size]).toEqual(['resolved failing', 2]);
});

test('a full disk is reported although the report cannot be stored, under one id', async () => {
  const { rig, source, told, pass } = await watched();
  const record = vi.spyOn(rig.store.history, 'record').mockRejectedValue(new Error('database or disk is full'));
  source.failure = 'database or disk is full';
  await pass(5 * MINUTE);
  expect(rig.got('ops')).toMatchObject([{ summary: expect.stringContaining('disk is full') }]);
  record.mockRestore();
  source.failure = undefined;
  await pass(10 * SECOND);
  expect(told().at(-1)).toBe('resolved failing');
  expect(new Set(rig.got('ops').map(({ id }) => id)).size).toBe(2);
});

test('what a lost sender sent past the store is resolved by the next, once', async () => {
  const { rig, source, told, pass, restart } = await watched();
  source.cluster.outage = 'no store';
  source.health = { state: 'failing', error: 'no store' };
  await pass(2 * MINUTE);
  source.cluster.outage = undefined;
  await rig.store.setSetting(SENDER_LOST, true);
  await restart();
  await pass(10 * SECOND);
  expect(told()).toEqual(['firing failing']);
  source.health = { state: 'running' };
  await pass(10 * SECOND);
  await restart();
  await pass(10 * SECOND);
  expect([told(), new Set(rig.got('ops').map(({ key }) => key)).size]).toEqual([
    ['firing failing', 'resolved failing'],
    1,
  ]);
});

test('the heartbeat is sent once a minute, and not while something is wrong', async () => {
  const { url, calls } = await httpServer();
  const { rig, source } = await watched({ heartbeatUrl: url });
  const beatsAfter = async (millis, count) => {
    await rig.pass(millis);
    await expect.poll(() => calls.length, { interval: 5 }).toBe(count);
    // The call ends in real time.
    for (const _ of range(20)) await rig.pass(0);
  };
  await beatsAfter(2 * SECOND, 1);
  await beatsAfter(MINUTE, 2);
  source.health = { state: 'failing', error: 'gone' };
  await beatsAfter(5 * MINUTE, 2);
  source.health = { state: 'running' };
  await beatsAfter(8 * SECOND, 3);
  expect(calls[0].method).toBe('GET');
});
