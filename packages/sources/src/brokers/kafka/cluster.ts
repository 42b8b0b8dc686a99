import { Fetcher } from './fetcher.ts';
import type { Api } from './kafkajs.ts';
import { byTopic, describeCode, Link } from './link.ts';
import type { KafkaOptions } from './options.ts';
import { type Address, splitName } from './selection.ts';

/** Metadata is reused for this long, so that partitions which fail together cause one request. */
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
  #longPollMillis: number;
  #signal: AbortSignal;
  #links = new Map<string, Link>();
  /** A fetch that waits for messages blocks its connection, so fetches have their own. */
  #fetchers = new Map<string, Fetcher>();
  #brokers: Address[] = [];
  #leaders = new Map<string, Address | undefined>();
  /** The broker that answered last. */
  #contact: Address | undefined;
  #refresh: { topics: Promise<Topic[]>; freshUntil: number } | undefined;

  /** With no `topics`, it fetches the metadata of every topic. */
  constructor(
    seeds: Address[],
    topics: string[] | undefined,
    options: KafkaOptions,
    longPollMillis: number,
    signal: AbortSignal,
  ) {
    this.#seeds = seeds;
    this.#topics = topics;
    this.#options = options;
    this.#longPollMillis = longPollMillis;
    this.#signal = signal;
  }

  refresh(): Promise<Topic[]> {
    if (this.#refresh && performance.now() < this.#refresh.freshUntil) return this.#refresh.topics;
    const refresh = { topics: this.#readMetadata(), freshUntil: Infinity };
    const settle = () => {
      refresh.freshUntil = performance.now() + FRESH_MILLIS;
    };
    refresh.topics.then(settle, settle);
    this.#refresh = refresh;
    return refresh.topics;
  }

  fetcherOf(topic: string, partition: number): Fetcher {
    const leader = this.#leaderOf(topic, partition);
    return cached(this.#fetchers, leader, () => new Fetcher(this.#newLink(leader), this.#longPollMillis, this.#signal));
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

  has(partition: string): boolean {
    return this.#leaders.has(partition);
  }

  /** A new connection, since a member that waits to join blocks its own. */
  async coordinatorOf(groupId: string): Promise<Link> {
    const found = await this.#askAny<{ errorCode: number; coordinator: Address }>('GroupCoordinator', { groupId });
    if (found.errorCode !== 0) throw new Error(describeCode(found.errorCode));
    return this.#newLink(found.coordinator);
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

  async #askAny<Answer>(api: Api, request: object): Promise<Answer> {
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

/** Returns the first error code, or 0. */
export async function commitOffsets(coordinator: Link, member: object, offsets: Map<string, number>): Promise<number> {
  const partitions = [...offsets].flatMap(([name, offset]) => {
    const [topic, partition] = splitName(name);
    return offset >= 0 ? { topic, partition, offset } : [];
  });
  if (partitions.length === 0) return 0;
  const request = { ...member, topics: byTopic(partitions) };
  const { responses } = await coordinator.send<PerPartition<object>>('OffsetCommit', request);
  return responses.flatMap(({ partitions }) => partitions).find(({ errorCode }) => errorCode !== 0)?.errorCode ?? 0;
}

function cached<T>(all: Map<string, T>, { host, port }: Address, make: () => T): T {
  const key = `${host}:${port}`;
  if (!all.has(key)) all.set(key, make());
  return all.get(key)!;
}
