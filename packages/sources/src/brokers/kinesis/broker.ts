import { type Broker, Expired, type Partition, type Survey } from '../broker.ts';
import { type KinesisOptions, startOf } from './options.ts';
import { Shard, type ShardPosition, type ShardSettings } from './shard.ts';
import { Stream } from './stream.ts';

/** Lists a stream's shards. A part is named `stream/creation time/shard`, since a stream that is made anew has the same shard ids. */
export class KinesisBroker implements Broker<ShardPosition> {
  /** The end of a shard triggers a survey at once, so the regular ones only have to find expired shards. */
  readonly surveyMillis = 60_000;
  readonly lagUnit = 'millis';
  #stream: Stream;
  #settings: ShardSettings;

  constructor(name: string, options: KinesisOptions, finite: boolean, signal: AbortSignal) {
    this.#stream = new Stream(name, options, signal);
    const idleMillis = options['kinesis.getRecords.fetchIntervalMs'];
    this.#settings = { start: startOf(options), idleMillis, until: finite ? Date.now() : Infinity, signal };
  }

  async survey(known: string[]): Promise<Survey<ShardPosition>> {
    const stream = this.#stream;
    const found = await stream.describe().catch((error: Error) => {
      // The second is a stream that is still being made.
      if (error.name !== 'ResourceNotFoundException' && error.name !== 'ResourceInUseException') throw error;
    });
    if (!found?.shards.length) return { partitions: [], waiting: `there is no stream "${stream.name}" yet` };
    const nameOf = (id: string) => `${stream.name}/${found.createdAt}/${id}`;
    const shards = found.shards.map(({ ShardId: id, ParentShardId, AdjacentParentShardId }) => {
      const parents = [ParentShardId, AdjacentParentShardId].flatMap((parent) => (parent ? [nameOf(parent)] : []));
      return new Shard(stream, id!, nameOf(id!), parents, this.#settings);
    });
    const listed = new Set(shards.map(({ name }) => name));
    const gone = known.filter((name) => name.startsWith(`${stream.name}/`) && !listed.has(name));
    return { partitions: [...shards, ...gone.map(goneShard)] };
  }
}

function goneShard(name: string): Partition<ShardPosition> {
  const [stream, , id] = name.split('/');
  const ended: ShardPosition = { ended: true };
  return {
    name,
    gone: true,
    fields: {},
    beginning: ended,
    start: async () => ended,
    endsAt: (position) => position.ended === true,
    async fetch(from) {
      if (from.ended) return { pieces: [], behind: false, lag: 0 };
      throw new Expired(`${id} of stream "${stream}" was gone before it had been read to its end`, ended);
    },
  };
}
