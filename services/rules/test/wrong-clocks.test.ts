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

test.each([
  [10, []],
  [13, ['hung firing -1187.9 b']],
])('a job of %i s that starts before its offset is known is timed by its own lines', async (seconds, expected) => {
  const world = new World({ hung: { ...hung, timeWindowMillis: 12 * SECOND } }, RULES);
  world.now = START - 5 * SECOND;
  for (const file of ['a', 'b']) world.write(world.now, file, world.now, { host: 'c' });
  // The slow host holds the watermark back.
  writeHost(world, 'a', [0, 60], () => -2 * MINUTE);
  writeHost(world, 'b', [0, 60], () => 100 - 20 * MINUTE, job(0, seconds));
  await world.runUntil(START + 5 * MINUTE);
  expect(brief(world.sent)).toEqual(expected);
});

test.each([
  ['in an earlier epoch', 2],
  ['in the same epoch', 3],
])('an offset that one file shows also moves what another has had %s', async (_, start) => {
  const world = new World({ hung: { ...hung, timeWindowMillis: 12 * SECOND } }, RULES);
  world.now = START - 5 * SECOND;
  for (const file of ['a', 'b', 'c']) world.write(world.now, file, world.now, { host: 'd' });
  writeHost(world, 'a', [0, 60], () => -40 * SECOND);
  writeHost(world, 'b', [start, 60], () => 100 - 3 * HOUR, job(start, start + 11));
  writeHost(world, 'c', [0, 60], () => -3 * HOUR);
  await world.runUntil(START + 5 * MINUTE);
  expect(brief(world.sent)).toEqual([]);
});

test.each([
  [1510, 909, 900, ['hung firing 1210 a']],
  [880, 859, 850, []],
])(
  'a job that ends at %i s keeps its time when a slow sender turns up at %i s',
  async (end, from, behind, expected) => {
    const world = new World({ hung: { ...hung, timeWindowMillis: 20 * MINUTE } }, RULES);
    writeHost(world, 'a', [0, 1600], () => 0, job(10, end));
    // The first lines of b have the time of the job's start.
    writeHost(world, 'b', [from, 1600], () => -behind * SECOND);
    await world.runUntil(START + 1600 * SECOND);
    expect(brief(world.sent)).toEqual(expected);
  },
);

