import { type Bell, type Json, pause } from '@logbuddy/base';
import { CompiledPlan, keepsMessagesWhole, matchCounterOf, PartDecoder } from '@logbuddy/parse';
import { emptyEpoch, type FieldReport, type Job, ORIGIN, type ReadEpoch } from '@logbuddy/protocol';
import type { Poll, Source } from '@logbuddy/sources';
import { type Clocks, NO_TIME, SYSTEM_CLOCKS } from '@logbuddy/time';
import { Merge, type Sizes } from './merge.ts';
import { Packer } from './packer.ts';
import { Part, type PartPosition } from './part.ts';
import { ReadAhead } from './read-ahead.ts';
import { readTails } from './tails.ts';
import { nextTick, untilTick } from './ticker.ts';
import { Timing } from './timing.ts';

export interface ReaderOptions extends Sizes {
  /** The source ends at its present end, as its own context says. */
  finite: boolean;
  /** Rung by the source's `wake`. */
  bell: Bell;
  /** Other readers of the source wait for this one, so it closes an epoch a few times a second even with nothing in it. */
  shared?: boolean;
  clocks?: Clocks;
  /** For tests: stands in for the wait between two polls. */
  rest?(): void;
  /** Parses every record in full. The fast path is tested against this. */
  plain?: boolean;
  /** Keeps track of what the plan's checks cannot see, for `fields`. */
  survey?: boolean;
  /** Gives entries in their wire form, in batches of at most `maxEntries`. `alone`: no other reader feeds the alerts. */
  columns?: { maxEntries: number; alone: boolean };
}

/**
 * A source that has had records within `BUSY_MILLIS` is read this often, which leaves 30 ms of a tenth of a second to
 * judge, commit and send. After a lull, a record is read at once.
 */
const [GATHER_MILLIS, BUSY_MILLIS] = [70, 1000];
/** A quiet source is polled this often, and whenever it rings the bell. */
const QUIET_POLL_MILLIS = 960;
/** How long an epoch stays open when none of its entries is urgent. `#openMillis` says which applies when. */
const OPEN_MILLIS = { short: 240, usual: 960, long: 1920, idle: 4800 };
/** Where an alert waits for the watermark, epochs are `short` for this long after a record. */
const LATELY_MILLIS = 4000;
/** Such a source's empty epochs are then `usual` until it has been quiet for this long, and `long` after that. */
const LONG_QUIET_MILLIS = 15_000;
/** After this many epochs in a row with records, a source is a steady stream, and no one record is being waited for. */
const STEADY_EPOCHS = 5;
const NO_HEADROOM = { headroom: 0 };

/** Turns a source into epochs. It stores nothing: each epoch carries the positions from which another reader could go on. */
export class Reader {
  /** What the source said of itself at its latest poll. */
  poll: Poll | undefined;
  readonly #source: Source;
  readonly #job: Job;
  readonly #options: ReaderOptions;
  readonly #clocks: Clocks;
  readonly #compiledPlan: CompiledPlan;
  readonly #keepsMessagesWhole: boolean;
  readonly #timing: Timing;
  readonly #merge: Merge;
  readonly #readAhead: ReadAhead | undefined;
  #packer: Packer | undefined;
  readonly #parts = new Map<string, Part>();
  /** The parts whose decoders hold an unfinished record. */
  readonly #withPartialRecord = new Set<Part>();
  /** The parts that cannot be decoded. */
  readonly #refused = new Set<Part>();
  /** The parts whose positions the open epoch has changed. */
  readonly #moved = new Set<Part>();
  /** The first epoch goes out even if it is empty: it fixes a first start's positions, and shows that all works. */
  #isFirst = true;
  /** How many of the schedule's pauses it has taken. */
  #pauses = 0;
  /** By the monotonic clock: the start of the latest poll, the last one that gave records, and the last epoch's close. */
  #polledAt = -Infinity;
  #heardAt = -Infinity;
  #closedAt = -Infinity;
  /** The start of the last poll that decoded its lines, and did not leave them in `#readAhead`. */
  #decodedAt = -Infinity;
  /** Some of the latest records had no time of their own. */
  #hasUndated = false;
  readonly #openedAt: number;
  /** How many of the latest epochs had records, with no lull between them. */
  #epochsInARow = 0;

