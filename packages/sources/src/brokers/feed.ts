import { Bell, type Json, messageOf, pause } from '@logbuddy/base';
import type { Chunk } from '../source.ts';
import { Expired, type Partition, type Piece } from './broker.ts';
import { FailureStreak } from './failure-streak.ts';
import type { Messages } from './messages.ts';

/** Kafka's default limit for a transaction. Messages held back for longer make the source unhealthy. */
const OPEN_TRANSACTION_MINUTES = 15;

export interface FeedSettings {
  finite: boolean;
  failOnDataLoss: boolean;
  overdueMillis: number;
  /** Lays out the chunks of all partitions. */
  messages: Messages;
  /** How many bytes a partition may hold before it stops fetching. */
  room(): number;
  wake(): void;
}

type BufferedPiece<Position> = Piece<Position> & { lost?: string };

/** Fetches one partition ahead of its reader, into a bounded buffer. */
export class Feed<Position extends Json> {
  readonly partition: Partition<Position>;
  /** The position after everything that has been taken. */
  position: Position;
  #settings: FeedSettings;
  #pieces: BufferedPiece<Position>[] = [];
  #bytes = 0;
  #lag = 0;
  #behind = true;
  /** Since when the broker has held messages back and handed none out. */
  #heldSince: number | undefined;
  /** By `performance.now()`: when the fetch under way was made, and the last one that was answered. */
  #askedAt: number | undefined;
  #answeredFrom = -Infinity;
  #fetchedAll = false;
  #gaveLast = false;
  #trouble = new FailureStreak();
  #refusedLoss: string | undefined;
  #damage: string | undefined;
  #taken = new Bell();
  #arrived = new Bell();
  #closing = new AbortController();

  constructor(partition: Partition<Position>, saved: Position | undefined, settings: FeedSettings) {
    this.partition = partition;
    this.position = saved ?? partition.beginning;
    this.#settings = settings;
    if (saved === undefined) this.#moveTo(this.position);
    void this.#run();
  }

  get error(): string | undefined {
    const failure = this.#damage ?? this.#trouble.reason ?? this.#hangingTransaction();
    if (!failure || this.#settings.finite) return failure ?? this.#refusedLoss;
    return `${failure}. The source and its clock wait for ${this.partition.name}`;
  }

  /** Every message written before this `performance.now()` has been taken, is `ready` or is `awaited`. */
  get knownAt(): number {
    return this.#behind ? (this.#askedAt ?? performance.now()) : this.#answeredFrom;
  }

  get lag(): number {
    return this.#pieces[0]?.lag ?? this.#lag;
  }

  /** The partition has messages that the broker does not hand out yet, or may have, as no fetch is answered yet. */
  get unfinished(): boolean {
    return (this.#heldSince !== undefined || this.#answeredFrom === -Infinity) && !this.#fetchedAll;
  }

  /** `take` has something. */
  get ready(): boolean {
    return !this.#damage && (this.#pieces.length > 0 || (this.#fetchedAll && !this.#gaveLast));
  }

  /** There may be messages that have not arrived yet, so no other partition may be read past this one. */
  get awaited(): boolean {
    if (this.#damage) return true;
    if (this.#fetchedAll) return false;
    return this.#behind || performance.now() - (this.#askedAt ?? Infinity) > this.#settings.overdueMillis;
  }

  /** Its last chunk has been taken. */
  get over(): boolean {
    return this.#gaveLast;
  }

  /** Waits for what is awaited, for at most `millis`. */
  async wait(millis: number): Promise<void> {
    const { signal } = this.#closing;
    for (
      const end = performance.now() + millis;
      !this.ready && this.awaited && performance.now() < end && !signal.aborted;
    ) {
      await this.#arrived.wait(end - performance.now(), signal);
    }
  }

  /** About `maxBytes` from the buffer. The chunk is empty where the buffer is. */
  take(maxBytes: number): Chunk {
    const { messages, finite } = this.#settings;
    const first = this.#damage ? undefined : this.#pieces[0];
    // A piece with no messages is a chunk of its own: a reader skips records by count, and needs a fixed place to count from.
    const count = first && !first.unpack ? 1 : this.#unpack(messages, maxBytes);
    for (const { bytes, position } of this.#pieces.splice(0, count)) {
      this.#bytes -= bytes;
      this.position = position;
    }
    this.#taken.ring();
    this.#gaveLast = this.#fetchedAll && this.#pieces.length === 0;
    const { fields, gone } = this.partition;
    return {
      // A command commits nothing, so it needs no position inside a chunk.
      ...messages.take(!finite),
      position: gone && this.#gaveLast ? undefined : this.position,
      last: this.#gaveLast,
      lost: first?.lost,
      fields,
    };
  }

  close(): void {
    this.#closing.abort();
    this.partition.release?.();
  }

  async #run(): Promise<void> {
    const { signal } = this.#closing;
    const { room, finite, wake } = this.#settings;
    for (let from = this.position; !signal.aborted && !this.#fetchedAll && !this.#refusedLoss && !this.#damage; ) {
      if (this.#bytes >= room()) {
        // More messages may arrive while the buffer is full.
        this.#behind = true;
        await this.#taken.wait(Infinity, signal);
        continue;
      }
      const retryMillis = await this.#fetch(from);
      from = this.#pieces.at(-1)?.position ?? this.position;
      this.#fetchedAll = (finite && !this.#behind) || this.partition.endsAt?.(from) === true;
      this.#arrived.ring();
      if (this.ready) wake();
      await pause(retryMillis, signal);
    }
    this.partition.release?.();
  }

  /** Returns how long to wait before the next fetch. */
  async #fetch(from: Position): Promise<number> {
    const triedAt = performance.now();
    this.#askedAt = performance.now();
    try {
      const demand = { maxBytes: this.#settings.room(), hurry: this.#behind };
      const { pieces, behind, lag, unfinished } = await this.partition.fetch(from, demand);
      for (const piece of pieces) {
        this.#pieces.push(piece);
        this.#bytes += piece.bytes;
      }
      this.#behind = behind;
      if (!unfinished || pieces.length > 0) this.#heldSince = undefined;
      if (unfinished) this.#heldSince ??= triedAt;
      this.#answeredFrom = this.#askedAt;
      this.#lag = lag;
    } catch (error) {
      this.#behind = true;
      if (!(error instanceof Expired)) return this.#trouble.failed(error, triedAt);
      if (!this.#settings.failOnDataLoss) this.#moveTo(error.oldest, error.message);
      else this.#refusedLoss = `${error.message}. Set failOnDataLoss to false to go on from the oldest that is left`;
    } finally {
      this.#askedAt = undefined;
    }
    this.#trouble.clear();
    return 0;
  }

  /** Returns how many pieces went into `messages`. At one that cannot be unpacked, the partition stops. */
  #unpack(messages: Messages, maxBytes: number): number {
    let count = 0;
    for (; messages.size < maxBytes && !this.#damage && this.#pieces[count]?.unpack; count++) {
      const before = messages.count;
      try {
        this.#pieces[count]!.unpack!(messages);
      } catch (error) {
        this.#damage = messageOf(error);
        messages.truncate(before);
        break;
      }
    }
    return count;
  }

  #hangingTransaction(): string | undefined {
    if (performance.now() - (this.#heldSince ?? Infinity) <= OPEN_TRANSACTION_MINUTES * 60_000) return undefined;
    return `an open transaction has held messages back for over ${OPEN_TRANSACTION_MINUTES} minutes: end it or abort it`;
  }

  #moveTo(position: Position, lost?: string): void {
    this.#pieces.push({ position, bytes: 0, lag: this.#lag, lost });
  }
}
