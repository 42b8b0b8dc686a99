import { discard, messageOf } from '@logbuddy/base';
import { entriesOf, type FedEpoch, type FeedAnswer } from '@logbuddy/protocol';
import { type FeedRequest, type FeedResponse, grpc, MAX_EPOCH_BYTES } from '@logbuddy/protocol/grpc';
import { Refusal } from '../refusal.ts';
import type { EpochJudge } from '../session.ts';

/** A smaller headroom is not worth an answer. */
const LEAST_HEADROOM = 3;

/** One ingest service's `feed` stream. Each source's epochs are judged in order, and no source waits for another. */
export class FeedCall {
  readonly #call: grpc.ServerDuplexStream<FeedRequest, FeedResponse>;
  readonly #judgeOf: (source: string) => EpochJudge;
  /** The batches of columns that no epoch has taken yet. */
  #columns: Buffer[] = [];
  /** For the memory of each message: how many of its batches have not been judged. */
  readonly #unjudged = new WeakMap<ArrayBufferLike, number>();
  /** By token: the answers that go out in the next turn of the event loop. */
  readonly #answers = new Map<string, FeedAnswer>();

  /** `judgeOf` throws a `Refusal` for an unknown source. */
  constructor(call: grpc.ServerDuplexStream<FeedRequest, FeedResponse>, judgeOf: (source: string) => EpochJudge) {
    this.#call = call;
    this.#judgeOf = judgeOf;
    call.on('data', (request: FeedRequest) => this.#receive(request)).on('end', () => call.end());
  }

  #receive({ epochsJson, columns }: FeedRequest): void {
    try {
      this.#columns.push(...columns);
      for (const { buffer } of columns) this.#unjudged.set(buffer, (this.#unjudged.get(buffer) ?? 0) + 1);
      for (const epoch of JSON.parse(epochsJson) as FedEpoch[]) {
        if (!(epoch.batches <= this.#columns.length)) throw new Error('an epoch lacks its entries');
        void this.#take(epoch, this.#columns.splice(0, epoch.batches));
      }
      if (this.#columns.reduce((sum, { length }) => sum + length, 0) > MAX_EPOCH_BYTES)
        throw new Error('an epoch is over 256 MiB');
    } catch (error) {
      this.#columns = [];
      this.#call.emit('error', {
        code: grpc.status.INVALID_ARGUMENT,
        details: `the epochs cannot be read: ${messageOf(error)}`,
      });
    }
  }

  async #take(fed: FedEpoch, batches: Buffer[]): Promise<void> {
    const { source, token, number, awaits } = fed;
    const answer = (error?: unknown) =>
      this.#answer(token, error ? { failure: failureOf(error) } : { committed: number });
    try {
      const bytes = batches.reduce((sum, { length }) => sum + length, 0);
      const epoch = Object.assign(fed, { entries: entriesOf(batches) });
      let headroom = 0;
      await this.#judgeOf(source).judge(token, epoch, {
        reader: token,
        bytes,
        commitNow: awaits === 'committed',
        answer,
        // Only a reader that shares its source says `drained`, and the others use up the headroom too.
        noteHeadroom: fed.drained === undefined ? (entries) => (headroom = entries) : undefined,
      });
      if (awaits === 'judged' || headroom >= LEAST_HEADROOM) this.#answer(token, { judged: number, headroom });
    } catch (error) {
      answer(error);
    }
    discard(batches.filter(({ buffer }) => this.#noteJudged(buffer) === 0));
  }

  /** Returns how many batches of the same message are left. */
  #noteJudged(memory: ArrayBufferLike): number {
    const left = this.#unjudged.get(memory)! - 1;
    this.#unjudged.set(memory, left);
    return left;
  }

  #answer(token: string, news: Partial<FeedAnswer>): void {
    if (this.#answers.size === 0) setImmediate(() => this.#flush());
    // The first failure is the cause of any others.
    const known = this.#answers.get(token);
    if (!known?.failure) this.#answers.set(token, { token, ...known, ...news });
  }

  #flush(): void {
    const answersJson = JSON.stringify([...this.#answers.values()]);
    this.#answers.clear();
    if (!this.#call.cancelled && this.#call.writable) this.#call.write({ answersJson });
  }
}

function failureOf(error: unknown): FeedAnswer['failure'] {
  if (!(error instanceof Refusal)) return { message: `cannot commit: ${messageOf(error)}`, isStale: false };
  return { message: error.message, isStale: error.kind === 'stale' || error.kind === 'unknown' };
}
