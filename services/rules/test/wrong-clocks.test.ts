// Senders whose clocks are far off, through a first start, a step of the wall clock and a pause of their machine.
import { describe, expect, test } from 'vitest';
import { is } from '../../../packages/engine/test/support.ts';
import { brief, HOUR, MINUTE, SECOND, START, World } from './event-time-world.ts';

const RULES = { start: is('start'), end: is('end') };
const hung = { type: 'follow_up', requiredRules: ['start', 'end'], groupBy: ['host'], timeWindowMillis: 10 * SECOND };
const deployed = { type: 'change', field: 'version', groupBy: ['host'] };

/** Writes a line a second. `clockAt` gives how far the host's clock is off at that second. */
function writeHost(world, host, [from, to], clockAt, fieldsAt = () => ({})) {
  for (let second = from; second < to; second++) {
    const at = START + second * SECOND;
    world.write(at, host, at + clockAt(second), { host, message: 'ok', version: 1, ...fieldsAt(second) });
  }
}

const job = (start, end) => (second) => ({ message: { [start]: 'start', [end]: 'end' }[second] ?? 'ok' });

test.each([HOUR, -HOUR])('a step of %i ms makes no line late beside a sender in another zone', async (step) => {
  const world = new World({ hung }, RULES);
  writeHost(world, 'a', [2, 60], () => 0, job(18, 22));
  writeHost(world, 'b', [2, 60], () => -3 * HOUR, job(18, 22));
  await world.runUntil(START + 20 * SECOND);
  const { late } = world.ledger.engine.stats();
  world.wallError = step;
  await world.runUntil(START + 60 * SECOND);
  expect(brief(world.sent)).toEqual([]);
  expect(world.ledger.engine.stats().late).toBe(late);
});

test.each([0, -3 * HOUR])('a clock that is %i ms off and falls further behind gets a new offset', async (clock) => {
  const share = { type: 'metric', metric: { fn: 'ratio', of: 'end', gt: 0.9 }, timeWindowMillis: 10 * SECOND };
  const world = new World({ share }, RULES);
  writeHost(world, 'a', [2, 20], () => clock);
  writeHost(world, 'a', [620, 660], () => clock - 10 * MINUTE);
  writeHost(world, 'b', [2, 660], () => 2 * HOUR);
  await world.runUntil(START + 630 * SECOND);
  const { late } = world.ledger.engine.stats();
  await world.runUntil(START + 660 * SECOND);
  expect(world.ledger.engine.stats().late).toBe(late);
});

test('what a host in a western zone writes after a first start is not backfill', async () => {
  const world = new World({ hung, deployed }, RULES);
  writeHost(world, 'a', [-60, 90], () => 0);
  const fieldsAt = (second) => ({ ...job(second < 0 ? -50 : 30)(second), version: second < 40 ? 1 : 2 });
  writeHost(world, 'b', [-60, 90], () => -5 * HOUR, fieldsAt);
  await world.runUntil(START + 90 * SECOND);
  expect(world.sent.map(({ alertName, backfill }) => [alertName, backfill]).sort()).toEqual([
    ['deployed', undefined],
    ['hung', undefined],
    ['hung', true],
  ]);
});

const byHost = { groupBy: ['host'], timeWindowMillis: 30 * SECOND };
const PACE = {
  silent: { ...byHost, type: 'absence' },
  few: { ...byHost, type: 'metric', metric: { fn: 'count', lt: 2 } },
  many: { ...byHost, type: 'metric', metric: { fn: 'count', gt: 4 } },
};

/** Each host writes every 10 s from three hours before the first start. The last one dies a minute after it. */
function firstStart(clocks, fileOf) {
  const world = new World(PACE);
  for (const [i, clock] of clocks.entries()) {
    const diesAt = i === clocks.length - 1 ? START + MINUTE : START + 10 * MINUTE;
    for (let at = START - 3 * HOUR + i * SECOND; at < diesAt; at += 10 * SECOND)
      world.write(at, fileOf(i, at), at + clock, { host: `h${i}` });
  }
  return world;
}

describe.each([
  ['a file each', (host) => `h${host}`],
  ['one file', () => 'all'],
  ['files that were rotated', (host, at) => `h${host}${at < START - 150 * MINUTE ? '.1' : ''}`],
])('at a first start with %s', (_, fileOf) => {
  test.each([[[0, 2]], [[2, 0]], [[0, -5]], [[-5]], [[2]], [[0, -5, 9]], [[-5, 5.5]]])(
    'hosts that are %j hours off are missed when they die, and not before',
    async (hours) => {
      const world = firstStart(
        hours.map((one) => one * HOUR),
        fileOf,
      );
      await world.runUntil(START + 3 * MINUTE);
      // The first lines of a shared file may be taken for another sender's, which is backfill.
      const sent = world.sent.filter(({ sentAt, backfill }) => sentAt > START + SECOND || !backfill);
      const dead = `h${hours.length - 1}`;
      expect(sent.map((one) => `${one.alertName} ${one.status} ${one.group.host}`).sort()).toEqual(
        [`few firing ${dead}`, `silent firing ${dead}`].sort(),
      );
      expect(brief(sent)).toEqual(brief(world.replay(START + 20 * HOUR)).filter((one) => brief(sent).includes(one)));
      expect(Math.min(...sent.map(({ sentAt }) => sentAt))).toBeGreaterThan(START + MINUTE);
    },
  );
});

test('a file that was copied in one go and ends whole hours ago is a log that has gone silent', async () => {
  const world = new World({ silent: { ...PACE.silent, timeWindowMillis: HOUR } });
  for (const seconds of [20, 10, 0]) world.write(START, 'a', START - 2 * HOUR - seconds * SECOND, { host: 'a' });
  await world.runUntil(START + 10 * SECOND);
  expect(brief(world.sent)).toEqual(['silent firing -3600 a']);
});

test('what a sender retries after a short downtime is judged on time', async () => {
  const world = new World({ many: { ...PACE.many, metric: { fn: 'count', gt: 12 } } }, {}, { pushed: true });
  for (let second = 1; second < 60; second++) {
    const time = START + second * SECOND;
    world.write(second >= 10 && second < 25 ? START + 25 * SECOND + second * 100 : time, 'a', time, { host: 'a' });
  }
  await world.runUntil(START + 9.5 * SECOND);
  await world.stop(12 * SECOND);
  await world.runUntil(START + MINUTE);
  expect(brief(world.sent)).toEqual(['many firing 14 a']);
  expect(world.ledger.engine.stats().late).toBe(0);
});
