import { Bell } from '@logbuddy/base';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Reader } from '../src/index.ts';
import { at, jobOf, memorySource, readAll, T0 } from './support.ts';

const E = { level: 'ERROR' };
const timesOf = ({ entries }) => entries.map(({ time }) => time - T0);

test('whatever the chunks, epochs and restarts, a backlog in several parts reads as one sorted file', async () => {
  const row = fc.record({
    gap: fc.nat(50),
    level: fc.constantFrom('ERROR', 'INFO', 'INFO'),
    message: fc.constantFrom('a', 'é😀'),
    end: fc.constantFrom('\n', '\r\n', '\n\n'),
  });
  const parts = fc.array(fc.array(row, { maxLength: 25, size: 'max' }), { minLength: 1, maxLength: 4 });
  const sizes = fc.array(fc.integer({ min: 1, max: 600 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(
      parts,
      sizes,
      fc.uniqueArray(fc.nat(40), { size: 'medium' }),
      fc.constantFrom(undefined, 4096),
      async (rowsByPart, sizes, crashesAt, batchBytes) => {
        const expected = [];
        const texts = rowsByPart.map((rows) => {
          let time = 0;
          const lines = rows.map(({ gap, end, ...fields }) => {
            time += gap;
            const line = at(time, fields).trimEnd();
            if (fields.level === 'ERROR') expected.push({ time: T0 + time, values: ['ERROR', line] });
            return line + end;
          });
          return lines.join('');
        });
        const got = await readAll({ ...texts }, jobOf(), {
          sizes,
          step: 40,
          batchBytes,
          crashes: (epoch) => crashesAt.includes(epoch),
        });
        expect(got.entries).toEqual(expected.sort((a, b) => a.time - b.time));
        expect(got.read).toBe(rowsByPart.flat().length);
      },
    ),
  );
});

test('an epoch closes at 2 MiB, in the middle of a chunk, and a restart there repeats nothing', async () => {
  const text = Array.from({ length: 5000 }, (_, i) => at(i, { ...E, pad: 'x'.repeat(1000) })).join('');
  const got = await readAll({ text }, jobOf(), { crashes: (epoch) => epoch < 5 });
  expect(got.epochs[0].entries.length).toBeLessThan(2100);
  expect(got.epochs[0].positions.text.skip).toBeGreaterThan(0);
  expect(timesOf(got)).toEqual(Array.from({ length: 5000 }, (_, i) => i));
});

test('with batchBytes, a full chunk ends an epoch, and a short one is read on to the end', async () => {
  const text = Array.from({ length: 1000 }, (_, i) => at(i, E)).join('');
  const { epochs } = await readAll({ text }, jobOf(), { batchBytes: 4096 });
  expect(epochs.filter(({ entries }) => entries.length > 0)).toHaveLength(Math.ceil(text.length / 4096));
  const short = await readAll({ text: at(0, E) }, jobOf(), { batchBytes: 4096 });
  expect(short.epochs).toMatchObject([{ caughtUpAt: expect.any(Number) }]);
});

test('with epochEntries, an epoch ends with the chunk in which it comes to so many', async () => {
  const text = Array.from({ length: 1000 }, (_, i) => at(i, E)).join('');
  const got = await readAll({ text }, jobOf(), { sizes: [30 * at(0, E).length], epochEntries: 100 });
  expect(got.epochs.map(({ entries }) => entries.length).filter(Boolean)).toEqual([...Array(8).fill(120), 40]);
});

test('with epochEntries, an epoch also ends where it parses many records and wants few', async () => {
  const text = Array.from({ length: 1000 }, (_, i) => at(i)).join('');
  const got = await readAll({ text }, jobOf(), { sizes: [30 * at(0).length], epochEntries: 100, plain: true });
  expect(got.epochs.map(({ counts }) => counts.parsed).filter(Boolean)).toEqual([420, 420, 160]);
});

test('records that the filter skips still give the first and the newest time', async () => {
  const { epochs } = await readAll({ text: ['a banner\n', at(5), at(9000), at(8000, E), at(7500)].join('') }, jobOf());
  expect(epochs).toMatchObject([{ firstTime: T0 + 5, newestTime: T0 + 9000, counts: { read: 5 } }]);
});

test('an entry with no usable time takes that of the last dated one, which the filter may have skipped', async () => {
  const text = [`${JSON.stringify(E)}\n`, at(1), at(2), `${JSON.stringify(E)}\n`, at(3), at(1e12, E), at(4)].join('');
  const got = await readAll({ text }, jobOf());
  expect(timesOf(got)).toEqual([1, 2, 3]);
  expect(got.epochs[0]).toMatchObject({
    counts: { undated: 3 },
    examples: { undated: expect.stringMatching(/^no timestamp .*: \{"level"/) },
  });
});

/** A live reader whose clocks move on only between polls, by 64 ms. `stepped` is added to the wall clock. */
async function live(texts, job) {
  const world = { now: T0, stepped: 0, headroom: 0, source: memorySource(texts) };
  const clocks = { wall: () => world.now + world.stepped, monotonic: () => world.now - T0 };
  const rest = () => {
    world.now += 64;
    world.wake?.();
  };
  const reader = await Reader.open(world.source, job, undefined, { finite: false, bell: new Bell(), clocks, rest });
  world.next = (signal = new AbortController().signal) => reader.next(signal, world);
  return world;
}

test('a source is caught up as of its last poll, and never while it fails', async () => {
  const world = await live({ log: at(0) }, jobOf());
  expect(await world.next()).toMatchObject({ opened: true, caughtUpAt: T0, counts: { read: 1 } });
  expect((await world.next()).caughtUpAt).toBe(world.now);
  world.source.error = 'cannot read';
  expect((await world.next()).caughtUpAt).toBeUndefined();
  world.source.error = undefined;
  expect((await world.next()).caughtUpAt).toBe(world.now);
});

test('a step of the wall clock is reported once', async () => {
  const world = await live({ log: at(0) }, jobOf());
  await world.next();
  world.stepped = -600_000;
  const steps = [await world.next(), await world.next()].map(({ stepMillis }) => stepMillis);
  expect(steps).toEqual([-600_000, undefined]);
});

test('lines that match nothing gather for most of a second, but neither a match nor a stop waits', async () => {
  const texts = { log: at(0) };
  const world = await live(texts, jobOf({ ticks: false }));
  await world.next();
  texts.log += at(1);
  expect(await world.next()).toMatchObject({ counts: { read: 1 }, newestTime: T0 + 1 });
  expect(world.now - T0).toBe(960);

  texts.log += at(2) + at(3, E);
  expect(await world.next()).toMatchObject({ counts: { read: 2 }, firstTime: T0 + 2, entries: [{ time: T0 + 3 }] });
  expect(world.now - T0).toBe(1024);

  const stop = new AbortController();
  texts.log += at(4);
  world.wake = () => world.now > T0 + 1100 && stop.abort();
  expect(await world.next(stop.signal)).toMatchObject({ counts: { read: 1 } });
  expect(await world.next(stop.signal)).toBeUndefined();
});

test('matches gather while they are within the headroom, and the one past it goes at once', async () => {
  const texts = { log: at(0) };
  const world = await live(texts, jobOf({ ticks: false }));
  await world.next();
  world.headroom = 3;
  world.wake = () => (texts.log += at(1, E));
  expect([(await world.next()).entries.length, world.now - T0]).toEqual([4, 4 * 64]);
});

test('a live line passes a long backlog in another file, and the watermark stays with the backlog', async () => {
  const old = Array.from({ length: 3000 }, (_, i) => at(i - 86_400_000, E)).join('');
  const texts = { old, fresh: at(0, { ...E, message: 'now' }) };
  const world = await live(texts, jobOf());
  const { read } = world.source;
  world.source.read = (part) => {
    world.now += 100;
    return read(part, 4096);
  };
  let epoch = await world.next();
  while (!timesOf(epoch).includes(0)) epoch = await world.next();
  expect(world.now - T0).toBeLessThan(1500);
  expect(epoch.readUntil).toBeLessThan(T0 - 86_000_000);
});

test('a half-written line waits for its end, and goes out once it has been quiet', async () => {
  const line = at(0, E);
  const texts = { log: line.slice(0, 9) };
  const world = await live(texts, jobOf());
  expect((await world.next()).entries).toEqual([]);
  texts.log = line + line.trimEnd();
  expect((await world.next()).entries).toHaveLength(1);
  const heardAt = world.now;
  let epoch = await world.next();
  while (epoch.entries.length === 0) epoch = await world.next();
  expect(world.now - heardAt).toBeGreaterThanOrEqual(5000);
  expect(epoch.entries[0].values[1]).toBe(line.trimEnd());
});

test('at a first start, the watermark waits a while with a part that ends before the others, as it may lag', async () => {
  const world = await live({ prompt: at(0), lagging: at(-120_000) }, jobOf());
  expect(await world.next()).toMatchObject({ readUntil: T0 - 120_000, caughtUpAt: T0 - 120_000 });
  while (world.now < T0 + 8000) expect((await world.next()).caughtUpAt).toBe(T0 - 120_000);
  while (world.now < T0 + 10_000) await world.next();
  expect((await world.next()).caughtUpAt).toBe(world.now);
});

test.each([
  ['an old file that is copied in slowly turns up as a whole', 60_000, true],
  ['a new file whose clock is a month behind is live after its first lines', 1000, false],
])('%s', async (_, step, isCopy) => {
  const texts = { log: at(0) };
  const world = await live(texts, jobOf());
  await world.next();
  const month = -30 * 86_400_000;
  texts.old = at(month, E);
  expect((await world.next()).turnedUp).toBeDefined();
  world.now += 1000;
  texts.old += at(month + step, E);
  expect((await world.next()).turnedUp !== undefined).toBe(isCopy);
});

test.each([
  [0, true],
  [60_000, false],
])(
  'with idleMillis %d, month-old lines that come at their own pace get an offset: %s',
  async (idleMillis, hasOffset) => {
    const month = -30 * 86_400_000;
    const texts = { log: at(month) };
    const world = await live(texts, jobOf({ idleMillis }));
    world.wake = () => (texts.log += at(month + world.now - T0, E));
    let epoch = await world.next();
    while (world.now < T0 + 5000) epoch = await world.next();
    expect(epoch.entries[0].offset !== 0).toBe(hasOffset);
  },
);

test('every epoch of a large old file that turns up says so of its own entries', async () => {
  const texts = { log: at(0) };
  const world = await live(texts, jobOf());
  await world.next();
  texts.old = Array.from({ length: 500 }, (_, i) => at(i - 30 * 86_400_000, E)).join('');
  const { read } = world.source;
  world.source.read = (part) => {
    world.now += 100;
    return read(part, 4096);
  };
  for (let left = 500; left > 0; ) {
    const { entries, turnedUp } = await world.next();
    expect(entries.filter(({ time }) => !(time >= turnedUp?.from && time <= turnedUp.to))).toEqual([]);
    left -= entries.length;
  }
});
