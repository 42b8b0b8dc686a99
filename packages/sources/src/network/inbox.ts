import { randomUUID } from 'node:crypto';
import type { Chunk, Poll, Positions, Source } from '../source.ts';
import { Arena, type Room, type Slab } from './arena.ts';
import { type Batch, extend, forQueue, isSmall, join } from './batches.ts';

/** The listener or client that puts records into an inbox. */
export interface Feed {
  /** Resolves once it adds nothing more. */
  stop(): Promise<void>;
  /** A commit has made room. */
  resume?(): void;
  /** Called by each poll. Resolves once it has added enough to start an epoch. */
  gathered?(): Promise<void>;
  health?(): Pick<Poll, 'error' | 'waiting'>;
}

/** Lets a sender wait for the commit of the batches that it has submitted. */
export interface Receipt {
  /** The inbox's own copies, which are valid until they are committed. */
  batches: Batch[];
  /** False where the inbox is closed first. */
  committed: Promise<boolean>;
  /** Takes the batches back, if no reader has seen any of them. */
  withdraw(): boolean;
}

interface Slot {
  batch: Batch;
  peer: string;
  weight: number;
  slab: Slab | undefined;
  done?(committed: boolean): void;
}

/** Bytes in memory. Past `FULL` only a peer that holds less than `SHARE` is admitted, and past `HARD_LIMIT` none is. */
const FULL = 16 << 20;
const [SHARE, HARD_LIMIT] = [FULL / 16, 3 * FULL];
/** What a batch weighs besides its bytes. */
const SLOT_BYTES = 256;
const NOTHING: Batch = { bytes: Buffer.alloc(0), fields: {} };

/**
 * A source for records that come only once: it keeps them in memory until they are committed. They form one part,
 * whose position counts batches. Each start gives that part a new name, and closes the earlier part with a gap, since
 * what was sent in between is gone.
 */
export class Inbox implements Source {
  readonly partialLineMillis = 5000;
  feed: Feed | undefined;
  /** Memory in which to build a batch that is added at once, which spares a copy. */
  readonly room: Room = (size) => this.#arena.room(size);
  #wake: () => void;
  #part = randomUUID();
  #slots: Slot[] = [];
  #arena = new Arena();
  /** The positions of the first slot, of the next to read, and of the first that has never been read. */
  #first = 0;
  #next = 0;
  #unseen = 0;
  /** A new part first gives an empty chunk (`told`). Its records follow after the next poll, so as not to count as a backlog. */
  #phase: 'unknown' | 'told' | 'open' = 'unknown';
  #earlier = new Set<string>();
  #weight = 0;
  #weights = new Map<string, number>();
  #unread = 0;
  #stopping: Promise<void> | undefined;

  constructor(wake: () => void) {
    this.#wake = wake;
  }

  admits(peer: string): boolean {
    return this.#weight < FULL || (this.#weight < HARD_LIMIT && (this.#weights.get(peer) ?? 0) < SHARE);
  }

  get halfFull(): boolean {
    return this.#weight >= FULL / 2;
  }

  get isAtHardLimit(): boolean {
    return this.#weight >= HARD_LIMIT;
  }

  /** Adds a batch for which no sender waits. Its bytes are copied, so the caller may use their memory again. */
  add(peer: string, batch: Batch): void {
    const slot = this.#slotFor(peer, batch);
    const last = this.#end > this.#unseen ? this.#slots.at(-1)! : undefined;
    if (slot.slab && last?.slab === slot.slab && last.peer === peer && extend(last.batch, slot.batch)) {
      this.#arena.release(slot.slab);
      last.weight += slot.weight;
    } else this.#push(slot);
  }

