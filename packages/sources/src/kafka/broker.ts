import { type Broker, type Demand, Expired, type Fetched, type Partition, type Survey } from '../broker/broker.ts';
import { piecesOf } from './batches.ts';
import { Cluster } from './cluster.ts';
import { describeCode } from './link.ts';
import type { KafkaOptions } from './platform.ts';
import { addressesOf, EARLIEST, LATEST, type Selection, selectionOf, startsOf } from './selection.ts';

const [OFFSET_OUT_OF_RANGE, UNKNOWN_TOPIC, LEADER_NOT_AVAILABLE] = [1, 3, 5];
/** Room for a batch of the size that brokers allow by default. */
const WHOLE_BATCH_BYTES = 2 << 20;

/** A position is the offset of the next message. No group is joined, so a restart waits for no rebalance. */
export class KafkaBroker implements Broker<number> {
  readonly surveyMillis = 5000;
  readonly lagUnit = 'messages';
  #options: KafkaOptions;
  #finite: boolean;
  #selection: Selection;
  #cluster: Cluster;
  #partitions = new Map<string, KafkaPartition>();

  constructor(servers: string, options: KafkaOptions, finite: boolean, signal: AbortSignal) {
    this.#options = options;
    this.#finite = finite;
    this.#selection = selectionOf(options);
    this.#cluster = new Cluster(addressesOf(servers), this.#selection.topics, options, signal);
  }

  async survey(): Promise<Survey<number>> {
    const { topics, assigned = [], has } = this.#selection;
    const startOf = startsOf(this.#options.startingOffsets);
    const found = new Map<string, KafkaPartition>();
    let waiting: string | undefined;
    for (const { topic, topicErrorCode: code, isInternal, partitionMetadata } of await this.#cluster.refresh()) {
      if (!topics && (isInternal || !has(topic, 0))) continue;
      if (code === UNKNOWN_TOPIC || code === LEADER_NOT_AVAILABLE) waiting ??= `there is no topic "${topic}" yet`;
      else if (code !== 0) throw new Error(`cannot read topic "${topic}": ${describeCode(code)}`);
      for (const { partitionId: id } of partitionMetadata) {
        if (!has(topic, id)) continue;
        const partition = new KafkaPartition(this.#cluster, topic, id, startOf(topic, id), this.#finite);
        found.set(partition.name, partition);
      }
    }
    const missing = assigned.find(([topic, id]) => !found.has(`${topic}-${id}`));
    if (missing) waiting ??= `topic "${missing[0]}" has no partition ${missing[1]}`;
    if (found.size === 0) waiting ??= `no topic matches ${this.#options.subscribePattern ?? topics}`;
    this.#partitions = found;
    return { partitions: [...found.values()], waiting };
  }

  /** The group's offsets are for the tools that watch lag. They are never read back. */
  async acknowledge(positions: ReadonlyMap<string, number>): Promise<void> {
    const groupId = this.#options['kafka.group.id'];
    const topics = new Map<string, { partition: number; offset: number }[]>();
    for (const [name, offset] of positions) {
      const known = this.#partitions.get(name);
      if (!known || offset < 0) continue;
      if (!topics.has(known.topic)) topics.set(known.topic, []);
      topics.get(known.topic)!.push({ partition: known.id, offset });
    }
    if (!groupId || topics.size === 0) return;
    await this.#cluster.commit(
      groupId,
      [...topics].map(([topic, partitions]) => ({ topic, partitions })),
    );
  }
}

class KafkaPartition implements Partition<number> {
  readonly name: string;
  readonly topic: string;
  readonly id: number;
  readonly fields: Record<string, string>;
  readonly beginning = EARLIEST;
  #cluster: Cluster;
  #start: number;
  #finite: boolean;
  #end: number | undefined;
  #starved = false;
  #failed = false;

  constructor(cluster: Cluster, topic: string, id: number, start: number, finite: boolean) {
    this.name = `${topic}-${id}`;
    this.topic = topic;
    this.id = id;
    this.fields = { _topic: topic, _partition: String(id) };
    this.#cluster = cluster;
    this.#start = start;
    this.#finite = finite;
  }

  async start(): Promise<number> {
    if (this.#start < 0) return this.#start === LATEST ? this.#offset(LATEST) : EARLIEST;
    const latest = await this.#offset(LATEST, true);
    if (this.#start <= latest) return this.#start;
    throw new Error(`startingOffsets puts ${this.name} at ${this.#start}, which is past its end at ${latest}`);
  }

  async fetch(offset: number, demand: Demand): Promise<Fetched<number>> {
    if (this.#failed) await this.#cluster.refresh();
    this.#failed = true;
    const fetched = await (offset === EARLIEST ? this.#findOldest() : this.#fetch(offset, demand));
    this.#failed = false;
    return fetched;
  }

  async #findOldest(): Promise<Fetched<number>> {
    return { pieces: [{ position: await this.#offset(EARLIEST), bytes: 0, lag: 0 }], behind: true, lag: 0 };
  }

  async #fetch(offset: number, { maxBytes, hurry }: Demand): Promise<Fetched<number>> {
    const { topic, id: partition, name } = this;
    const first = this.#starved;
    const want = { topic, partition, offset, hurry, first, maxBytes: first ? WHOLE_BATCH_BYTES : maxBytes };
    const answer = await this.#cluster.fetcherOf(topic, partition).fetch(want);
    if (answer?.errorCode === OFFSET_OUT_OF_RANGE) await this.#checkRange(offset);
    if (answer?.errorCode) throw new Error(`cannot read ${name}: ${describeCode(answer.errorCode)}`);
    if (answer && !(this.#finite && this.#end !== undefined)) this.#end = answer.end;
    const pieces = answer ? piecesOf(name, answer, offset, this.#end!) : [];
    const lag = Math.max(0, (this.#end ?? 0) - (pieces.at(-1)?.position ?? offset));
    const behind = lag > 0 || !answer;
    this.#starved = behind && pieces.length === 0;
    return { pieces, behind, lag };
  }

  /** A leader that has just taken over may refuse an offset that it soon has, so the refusal is checked. */
  async #checkRange(offset: number): Promise<void> {
    const [oldest, latest] = await Promise.all([this.#offset(EARLIEST), this.#offset(LATEST, true)]);
    if (offset < oldest) throw new Expired(`offsets ${offset} to ${oldest - 1} of ${this.name} expired unread`, oldest);
    if (offset <= latest) return;
    throw new Expired(
      `${this.name} was read to offset ${offset} and now ends at ${latest}: it was cut or made anew`,
      oldest,
    );
  }

  #offset(which: number, uncommitted?: boolean): Promise<number> {
    return this.#cluster.offsetOf(this.topic, this.id, which, uncommitted);
  }
}
