import { setMaxListeners } from 'node:events';
import { Bell, type Json, Losses, pause } from '@logbuddy/base';
import type { Chunk, Poll, SourceContext } from '../source.ts';
import { Acknowledger } from './acknowledger.ts';
import type { Broker, BrokerSettings, Group, Partition } from './broker.ts';
import { FailureStreak } from './failure-streak.ts';
import { Feed, type FeedSettings } from './feed.ts';
import { Messages } from './messages.ts';

/** The buffers of all partitions share `total`, within these limits for each. */
const ROOM = { total: 32 << 20, least: 128 << 10, most: 1 << 20 };
/** The longest that one read waits. Its empty chunk then keeps the part's place in the merge, and lets the epoch close. */
const WAIT_MILLIS = 250;
const OVERDUE_MILLIS = 3000;
const HANDOVER_MILLIS = 60;
const WAITING_SURVEY_MILLIS = 1000;
const LAST_ACKNOWLEDGEMENT_MILLIS = 1000;

/** Reads a broker from one `seek` to the next. It finds the partitions, and runs a feed for each that can be read. */
export class Subscription<Position extends Json> {
  #broker: Broker<Position>;
  #feedSettings: FeedSettings;
  #group: Group<Position> | undefined;
  #share: Set<string> | undefined;
  #losses = new Losses();
  #closing = new AbortController();
  #partitions = new Map<string, Partition<Position>>();
  #feeds = new Map<string, Feed<Position>>();
  /** Where each feed started or stopped. A partition that a survey misses keeps its position: it may be back. */
  #positions = new Map<string, Position>();
  /** For each partition that has ended, the number of the first survey that is sure to have its children. */
  #ended = new Map<string, number>();
  #surveys = { begun: 0, done: 0, trouble: new FailureStreak(), bell: new Bell() };
  #waiting: string | undefined;
  #acknowledger: Acknowledger<Position> | undefined;
  #started: ReadonlyMap<string, Position> = new Map();