test('a job that starts before its offset is known has its whole window, where that is longer than the offset', async () => {
  const world = new World({ hung: { ...hung, timeWindowMillis: 20 * MINUTE } }, RULES);
  writeHost(world, 'a', [0, 1400], () => 0);
  writeHost(world, 'b', [0, 1], () => 0);
  writeHost(world, 'b', [30, 31], () => -15 * MINUTE, job(30, 1100));
  writeHost(world, 'b', [36, 1400], () => -15 * MINUTE, job(30, 1100));
  await world.runUntil(START + 1400 * SECOND);
  expect(brief(world.sent)).toEqual([]);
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

/** Writes a line every `every` seconds. */
function writeEvery(world, every, host, [from, to], clockAt = () => 0, fieldsAt = () => ({})) {
  for (let second = from; second < to; second += every) {
    const at = START + second * SECOND;
    world.write(at, host, at + clockAt(second), { host, ...fieldsAt(second) });
  }
}

test.each([-3 * MINUTE, -5 * HOUR - 5 * SECOND])(
  'at a first start, a slow writer whose clock is %i ms off is not silent',
  async (clock) => {
    const world = new World({ silent: { ...PACE.silent, timeWindowMillis: MINUTE } });
    writeEvery(world, 5, 'a', [-600, 400]);
    writeEvery(world, 25, 'b', [-601, 400], () => clock);
    await world.runUntil(START + 300 * SECOND);
    expect(brief(world.sent)).toEqual([]);
  },
);

test.each([HOUR, -HOUR])('a clock that moves by %i ms during downtime raises nothing', async (step) => {
  const world = new World(PACE);
  writeEvery(world, 10, 'a', [1, 600]);
  writeEvery(world, 10, 'b', [1, 600], (second) => (second < 200 ? 0 : step));
  await world.runUntil(START + 100 * SECOND);
  await world.stop(300 * SECOND, true);
  await world.runUntil(START + 500 * SECOND);
  expect(brief(world.sent)).toEqual([]);
});

test('a restart keeps the offset of a host that shares its file with one that is two minutes behind', async () => {
  const world = new World({ silent: PACE.silent });
  world.write(START, 'all', START, { host: 'c' });
  for (let at = START + SECOND; at <= START + MINUTE; at += SECOND) {
    world.write(at, 'all', at + 2 * HOUR, { host: 'a' });
    world.write(at, 'all', at - 2 * MINUTE, { host: 'b' });
  }
  await world.runUntil(START + 40 * SECOND);
  await world.stop(SECOND);
  await world.runUntil(START + 10 * MINUTE);
  expect(brief(world.sent)).toContain('silent firing 7290 a');
});

test.each([
  ['two last lines an hour ahead', [-2, HOUR], [-1, HOUR]],
  ['two old lines, and an early one ahead', [-7200, HOUR], [-30, -HOUR], [-29, -HOUR]],
])('%s give a backlog no offset', async (_, ...strays) => {
  const errors = { ...PACE.many, requiredRules: ['start'], metric: { fn: 'count', gt: 2 } };
  const world = new World({ errors, silent: PACE.silent }, RULES);
  const fieldsAt = (second) => ({ message: second > -300 && second < -200 ? 'start' : 'ok' });
  writeEvery(world, 10, 'a', [-9001, 200], undefined, fieldsAt);
  for (const [second, clock] of strays)
    world.write(START + second * SECOND, 'a', START + second * SECOND + clock, { host: 'a' });
  await world.runUntil(START + 100 * SECOND);
  expect(brief(world.sent)).toEqual(['errors firing -270 a', 'errors resolved -190 a']);
});

describe('a check at 13:00, whose job finished in time the day before', () => {
  const missed = { type: 'absence', requiredRules: ['end'], timeWindowMillis: 30 * MINUTE, by: { cron: '0 13 * * *' } };
  test.each([3, 20, -3, -20, 70])('is judged on time after the wall clock steps by %i minutes', async (minutes) => {
    const world = new World({ missed }, RULES);
    const finished = START - 23 * HOUR - 20 * MINUTE;
    world.write(finished, 'a', finished, { message: 'end' });
    await world.runUntil(START + MINUTE);
    world.wallError = minutes * MINUTE;
    const due = Math.max(START + HOUR - world.wallError, world.now + MINUTE);
    await world.runUntil(due + 10 * SECOND);
    expect(brief(world.sent)).toEqual(['missed firing 3600']);
    expect(world.sent[0].sentAt).toBeGreaterThan(due - 10 * SECOND);
  });
});

test.each([
  [30, []],
  [1, ['drop firing']],
])('a sleep of %i s hides no more than that of a lagging host', async (seconds, expected) => {
  const window = { timeWindowMillis: 20 * SECOND };
  const drop = { ...PACE.few, ...window, requiredRules: ['start'], metric: { fn: 'spike', gt: 5 } };
  const world = new World({ few: { ...PACE.few, ...window, metric: { fn: 'count', lt: 5 } }, drop }, RULES);
  writeEvery(world, 1, 'a', [1, 300], undefined, (second) => ({
    message: second > 80 && second < 95 ? 'start' : 'ok',
  }));
  writeEvery(world, 1, 'b', [1, 300], () => -40 * SECOND);
  await world.runUntil(START + 100 * SECOND);
  world.asleep = true;
  await world.runUntil(world.now + seconds * SECOND);
  world.asleep = false;
  await world.runUntil(START + 250 * SECOND);
  const firings = world.sent.filter(({ status }) => status === 'firing');
  expect(firings.map((one) => `${one.alertName} ${one.status}`)).toEqual(expected);
});

test('a file that is three hours old is backfill, also while it is being copied in', async () => {
  const world = new World({ started: { requiredRules: ['start'] }, few: PACE.few }, RULES);
  writeEvery(world, 1, 'a', [1, 200]);
  for (let i = 0; i < 120; i++)
    world.write(START + 50 * SECOND + 30 * i, 'old', START - 3 * HOUR + i * SECOND, { host: 'b', message: 'start' });
  await world.runUntil(START + 150 * SECOND);
  expect(world.sent.map(({ backfill }) => backfill)).toEqual(Array(120).fill(true));
});

describe.each([
  ['metric', { type: 'metric', metric: { fn: 'count', gt: 6 } }],
  [
    'formula',
    {
      type: 'formula',
      series: { n: { fn: 'count' } },
      formula: 'n > 6',
      everyMillis: SECOND,
      forMillis: 0,
      keepFiringMillis: 0,
    },
  ],
])('a %s is dated as in a replay', (_, own) => {
  const worldOf = (options) =>
    new World({ many: { ...own, requiredRules: ['start'], timeWindowMillis: 20 * SECOND } }, RULES, options);
  const burst = (world, file, from, at) => {
    for (let i = 0; i < 10; i++)
      world.write(START + at * SECOND, file, START + (from + i) * SECOND, { message: 'start' });
  };

  test('where a sender retries long after a downtime', async () => {
    const world = worldOf({ pushed: true });
    writeEvery(world, 1, 'a', [1, 55]);
    burst(world, 'a', 70, 85);
    await world.runUntil(START + 59 * SECOND);
    await world.stop(5 * SECOND, true);
    await world.runUntil(START + 120 * SECOND);
    expect(brief(world.sent)).toEqual(['many firing 77', 'many resolved 94']);
  });

  test('where late bursts come newest first', async () => {
    const world = worldOf();
    writeEvery(world, 1, 'a', [1, 800]);
    burst(world, 'b', 379, 407);
    burst(world, 'c', 239, 477);
    await world.runUntil(START + 790 * SECOND);
    expect(brief(world.sent)).toEqual(brief(world.replay(START + HOUR)));
  });
});

test('a log that has been touched is as silent as it was', async () => {
  const world = new World({ silent: { ...PACE.silent, timeWindowMillis: HOUR } });
  writeEvery(world, 10, 'a', [-9000, -7030]);
  world.touch('a');
  await world.runUntil(START + 10 * SECOND);
  expect(brief(world.sent)).toEqual(['silent firing -3440 a']);
});

test('what a host in a western zone writes during downtime is not backfill', async () => {
  const world = new World({ started: { requiredRules: ['start'] } }, RULES);
  writeEvery(world, 1, 'a', [-60, 200], () => -5 * HOUR, job(100));
  await world.runUntil(START + 60 * SECOND);
  await world.stop(MINUTE, true);
  await world.runUntil(START + 130 * SECOND);
  expect(world.sent.map(({ backfill }) => backfill)).toEqual([undefined]);
});

test.each([
  [1, true],
  [10, undefined],
])('old lines that come %i s after their file appeared empty have backfill: %s', async (seconds, backfill) => {
  const world = new World({ started: { requiredRules: ['start'] } }, RULES);
  writeEvery(world, 1, 'a', [0, 60]);
  await world.runUntil(START + 20 * SECOND);
  world.touch('old');
  world.write(world.now + seconds * SECOND, 'old', START - 720 * HOUR, { message: 'start' });
  await world.runUntil(START + MINUTE);
  expect(world.sent.map((one) => one.backfill)).toEqual([backfill]);
});

test('a restart during an open transaction is no silence of its partition', async () => {
  const world = new World({ silent: { ...PACE.silent, timeWindowMillis: 10 * SECOND } });
  writeEvery(world, 1, 'a', [0, 120]);
  for (let second = 0; second < 120; second++)
    world.write(START + Math.ceil(second / 40) * 40 * SECOND, 'b', START + second * SECOND, { host: 'b' });
  world.poll = { unfinished: ['b'] };
  await world.runUntil(START + 45 * SECOND);
  await world.stop(SECOND, true);
  await world.runUntil(START + 110 * SECOND);
  expect(brief(world.sent)).toEqual([]);
});

test("a source's first line does not put off a check that it does not satisfy", async () => {
  const missed = { type: 'absence', requiredRules: ['end'], timeWindowMillis: MINUTE, by: { cron: '2 12 * * *' } };
  const world = new World({ missed }, RULES);
  world.write(START + 105 * SECOND, 'a', START + 105 * SECOND, { message: 'start' });
  await world.runUntil(START + 130 * SECOND);
  expect(brief(world.sent)).toEqual(['missed firing 120']);
});

test('a sleep does not resolve an outage that goes on', async () => {
  const timing = { timeWindowMillis: 10 * SECOND, everyMillis: SECOND, forMillis: 0, keepFiringMillis: 0 };
  const world = new World({
    metric: { ...timing, type: 'metric', metric: { fn: 'count', gt: 7 } },
    formula: { ...timing, type: 'formula', series: { n: { fn: 'count' } }, formula: 'n > 7' },
  });
  writeEvery(world, 1, 'a', [0, 100]);
  await world.runUntil(START + 30 * SECOND);
  world.asleep = true;
  await world.runUntil(START + 45 * SECOND);
  world.asleep = false;
  await world.runUntil(START + 120 * SECOND);
  expect(brief(world.sent)).toEqual([
    'formula firing 8',
    'formula resolved 103',
    'metric firing 8',
    'metric resolved 103',
  ]);
});
