import type { _Record as KinesisRecord } from '@aws-sdk/client-kinesis';
import { pause } from '@logbuddy/base';
import { type Demand, Expired, type Fetched, type Partition, type Piece } from '../broker.ts';
import { unpackRecord } from './records.ts';
import type { IteratorStart, Stream } from './stream.ts';

/** With no key at all, the oldest record is next. */
export type ShardPosition = {
  /** The last record that was read. */
  sequence?: string;
  /** Until a record is read: the time to start from, and an iterator that marks the exact place until it expires. */
  since?: number;
  iterator?: string;
  /** All that arrived before this time has been read. */
  time?: number;
  ended?: true;
};

export interface ShardSettings {
  start: 'latest' | 'earliest' | number;
  idleMillis: number;
  /** Records that arrive after this time do not make the shard count as behind. */
  until: number;
  signal: AbortSignal;
}

/** A shard answers five calls a second, and 2 MiB, among all its readers. */
const CALL_MILLIS = 200;
const LEAST_BYTES = 512 << 10;
/** The memory that a record takes besides its data. */
const RECORD_BYTES = 300;
/** The wait after a call that is throttled, and how many in a row are no failure yet. */
const THROTTLED = { millis: 1000, passing: 6 };
/** How many records one call asks for. After the first, their size decides. */
const LIMIT = { first: 100, most: 10_000 };
/** How often a quiet shard's position takes the time, so that it is not mistaken for one that has expired. */
const RENEW_MILLIS = 600_000;

const arrivalOf = (record: KinesisRecord) => record.ApproximateArrivalTimestamp!.getTime();

/** Polls one shard, within Kinesis's limits on calls, and notices records that expired unread. */
export class Shard implements Partition<ShardPosition> {
  readonly name: string;
  readonly parents: string[];
  readonly fields: Record<string, string>;
  readonly beginning = {};
  #stream: Stream;
  #id: string;
  #settings: ShardSettings;
  #iterator: string | undefined;
  #mayReuseIterator = true;
  /** A new iterator has not yet returned the last record read. If it does, nothing after that record has expired. */
  #unproven = false;
  #limit = LIMIT.first;
  #calledAt = -Infinity;
  #throttles = 0;
  #lag = 0;

  constructor(stream: Stream, id: string, name: string, parents: string[], settings: ShardSettings) {
    this.name = name;
    this.parents = parents;
    this.fields = { _topic: stream.name, _partition: id };
    this.#stream = stream;
    this.#id = id;
    this.#settings = settings;
  }

