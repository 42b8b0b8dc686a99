import { setImmediate as yieldNow } from 'node:timers/promises';
import { Bell, pause } from '@logbuddy/base';
import type { Demand } from '../broker.ts';
import { Decoder } from './kafkajs.ts';
import { byTopic, describeCode, type Link } from './link.ts';

const MAX_ANSWER_BYTES = 16 << 20;
/** A fetch that is in no hurry waits this long, so that a steady trickle of messages needs fewer requests. */
const GATHER_MILLIS = 20;
/** For this long after an urgent fetch, no request is a long poll, since the next urgent one would wait behind it. */
const BUSY_MILLIS = 1000;
/**
 * How long a broker may take over messages that it is known to have. It answers as soon as it has read them, but Kafka
 * 3.6 and 3.7 cancel a read from tiered storage when the request's wait is over (KAFKA-15776).
 */
const BACKLOG_WAIT_MILLIS = 10_000;

export interface Want extends Demand {
  topic: string;
  partition: number;
  offset: number;
  /** Only a request's first partition is sure to get a batch that is over its `maxBytes`. */
  first: boolean;
  /** An earlier answer showed that there are messages from `offset` on. */
  backlog: boolean;
}

export interface Answer {
  errorCode: number;
  /** The offset up to which every transaction is decided. */
  end: number;
  /** There are messages past `end`, which an open transaction holds back. */
  unfinished: boolean;
  aborted: { producer: bigint; firstOffset: number }[];
  batches: Buffer;
}

interface Waiter {
  want: Want;
  resolve(answer: Answer | undefined): void;
  reject(error: unknown): void;
}

/** Puts the fetches of all partitions that one broker leads into one request at a time. */
export class Fetcher {
  #link: Link;
  #longPollMillis: number;
  #waiters: Waiter[] = [];
  #asked = new Bell();
  #busyUntil = -Infinity;

  constructor(link: Link, longPollMillis: number, signal: AbortSignal) {
    this.#link = link;
    this.#longPollMillis = longPollMillis;
    void this.#run(signal);
  }

  /** Undefined where the broker left the partition out, as it does to enforce a quota. */
  fetch(want: Want): Promise<Answer | undefined> {
    if (want.hurry || this.#waiters.length === 0) this.#asked.ring();
    return new Promise((resolve, reject) => this.#waiters.push({ want, resolve, reject }));
  }

  async #run(signal: AbortSignal): Promise<void> {
    const hurried = () => this.#waiters.some(({ want }) => want.hurry);
    while (!signal.aborted) {
      await this.#asked.wait(Infinity, signal);
      await yieldNow();
      if (this.#waiters.length === 0) continue;
      if (!hurried()) await this.#asked.wait(GATHER_MILLIS, signal);
      if (hurried()) this.#busyUntil = performance.now() + BUSY_MILLIS;
      const waiters = this.#waiters.splice(0).sort((a, b) => Number(b.want.first) - Number(a.want.first));
      try {
        const answers = await this.#send(waiters.map(({ want }) => want));
        // Pauses where the broker has messages and sent none, as under a quota, so that this is no busy loop.
        const empty = [...answers.values()].every(({ batches }) => batches.length === 0);
        if (empty && waiters[0]!.want.first) await pause(GATHER_MILLIS, signal);
        for (const { want, resolve } of waiters) resolve(answers.get(`${want.topic}-${want.partition}`));
      } catch (error) {
        for (const { reject } of waiters) reject(error);
      }
    }
  }

  async #send(wants: Want[]): Promise<Map<string, Answer>> {
    const idleWaitMillis = performance.now() < this.#busyUntil ? 0 : this.#longPollMillis;
    const request = {
      maxWaitTime: wants.some(({ backlog }) => backlog) ? BACKLOG_WAIT_MILLIS : idleWaitMillis,
      minBytes: 1,
      maxBytes: MAX_ANSWER_BYTES,
      isolationLevel: 1,
      topics: byTopic(wants.map((want) => ({ ...want, fetchOffset: want.offset }))),
    };
    return (await this.#link.send('Fetch', request, decodeFetch)).answers;
  }
}

/** Decodes versions 4 to 11 of a Fetch response, and leaves its record batches packed. */
export function decodeFetch(payload: Buffer, version: number) {
  const from = new Decoder(payload);
  const long = () => from.readInt64().toString();
  const throttleMillis = from.readInt32();
  if (version >= 7) {
    const code = from.readInt16();
    if (code !== 0) throw new Error(describeCode(code));
    from.forward(4);
  }
  const answers = new Map<string, Answer>();
  from.readArray(() => {
    const topic = from.readString();
    from.readArray(() => {
      const [partition, errorCode] = [from.readInt32(), from.readInt16()];
      const [highWatermark, stable] = [Number(long()), Number(long())];
      if (version >= 5) from.forward(8);
      const aborted = from.readArray(() => ({ producer: BigInt(long()), firstOffset: Number(long()) }));
      if (version >= 11) from.forward(4);
      // A copy, so that one slow partition does not keep the whole answer in memory.
      const batches = Buffer.from(from.readBytes() ?? []);
      const end = stable < 0 ? highWatermark : stable;
      answers.set(`${topic}-${partition}`, { errorCode, end, unfinished: end < highWatermark, aborted, batches });
    });
  });
  // From version 8, the broker answers at once and leaves the waiting to kafkajs.
  return { answers, clientSideThrottleTime: version >= 8 ? throttleMillis : 0 };
}
