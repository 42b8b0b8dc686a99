import { describe, expect, test } from 'vitest';
import {
  findOffsets,
  Gaps,
  HOUR,
  isBackfill,
  MINUTE,
  PartProgress,
  SECOND,
  SenderClocks,
  Watermark,
} from '../src/index.ts';

const NOW = Date.UTC(2026, 2, 1, 10);
const DISORDER = 2 * SECOND;

/** Gives the watermark, counted from `NOW`, after a report at `NOW + millis` from a source that is read to its end. */
function liveSource(idleMillis = 0) {
  const watermark = new Watermark({ maxOutOfOrderMillis: DISORDER, idleMillis });
  return (millis, more = {}) =>
    watermark.advance({ wallTime: NOW + millis, caughtUpAt: NOW + millis, ...more }).watermark - NOW;
}
const entries = (from, to = from) => ({ firstTime: NOW + from, newestTime: NOW + to });
const lag = (millis, spanMillis = 0) => ({ lags: [{ part: 'a.log', millis, spanMillis }] });

describe('the watermark', () => {
  test('goes from an old first backlog to the wall clock after 3 s of quiet', () => {
    const at = liveSource();
    expect(at(0, { opened: true, ...entries(-3 * HOUR, -2 * HOUR) })).toBe(-2 * HOUR - DISORDER);
    expect(at(2999)).toBe(-2 * HOUR - DISORDER);
    expect(at(3000)).toBe(3000 - DISORDER);
  });

  test('stands while the source is behind', () => {
    const at = liveSource();
    at(0, entries(0));
    expect(at(MINUTE, { caughtUpAt: undefined })).toBe(-DISORDER);
  });

  test('follows old entries where idleMillis is set, though the source was empty at first', () => {
    const at = liveSource(HOUR);
    expect(at(0, { opened: true })).toBe(-HOUR - DISORDER);
    expect(at(MINUTE)).toBe(-HOUR - DISORDER);
    expect(at(MINUTE, { ...entries(-9 * HOUR), ...lag(9 * HOUR) })).toBe(-9 * HOUR - DISORDER);
  });

  test('waits for a lag, and forgets it after an hour of prompt entries but not of silence', () => {
    const at = liveSource();
    at(0, { ...entries(-MINUTE, 0), ...lag(MINUTE) });
    expect(at(2 * HOUR)).toBe(2 * HOUR - MINUTE - DISORDER);
    for (let millis = 2 * HOUR; millis <= 3 * HOUR; millis += MINUTE) at(millis, entries(millis));
    expect(at(3 * HOUR)).toBe(3 * HOUR - DISORDER);
  });

  test('waits for a lag that is reported an epoch before its entries', () => {
    const at = liveSource();
    at(0, entries(0));
    at(2 * HOUR, lag(MINUTE));
    at(2 * HOUR, entries(2 * HOUR - MINUTE, 2 * HOUR));
    expect(at(2 * HOUR + 5 * MINUTE)).toBe(2 * HOUR + 4 * MINUTE - DISORDER);
  });

  test('holds up prompt senders by no more than 5 minutes', () => {
    const at = liveSource();
    at(0, { ...entries(-20 * MINUTE, 0), ...lag(20 * MINUTE, 20 * MINUTE) });
    expect(at(30 * MINUTE, entries(30 * MINUTE))).toBe(25 * MINUTE);
  });

  test.for([-HOUR, HOUR])('goes on evenly through a step of the wall clock by %d ms', (stepMillis) => {
    const at = liveSource();
    at(0, entries(0));
    expect(at(stepMillis + SECOND, { stepMillis })).toBe(SECOND - DISORDER);
  });

  test.for([
    [MINUTE, false],
    [MINUTE + 1, true],
  ])('says of a downtime of %d ms whether lines may have been lost', ([millis, lossy]) => {
    const watermark = new Watermark({ maxOutOfOrderMillis: DISORDER, idleMillis: 0 });
    watermark.advance({ wallTime: NOW, caughtUpAt: NOW });
    const { gap } = watermark.advance({ wallTime: NOW + millis, opened: true, gap: true });
    expect(gap).toEqual({ from: NOW, to: NOW + millis, lossy });
  });
});

