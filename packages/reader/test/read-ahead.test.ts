import { Bell } from '@logbuddy/base';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Reader } from '../src/index.ts';
import { at, jobOf, memorySource, T0 } from './support.ts';

const TICK = 70;

/**
 * Follows two files to which `writes[i]` is appended before poll i, each write a function of the time. Every chunk comes
 * in the same buffer, as a file's do. It stops after the last write's poll.
 */
async function follow(writes, { headroom = 0, job = jobOf({ ticks: false }), stepAt = -1 }) {
  const texts = { a: '', b: '' };
  const memory = memorySource(texts);
  const [shared, fields] = [Buffer.alloc(1 << 16), { a: { _file: 'a' }, b: { _file: 'b' } }];
  const read = async (part, most) => {
    const chunk = await memory.read(part, most);
    return chunk && { ...chunk, fields: fields[part], bytes: shared.subarray(0, chunk.bytes.copy(shared)) };
  };
  const stop = new AbortController();
  let poll = 0;
  const now = () => poll * TICK + (stepAt >= 0 && poll > stepAt ? 3_600_000 : 0);
  const rest = () => {
    const write = writes[poll++];
    if (write) for (const [part, text] of Object.entries(write(now()))) texts[part] += text;
    else stop.abort();
  };
  const clocks = { wall: () => T0 + now(), monotonic: () => poll * TICK };
  const options = { finite: false, bell: new Bell(), clocks, rest };
  const reader = await Reader.open({ ...memory, read, isByteStream: true }, job, undefined, options);
  const epochs = [];
  for (;;) {
    const epoch = await reader.next(stop.signal, { headroom });
    if (!epoch) return epochs;
    epochs.push({ poll, ...epoch });
  }
}

test('reading ahead loses no line, and at no poll holds back more matches than the headroom', async () => {
  const level = fc.nat(12).map((n) => (n === 0 ? 'ERROR' : 'INFO'));
  const row = fc.record({
    a: fc.array(level, { maxLength: 4 }),
    b: fc.array(level, { maxLength: 2 }),
    endsMidLine: fc.nat(15).map((n) => n === 1),
  });
  const settings = fc.record({
    headroom: fc.constantFrom(0, 3, 100),
    ticks: fc.boolean(),
    stepAt: fc.integer({ min: -40, max: 25 }),
  });
  const holds = async (rows, { headroom, ticks, stepAt }) => {
    const texts = { a: '', b: '' };
    const matchesByPoll = [0];
    let rest = '';
    const lines = () => Object.values(texts).flatMap((text) => text.split('\n').slice(0, -1));
    const matches = () => lines().filter((line) => line.includes('ERROR'));
    const writes = [...rows, { a: [], b: [] }].map(({ a, b, endsMidLine }) => (now) => {
      const linesOf = (levels) => levels.map((level) => at(now, { level })).join('');
      const text = rest + linesOf(a);
      const end = endsMidLine && a.length > 0 ? text.length - 9 : text.length;
      const written = { a: text.slice(0, end), b: linesOf(b) };
      texts.a += written.a;
      texts.b += written.b;
      rest = text.slice(end);
      matchesByPoll.push(matches().length);
      return written;
    });
    const epochs = await follow(writes, { headroom, job: jobOf({ ticks }), stepAt });
    const sent = (until) => epochs.filter(({ poll }) => poll <= until).flatMap(({ entries }) => entries);
    expect(
      sent(Infinity)
        .map(({ values }) => values[1])
        .sort(),
    ).toEqual(matches().sort());
    expect(epochs.reduce((sum, { counts }) => sum + counts.read, 0)).toBe(lines().length);
    expect(Object.assign({}, ...epochs.map(({ positions }) => positions)).a.at).toBe(texts.a.length);
    for (const [poll, count] of matchesByPoll.entries()) {
      // A step of the clock closes the epoch in place of a poll.
      if (poll !== stepAt + 1) expect(count - sent(poll).length).toBeLessThanOrEqual(headroom);
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(row, { minLength: 30, maxLength: 60 }), settings, holds), {
    numRuns: 30,
  });
});

test('lines that cannot match are decoded together, and a match is sent at the poll that reads it', async () => {
  const writes = Array.from({ length: 10 }, (_, i) => (now) => ({ a: at(now, { level: i === 8 ? 'ERROR' : 'INFO' }) }));
  const [, { poll, counts }] = await follow(writes, {});
  expect({ poll, read: counts.read }).toEqual({ poll: 9, read: 9 });
  // The first line, and then the first and the last of the eight that were joined.
  expect(counts.parsed).toBe(3);
});

test('a log with no times of its own is decoded as it is read, since its entries are dated by their arrival', async () => {
  const writes = Array.from({ length: 5 }, () => () => ({ a: '{"level":"ERROR"}\n' }));
  const epochs = await follow(writes, { headroom: 100 });
  expect(epochs.flatMap(({ entries }) => entries.map(({ time }) => time - T0))).toEqual([70, 140, 210, 280, 350]);
});

test('a steady stream of lines that raise nothing closes an epoch every two seconds', async () => {
  const writes = Array.from({ length: 200 }, () => (now) => ({ a: at(now) }));
  const closes = (await follow(writes, {})).map(({ poll }) => Math.round((poll * TICK) / 960));
  expect(closes.slice(0, -1)).toEqual([0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 14]);
});