  private constructor(source: Source, job: Job, options: ReaderOptions, isFirstStart: boolean) {
    this.#source = source;
    this.#job = job;
    this.#options = options;
    this.#clocks = options.clocks ?? SYSTEM_CLOCKS;
    this.#openedAt = this.#clocks.monotonic();
    this.#compiledPlan = new CompiledPlan({
      format: job.logFormat,
      ...job.plan,
      plain: options.plain,
      survey: options.survey,
    });
    this.#keepsMessagesWhole = keepsMessagesWhole(job.logFormat, this.#compiledPlan.entryStart);
    this.#timing = new Timing({
      disorderMillis: job.maxOutOfOrderMillis,
      clocks: this.#clocks,
      finite: options.finite,
      isPushed: source.drain !== undefined,
      isTable: source.select !== undefined,
      entriesLead: job.idleMillis > 0,
      isFirstStart,
      isShared: options.shared === true,
    });
    const mayReadAhead =
      source.isByteStream && !options.finite && !options.plain && job.schedule.intervalsMillis.length === 0;
    const countMatches = mayReadAhead && matchCounterOf(this.#compiledPlan);
    if (countMatches) this.#readAhead = new ReadAhead(source, job.plan.urgent === false ? () => 0 : countMatches);
    this.#merge = new Merge(source, this.#readAhead, this.#timing, options);
  }

  /** `committed` has each part's latest committed position. It is undefined at the source's first start. */
  static async open(
    source: Source,
    job: Job,
    committed: Record<string, Json> | undefined,
    options: ReaderOptions,
  ): Promise<Reader> {
    const reader = new Reader(source, job, options, !committed);
    const { columns: wire } = options;
    const coverage = !wire?.alone || source.select ? 'some' : committed ? 'fromNow' : 'all';
    if (wire) reader.#packer = new Packer(job, wire.maxEntries, coverage);
    source.select?.((columns) => reader.#compiledPlan.planRows(columns, reader.#clocks.wall));
    const saved = Object.entries(committed ?? {}) as [string, PartPosition][];
    const start = await source.seek(committed && new Map(saved.map(([name, { at }]) => [name, at])));
    for (const [name, position] of saved) reader.#notePartialRecord(reader.#addPart(name, position));
    for (const [name, at] of committed ? [] : start) reader.#moved.add(reader.#addPart(name, { at }));
    return reader;
  }

  get fields(): FieldReport | undefined {
    return this.#compiledPlan.survey?.report;
  }

  /**
   * Waits for the next epoch. Undefined once a finite source has ended, or `signal` is aborted. The `receiver`'s headroom
   * is the number of entries that cannot fire an alert, and so need not close the epoch.
   */
  async next(signal: AbortSignal, receiver = NO_HEADROOM): Promise<ReadEpoch | undefined> {
    const epoch = emptyEpoch(0);
    for (let isPolled = false; ; isPolled = true) {
      if (this.#merge.drained && !this.#isFirst && !this.#options.finite) await this.#awaitNextPoll(signal);
      if (signal.aborted || (isPolled && this.#timing.isStepped)) {
        if (this.#readAhead?.isEmpty === false) await this.#decode(epoch);
        return !signal.aborted || (this.#moved.size > 0 && isPolled) ? this.#close(epoch) : undefined;
      }
      this.#polledAt = this.#clocks.monotonic();
      this.#timing.beginPoll();
      this.poll = await this.#source.poll();
      if (this.#mayReadAhead(this.poll)) {
        const headroom = Math.max(0, receiver.headroom - epoch.entries.length);
        if (await this.#readAhead!.read(this.poll.parts, headroom)) {
          this.#heardAt = this.#polledAt;
          continue;
        }
      }
      await this.#read(epoch, this.poll);
      if (this.#isFirst || !this.#merge.drained) return this.#close(epoch);
      if (this.#options.finite ? this.#moved.size > 0 : this.#isDue(epoch, receiver.headroom))
        return this.#close(epoch);
      if (!this.#options.finite || this.poll!.parts.length > 0) continue;
      // A part's last entry may be an outlier, so its time is reported only now that the part has ended.
      return this.#close(epoch).newestTime === undefined ? undefined : epoch;
    }
  }

  /** Waits until a source that is at its end is worth another poll. */
  #awaitNextPoll(signal: AbortSignal): Promise<void> | void {
    if (this.#options.rest) return this.#options.rest();
    const { intervalsMillis } = this.#job.schedule;
    if (intervalsMillis.length > 0) return pause(intervalsMillis[this.#pauses++ % intervalsMillis.length]!, signal);
    const now = this.#clocks.monotonic();
    const { gatherMillis, drain } = this.#source;
    if (!drain && now - this.#heardAt < BUSY_MILLIS) return nextTick(GATHER_MILLIS);
    let millis = untilTick(this.#wantsFrequentEpochs(now) ? QUIET_POLL_MILLIS / 4 : QUIET_POLL_MILLIS, now);
    for (const part of this.#withPartialRecord)
      millis = Math.min(millis, part.flushAt(this.#source.partialLineMillis)! - now);
    // Pushed records are left to gather for a moment, since each epoch with such records is committed at once.
    const gather = this.#heardAt + (gatherMillis ?? GATHER_MILLIS) - now;
    const wait = () => this.#options.bell.wait(Math.max(1, millis - Math.max(0, gather)), signal);
    return gather > 0 ? pause(gather, signal).then(wait) : wait();
  }

  /** Whether an epoch is worth sending a few times a second, even with nothing in it. */
  #wantsFrequentEpochs(now: number): boolean {
    return this.#options.shared === true || (this.#job.plan.ticks && now - this.#heardAt < LATELY_MILLIS);
  }

  /** Whether an epoch of a source that is at its end should close now. */
  #isDue({ entries, packed, gap, lost, offsets }: ReadEpoch, headroom: number): boolean {
    const { urgent = true } = this.#job.plan;
    const hasMoved = this.#moved.size > 0;
    if (packed || gap || lost || offsets?.some(({ earlier }) => earlier) || (urgent && entries.length > headroom))
      return true;
    if ((hasMoved && this.#source.drain) || this.#job.schedule.intervalsMillis.length > 0) return true;
    return this.#hasPeriodEnded(this.#openMillis(hasMoved), this.#closedAt);
  }

  /**
   * Whether a multiple of `millis` has passed between `since` and the latest poll. All readers of a process close their
   * epochs at such multiples, so that the epochs travel in one message.
   */
  #hasPeriodEnded(millis: number, since: number): boolean {
    const slack = GATHER_MILLIS / 2;
    return Math.floor((this.#polledAt + slack) / millis) > Math.floor((since + slack) / millis);
  }

  #openMillis(hasMoved: boolean): number {
    const { short, usual, long, idle } = OPEN_MILLIS;
    if (this.#wantsFrequentEpochs(this.#polledAt)) return short;
    if (hasMoved) return this.#epochsInARow < STEADY_EPOCHS ? usual : long;
    if (!this.#job.plan.ticks) return idle;
    return this.#polledAt - Math.max(this.#heardAt, this.#openedAt) < LONG_QUIET_MILLIS ? usual : long;
  }

  /** Whether the new lines of this poll may be left undecoded for now. */
  #mayReadAhead({ parts, error }: Poll): boolean {
    if (!this.#readAhead || !this.#merge.drained || this.#withPartialRecord.size > 0 || error) return false;
    // The first line after a lull is decoded at once, and so is every line of a log whose times are those of arrival.
    if (this.#polledAt - this.#heardAt >= BUSY_MILLIS || this.#hasUndated) return false;
    const { short, usual } = OPEN_MILLIS;
    if (this.#hasPeriodEnded(this.#wantsFrequentEpochs(this.#polledAt) ? short : usual, this.#decodedAt)) return false;
    for (const name of parts) if (!this.#parts.get(name)?.live) return false;
    return true;
  }

  /** Decodes what has been read ahead and, after a poll, what the source has beyond that. */
  async #decode(epoch: ReadEpoch, poll?: Poll): Promise<void> {
    const { read, undated } = epoch.counts;
    const parts = poll?.parts ?? [];
    const names = this.#readAhead?.isEmpty === false ? [...this.#readAhead.release(), ...parts] : parts;
    for (const name of names) this.#merge.add(this.#parts.get(name) ?? this.#addPart(name, undefined));
    if (this.#isFirst && this.#source.tail) await this.#readTails();
    if (!this.#merge.drained) await this.#merge.fill(epoch, this.#moved, this.#packer, poll !== undefined);
    for (const part of this.#moved) this.#notePartialRecord(part);
    if (epoch.counts.read > read) this.#hasUndated = epoch.counts.undated > undated;
    this.#decodedAt = this.#polledAt;
  }

  /** Brings the epoch up to the latest poll. */
  async #read(epoch: ReadEpoch, poll: Poll): Promise<void> {
    const now = this.#polledAt;
    const readBefore = epoch.counts.read;
    await this.#decode(epoch, poll);
    this.#noteRefusals(poll);
    // Only now is it known that these parts got nothing more.
    for (const part of this.#withPartialRecord) {
      if (this.#merge.behind.has(part) || part.flushAt(this.#source.partialLineMillis)! > now) continue;
      part.flush(epoch);
      this.#moved.add(part);
      this.#withPartialRecord.delete(part);
      if (part.hasHead) this.#merge.add(part);
    }
    if (now - this.#heardAt >= BUSY_MILLIS) this.#epochsInARow = 0;
    if (epoch.counts.read > readBefore) this.#heardAt = now;
    this.#timing.endPoll(epoch, this.poll!, this.#merge.behind, this.#parts);
  }

  async #readTails(): Promise<void> {
    const timing = this.#timing;
    timing.learnFromTails(await readTails(this.#source, this.#merge.behind, this.#job.logFormat, timing.now()));
  }

  /** A part that cannot be decoded makes a live source unhealthy while the others go on. It fails a finite one. */
  #noteRefusals(poll: Poll): void {
    for (const part of this.#moved) {
      if (part.refusal) this.#refused.add(part);
      else this.#refused.delete(part);
    }
    if (this.#refused.size === 0) return;
    const [first] = this.#refused;
    if (this.#options.finite) throw first!.refusal;
    const more = this.#refused.size > 1 ? ` (and ${this.#refused.size - 1} more)` : '';
    this.poll = { ...poll, error: poll.error ?? first!.refusal!.message + more };
  }

  #close(epoch: ReadEpoch): ReadEpoch {
    for (const part of this.#moved) {
      const { name, position } = part;
      epoch.positions[name] = position;
      if (!position && !this.#merge.behind.has(part)) this.#parts.delete(name);
    }
    this.#moved.clear();
    this.#packer?.pack(epoch, true);
    this.#timing.close(epoch, this.#merge.behind);
    if (this.#source.select) {
      const [table] = this.#parts.values();
      const oldestLeft = table?.position?.oldestLeft;
      epoch.completeUntil = oldestLeft === undefined ? Number.MAX_SAFE_INTEGER : (oldestLeft ?? NO_TIME);
      epoch.readUntil = epoch.completeUntil;
    }
    if (this.#isFirst) epoch.opened = true;
    if (this.#options.shared) epoch.drained = this.#merge.drained;
    if (epoch.counts.read > 0 && this.#merge.drained) this.#epochsInARow++;
    this.#isFirst = false;
    this.#closedAt = this.#polledAt;
    return epoch;
  }

  #addPart(name: string, saved: PartPosition | undefined): Part {
    // Only a replay's end needs the very newest entry. A live watermark soon passes it.
    const disorder = this.#options.finite && this.#job.plan.ticks ? this.#job.maxOutOfOrderMillis : undefined;
    const part = new Part(name, (state) => new PartDecoder(this.#compiledPlan, state, disorder), saved, this.#timing);
    if (!this.#source.select) part.originSlot = this.#job.plan.fields.indexOf(ORIGIN);
    part.keepsMessagesWhole = this.#keepsMessagesWhole;
    if (saved?.clocks) this.#timing.restore(part, saved.clocks);
    this.#parts.set(name, part);
    return part;
  }

  #notePartialRecord(part: Part): void {
    if (part.flushAt(0) === undefined) this.#withPartialRecord.delete(part);
    else this.#withPartialRecord.add(part);
  }
}

/** The source's own positions among an epoch's, for `Source.committed`. A part in mid-chunk gives that chunk's start. */
export function sourcePositions({ positions }: Pick<ReadEpoch, 'positions'>): Map<string, Json> {
  const entries = Object.entries(positions) as [string, PartPosition | null][];
  return new Map(entries.flatMap(([name, position]) => (position ? [[name, position.at] as const] : [])));
}
