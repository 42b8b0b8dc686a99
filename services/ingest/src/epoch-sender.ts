import { Bell, type Json } from '@logbuddy/base';
import { emptyEpoch, type FedEpoch, type FeedAnswer, type ReadEpoch } from '@logbuddy/protocol';
import type { Feed } from './feed.ts';
import { RulesError } from './rules-error.ts';
import type { EpochTelemetry } from './telemetry.ts';

/** The reader asks for an answer once it has sent this much without one. That bounds the data in flight. */
const UNANSWERED = { bytes: 256 << 10, millis: 10_000 };

export interface EpochSenderOptions {
  source: string;
  token: string;
  /** The source holds the only copy of its records until they are committed, and its senders may be waiting. */
  isPushed: boolean;
  /** Other readers share the source, so the rule service may delay its answers to keep this reader from running ahead. */
  isShared: boolean;
  telemetry: EpochTelemetry;
  /** Called with the positions that have been committed since its last call. */
  onCommit(positions: Record<string, Json>): void;
  onAnswer(): void;
  onFailure(): void;
}

/**
 * Sends one reader's epochs, and follows their answers. Most epochs of a trickle need none: the rule service judges them
 * at once and commits them in its own time, and after any failure the reader starts again from the committed positions.
 */
export class EpochSender {
  /** When the rule service last answered, by `performance.now()`. */
  answeredAt = performance.now();
  /** How many entries may gather before one of them could fire an alert. */
  headroom = 0;
  readonly #feed: Feed;
  readonly #options: EpochSenderOptions;
  readonly #stopListening: () => void;
  readonly #bell = new Bell();
  #sent = 0;
  #lastWithEntries = 0;
  #unansweredBytes = 0;
  /** The positions of the epochs that are not committed yet. */
  #uncommitted: { number: number; positions: Record<string, Json> }[] = [];
  #awaited: { number: number; until: 'judged' | 'committed'; done?(failure?: string): void } | undefined;
  #failure: RulesError | undefined;

  constructor(feed: Feed, options: EpochSenderOptions) {
    this.#feed = feed;
    this.#options = options;
    this.#stopListening = feed.listen(options.token, (answer) => this.#take(answer));
  }

  /** Whether `ready` would have to wait, or throw. */
  get isBlocked(): boolean {
    return this.#awaited !== undefined || this.#failure !== undefined;
  }

  /** Waits until another epoch may be sent: that is the back-pressure. Throws where an earlier one has failed. */
  async ready(signal: AbortSignal): Promise<void> {
    while (this.#awaited && !signal.aborted) await this.#bell.wait(Infinity, signal);
    if (this.#failure) throw this.#failure;
  }

  send({ entries, packed = [], ...summary }: ReadEpoch, until = this.#answerFor(summary, packed)): void {
    const { source, token, telemetry } = this.#options;
    const number = ++this.#sent;
    const epoch: FedEpoch = Object.assign(summary, { source, token, number, batches: packed.length, awaits: until });
    if (packed.length > 0) [this.#lastWithEntries, this.headroom] = [number, 0];
    if (until) this.#awaited = { number, until, done: telemetry.observe(epoch) };
    if (!isEmpty(epoch.positions)) this.#uncommitted.push({ number, positions: epoch.positions });
    this.#feed.send(epoch, packed);
  }

  /** Waits until every epoch sent is committed, so that a broker learns its positions before the source closes. */
  async flush(signal: AbortSignal): Promise<void> {
    await this.ready(signal);
    if (this.#uncommitted.length === 0 || signal.aborted) return;
    this.send(emptyEpoch(Date.now()), 'committed');
    await this.ready(signal);
  }

  close(): void {
    this.#stopListening();
    this.#awaited?.done?.('the reader was stopped');
  }

  #answerFor(
    { opened, positions, readUntil, counts }: Omit<ReadEpoch, 'entries'>,
    batches: Buffer[],
  ): FedEpoch['awaits'] {
    const { isPushed, isShared, telemetry } = this.#options;
    if (opened || (isPushed && !isEmpty(positions))) return 'committed';
    for (const { length } of batches) this.#unansweredBytes += length;
    const isOverdue =
      this.#unansweredBytes >= UNANSWERED.bytes || performance.now() - this.answeredAt >= UNANSWERED.millis;
    const isTraced = telemetry.isTracing && counts.read > 0;
    return isShared || readUntil !== undefined || isOverdue || isTraced ? 'judged' : undefined;
  }

  #take({ judged = 0, committed = 0, headroom, failure }: FeedAnswer): void {
    if (this.#failure) return;
    if (headroom && judged >= this.#lastWithEntries) this.headroom = headroom;
    const done = this.#uncommitted.filter(({ number }) => number <= committed);
    if (committed > 0) {
      this.#uncommitted = this.#uncommitted.slice(done.length);
      this.#options.onCommit(Object.assign({}, ...done.map(({ positions }) => positions)));
    }
    const awaited = this.#awaited;
    const reached = awaited?.until === 'committed' ? committed : Math.max(judged, committed);
    if (failure) this.#failure = new RulesError(failure.message, failure.isStale);
    else if (awaited && reached < awaited.number) return;
    awaited?.done?.(failure?.message);
    this.#awaited = undefined;
    // A shared source's `knownAfterMillis` counts from the answer to its previous epoch, so other answers are ignored.
    if (awaited || !this.#options.isShared) this.answeredAt = performance.now();
    this.#unansweredBytes = 0;
    this.#bell.ring();
    if (failure) this.#options.onFailure();
    else this.#options.onAnswer();
  }
}

function isEmpty(record: object): boolean {
  for (const _ in record) return false;
  return true;
}
