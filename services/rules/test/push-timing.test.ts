import { emptyEpoch } from '@logbuddy/protocol';
import { Watermark } from '@logbuddy/time';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PushTiming } from '../src/push-timing.ts';

const [START, STEP] = [Date.UTC(2026, 2, 1), -600_000];

function pushOf(timing, ...times) {
  const entries = times.map((time) => ({ time, values: [] }));
  return timing.observe({ ...emptyEpoch(timing.now()), entries, firstTime: times[0], newestTime: Math.max(...times) });
}

function frozenTiming() {
  vi.useFakeTimers({ now: START, toFake: ['Date', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  return new PushTiming(2000);
}

test('a step of the wall clock counts once, when the reader reports it', () => {
  const timing = frozenTiming();
  vi.setSystemTime(START + STEP);
  // A reader closes its open epoch by the old time.
  timing.noteReaderEpoch({ wallTime: START });
  expect(pushOf(timing, START)).toMatchObject({ wallTime: START, newestTime: START });
  timing.noteReaderEpoch({ wallTime: START + STEP, stepMillis: STEP });
  expect(pushOf(timing, START).entries[0].offset).toBe(STEP);
});

test('a first push from a clock that is a little ahead leaves the watermark behind the wall clock', () => {
  const watermark = new Watermark({ maxOutOfOrderMillis: 2000, idleMillis: 0 });
  expect(watermark.advance(pushOf(frozenTiming(), START, START + 30_000)).watermark).toBe(START - 2000);
});
