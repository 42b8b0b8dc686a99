import { discard } from '@logbuddy/base';
import type { FedEpoch, FeedAnswer } from '@logbuddy/protocol';
import type { FeedRequest, FeedResponse, grpc } from '@logbuddy/protocol/grpc';

type Call = grpc.ClientDuplexStream<FeedRequest, FeedResponse>;

/** A message is sent at once when its entries reach this many bytes. */
const MESSAGE_BYTES = 512 << 10;

/**
 * The one long-lived stream on which all of an ingest service's sources send their epochs to a rule service. The epochs
 * of one turn of the event loop travel in one message.
 */
export class Feed {
  readonly #connect: () => Call;
  readonly #explain: (error?: grpc.ServiceError) => string;
  #call: Call | undefined;
  /** By token. */
  readonly #listeners = new Map<string, (answer: FeedAnswer) => void>();
  #epochs: FedEpoch[] = [];
  #columns: Buffer[] = [];
  #bytes = 0;
  #isDue = false;

  /** `explain` words the error with which the stream has ended. */
  constructor(connect: () => Call, explain: (error?: grpc.ServiceError) => string) {
    this.#connect = connect;
    this.#explain = explain;
  }

  /** Gives `listener` the answers for a token, until the returned function is called. A broken stream is a failure. */
  listen(token: string, listener: (answer: FeedAnswer) => void): () => void {
    this.#listeners.set(token, listener);
    return () => this.#listeners.delete(token);
  }

  /** The batches' memory is freed once they are written, so the caller must not use them again. */
  send(epoch: FedEpoch, batches: Buffer[]): void {
    for (const batch of batches) {
      if (this.#bytes >= MESSAGE_BYTES) this.#flush(false);
      this.#columns.push(batch);
      this.#bytes += batch.length;
    }
    this.#epochs.push(epoch);
    if (this.#isDue) return;
    this.#isDue = true;
    setImmediate(() => this.#flush(true));
  }

  close(): void {
    this.#call?.cancel();
  }

  #flush(isDue: boolean): void {
    if (isDue) this.#isDue = false;
    if (this.#epochs.length + this.#columns.length === 0) return;
    const columns = this.#columns;
    this.#call ??= this.#open();
    this.#call.write({ epochsJson: JSON.stringify(this.#epochs), columns }, () => discard(columns));
    [this.#epochs, this.#columns, this.#bytes] = [[], [], 0];
  }

  #open(): Call {
    const call = this.#connect();
    const end = (error?: grpc.ServiceError) => {
      if (this.#call !== call) return;
      this.#call = undefined;
      [this.#epochs, this.#columns, this.#bytes] = [[], [], 0];
      const failure = { message: this.#explain(error), isStale: false };
      for (const [token, listener] of [...this.#listeners]) listener({ token, failure });
    };
    call.on('data', ({ answersJson }: FeedResponse) => {
      for (const answer of JSON.parse(answersJson) as FeedAnswer[]) this.#listeners.get(answer.token)?.(answer);
    });
    return call.on('error', end).on('end', end);
  }
}
