import { Duration, parseInstant, type Static, Strict, Type } from '@logbuddy/base';
import { checkUrl } from '../../addresses.ts';
import { OptionFaults, type Refused, Text, unused } from '../../options.ts';
import type { Platform } from '../../source.ts';

/** Options of Spark's connector that change only how it goes about it. */
const TUNING = `consumerType consumerName maxFetchRecordsPerShard maxFetchTimePerShardSec describeShardInterval
  minBatchesToRetain checkNewRecordThreads metadataCommitterType metadataPath metadataNumRetries metadataRetryIntervalsMs
  metadataMaxRetryIntervalMs clientNumRetries clientRetryIntervalsMs clientMaxRetryIntervalMs dynamodb.tableName
  subscribeToShard.timeoutSec subscribeToShard.maxRetries getRecords.numberOfRecordsPerFetch`
  .split(/\s+/)
  .map((name) => `kinesis.${name}`);

const ROLE = { advice: 'name the role in an AWS profile, and set AWS_PROFILE' };
const CHAIN = { advice: 'credentials come from the AWS credential chain' };
const REFUSED: Refused = {
  'kinesis.stsRoleArn': ROLE,
  'kinesis.stsSessionName': ROLE,
  'kinesis.stsEndpointUrl': ROLE,
  'kinesis.credentialProviderClass': CHAIN,
  'kinesis.credentialProviderParam': CHAIN,
};

const options = Strict({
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

/** A number is a time. */
export function startOf(options: KinesisOptions): 'latest' | 'earliest' | number {
  const text = (options['kinesis.startingPosition'] ?? options.startingOffsets ?? 'latest').trim().toUpperCase();
  if (text === 'LATEST') return 'latest';
  if (text === 'EARLIEST' || text === 'TRIM_HORIZON') return 'earliest';
  const time = parseInstant(/^AT_TIMESTAMP\s+(.*)/.exec(text)?.[1] ?? '');
  if (time !== undefined) return time;
  throw new Error('the start must be LATEST, TRIM_HORIZON, EARLIEST, or such as "AT_TIMESTAMP 2026-03-01T10:00:00Z"');
}

export const kinesis: Platform<KinesisOptions> = {
  capabilities: { rereadable: true },
  options,

  prepare(info) {
    const { options } = info;
    const faults = new OptionFaults(info, REFUSED);
    faults.locate('kinesis.streamName', 'the name of a stream', (name) => {
      if (!/^[\w.-]{1,128}$/.test(name)) throw new Error(`"${name}" is not the name of a stream`);
    });
    const endpoint = options['kinesis.endpointUrl'];
    if (endpoint) faults.check('kinesis.endpointUrl', () => checkUrl(endpoint, ['https', 'http']));
    const start = options['kinesis.startingPosition'] ? 'kinesis.startingPosition' : 'startingOffsets';
    faults.check(start, () => startOf(options));
    if (options['kinesis.startingPosition'] && options.startingOffsets) {
      faults.add('startingOffsets', 'give only one of startingOffsets and kinesis.startingPosition');
    }
    if (!options['kinesis.awsAccessKeyId'] !== !options['kinesis.awsSecretKey']) {
      faults.add('kinesis.awsAccessKeyId', 'kinesis.awsAccessKeyId and kinesis.awsSecretKey go together');
    }
    return faults.found;
  },

  async open({ location, options }, context) {
    const [{ brokerSource }, { KinesisBroker }] = await Promise.all([import('../source.ts'), import('./broker.ts')]);
    const settings = {
      connect: (signal: AbortSignal) => new KinesisBroker(location!, options, context.finite, signal),
      failOnDataLoss: options.failOnDataLoss || options['kinesis.failOnDataLoss'],
      // AWS answers a bad signature with the request's headers.
      secrets: [options['kinesis.awsSecretKey'], process.env.AWS_SECRET_ACCESS_KEY, process.env.AWS_SESSION_TOKEN],
    };
    return brokerSource(settings, context);
  },
};
