import { discard, messageOf } from '@logbuddy/base';
import { entriesOf, type SentEpoch } from '@logbuddy/protocol';
import { grpc, type IngestRequest, type LogEntry, MAX_EPOCH_BYTES } from '@logbuddy/protocol/grpc';
import type { RuleService } from '../rule-service.ts';
import type { Session } from '../session.ts';
import { epochOfPushed, weightOf } from './pushed.ts';

export class CallError extends Error {
  readonly code: grpc.status;

  constructor(code: grpc.status, message: string) {
    super(message);
    this.code = code;
  }
}

/** A plain client's entries are committed once they weigh this much, or have waited this long. */
const PUSH_BYTES = 2 << 20;
const PUSH_MILLIS = 200;

/** One `ingest` stream: a reader's epoch, or a plain client's entries. Reading it slowly is the back-pressure. */
export class IngestCall {
  #service: RuleService;
  #mayRead: boolean;
  #mayForward: boolean;
  #columns: Buffer[] = [];
  #pushed = new Map<Session, LogEntry[]>();
  #bytes = 0;
  #timer: NodeJS.Timeout | undefined;
  #commits: Promise<unknown> = Promise.resolve();

  /** Without `mayRead`, the caller may only push entries. `mayForward` lets them go on to another rule service. */
  constructor(service: RuleService, mayRead: boolean, mayForward: boolean) {
    this.#mayForward = mayForward;
    this.#service = service;
    this.#mayRead = mayRead;
  }

  /** Returns the number of messages, once all that they hold is committed. */
  async run(requests: AsyncIterable<IngestRequest>): Promise<number> {
    let received = 0;
    try {
      for await (const request of requests) {
        received++;
        await (request.token ? this.#addToEpoch(request) : this.#addPushed(request));
      }
      // A killed client looks like a clean end, so an epoch counts only once it is closed.
      if (this.#columns.length > 0) throw new CallError(grpc.status.INVALID_ARGUMENT, 'the epoch was not closed');
      await this.#commitPushed();
      return received;
    } finally {
      clearTimeout(this.#timer);
    }
  }

  async #addToEpoch({ dsName, token, columns, close }: IngestRequest): Promise<void> {
    if (!this.#mayRead) throw new CallError(grpc.status.PERMISSION_DENIED, 'this token may only push log entries');
    const session = this.#service.session(dsName);
    this.#bytes += columns.length;
    if (this.#bytes > MAX_EPOCH_BYTES) throw new CallError(grpc.status.RESOURCE_EXHAUSTED, 'the epoch is over 256 MiB');
    if (columns.length > 0) this.#columns.push(columns);
    if (!close) return;
    const batches = this.#columns.splice(0);
    let epoch: SentEpoch;
    try {
      epoch = { ...JSON.parse(close.summaryJson), entries: entriesOf(batches) };
    } catch (error) {
      throw new CallError(grpc.status.INVALID_ARGUMENT, `the epoch cannot be read: ${messageOf(error)}`);
    }
    await (this.#service.cluster?.readers.sharedSource(dsName) ?? session).commitEpoch(token, close.number, epoch);
    discard(batches);
  }

  async #addPushed({ dsName, logEntries }: IngestRequest): Promise<void> {
    const session = this.#service.session(dsName);
    await this.#commits;
    const waiting = this.#pushed.get(session) ?? [];
    for (const entry of logEntries) {
      waiting.push(entry);
      this.#bytes += weightOf(entry);
    }
    if (waiting.length > 0) this.#pushed.set(session, waiting);
    if (this.#bytes >= PUSH_BYTES) await this.#commitPushed();
    // A failure here is met by the next message, or by the end of the stream.
    else this.#timer ??= setTimeout(() => this.#commitPushed().catch(() => {}), PUSH_MILLIS);
  }

  #commitPushed(): Promise<unknown> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#bytes = 0;
    const cluster = this.#mayForward ? this.#service.cluster : undefined;
    const commits = [...this.#pushed].map(
      ([session, entries]) =>
        cluster?.forward(session.name, entries) ??
        session.commitPushed((job) => epochOfPushed(entries, job, Date.now())),
    );
    this.#pushed.clear();
    this.#commits = Promise.all([this.#commits, ...commits]).then(() => {});
    return this.#commits;
  }
}
