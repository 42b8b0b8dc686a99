import type { CompiledPlan } from '../compiled-plan.ts';
import { isDated, type ParsedRecord } from '../fields/entry-parser.ts';
import type { Block } from '../framing/block.ts';
import { type Form, Framer, type FramerState } from '../framing/framer.ts';
import { BlockScan } from './block-scan.ts';
import { FastPath } from './fast-path.ts';
import { type Item, mark } from './item.ts';

export interface Decoded {
  items: Item[];
  records: number;
  /** The others count among the records that were `parsed`. */
  counts: { parsed: number; parseFailures: number; undated: number; misfits: number };
  examples: { parseFailures?: string; undated?: string; misfits?: string };
}

export interface ChunkInfo extends Form {
  fields: Readonly<Record<string, string>>;
  now: number;
  /** The part has been read to its end, so these bytes were written just now. */
  live: boolean;
  /** Nothing that is held waits any longer. */
  flush: boolean;
  /** The source has left out what matches no rule, so every record here is parsed. */
  sifted?: boolean;
}

/** All that a decoder holds between chunks. `dated` is the part's last time, and when that was read. */
export type DecoderState = { held: FramerState; dated?: [time: number, readAt: number] };

/** How many of a part's first records, and then of each block's, are searched for a first time. */
const [FIRST_PROBE, LATER_PROBE] = [1000, 4];
const MAX_DISORDER_MILLIS = 60_000;
const MAX_RECENT_BLOCKS = 64;
const EXAMPLE_LENGTH = 200;

/** Turns one part's chunks into entries. It parses the filter's candidates, and a chunk's first record and each block's last. */
export class PartDecoder {
  #compiledPlan: CompiledPlan;
  #framer: Framer;
  #dated: DecoderState['dated'];
  #probed = 0;
  #disorderMillis: number | undefined;
  /** The blocks that may hold the part's newest entry, each with its last time. */
  #recent: [block: Block, lastTime: number][] = [];

  /** With `disorderMillis`, a flush also finds the part's newest entry, given that none is further out of order. */
  constructor(compiledPlan: CompiledPlan, saved?: DecoderState, disorderMillis?: number) {
    this.#compiledPlan = compiledPlan;
    this.#framer = new Framer(compiledPlan.format, compiledPlan, saved?.held);
    this.#dated = saved?.dated;
    this.#disorderMillis = disorderMillis;
  }