describe("senders' clocks", () => {
  function observe(clocks, millis, age) {
    const [now, report] = [NOW + millis, { wallTime: NOW + millis }];
    const entry = { time: now - age };
    clocks.observe('a.log', [entry], { now, since: now, mayBeSteady: true }, report);
    return { ...report, ...entry };
  }

  test('a sender that is a little behind is a lag, and keeps its times', () => {
    expect(observe(new SenderClocks(DISORDER), 0, MINUTE)).toEqual({
      wallTime: NOW,
      time: NOW - MINUTE,
      ...lag(MINUTE),
    });
  });

  test('a sender in a zone that is behind gets an offset once it is steady, which a restart keeps', () => {
    const [clocks, restarted] = [new SenderClocks(DISORDER), new SenderClocks(DISORDER)];
    expect([0, 2000, 4000].map((millis) => observe(clocks, millis, 2 * HOUR).offset)).toEqual([
      undefined,
      undefined,
      2 * HOUR,
    ]);
    restarted.restore('a.log', clocks.save('a.log'));
    expect(observe(restarted, 9000, 2 * HOUR).offset).toBe(2 * HOUR);
    expect(observe(restarted, 9000, 0).offset).toBeUndefined();
  });

  test('a queue that drains gets no offset', () => {
    const clocks = new SenderClocks(DISORDER);
    for (let i = 0; i < 10; i++) expect(observe(clocks, i * SECOND, 2 * HOUR - i * MINUTE).offset).toBeUndefined();
  });
});

test('one entry an hour ahead does not move a part on', () => {
  const progress = new PartProgress(DISORDER);
  for (let i = 0; i < 30; i++) progress.see(NOW + (i === 20 ? HOUR : i * SECOND));
  expect(progress.newest).toBe(NOW + 29 * SECOND);
});

test('gaps merge, extend waits and lessen coverage', () => {
  const gaps = new Gaps();
  for (const from of [10, 15, 40]) gaps.add({ from, to: from + 10 });
  expect(gaps.list).toEqual([
    { from: 10, to: 25 },
    { from: 40, to: 50 },
  ]);
  expect([gaps.endOfWait(0, 5), gaps.endOfWait(0, 30), gaps.endOfWait(20, 10)]).toEqual([5, 55, 35]);
  expect(gaps.coverage(0, 50)).toBe(0.5);
  expect([gaps.endAround(12), gaps.endAround(30)]).toEqual([25, 30]);
});

// The backlog ended 5 hours ago, and windows are 30 minutes long.
test.for([
  ['reading', 'count', 6, true],
  ['reading', 'absence', 6, true],
  ['reading', 'count', 0.5, false],
  ['read', 'count', 5, true],
  ['read', 'metric', 4.5, true],
  ['read', 'metric', 4, false],
  ['read', 'absence', 4.5, false],
  ['over', 'metric', 4.5, true],
  ['over', 'count', 6, false],
])('with the backlog %s, a %s of %d hours ago is backfill: %s', ([phase, type, hours, expected]) => {
  const backlog = { startedAt: NOW, phase, behind: false, newest: NOW - 5 * HOUR };
  expect(isBackfill(backlog, { type, time: NOW - hours * HOUR, windowMillis: 30 * MINUTE }, NOW)).toBe(expected);
});

test.each([2 * HOUR, -3 * HOUR])(
  'a tail shows a clock that is %i ms off beside two that are minutes apart',
  (clock) => {
    const seconds = Array.from({ length: 60 }, (_, i) => NOW - (59 - i) * SECOND);
    const times = seconds.flatMap((at) => [at, at + clock, at - 2 * MINUTE]);
    const tail = { times, endsDated: true, createdAt: NOW - HOUR, writtenAt: NOW };
    expect(findOffsets(new Map([['a', tail]]), NOW).get('a').offsets).toEqual([0, -clock]);
  },
);

test("a sender keeps its offset through a restart, though another's burst makes its last line look older", () => {
  const seconds = Array.from({ length: 30 }, (_, i) => NOW - (29 - i) * SECOND);
  const times = [-30 * SECOND, 0].flatMap((by) => [
    ...seconds.map((at) => at + by - 20 * MINUTE),
    ...seconds.map((at) => at + by),
  ]);
  const known = { offsets: [0, 20 * MINUTE] };
  const tail = { times, endsDated: true, createdAt: NOW - HOUR, writtenAt: NOW, known };
  expect(findOffsets(new Map([['a', tail]]), NOW).get('a').offsets).toEqual(known.offsets);
});
