// Whatever the senders' clocks and habits, and whatever befalls LogBuddy, it sends what a replay of the sorted lines does.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { is } from '../../../packages/engine/test/support.ts';
import { cases } from '../../../tests/support/chance.mjs';
import { brief, HOUR, MINUTE, SECOND, START, World } from './event-time-world.ts';

const RULES = {
  error: is('error'),
  three: is('error', { logTargetCount: 3 }),
  start: is('start'),
  end: is('end'),
  any: { check: { field: 'host', exists: true } },
};
const byHost = { groupBy: ['host'] };
const metric = (settings, more = {}) => ({
  ...byHost,
  type: 'metric',
  timeWindowMillis: 20 * SECOND,
  metric: settings,
  ...more,
});
const ALERTS = {
  burst: { ...byHost, requiredRules: ['three'], timeWindowMillis: 10 * SECOND },
  sequence: { ...byHost, requiredRules: ['start', 'error'], ordered: true, timeWindowMillis: 10 * SECOND },
  many: metric({ fn: 'count', gt: 4 }, { requiredRules: ['error'], forMillis: 3 * SECOND }),
  share: metric({ fn: 'ratio', of: 'error', gt: 0.3, minCount: 10 }),
  slow: metric({ fn: 'p90', field: 'ms', gt: 500, minCount: 5 }, { keepFiringMillis: 5 * SECOND }),
  few: metric({ fn: 'count', lt: 5 }),
  silent: { ...byHost, type: 'absence', timeWindowMillis: 15 * SECOND },
  hung: { ...byHost, type: 'follow_up', requiredRules: ['start', 'end'], timeWindowMillis: 12 * SECOND },
  formula: {
    ...byHost,
    type: 'formula',
    requiredRules: ['error', 'any'],
    timeWindowMillis: 20 * SECOND,
    series: { errors: { rule: 1, fn: 'count' }, all: { rule: 2, fn: 'count' } },
    formula: 'errors / all > 0.3 and all >= 10',
    ...{ everyMillis: 2 * SECOND, forMillis: 4 * SECOND, keepFiringMillis: 0 },
  },
  deployed: { ...byHost, type: 'change', field: 'version' },
};
const SECONDS = 150;
/** LogBuddy is undisturbed for so long, in which it sees how each host behaves. */
const LEARNING_SECONDS = 40;

const int = (min, max) => fc.integer({ min, max });
const oneOf = fc.constantFrom;
const times = fc.array(int(0, SECONDS), { maxLength: 3 });
const hostArbitrary = fc.record({
  habit: oneOf(
    {},
    { clock: -5 * SECOND },
    { clock: -40 * SECOND },
    { clock: -2 * MINUTE },
    { clock: 20 * SECOND },
    { delay: 25 * SECOND },
    { flush: 10 },
    { flush: 30 },
    { clock: -3 * HOUR },
    { clock: -20 * MINUTE },
    { clock: 2 * HOUR },
  ),
  sharesFile: fc.boolean(),
  outages: times,
  jobs: fc.array(fc.tuple(int(0, SECONDS), int(1, 20)), { maxLength: 3 }),
  deploys: times,
  lastSecond: int(60, SECONDS),
});
const eventArbitrary = fc.record({
  second: int(LEARNING_SECONDS, SECONDS + 30),
  kind: oneOf('crash', 'stop', 'outlier', 'banner'),
  downSeconds: oneOf(0, 1, 20),
});

function writeHost(world, host, { habit: { clock = 0, delay = 0, flush = 1 }, sharesFile, ...life }) {
  for (let second = 0; second <= life.lastSecond; second++) {
    const isBad = life.outages.some((from) => second >= from && second < from + 8);
    const marks = life.jobs.flatMap(([from, length]) =>
      second === from ? 'start' : second === from + length ? 'end' : [],
    );
    const version = life.deploys.filter((from) => second >= from).length;
    const written = START + (Math.floor(second / flush) * flush + flush - 1) * SECOND + delay + 400;
    [isBad ? 'error' : 'ok', ...marks].forEach((message, i) => {
      const time = START + second * SECOND + 100 + i + clock;
      world.write(written, sharesFile ? 'shared' : host, time, { host, message, version, ms: isBad ? 900 : 50 });
    });
  }
}

