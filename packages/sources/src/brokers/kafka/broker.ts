import { messageOf } from '@logbuddy/base';
import type { SourceContext } from '../../source.ts';
import { type Broker, type Demand, Expired, type Fetched, type Partition, type Survey } from '../broker.ts';
import { piecesOf } from './batches.ts';
import { Cluster, commitOffsets } from './cluster.ts';
import { describeCode, type Link } from './link.ts';
import type { KafkaOptions } from './options.ts';
import { addressesOf, EARLIEST, LATEST, type Selection, selectionOf, startsOf } from './selection.ts';

const [OFFSET_OUT_OF_RANGE, UNKNOWN_TOPIC, LEADER_NOT_AVAILABLE] = [1, 3, 5];
/** Room for a batch of the size that brokers allow by default. */
const WHOLE_BATCH_BYTES = 2 << 20;
/** How long the broker keeps a fetch open while it has nothing. In a cluster the other readers wait for that answer. */
const LONG_POLL_MILLIS = { alone: 400, shared: 100 };

/** Finds a source's partitions in a Kafka cluster. A position is the offset of the next message. */
export class KafkaBroker implements Broker<number> {
  readonly surveyMillis = 5000;
  /** This and one long poll together are less than the disorder that a source allows by default. */
  readonly overdueMillis = 1000;
  readonly lagUnit = 'messages';
  readonly cluster: Cluster;
  #options: KafkaOptions;
  #finite: boolean;
  #selection: Selection;
  #coordinator: Link | undefined;

  constructor(
    servers: string,
    options: KafkaOptions,
    { finite, team }: Pick<SourceContext, 'finite' | 'team'>,
    signal: AbortSignal,
  ) {
    this.#options = options;
    this.#finite = finite;
    this.#selection = selectionOf(options);
    const longPollMillis = LONG_POLL_MILLIS[team ? 'shared' : 'alone'];
    this.cluster = new Cluster(addressesOf(servers), this.#selection.topics, options, longPollMillis, signal);
  }

  async survey(): Promise<Survey<number>> {
    const { topics, assigned = [], has } = this.#selection;
    const startOf = startsOf(this.#options.startingOffsets);
    const found = new Map<string, KafkaPartition>();
    let waiting: string | undefined;
    for (const { topic, topicErrorCode: code, isInternal, partitionMetadata } of await this.cluster.refresh()) {
      if (!topics && (isInternal || !has(topic, 0))) continue;
      if (code === UNKNOWN_TOPIC || code === LEADER_NOT_AVAILABLE) waiting ??= `there is no topic "${topic}" yet`;
      else if (code !== 0) throw new Error(`cannot read topic "${topic}": ${describeCode(code)}`);
      for (const { partitionId: id } of partitionMetadata) {
        if (!has(topic, id)) continue;
        const partition = new KafkaPartition(this.cluster, topic, id, startOf(topic, id), this.#finite);
        found.set(partition.name, partition);
      }
    }
    const missing = assigned.find(([topic, id]) => !found.has(`${topic}-${id}`));
    if (missing) waiting ??= `topic "${missing[0]}" has no partition ${missing[1]}`;
    if (found.size === 0) waiting ??= `no topic matches ${this.#options.subscribePattern ?? topics}`;
    return { partitions: [...found.values()], waiting };
  }

  /** Stores offsets under the group without joining it. They are for tools that watch lag, and are never read back. */
  async acknowledge(positions: ReadonlyMap<string, number>): Promise<void> {
    const groupId = this.#options['kafka.group.id'];
    const known = new Map([...positions].filter(([name]) => this.cluster.has(name)));
    if (!groupId || known.size === 0) return;
    try {
      this.#coordinator ??= await this.cluster.coordinatorOf(groupId);
      const code = await commitOffsets(this.#coordinator, { groupId, groupGenerationId: -1, memberId: '' }, known);
      if (code !== 0) throw new Error(describeCode(code));
    } catch (error) {
      this.#coordinator?.close();
      this.#coordinator = undefined;
      const what = `kafka.group.id "${groupId}", which no other consumer may use`;
      throw new Error(`cannot store offsets under ${what}: ${messageOf(error)}`);
    }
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
  /** The last answer had no whole batch, though the partition has one. */
  #starved = false;
  /** The last fetch failed, so the leader and the end may have changed. */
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
    try {
      const fetched = await (offset === EARLIEST ? this.#findOldest() : this.#fetch(offset, demand));
      this.#failed = false;
      return fetched;
    } catch (error) {
      this.#failed = true;
      throw error;
    }
  }

  async #findOldest(): Promise<Fetched<number>> {
    return { pieces: [{ position: await this.#offset(EARLIEST), bytes: 0, lag: 0 }], behind: true, lag: 0 };
  }

  async #fetch(offset: number, { maxBytes, hurry }: Demand): Promise<Fetched<number>> {
    const { topic, id: partition, name } = this;
    const first = this.#starved;
    const backlog = !this.#failed && offset < (this.#end ?? 0);
    const want = { topic, partition, offset, hurry, first, backlog, maxBytes: first ? WHOLE_BATCH_BYTES : maxBytes };
    const answer = await this.#cluster.fetcherOf(topic, partition).fetch(want);
    if (answer?.errorCode === OFFSET_OUT_OF_RANGE) await this.#checkRange(offset);
    if (answer?.errorCode) throw new Error(`cannot read ${name}: ${describeCode(answer.errorCode)}`);
    if (answer && !(this.#finite && this.#end !== undefined)) this.#end = answer.end;
    const pieces = answer ? piecesOf(name, answer, offset, this.#end!) : [];
    const lag = Math.max(0, (this.#end ?? 0) - (pieces.at(-1)?.position ?? offset));
    const behind = lag > 0 || !answer;
    this.#starved = behind && pieces.length === 0;
    return { pieces, behind, lag, unfinished: answer?.unfinished };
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