  async start(): Promise<ShardPosition> {
    const { start } = this.#settings;
    if (start !== 'latest') return start === 'earliest' ? {} : { since: start };
    if (this.#stream.closedShards.has(this.#id)) return { ended: true };
    const now = Date.now();
    return { since: now, time: now, iterator: await this.#stream.iterator(this.#id, { ShardIteratorType: 'LATEST' }) };
  }

  endsAt(position: ShardPosition): boolean {
    return position.ended === true;
  }

  async fetch(from: ShardPosition, { maxBytes, hurry }: Demand): Promise<Fetched<ShardPosition>> {
    const { idleMillis, signal } = this.#settings;
    const gap = this.#throttles > 0 ? THROTTLED.millis : hurry ? CALL_MILLIS : idleMillis;
    await pause(this.#calledAt + gap - performance.now(), signal);
    this.#calledAt = performance.now();
    try {
      const fetched = await this.#fetch(from, Math.max(maxBytes, LEAST_BYTES));
      this.#throttles = 0;
      this.#lag = fetched.lag;
      return fetched;
    } catch (error) {
      const { name } = error as Error;
      const isThrottled = /^(ProvisionedThroughputExceeded|KMSThrottling)Exception$/.test(name);
      if (isThrottled && ++this.#throttles > THROTTLED.passing) throw error;
      if (!isThrottled) {
        // Other failures, such as a network error, leave the iterator valid.
        if (name === 'ExpiredIteratorException' || name === 'InvalidArgumentException') this.#dropIterator();
        if (name !== 'ExpiredIteratorException') throw error;
      }
      return { pieces: [], behind: true, lag: this.#lag };
    }
  }

  async #fetch(from: ShardPosition, maxBytes: number): Promise<Fetched<ShardPosition>> {
    this.#iterator ??= await this.#iteratorAt(from);
    const [askedAt, limit] = [Date.now(), this.#limit];
    const answer = this.#iterator ? await this.#stream.records(this.#iterator, limit) : undefined;
    const { Records: all = [], NextShardIterator: next, MillisBehindLatest: millisBehind = 0 } = answer ?? {};
    // An iterator may pass several empty stretches before it comes to a record.
    if (this.#unproven && (all.length > 0 || millisBehind === 0 || !next)) {
      if (!from.sequence || all[0]?.SequenceNumber !== from.sequence) this.#checkAge(from);
      this.#unproven = false;
    }
    this.#iterator = next;
    const records = all.filter(({ SequenceNumber }) => SequenceNumber !== from.sequence);
    const pieces = records.map((record): Piece<ShardPosition> => {
      const time = arrivalOf(record);
      return {
        position: { sequence: record.SequenceNumber, time },
        bytes: record.Data!.length + RECORD_BYTES,
        lag: Math.max(1, askedAt - time),
        unpack: (into) => unpackRecord(record.Data!, record.PartitionKey!, into),
      };
    });
    if (pieces.length > 0) {
      const average = pieces.reduce((sum, { bytes }) => sum + bytes - RECORD_BYTES, 1) / pieces.length;
      this.#limit = Math.max(2, Math.min(LIMIT.most, Math.ceil(maxBytes / average)));
    }
    const hasMore = millisBehind > 0 || all.length === limit;
    const reached = records.length > 0 ? arrivalOf(records.at(-1)!) : askedAt - millisBehind;
    const behind =
      Boolean(next) && (this.#stream.closedShards.has(this.#id) || (hasMore && reached < this.#settings.until));
    if (!next) pieces.push({ position: { ended: true }, bytes: 0, lag: 0 });
    else if (!hasMore && pieces.length === 0 && askedAt - (from.time ?? 0) > RENEW_MILLIS) {
      pieces.push({ position: { ...from, time: askedAt }, bytes: 0, lag: 0 });
    }
    return { pieces, behind, lag: behind ? Math.max(millisBehind, askedAt - reached) : 0 };
  }

  async #iteratorAt({ sequence, since, iterator }: ShardPosition): Promise<string | undefined> {
    this.#unproven = true;
    if (iterator && this.#mayReuseIterator) return iterator;
    let start: IteratorStart = { ShardIteratorType: 'TRIM_HORIZON' };
    if (sequence) start = { ShardIteratorType: 'AT_SEQUENCE_NUMBER', StartingSequenceNumber: sequence };
    else if (since !== undefined) start = { ShardIteratorType: 'AT_TIMESTAMP', Timestamp: new Date(since) };
    return this.#stream.iterator(this.#id, start);
  }

  #dropIterator(): void {
    this.#iterator = undefined;
    this.#mayReuseIterator = false;
  }

  /** Kinesis silently skips expired records, and sequence numbers show no gap, so a loss is inferred from the age. */
  #checkAge(from: ShardPosition): void {
    const horizon = Date.now() - this.#stream.retentionMillis;
    if (from.time === undefined || from.time >= horizon) return;
    this.#dropIterator();
    const [start, end] = [from.time, horizon].map((time) => new Date(time).toISOString());
    const what = `whatever ${this.#id} of stream "${this.#stream.name}" got between ${start} and ${end} expired unread`;
    throw new Expired<ShardPosition>(what, { ...from, time: undefined });
  }
}
