import { Bell } from '@logbuddy/base';
import { Reader } from '../src/index.ts';

export const T0 = Date.UTC(2026, 2, 1);
export const at = (millis, more = {}) => `${JSON.stringify({ ts: T0 + millis, ...more })}\n`;

const FORMAT = {
  logType: 'JSON',
  defaultFields: {},
  customFields: {},
  timeZone: 'UTC',
  levels: {},
  extract: {},
  maxRecordBytes: 1 << 20,
};

export function jobOf({
  format = {},
  checks = [{ level: 'ERROR' }],
  fields = ['level', 'plainText'],
  ticks = true,
  ...more
} = {}) {
  const schedule = { delayAfterStartUpMillis: 0, intervalsMillis: [] };
  return {
    logFormat: { ...FORMAT, ...format },
    plan: { fields, checks, ticks },
    maxOutOfOrderMillis: 2000,
    idleMillis: 0,
    schedule,
    ...more,
  };
}

/** Clocks a day after `T0`, that move on by `step` at each look at the monotonic one. */
export function steppingClocks(step) {
  let now = T0 + 86_400_000;
  return { wall: () => now, monotonic: () => (now += step) };
}

/** Parts in memory. `texts` may grow, and `sizes` are the sizes of the chunks, in turn. */
export function memorySource(texts, { finite = false, sizes = [Infinity] } = {}) {
  let offsets = new Map();
  let turn = 0;
  const bytesOf = (part) => Buffer.from(texts[part]);
  const isBehind = (part) => !offsets.has(part) || offsets.get(part) < bytesOf(part).length;
  return {
    partialLineMillis: 5000,
    error: undefined,
    async seek(committed) {
      offsets = new Map(committed);
      return new Map();
    },
    async poll() {
      return { parts: Object.keys(texts).filter(isBehind), lag: 0, error: this.error };
    },
    async read(part, maxBytes) {
      if (!isBehind(part)) return undefined;
      const from = offsets.get(part);
      const size = Math.min(maxBytes, sizes[turn++ % sizes.length]);
      const bytes = from === undefined ? Buffer.alloc(0) : bytesOf(part).subarray(from, from + size);
      offsets.set(part, (from ?? 0) + bytes.length);
      return { bytes, position: offsets.get(part), fields: { _file: part }, last: finite && !isBehind(part) };
    },
    async close() {},
  };
}

/** Reads to the end. After each epoch for which `crashes` says so, a new reader goes on from what was committed. */
export async function readAll(
  texts,
  job,
  { sizes, crashes = () => false, plain, step = 0, batchBytes, epochEntries } = {},
) {
  const options = { finite: true, bell: new Bell(), plain, batchBytes, epochEntries, clocks: steppingClocks(step) };
  const positions = {};
  const open = () =>
    Reader.open(memorySource(texts, { finite: true, sizes }), job, JSON.parse(JSON.stringify(positions)), options);
  const result = { entries: [], read: 0, epochs: [] };
  for (let reader = await open(); ; ) {
    const epoch = await reader.next(new AbortController().signal);
    if (!epoch) return result;
    result.entries.push(...epoch.entries.map(({ time, values }) => ({ time, values })));
    result.read += epoch.counts.read;
    Object.assign(positions, epoch.positions);
    if (crashes(result.epochs.push(epoch))) reader = await open();
  }
}
