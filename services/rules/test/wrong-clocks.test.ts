// Senders whose clocks are far off, through a first start, a step of the wall clock and a pause of their machine.
import { expect, test } from 'vitest';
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
