import { type GetRecordsOutput, type GetShardIteratorInput, Kinesis, type Shard } from '@aws-sdk/client-kinesis';
import { messageOf } from '@logbuddy/base';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { silenceSdkNotice } from '../../aws.ts';
import type { KinesisOptions } from './options.ts';

export type IteratorStart = Omit<GetShardIteratorInput, 'ShardId' | 'StreamName'>;

/** One stream's calls. A failure keeps AWS's name for it, and is not retried here. */
export class Stream {
  readonly name: string;
  /** As of the last `describe`. */
  retentionMillis = Infinity;
  closedShards = new Set<string>();
  #client: Kinesis;
  #sending: { abortSignal: AbortSignal };

  constructor(name: string, options: KinesisOptions, signal: AbortSignal) {
    const { 'kinesis.endpointUrl': endpoint, 'kinesis.awsAccessKeyId': accessKeyId } = options;
    const endpointRegion = /\bkinesis(?:-fips)?\.([a-z]+(?:-[a-z]+)+-\d+)\./.exec(endpoint ?? '')?.[1];
    silenceSdkNotice();
    this.name = name;
    this.#sending = { abortSignal: signal };
    this.#client = new Kinesis({
      endpoint,
      region: options['kinesis.region'] ?? options['kinesis.kinesisRegion'] ?? endpointRegion,
      credentials: accessKeyId ? { accessKeyId, secretAccessKey: options['kinesis.awsSecretKey']! } : undefined,
      maxAttempts: 1,
      // The default is HTTP/2, which only enhanced fan-out needs, and which proxies and emulators often lack.
      requestHandler: new NodeHttpHandler({
        connectionTimeout: 10_000,
        requestTimeout: 30_000,
        throwOnRequestTimeout: true,
      }),
    });
    signal.addEventListener('abort', () => this.#client.destroy());
  }

  async describe(): Promise<{ createdAt: number; shards: Shard[] }> {
    const StreamName = this.name;
    const { StreamDescriptionSummary: summary } = await this.#named(
      this.#client.describeStreamSummary({ StreamName }, this.#sending),
    );
    const shards: Shard[] = [];
    let NextToken: string | undefined;
    do {
      const page = await this.#named(
        this.#client.listShards(NextToken ? { NextToken } : { StreamName }, this.#sending),
      );
      shards.push(...(page.Shards ?? []));
      NextToken = page.NextToken;
    } while (NextToken);
    this.retentionMillis = summary!.RetentionPeriodHours! * 3_600_000;
    const closed = shards.filter((shard) => shard.SequenceNumberRange?.EndingSequenceNumber);
    this.closedShards = new Set(closed.map((shard) => shard.ShardId!));
    return { createdAt: summary!.StreamCreationTimestamp!.getTime(), shards };
  }

  /** Undefined where a closed shard has nothing from there on. */
  async iterator(ShardId: string, start: IteratorStart): Promise<string | undefined> {
    const input = { StreamName: this.name, ShardId, ...start };
    return (await this.#named(this.#client.getShardIterator(input, this.#sending))).ShardIterator;
  }

  records(ShardIterator: string, Limit: number): Promise<GetRecordsOutput> {
    return this.#named(this.#client.getRecords({ ShardIterator, Limit }, this.#sending));
  }

  #named<T>(call: Promise<T>): Promise<T> {
    return call.catch((error: Error) => {
      const { name } = error;
      const advice = /Region is missing/.test(error.message) ? '; set kinesis.region' : '';
      const reason = `${name.endsWith('Exception') ? `${name}: ` : ''}${messageOf(error)}${advice}`;
      throw Object.assign(new Error(`Kinesis stream "${this.name}": ${reason}`), { name });
    });
  }
}