async function disturb(world, events) {
  for (const { second, kind, downSeconds } of events.toSorted((a, b) => a.second - b.second)) {
    await world.runUntil(START + second * SECOND);
    if (kind === 'outlier') world.write(world.now, 'shared', world.now + HOUR, { host: 'odd' });
    else if (kind === 'banner') world.write(world.now, `shared#${second}`, undefined, 'Starting server');
    else await world.stop(downSeconds * SECOND, kind === 'stop');
  }
}

/**
 * The outlier's own group is judged at the wall clock's time. "Too few" is dated by arrival for a host that dies before the
 * watermark has fallen back to its time.
 */
function comparable(notifications, hosts) {
  const diesEarly = ({ habit: { clock = 0 }, lastSecond }) =>
    clock > -5 * MINUTE && lastSecond * SECOND + clock < 25 * SECOND;
  const isUndated = ({ alertName, group }) => alertName === 'few' && diesEarly(hosts[group.host.slice(1)]);
  const own = notifications.filter(({ group }) => group.host !== 'odd');
  return brief(own.map((one) => (isUndated(one) ? { ...one, timestamp: '' } : one)));
}

test.each([
  ['as objects', {}],
  ['in pages, and compressed', { manyGroups: 0, warmGroups: 2 }],
])('live alerts equal those of a replay, with state %s', async (_, limits) => {
  let total = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(hostArbitrary, { minLength: 1, maxLength: 4 }),
      fc.array(eventArbitrary, { maxLength: 4 }),
      async (hosts, events) => {
        const world = new World(ALERTS, RULES, { limits });
        // The source is known before the hosts begin, as that of a running system is.
        world.write(START - 5 * SECOND, 'shared', START - 5 * SECOND, { host: 'odd' });
        for (const [i] of hosts.entries())
          world.write(START - 5 * SECOND, `h${i}`, START - 5 * SECOND, { host: 'odd' });
        world.now = START - 5 * SECOND;
        for (const [i, host] of hosts.entries()) writeHost(world, `h${i}`, host);
        await disturb(world, events);
        await world.runUntil(START + SECONDS * SECOND + 6 * MINUTE);
        expect(comparable(world.sent, hosts)).toEqual(comparable(world.replay(START + 3 * HOUR), hosts));
        expect(new Set(world.sent.map(({ id }) => id)).size).toBe(world.sent.length);
        total += world.sent.length;
      },
    ),
    { numRuns: cases(20) },
  );
  expect(total).toBeGreaterThan(100);
});

/** A small step forward is a gap. That puts off the waits and the resolves that it falls in, so two firings may be one. */
function despiteGap(all) {
  return all.flatMap((one) => {
    const same = all.filter(({ alertName }) => alertName === one.alertName);
    const undated = { ...one, timestamp: '' };
    if (one.alertName === 'hung') return [];
    if (['few', 'silent'].includes(one.alertName)) return undated;
    if (!['metric', 'formula'].includes(one.type) || one === same[0]) return one;
    return one === same.at(-1) ? undated : [];
  });
}

test('a step of the wall clock changes no alert of the senders whose clocks go on', async () => {
  const step = oneOf(HOUR, -HOUR, 2 * MINUTE, -2 * MINUTE, 30 * SECOND, -30 * SECOND);
  await fc.assert(
    fc.asyncProperty(
      hostArbitrary,
      step,
      int(10, 50),
      oneOf(2, 30, 1000),
      fc.boolean(),
      async (host, millis, second, lasts, restarts) => {
        const world = new World(ALERTS, RULES);
        writeHost(world, 'h', { ...host, habit: {} });
        await world.runUntil(START + second * SECOND);
        world.wallError = millis;
        await world.runUntil(Math.min(world.now + lasts * SECOND, START + 100 * SECOND));
        if (lasts < 1000) world.wallError = 0;
        await world.runUntil(world.now + 3 * SECOND);
        if (restarts) await world.stop(SECOND);
        await world.runUntil(START + SECONDS * SECOND + 6 * MINUTE);
        const compared = (all) => brief(Math.abs(millis) < HOUR ? despiteGap(all) : all);
        expect(compared(world.sent)).toEqual(compared(world.replay(START + HOUR)));
      },
    ),
    { numRuns: cases(20) },
  );
});
