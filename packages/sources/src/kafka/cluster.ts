import { Fetcher } from './fetcher.ts';
import { describeCode, Link } from './link.ts';
import type { KafkaOptions } from './platform.ts';
import type { Address } from './selection.ts';

/** After a failure, partitions share one look at who leads them. */
const FRESH_MILLIS = 100;

export interface Topic {
  topic: string;
  topicErrorCode: number;
  isInternal: boolean;
  partitionMetadata: { partitionId: number; leader: number }[];
}

interface Metadata {
  brokers: (Address & { nodeId: number })[];
  topicMetadata: Topic[];
}

type PerPartition<T> = { responses: { topic: string; partitions: (T & { errorCode: number })[] }[] };

/** Knows which broker leads each partition, and asks the right one. */
export class Cluster {
  #seeds: Address[];
  #topics: string[] | undefined;
  #options: KafkaOptions;
  #signal: AbortSignal;
  #links = new Map<string, Link>();
  /** A fetch that waits for messages blocks its connection, so fetches have their own. */
  #fetchers = new Map<string, Fetcher>();
  #brokers: Address[] = [];
  #leaders = new Map<string, Address | undefined>();
  /** The broker that answered last. */
  #contact: Address | undefined;
  #refresh: { topics: Promise<Topic[]>; freshUntil: number } | undefined;

  /** With no `topics`, it knows all. */
  constructor(seeds: Address[], topics: string[] | undefined, options: KafkaOptions, signal: AbortSignal) {
    this.#seeds = seeds;
    this.#topics = topics;
    this.#options = options;
    this.#signal = signal;
  }

  refresh(): Promise<Topic[]> {
    if (this.#refresh && Date.now() < this.#refresh.freshUntil) return this.#refresh.topics;
    const refresh = { topics: this.#readMetadata(), freshUntil: Infinity };
    const settle = () => {
      refresh.freshUntil = Date.now() + FRESH_MILLIS;
    };
    refresh.topics.then(settle, settle);
    this.#refresh = refresh;
    return refresh.topics;
  }

  fetcherOf(topic: string, partition: number): Fetcher {
    const leader = this.#leaderOf(topic, partition);
    return cached(this.#fetchers, leader, () => new Fetcher(this.#newLink(leader), this.#signal));
  }

  /** The offset of `EARLIEST` or `LATEST`. With `uncommitted`, the latter lies past any open transaction. */
  async offsetOf(topic: string, partition: number, which: number, uncommitted = false): Promise<number> {
    const request = {
      isolationLevel: uncommitted ? 0 : 1,
      topics: [{ topic, partitions: [{ partition, timestamp: which }] }],
    };
    const link = this.#linkTo(this.#leaderOf(topic, partition));
    const { responses } = await link.send<PerPartition<{ offset: string }>>('ListOffsets', request);
    const { errorCode, offset } = responses[0]!.partitions[0]!;
    if (errorCode !== 0) throw new Error(`cannot read ${topic}-${partition}: ${describeCode(errorCode)}`);
    return Number(offset);
  }

  /** Stores offsets under a group without joining it. */
  async commit(groupId: string, topics: { topic: string; partitions: { partition: number; offset: number }[] }[]) {
    const found = await this.#askAny<{ errorCode: number; coordinator: Address }>('GroupCoordinator', { groupId });
    let code = found.errorCode;
    if (code === 0) {
      const request = { groupId, groupGenerationId: -1, memberId: '', topics };
      const { responses } = await this.#linkTo(found.coordinator).send<PerPartition<object>>('OffsetCommit', request);
      code = responses.flatMap(({ partitions }) => partitions).find(({ errorCode }) => errorCode !== 0)?.errorCode ?? 0;
    }
    if (code === 0) return;
    throw new Error(
      `cannot store offsets under kafka.group.id "${groupId}", which no other consumer may use: ${describeCode(code)}`,
    );
  }

  async #readMetadata(): Promise<Topic[]> {
    const request = { topics: this.#topics ?? [], allowAutoTopicCreation: false };
    const { brokers, topicMetadata } = await this.#askAny<Metadata>('Metadata', request);
    const byId = new Map(brokers.map((broker) => [broker.nodeId, broker]));
    this.#brokers = brokers;
    this.#leaders.clear();
    for (const { topic, partitionMetadata } of topicMetadata) {
      for (const { partitionId, leader } of partitionMetadata)
        this.#leaders.set(`${topic}-${partitionId}`, byId.get(leader));
    }
    return topicMetadata;
  }

  async #askAny<Answer>(api: string, request: object): Promise<Answer> {
    const addresses = [...(this.#contact ? [this.#contact] : []), ...this.#seeds, ...this.#brokers];
    let failure: unknown;
    for (const [link, address] of new Map(addresses.map((address) => [this.#linkTo(address), address]))) {
      try {
        const answer = await link.send<Answer>(api, request);
        this.#contact = address;
        return answer;
      } catch (error) {
        failure ??= error;
      }
    }
    throw failure;
  }

  #leaderOf(topic: string, partition: number): Address {
    const leader = this.#leaders.get(`${topic}-${partition}`);
    if (!leader) throw new Error(`${topic}-${partition} has no leader`);
    return leader;
  }

  #linkTo(address: Address): Link {
    return cached(this.#links, address, () => this.#newLink(address));
  }

  #newLink(address: Address): Link {
    return new Link(address, this.#options, this.#signal);
  }
}

function cached<T>(all: Map<string, T>, { host, port }: Address, make: () => T): T {
  const key = `${host}:${port}`;
  if (!all.has(key)) all.set(key, make());
  return all.get(key)!;
}