  constructor({ connect, group, failOnDataLoss }: BrokerSettings<Position>, { finite, wake, team }: SourceContext) {
    this.#group = group;
    this.#share = team && new Set(team.share().parts);
    setMaxListeners(0, this.#closing.signal);
    this.#broker = connect(this.#closing.signal);
    const room = () => Math.max(ROOM.least, Math.min(ROOM.most, Math.floor(ROOM.total / this.#partitions.size)));
    const { overdueMillis = OVERDUE_MILLIS } = this.#broker;
    this.#feedSettings = { finite, failOnDataLoss, overdueMillis, messages: new Messages(), room, wake };
  }

  async start(committed: ReadonlyMap<string, Position> | undefined): Promise<ReadonlyMap<string, Position>> {
    this.#positions = new Map(committed);
    const all = await this.#survey();
    // A first start includes other readers' partitions: one with no position would later be read from its beginning.
    if (!committed) {
      const starts = all.map(async (partition) => [partition.name, await partition.start()] as const);
      this.#positions = new Map(await Promise.all(starts));
    }
    this.#started = new Map(this.#positions);
    if (!this.#feedSettings.finite) void this.#keepSurveying();
    return this.#started;
  }

  poll(): Poll {
    this.#arrange();
    const poll: Poll = { parts: [], lag: 0, lagUnit: this.#broker.lagUnit, waiting: this.#waiting };
    for (const [name, feed] of this.#feeds) {
      if (feed.ready || feed.awaited) poll.parts.push(name);
      if (feed.unfinished) poll.unfinished = [...(poll.unfinished ?? []), name];
      poll.lag = this.#broker.lagUnit === 'millis' ? Math.max(poll.lag, feed.lag) : poll.lag + feed.lag;
      poll.error ??= feed.error;
    }
    poll.error ??= this.#surveys.trouble.reason ?? this.#acknowledger?.trouble.reason;
    if (this.#share && this.#feeds.size === this.#share.size)
      poll.knownAt = [...this.#feeds.values()].reduce((at, feed) => Math.min(at, feed.knownAt), performance.now());
    return poll;
  }

  async read(name: string, maxBytes: number): Promise<Chunk | undefined> {
    const feed = this.#feeds.get(name);
    if (!feed) return undefined;
    if (feed.over) return this.#handOver(feed);
    await feed.wait(WAIT_MILLIS);
    const chunk = feed.ready || feed.awaited ? feed.take(maxBytes) : undefined;
    if (chunk?.lost) chunk.lost = this.#losses.add(name, chunk.lost);
    return chunk;
  }

  committed(positions: ReadonlyMap<string, Position>): void {
    // A crash may have come between the last commit and its acknowledgement.
    const all = new Map([...this.#started, ...positions]);
    this.#started = new Map();
    const { acknowledge } = this.#broker;
    if (this.#group) this.#group.acknowledge(all);
    else if (acknowledge) {
      this.#acknowledger ??= new Acknowledger(acknowledge.bind(this.#broker));
      this.#acknowledger.add(all);
    }
  }

  async close(): Promise<void> {
    for (const feed of this.#feeds.values()) feed.close();
    const { signal } = this.#closing;
    await Promise.race([this.#acknowledger?.close(), pause(LAST_ACKNOWLEDGEMENT_MILLIS, signal)]);
    this.#closing.abort();
  }

  /** A partition that has ended keeps its place in the merge until a poll has named its children. */
  async #handOver(feed: Feed<Position>): Promise<Chunk | undefined> {
    const { name, endsAt } = feed.partition;
    if (!endsAt?.(feed.position)) return undefined;
    if (!this.#ended.has(name)) {
      this.#ended.set(name, this.#feedSettings.finite ? 0 : this.#surveys.begun + 1);
      this.#surveys.bell.ring();
    }
    await pause(HANDOVER_MILLIS, this.#closing.signal);
    return feed.take(0);
  }

  /** Closes the feeds that are done, and opens those that are due. */
  #arrange(): void {
    for (const [name, feed] of this.#feeds) {
      const { gone } = feed.partition;
      const isOver = gone ? feed.over : (this.#ended.get(name) ?? Infinity) <= this.#surveys.done;
      const listed = this.#partitions.get(name);
      if (!isOver && (feed.ready || (listed && listed.gone === gone))) continue;
      feed.close();
      this.#feeds.delete(name);
      this.#ended.delete(name);
      this.#positions.set(name, feed.position);
      if (gone && isOver) for (const map of [this.#positions, this.#partitions]) map.delete(name);
    }
    for (const [name, partition] of this.#partitions) {
      if (this.#feeds.has(name) || (!partition.gone && this.#isRead(name))) continue;
      if (partition.parents?.some((parent) => this.#partitions.has(parent) && !this.#isRead(parent))) continue;
      this.#feeds.set(name, new Feed(partition, this.#positions.get(name), this.#feedSettings));
    }
  }

  #isRead(name: string): boolean {
    const position = this.#positions.get(name);
    return position !== undefined && this.#partitions.get(name)!.endsAt?.(position) === true;
  }

  async #survey(): Promise<Partition<Position>[]> {
    const number = ++this.#surveys.begun;
    const known = new Set([...this.#positions.keys(), ...this.#feeds.keys()]);
    const { partitions, waiting } = await this.#broker.survey([...known]);
    // One that was forgotten while the survey was on its way must not come back.
    const current = partitions.filter(({ name, gone }) => !gone || this.#positions.has(name) || this.#feeds.has(name));
    this.#partitions = new Map(
      current.filter(({ name }) => this.#share?.has(name) ?? true).map((partition) => [partition.name, partition]),
    );
    this.#waiting = waiting;
    this.#surveys.done = number;
    return current;
  }

  async #keepSurveying(): Promise<void> {
    const { signal } = this.#closing;
    const { trouble, bell } = this.#surveys;
    for (let retryMillis: number | undefined; ; ) {
      await bell.wait(retryMillis ?? (this.#waiting ? WAITING_SURVEY_MILLIS : this.#broker.surveyMillis), signal);
      if (signal.aborted) return;
      const triedAt = performance.now();
      retryMillis = await this.#survey().then(
        () => void trouble.clear(),
        (error) => trouble.failed(error, triedAt),
      );
      // The next poll starts reading any new partition.
      this.#feedSettings.wake();
    }
  }
}
