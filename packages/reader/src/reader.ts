import { type Bell, type Json, pause } from '@logbuddy/base';
import { CompiledPlan, PartDecoder } from '@logbuddy/parse';
import type { Job } from '@logbuddy/protocol';
import { emptyEpoch, type ReadEpoch } from '@logbuddy/protocol';
import type { Poll, Source } from '@logbuddy/sources';
import { Hold } from './hold.ts';
import { Merge, type Sizes } from './merge.ts';
import { Packer } from './packer.ts';
import { Part, type PartPosition } from './part.ts';

export interface ReaderOptions extends Sizes {
  /** The source ends at its present end, as its own context says. */
  finite: boolean;
  /** Rung by the source's `wake`. */
  bell: Bell;
  /** Other readers wait on this one's word, so it closes an epoch a few times a second even with nothing to say. */
  shared?: boolean;
  now?: () => number;
  /** Parses every record in full. The fast path is tested against this. */
  plain?: boolean;
  /** How much of a table's commit may wait for the clock. */
  mostHeldBytes?: number;
  /** Gives entries in their wire form, in batches of at most `maxEntries`. `alone`: no other reader feeds the alerts. */
  columns?: { maxEntries: number; alone: boolean };
}

const POLL_MILLIS = 250;
/** Under a steady trickle, lines gather for this long, since a commit takes 3 ms. A line after a lull goes at once. */
const GATHER_MILLIS = 50;
/** How often an idle source moves its clock where no alert waits on it. */
const RARE_TICK_MILLIS = 10_000;

/** Turns a source into epochs. It stores nothing: each epoch carries the positions from which another could go on. */
export class Reader {
  /** The source's latest word on itself. */
  poll: Poll | undefined;
  #source: Source;
  #job: Job;
  #options: ReaderOptions;
  #now: () => number;
  #compiledPlan: CompiledPlan;
  #merge: Merge;
  #packer: Packer | undefined;
  /** Only a table has one. */
  #hold: Hold | undefined;
  #parts = new Map<string, Part>();
  #holding = new Set<Part>();
  #refused = new Set<Part>();
  #moved = new Set<Part>();
  /** The first epoch goes out even if it is empty: it fixes a first start's positions, and shows that all works. */
  #mustCommit = true;
  #pauses = 0;
  #notBefore = 0;
  #closedAt = 0;
  /** Idle time counts from here. */
  #idleFrom: number;

  private constructor(source: Source, job: Job, options: ReaderOptions) {
    this.#source = source;
    this.#job = job;
    this.#options = options;
    this.#now = options.now ?? Date.now;
    this.#compiledPlan = new CompiledPlan({ format: job.logFormat, ...job.plan, plain: options.plain });
    this.#merge = new Merge(source, this.#now, options);
    this.#hold = source.select && new Hold(options.mostHeldBytes);
    this.#idleFrom = this.#now() + job.idleMillis;
  }

