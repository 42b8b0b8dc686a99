import { discard, messageOf } from '@logbuddy/base';
import { entriesOf, type SentEpoch } from '@logbuddy/protocol';
import { grpc, type IngestRequest, ingestService, MAX_EPOCH_BYTES } from '@logbuddy/protocol/grpc';
import { Refusal } from '../refusal.ts';
import type { RuleService } from '../rule-service.ts';
import { CallError } from './call-error.ts';
import { Pushes } from './pushes.ts';
import { headOf } from './requests.ts';

/** One `ingest` stream: a reader's epoch, or a plain client's entries. Reading it slowly is the back-pressure. */
export class IngestCall {
  #service: RuleService;
  #mayRead: boolean;
  #pushes: Pushes;
  #columns: Buffer[] = [];
  #bytes = 0;

  /** Without `mayRead`, the caller may only push entries. `mayForward` lets them go on to another rule service. */
  constructor(service: RuleService, mayRead: boolean, mayForward: boolean) {
    this.#service = service;
    this.#mayRead = mayRead;
    this.#pushes = new Pushes(mayForward ? service.cluster : undefined);
  }

  /** Returns the number of requests, once all that they hold is committed. */
  async run(requests: AsyncIterable<Buffer>): Promise<number> {
    let received = 0;
    try {
      for await (const request of requests) {
        received++;
        const { dsName, isOfEpoch, entries } = headOf(request);
        if (isOfEpoch) await this.#addToEpoch(ingestService.ingest!.requestDeserialize(request));
        else await this.#pushes.add(this.#service.session(dsName), request, entries);
      }
      // A killed client looks like a clean end, so an epoch counts only once it is closed.
      if (this.#columns.length > 0) throw new Refusal('unreadable', 'the epoch was not closed');
      await this.#pushes.commit();
      return received;
    } finally {
      this.#pushes.close();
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
      throw new Refusal('unreadable', `the epoch cannot be read: ${messageOf(error)}`);
    }
    await (this.#service.cluster?.readers.sharedSource(dsName) ?? session).commitEpoch(token, close.number, epoch);
    discard(batches);
  }
}
