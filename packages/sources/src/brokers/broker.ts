// What Kafka, Pulsar and Kinesis each supply. `brokerSource` does the rest: buffers, retries, losses and their order.
import type { Json } from '@logbuddy/base';
import type { Membership } from '../source.ts';
import type { Fields, Messages } from './messages.ts';

/** The smallest unit that has a position of its own, such as a record batch. It stays packed until it is read. */
export interface Piece<Position> {
  /** Where the partition goes on after it. */
  position: Position;
  /** The memory that it holds. */
  bytes: number;
  /** The partition's lag while this is the next piece. */
  lag: number;
  /** Absent where only the position moves. */
  unpack?(into: Messages): void;
}

export interface Fetched<Position> {
  pieces: Piece<Position>[];
  /** The broker has more messages after these. With `finite`, only those that it had at the start count. */
  behind: boolean;
  /** The partition's lag after these pieces. */
  lag: number;
  /** The partition also has messages that cannot be read yet, such as those behind an open transaction. */
  unfinished?: boolean;
}

export interface Demand {
  maxBytes: number;
  /** The merge may be waiting for the answer, so it must come at once, even if it is empty. */
  hurry: boolean;
}

/** What `fetch` throws where the broker no longer has what follows the position. */
export class Expired<Position> extends Error {
  readonly oldest: Position;

  constructor(message: string, oldest: Position) {
    super(message);
    this.oldest = oldest;
  }
}

export interface Partition<Position extends Json> {
  name: string;
  fields: Fields;
  /** The position of the oldest message, whichever that is. */
  beginning: Position;
  /** It is read only after these have been read to their end. */
  parents?: string[];
  /** It is no longer on the broker, so its position is dropped at its end. */
  gone?: boolean;
  /** The configured position for the source's very first start. */
  start(): Promise<Position>;
  /**
   * What follows `from`, which is where the last call ended. Calls do not overlap, and a failed one is made again.
   * With nothing new it answers within about a second, and no sooner than the broker may be asked again.
   */
  fetch(from: Position, demand: Demand): Promise<Fetched<Position>>;
  /** Nothing will ever follow this position. */
  endsAt?(position: Position): boolean;
  /** Lets go of what `fetch` holds open. */
  release?(): void;
}

export interface Survey<Position extends Json> {
  partitions: Partition<Position>[];
  /** Names a topic or stream that is not there. */
  waiting?: string;
}

export interface Broker<Position extends Json> {
  /** How often to look for new partitions. */
  surveyMillis: number;
  /** A partition whose answer takes longer may be behind. The default is 3 s. */
  overdueMillis?: number;
  /** Lags in messages add up. Of lags in time, the greatest counts. */
  lagUnit: 'messages' | 'millis';
  /** The partitions to read now. `known` names those that have a position. */
  survey(known: string[]): Promise<Survey<Position>>;
  /** Tells the broker what is committed. */
  acknowledge?(positions: ReadonlyMap<string, Position>): Promise<void>;
}

/** The consumer group of a cluster's readers. It outlives each `seek`, and takes the place of `Broker.acknowledge`. */
export interface Group<Position> extends Membership {
  acknowledge(positions: ReadonlyMap<string, Position>): void;
  close(): Promise<void>;
}

export interface BrokerSettings<Position extends Json> {
  /** A new client. It connects when it is used, and ends its calls and connections when `signal` is aborted. */
  connect(signal: AbortSignal): Broker<Position>;
  group?: Group<Position>;
  failOnDataLoss: boolean;
  /** Kept out of every message: a server may echo them. */
  secrets: (string | undefined)[];
}