  #slotFor(peer: string, batch: Batch): Slot {
    const { bytes, slab } = this.#arena.keep(batch.bytes);
    const weight = SLOT_BYTES + bytes.length + 8 * (batch.records?.ends.length ?? 0) + (batch.fieldBytes ?? 0);
    this.#weigh(peer, weight);
    this.#unread += bytes.length;
    return { batch: forQueue(batch, bytes), peer, weight, slab };
  }

  #push(slot: Slot): void {
    this.#slots.push(slot);
    this.#wake();
  }

  /** Adds one or more batches for a sender that waits. */
  submit(peer: string, batches: Batch[]): Receipt {
    const from = this.#end;
    for (const batch of batches) this.#push(this.#slotFor(peer, batch));
    const { length } = batches;
    return {
      batches: this.#slots.slice(from - this.#first).map(({ batch }) => batch),
      committed: this.#committedToEnd(),
      withdraw: () => {
        if (from < this.#unseen) return false;
        for (const slot of this.#slots.slice(from - this.#first, from - this.#first + length)) {
          this.#unread -= slot.batch.bytes.length;
          this.#weigh(peer, SLOT_BYTES - slot.weight);
          Object.assign(slot, { batch: NOTHING, weight: SLOT_BYTES });
        }
        return true;
      },
    };
  }

  /** Records have been missed. `lost` says why, where they were sent and will not come again. */
  markGap(lost?: string): void {
    const unread = this.#next < this.#end ? this.#slots.at(-1)!.batch : undefined;
    if (!unread?.gap || (lost !== undefined && lost !== unread.lost)) this.add('', { ...NOTHING, gap: true, lost });
  }

  async seek(committed: Positions = new Map()): Promise<Positions> {
    // The answer to the last commit may have been lost.
    this.committed(committed);
    // A store that was restored from a backup has a position whose records are no longer here, so a new part begins.
    if ((committed.get(this.#part) ?? this.#first) !== this.#first) this.#part = randomUUID();
    this.#phase = committed.has(this.#part) ? 'open' : 'unknown';
    this.#earlier = new Set([...committed.keys()].filter((part) => part !== this.#part));
    this.#next = this.#first;
    this.#unread = this.#slots.reduce((sum, { batch }) => sum + batch.bytes.length, 0);
    return committed;
  }

  async poll(): Promise<Poll> {
    if (this.#phase === 'told') this.#phase = 'open';
    await this.feed?.gathered?.();
    const own = this.#phase === 'unknown' || this.#next < this.#end ? [this.#part] : [];
    return { parts: [...this.#earlier, ...own], lag: this.#unread, ...this.feed?.health?.() };
  }

  async read(part: string, maxBytes: number): Promise<Chunk | undefined> {
    if (this.#earlier.delete(part)) return { ...NOTHING, position: undefined, gap: true };
    if (this.#phase === 'unknown') {
      this.#phase = 'told';
      // Records that arrived before now have called `wake` already, and must not wait for a quiet source's next poll.
      if (this.#next < this.#end) this.#wake();
      return { ...NOTHING, position: this.#next };
    }
    if (this.#phase === 'told' || this.#next === this.#end) return undefined;
    const batchAt = (position: number) => this.#slots[position - this.#first]?.batch;
    const run = [batchAt(this.#next++)!];
    let size = run[0]!.bytes.length;
    for (; size < maxBytes && isSmall(run[0]) && isSmall(batchAt(this.#next)); size += run.at(-1)!.bytes.length) {
      run.push(batchAt(this.#next++)!);
    }
    this.#unread -= size;
    this.#unseen = Math.max(this.#unseen, this.#next);
    return { ...(run.length === 1 ? run[0]! : join(run)), position: this.#next };
  }

  committed(positions: Positions): void {
    const count = Number(positions.get(this.#part) ?? 0) - this.#first;
    if (count <= 0) return;
    this.#first += count;
    for (const { peer, weight, slab, done } of this.#slots.splice(0, count)) {
      if (slab) this.#arena.release(slab);
      this.#weigh(peer, -weight);
      done?.(true);
    }
    this.feed?.resume?.();
  }

  async drain(): Promise<void> {
    await this.#stopFeed();
    if (this.#slots.length === 0) return;
    this.add('', NOTHING);
    await this.#committedToEnd();
  }

  async close(): Promise<void> {
    await this.#stopFeed();
    for (const { done } of this.#slots) done?.(false);
  }

  get #end(): number {
    return this.#first + this.#slots.length;
  }

  #committedToEnd(): Promise<boolean> {
    return new Promise((resolve) => {
      this.#slots.at(-1)!.done = resolve;
    });
  }

  async #stopFeed(): Promise<void> {
    this.#stopping ??= this.feed?.stop();
    await this.#stopping;
  }

  #weigh(peer: string, more: number): void {
    this.#weight += more;
    const weight = (this.#weights.get(peer) ?? 0) + more;
    if (weight > 0) this.#weights.set(peer, weight);
    else this.#weights.delete(peer);
  }
}
