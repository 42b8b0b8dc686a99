// The options of a KINESIS source.
import { Duration, parseInstant, type Static, Strict, Type } from '@logbuddy/base';
import { type Refused, Text, unused } from '../../options.ts';

/** Options of Spark's connector that change only how it goes about it. */
const TUNING = `consumerType consumerName maxFetchRecordsPerShard maxFetchTimePerShardSec describeShardInterval
  minBatchesToRetain checkNewRecordThreads metadataCommitterType metadataPath metadataNumRetries metadataRetryIntervalsMs
  metadataMaxRetryIntervalMs clientNumRetries clientRetryIntervalsMs clientMaxRetryIntervalMs dynamodb.tableName
  subscribeToShard.timeoutSec subscribeToShard.maxRetries getRecords.numberOfRecordsPerFetch`
  .split(/\s+/)
  .map((name) => `kinesis.${name}`);

const ROLE = { advice: 'name the role in an AWS profile, and set AWS_PROFILE' };
const CHAIN = { advice: 'credentials come from the AWS credential chain' };
export const REFUSED: Refused = {
  'kinesis.stsRoleArn': ROLE,
  'kinesis.stsSessionName': ROLE,
  'kinesis.stsEndpointUrl': ROLE,
  'kinesis.credentialProviderClass': CHAIN,
  'kinesis.credentialProviderParam': CHAIN,
};

export const options = Strict({
  ...unused([...TUNING, ...Object.keys(REFUSED)]),
  'kinesis.streamName': Text(),
  'kinesis.region': Text(),
  'kinesis.kinesisRegion': Text(),
  'kinesis.endpointUrl': Text(),
  'kinesis.startingPosition': Text(),
  startingOffsets: Text(),
  'kinesis.failOnDataLoss': Type.Boolean({ default: false }),
  failOnDataLoss: Type.Boolean({ default: false }),
  'kinesis.awsAccessKeyId': Text(),
  'kinesis.awsSecretKey': Text(),
  'kinesis.getRecords.fetchIntervalMs': Duration({ default: 1000, least: 200 }),
});

export type KinesisOptions = Static<typeof options>;

/** Where to start. A number stands for a time. */
export function startOf(options: KinesisOptions): 'latest' | 'earliest' | number {
  const text = (options['kinesis.startingPosition'] ?? options.startingOffsets ?? 'latest').trim().toUpperCase();
  if (text === 'LATEST') return 'latest';
  if (text === 'EARLIEST' || text === 'TRIM_HORIZON') return 'earliest';
  const time = parseInstant(/^AT_TIMESTAMP\s+(.*)/.exec(text)?.[1] ?? '');
  if (time !== undefined) return time;
  throw new Error('the start must be LATEST, TRIM_HORIZON, EARLIEST, or such as "AT_TIMESTAMP 2026-03-01T10:00:00Z"');
}