  /** `committed` is the sum of earlier epochs' positions; undefined where there has been no epoch. */
  static async open(
    source: Source,
    job: Job,
    committed: Record<string, Json> | undefined,
    options: ReaderOptions,
  ): Promise<Reader> {
    const reader = new Reader(source, job, options);
    const { columns: wire } = options;
    const coverage = !wire?.alone || source.select ? 'some' : committed ? 'fromNow' : 'all';
    if (wire) reader.#packer = new Packer(job, wire.maxEntries, coverage, reader.#hold);
    source.select?.((columns) => reader.#compiledPlan.planRows(columns, reader.#now));
    const saved = Object.entries(committed ?? {}) as [string, PartPosition][];
    const start = await source.seek(committed && new Map(saved.map(([name, { at }]) => [name, at])));
    for (const [name, position] of saved) reader.#noteHolding(reader.#addPart(name, position));
    for (const [name, at] of committed ? [] : start) reader.#moved.add(reader.#addPart(name, { at }));
    return reader;
  }

  /** Waits for the next epoch. Undefined once a finite source has ended, or `signal` is aborted. */
  async next(signal: AbortSignal): Promise<ReadEpoch | undefined> {
    const tickMillis = this.#job.plan.ticks ? POLL_MILLIS : RARE_TICK_MILLIS;
    let open: ReadEpoch | undefined;
    for (;;) {
      await pause(this.#notBefore - this.#now(), signal);
      if (signal.aborted) return open && this.#close(open);
      const startedAt = this.#now();
      const [wasDrained, readBefore] = [this.#merge.drained, open?.counts.read ?? 0];
      const epoch = await this.#read(open ?? emptyEpoch(startedAt), startedAt);
      const busy = this.#moved.size > 0 || this.#mustCommit || !this.#merge.drained;
      const quiet = epoch.counts.read === readBefore && !epoch.gap && this.#merge.drained && this.#holding.size === 0;
      if (!quiet || this.poll?.error) this.#idleFrom = this.#now() + this.#job.idleMillis;

      if (this.#options.finite) {
        if (busy) return this.#close(epoch);
        if (this.poll?.parts.length === 0) return undefined;
        continue;
      }
      const paused = this.#merge.drained && this.#planPause(startedAt);
      const waitMillis = this.#closedAt + POLL_MILLIS - this.#now();
      open = wasDrained && !paused && waitMillis > 0 && this.#canWait(epoch) ? epoch : undefined;
      if (open) {
        await this.#options.bell.wait(waitMillis, signal);
        continue;
      }
      const isAwaited = this.#options.shared && startedAt - this.#closedAt >= 0.8 * POLL_MILLIS;
      if (busy || isAwaited || startedAt - this.#idleFrom >= tickMillis) {
        epoch.idleMillis = Math.max(0, startedAt - this.#idleFrom);
        this.#idleFrom += epoch.idleMillis;
        return this.#close(epoch);
      }
      if (!paused) await this.#options.bell.wait(POLL_MILLIS, signal);
    }
  }

  /** A commit costs as much as ten thousand lines, and one with no entry is in no hurry: more may join it. */
  #canWait({ counts, entries, packed, reach }: ReadEpoch): boolean {
    const isEmpty = counts.read > 0 && entries.length === 0 && packed === undefined;
    return isEmpty && reach === 'end' && this.#source.patient === true;
  }

  async #read(epoch: ReadEpoch, now: number): Promise<ReadEpoch> {
    this.poll = await this.#source.poll();
    for (const name of this.poll.parts) this.#merge.add(this.#parts.get(name) ?? this.#addPart(name, undefined));
    await this.#merge.fill(epoch, this.#moved, this.#packer);
    this.#noteRefusals(this.poll);
    epoch.reach = this.#merge.drained && !this.poll.error ? (epoch.reach ?? 'still') : 'behind';
    for (const part of this.#moved) this.#noteHolding(part);
    // Only now is it known that these parts got nothing more.
    for (const part of this.#holding) {
      if (this.#merge.has(part) || part.flushAt(this.#source.partialLineMillis)! > now) continue;
      part.flush(now, epoch);
      this.#moved.add(part);
      this.#holding.delete(part);
      if (part.head) this.#merge.add(part);
    }
    return epoch;
  }

  /** A part that cannot be decoded makes a live source unhealthy while the others go on. It fails a finite one. */
  #noteRefusals(poll: Poll): void {
    for (const part of this.#moved) {
      if (part.refusal) this.#refused.add(part);
      else this.#refused.delete(part);
    }
    const [first] = this.#refused;
    if (!first) return;
    if (this.#options.finite) throw first.refusal;
    const more = this.#refused.size > 1 ? ` (and ${this.#refused.size - 1} more)` : '';
    this.poll = { ...poll, error: poll.error ?? first.refusal!.message + more };
  }

  /** Sets when a source that is read to its end is next looked at. True if that is by its schedule. */
  #planPause(startedAt: number): boolean {
    const { intervalsMillis } = this.#job.schedule;
    const interval = intervalsMillis[this.#pauses++ % intervalsMillis.length];
    const gather = this.#source.gatherMillis ?? GATHER_MILLIS;
    this.#notBefore = Math.max(startedAt + gather, this.#now() + (interval ?? 0));
    return interval !== undefined;
  }

  #close(epoch: ReadEpoch): ReadEpoch {
    epoch.positions = Object.fromEntries([...this.#moved].map(({ name, position }) => [name, position]));
    for (const part of this.#moved) if (!part.position && !this.#merge.has(part)) this.#parts.delete(part.name);
    this.#moved.clear();
    this.#packer?.pack(epoch, true);
    if (this.#hold) {
      const [table] = this.#parts.values();
      this.#hold.add(epoch.entries);
      epoch.ceiling = this.#hold.ceilingFor(table?.position?.oldestLeft);
    }
    this.#mustCommit = false;
    if (this.#options.shared) epoch.drained = this.#merge.drained;
    epoch.wallTime = this.#closedAt = this.#now();
    return epoch;
  }

  #addPart(name: string, saved: PartPosition | undefined): Part {
    // Only a replay's end needs the very newest entry. A live clock soon runs on past it.
    const disorder = this.#options.finite && this.#job.plan.ticks ? this.#job.maxOutOfOrderMillis : undefined;
    const part = new Part(name, (state) => new PartDecoder(this.#compiledPlan, state, disorder), saved, this.#now());
    this.#parts.set(name, part);
    return part;
  }

  #noteHolding(part: Part): void {
    if (part.flushAt(0) === undefined) this.#holding.delete(part);
    else this.#holding.add(part);
  }
}

/** The source's own positions in a committed epoch, for `Source.committed`. A part in mid-chunk gives that chunk's start. */
export function sourcePositions({ positions }: ReadEpoch): Map<string, Json> {
  const entries = Object.entries(positions) as [string, PartPosition | null][];
  return new Map(entries.flatMap(([name, position]) => (position ? [[name, position.at] as const] : [])));
}