  decode(bytes: Buffer, info: ChunkInfo): Decoded {
    const out: Decoded = {
      items: [],
      records: 0,
      counts: { parsed: 0, parseFailures: 0, undated: 0, misfits: 0 },
      examples: {},
    };
    for (const block of this.#framer.push(bytes, info.fields._file, info)) this.#scan(block, info, out);
    if (info.flush) {
      for (const block of this.#framer.flush()) this.#scan(block, info, out);
      this.#markNewest(info, out);
    }
    return out;
  }

  /** Frames messages as `decode` does, and parses none. Returns how many records they give. */
  countRecords(bytes: Buffer, records: Form['records']): number {
    let count = 0;
    for (const block of this.#framer.push(bytes, undefined, { records })) count += block.starts.length;
    return count;
  }

  /** How long the part must be quiet before a flush; undefined where nothing is held. */
  flushAfter(partialLineMillis: number): number | undefined {
    return this.#framer.flushAfter(partialLineMillis);
  }

  save(): DecoderState {
    return { held: this.#framer.save(), dated: this.#dated };
  }

  #scan(block: Block, info: ChunkInfo, out: Decoded): void {
    const { filter, parser } = this.#compiledPlan.toolsFor(block, info.fields);
    const size = block.starts.length;
    const scanFrom = (time?: number) => new BlockScan(block, parser, info.fields, time, info.now);
    // A banner above the first dated record takes that record's time. With the wall clock's, it would be far ahead of a backlog.
    const scan = scanFrom(this.#dated?.[0] ?? this.#firstTime(scanFrom(), size));
    const sinceDated = info.live && this.#dated ? Math.max(0, info.now - this.#dated[1]) : 0;
    const candidates =
      block.candidates ?? (block.error === undefined && !info.sifted ? filter?.candidates(block) : undefined);
    if (!candidates || 8 * candidates.length > size) scan.expectMany();
    if (candidates && candidates[0] !== 0 && (out.records === 0 || size === 1)) candidates.unshift(0);
    if (candidates && candidates.at(-1) !== size - 1) candidates.push(size - 1);
    const count = candidates?.length ?? size;
    const { items, records } = out;
    const { wants, datedOnly, survey } = this.#compiledPlan;
    survey?.beginBlock();
    const run = new FastPath(scan, parser, wants);
    // A record that the fast path cannot take is parsed twice, so after a few of those the block goes without it.
    let tries = parser.fastPath && block.error === undefined ? 2 + (count >> 3) : 0;
    // Live messages may each be another sender's, so one with no time must not take that of the message before it.
    const isAlone = info.live && info.records !== undefined;
    let newest = -Infinity;
    let lastTime = Number.NaN;
    for (let at = 0; at < count; at++) {
      if (tries-- > 0) at = run.take(candidates, at, count, items, records);
      lastTime = scan.lastTime ?? lastTime;
      if (at === count) break;
      const index = candidates?.[at] ?? at;
      const record = scan.read(index);
      const dated = isDated(record, info.now);
      if (record.error !== undefined || !dated) countOdd(record, block, index, out);
      if (record.misfit !== undefined && out.counts.misfits++ === 0) out.examples.misfits = record.misfit;
      const time =
        scan.lastTime === undefined || (isAlone && !dated)
          ? info.now
          : scan.lastTime + (scan.foundTime ? 0 : sinceDated);
      const item: Item = { time, offset: 0, values: record.values, wanted: false, ordinal: records + index + 1 };
      item.wanted = (dated || !datedOnly) && wants(item);
      if (item.wanted || index === 0) items.push(item);
      if (time > newest) newest = time;
      lastTime = time;
    }

    newest = believed(Math.max(newest, run.newest), lastTime);
    survey?.endBlock(size, (names) => {
      const own = names ? this.#compiledPlan.everyField.toolsFor(block, info.fields).parser : parser;
      return new BlockScan(block, own, info.fields, undefined, info.now);
    });
    out.counts.parsed += count;
    out.records += size;
    items.push(mark(newest, out.records));
    if (scan.foundTime) this.#dated = [scan.lastTime!, info.now];
    if (candidates && this.#disorderMillis !== undefined && scan.lastTime !== undefined) {
      // Every record after the newest is within the bound of it, and so is the last of its block.
      const oldest = newest - this.#disorderMillis;
      this.#recent = this.#recent.filter(([, time]) => time >= oldest).slice(-MAX_RECENT_BLOCKS);
      this.#recent.push([{ ...block, bytes: Buffer.from(block.bytes), text: '' }, scan.lastTime]);
    }
  }

  #firstTime(probe: BlockScan, size: number): number | undefined {
    const probes = Math.min(size, Math.max(FIRST_PROBE - this.#probed, LATER_PROBE));
    this.#probed += probes;
    for (let i = 0; i < probes && probe.lastTime === undefined; i++) probe.read(i);
    return probe.lastTime;
  }

  #markNewest({ fields, now }: ChunkInfo, out: Decoded): void {
    for (const [block, lastTime] of this.#recent.splice(0)) {
      const scan = new BlockScan(block, this.#compiledPlan.toolsFor(block, fields).parser, fields, lastTime, now);
      let newest = lastTime;
      for (let index = 0; index < block.starts.length; index++) {
        scan.read(index);
        newest = Math.max(newest, scan.lastTime!);
      }
      out.items.push(mark(believed(newest, lastTime), out.records));
    }
  }
}

/** A block's newest time, unless its last record is so much older that the newest is an outlier's. */
function believed(newest: number, lastTime: number): number {
  return newest - lastTime > MAX_DISORDER_MILLIS ? lastTime : newest;
}

/** Counts a record that does not parse or has no usable time, and keeps the chunk's first of each as an example. */
function countOdd(record: ParsedRecord, { bytes, starts, ends }: Block, index: number, out: Decoded): void {
  const kind = record.error === undefined ? 'undated' : 'parseFailures';
  if (out.counts[kind]++ > 0) return;
  if (record.error !== undefined || record.written === undefined) {
    const text = bytes.toString('utf8', starts[index], Math.min(ends[index]!, starts[index]! + EXAMPLE_LENGTH));
    out.examples[kind] = `${record.error ?? 'no timestamp (if it has one, name it in defaultFields)'}: ${text}`;
  } else {
    const cause = Number.isNaN(record.time)
      ? 'unreadable (set defaultFields.timestampFormat)'
      : 'in the future (check timeZone)';
    out.examples[kind] = `${cause}: ${record.written.slice(0, EXAMPLE_LENGTH)}`;
  }
}
