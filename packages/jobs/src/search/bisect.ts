import { CompiledPlan, type LogFormat, PartDecoder } from '@logbuddy/parse';
import { type ByteRange, lineStart, type Narrow, type Seekable } from '@logbuddy/sources';

export interface Period {
  from: number;
  /** The end of the period, exclusive. */
  to: number;
  /** No record is more than this much older than one before it. */
  disorder: number;
  /** The present. A record's time that is far ahead of it is ignored. */
  now: number;
}

/** The times of some neighbouring records. */
interface Probe {
  start: number;
  end: number;
  oldest: number;
  newest: number;
}

/** A probe grows until it holds a dated record. */
const PROBE_BYTES = [2 << 10, 64 << 10, 2 << 20];
/** Undated records at the start of a range get the time of the first dated record, if it lies within this distance. */
const MOST_UNDATED = 500;
/** A range this short is quicker to read than to bisect. */
const SHORT_BYTES = 256 << 10;
/** This many probes are spread over the file, to detect one that is not sorted. */
const SURVEY = 8;
/**
 * A probe has no earlier record to go by, so a local time in the hour that repeats at the end of summer time may be
 * read as either.
 */
const CLOCK_CHANGE_MILLIS = 2 * 3_600_000;

/** Finds bytes that hold all of a period's records, by bisection. Where the file proves unsorted, that is all of it. */
export function bisection(format: LogFormat, period: Period, short = SHORT_BYTES): Narrow {
  const disorder = period.disorder + (format.timeZone === 'UTC' ? 0 : CLOCK_CHANGE_MILLIS);
  // In UTF-16, a byte that looks like a line end may be half of any character.
  const isWide = new TextDecoder(format.encoding).encoding.startsWith('utf-16');
  const isOpen = period.from === -Infinity && period.to === Infinity;

  return async (file) => {
    const whole: ByteRange = [0, file.size];
    if (file.size <= short || isWide || isOpen) return whole;
    const probeAt = prober(file, format, period.now);
    const probes: Probe[] = [];

    /**
     * Bisects from `outer` towards `inner` for the innermost probe that satisfies `holds`. A probe with no dated record
     * does not.
     */
    async function closeIn(outer: number, inner: number, holds: (probe: Probe) => boolean) {
      let nearest: Probe | undefined;
      while (Math.abs(inner - outer) > short) {
        const middle = Math.floor((outer + inner) / 2);
        const probe = await probeAt(middle);
        if (probe) probes.push(probe);
        if (probe && holds(probe)) [outer, nearest] = [middle, probe];
        else inner = middle;
      }
      return nearest;
    }

    // All of a probe's records must agree, so that one stray time cuts nothing off.
    const start = (await closeIn(0, file.size, ({ newest }) => newest < period.from - disorder))?.start ?? 0;
    const end = (await closeIn(file.size, start, ({ oldest }) => oldest >= period.to + disorder))?.end ?? file.size;
    for (let i = 0; i <= SURVEY; i++) {
      const probe = await probeAt(Math.floor(((file.size - PROBE_BYTES[0]!) * i) / SURVEY));
      if (probe) probes.push(probe);
    }
    return isSorted(probes, disorder) ? [start, end] : whole;
  };
}

function isSorted(probes: Probe[], disorder: number): boolean {
  return probes.every((a) => probes.every((b) => a.end > b.start || a.oldest - disorder <= b.newest));
}

function prober(file: Seekable, format: LogFormat, now: number): (offset: number) => Promise<Probe | undefined> {
  const compiledPlan = new CompiledPlan({
    format,
    fields: ['plainText'],
    checks: [{ field: 'plainText', exists: true }],
    datedOnly: true,
  });
  const info = { fields: {}, now, live: false, flush: true };
  const top = new PartDecoder(compiledPlan);
  top.decode(file.top, info);
  const { held } = top.save();

  return async (offset) => {
    const start = await lineStart(file, offset);
    for (const length of PROBE_BYTES) {
      const end = await lineStart(file, start + length);
      if (end - start > 2 * PROBE_BYTES.at(-1)!) break;
      const { items, records } = new PartDecoder(compiledPlan, { held }).decode(await file.slice(start, end), info);
      const dated = items.filter(({ wanted }) => wanted);
      if ((dated[0]?.ordinal ?? records) > MOST_UNDATED) break;
      if (dated.length === 0) continue;
      const times = dated.map(({ time }) => time).sort((a, b) => a - b);
      return { start, end, oldest: times[0]!, newest: times.at(-1)! };
    }
    return undefined;
  };
}
