import { planOf, Replay, specOf } from '@logbuddy/engine';
import { emptyEpoch, entriesOf } from '@logbuddy/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { lineDropper } from '../src/drop-lines.ts';
import { Packer } from '../src/packer.ts';
import { T0 } from './support.ts';

const COMMON = {
  requiredRules: [],
  groupBy: [],
  cooldownMillis: 0,
  severity: 'error',
  labels: {},
  includeLogs: true,
  maxGroups: 1000,
};

function specWith(gt, maxOutOfOrderMillis) {
  const window = { timeWindowMillis: 2000, everyMillis: 1000, forMillis: 0, keepFiringMillis: 0 };
  const alertData = {
    busy: { ...COMMON, ...window, type: 'metric', groupBy: ['user'], metric: { fn: 'count', gt } },
    error: { ...COMMON, type: 'count', requiredRules: [{ check: { level: 'ERROR' } }] },
  };
  return specOf({ name: 'app', alertData, requiredRules: [], maxOutOfOrderMillis }, {});
}

test('dropping lines changes no notification, also when a new reader takes over', () => {
  const row = fc.record({
    gap: fc.nat(90),
    back: fc.nat(500),
    user: fc.constantFrom('a', 'a', 'b', 'c', undefined),
    isError: fc.nat(30),
  });
  let spared = 0;
  let shown = 0;
  fc.assert(
    fc.property(
      fc.array(row, { minLength: 250, maxLength: 250 }),
      fc.integer({ min: 8, max: 25 }),
      fc.boolean(),
      fc.nat(30),
      (rows, gt, sorted, takeOver) => {
        const spec = specWith(gt, sorted ? 0 : 500);
        const job = { plan: planOf(spec), maxOutOfOrderMillis: spec.maxOutOfOrderMillis };
        const [whole, sparing] = [new Replay(spec), new Replay(spec)];
        let packer = new Packer(job, 4, 'all');
        let time = T0;
        for (let at = 0; at < rows.length; at += 10) {
          if (at === 10 * takeOver) packer = new Packer(job, 4, 'fromNow');
          const entries = rows.slice(at, at + 10).map(({ gap, back, user, isError }, i) => {
            time += gap;
            const fields = { user, level: isError === 7 ? 'ERROR' : 'INFO', plainText: `line ${at + i}` };
            return { time: time - (sorted ? 0 : back), values: job.plan.fields.map((field) => fields[field]) };
          });
          const times = { firstTime: entries[0].time, newestTime: Math.max(...entries.map((entry) => entry.time)) };
          const epoch = { ...emptyEpoch(T0 + 1e9), ...times, entries: structuredClone(entries) };
          packer.pack(epoch, true);
          const sent = [...entriesOf(epoch.packed)];
          const notifications = whole.judge({ ...epoch, entries });
          expect(sparing.judge({ ...epoch, entries: sent })).toEqual(notifications);
          spared += sent.filter(({ values }) => values[job.plan.fields.indexOf('plainText')] === undefined).length;
          shown += notifications.filter(({ type, data }) => type === 'metric' && data[0].logs.length > 0).length;
        }
      },
    ),
    { numRuns: cases(100) },
  );
  expect(Math.min(spared, shown)).toBeGreaterThan(30);
});

test('a sparse backlog does not clear the counts for each entry, and still forgets them in the end', () => {
  const plan = planOf(specWith(20, 0));
  const [user, line] = ['user', 'plainText'].map((field) => plan.fields.indexOf(field));
  const spare = lineDropper(plan, 0, 'all');
  /** A minute apart each, so that only counts from long ago keep a line. Gives how many are kept. */
  const send = (from, count, userOf) => {
    const entries = Array.from({ length: count }, (_, i) => ({
      time: T0 + (from + i) * 60_000,
      values: Object.assign([], { [user]: userOf(i), [line]: 'a line' }),
    }));
    spare(entries);
    return entries.filter(({ values }) => values[line]).length;
  };
  expect(send(0, 20, () => 'a')).toBe(6);
  send(20, 17_000, (i) => `user ${i}`);
  expect(send(17_020, 1, () => 'a')).toBe(0);
});
