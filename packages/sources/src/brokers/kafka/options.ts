// A Kafka source's options, under the names that Spark's connector and the Java client give them.
import { FilePath, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { NO_END, type Refused, Text, unused } from '../../options.ts';

/** Options that change only how Spark or the Java client goes about it. */
const TUNING = [
  ...`maxOffsetsPerTrigger minOffsetsPerTrigger maxTriggerDelay minPartitions maxRecordsPerPartition groupIdPrefix
    includeHeaders kafkaConsumer.pollTimeoutMs fetchOffset.numRetries fetchOffset.retryIntervalMs
    startingOffsetsByTimestampStrategy`.split(/\s+/),
  ...`fetch.min.bytes fetch.max.bytes fetch.max.wait.ms max.partition.fetch.bytes max.poll.records max.poll.interval.ms
    session.timeout.ms heartbeat.interval.ms request.timeout.ms default.api.timeout.ms metadata.max.age.ms
    connections.max.idle.ms receive.buffer.bytes send.buffer.bytes reconnect.backoff.ms reconnect.backoff.max.ms
    retry.backoff.ms client.rack client.dns.lookup check.crcs ssl.protocol ssl.enabled.protocols
    ssl.truststore.password`
    .split(/\s+/)
    .map((name) => `kafka.${name}`),
];

const START = { advice: 'use startingOffsets' };
export const REFUSED: Refused = {
  startingTimestamp: START,
  startingOffsetsByTimestamp: START,
  'kafka.auto.offset.reset': START,
  endingOffsets: { ...NO_END, harmless: 'latest' },
  endingTimestamp: NO_END,
  endingOffsetsByTimestamp: NO_END,
  'kafka.isolation.level': { harmless: 'read_committed', advice: 'aborted transactions are never read' },
  'kafka.enable.auto.commit': { harmless: 'false', advice: 'kafka.group.id is told each committed position' },
  'kafka.allow.auto.create.topics': { harmless: 'false', advice: 'a missing topic is waited for' },
};

export const options = Strict({
  ...unused([...TUNING, ...Object.keys(REFUSED)]),
  'kafka.bootstrap.servers': Text(),
  subscribe: Text(),
  subscribePattern: Text(),
  assign: Type.Optional(Type.Unknown()),
  startingOffsets: Type.Unknown({ default: 'latest' }),
  failOnDataLoss: Type.Boolean({ default: false }),
  'kafka.group.id': Text(),
  'kafka.client.id': Type.String({ default: 'logbuddy' }),
  'kafka.security.protocol': OneOf(['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'], { default: 'PLAINTEXT' }),
  'kafka.sasl.mechanism': Type.Optional(
    OneOf(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512', 'OAUTHBEARER', 'AWS_MSK_IAM']),
  ),
  'kafka.sasl.oauthbearer.token.endpoint.url': Text(),
  'kafka.sasl.oauthbearer.client.credentials.client.id': Text(),
  'kafka.sasl.oauthbearer.client.credentials.client.secret': Text(),
  'kafka.sasl.oauthbearer.scope': Text(),
  'kafka.sasl.login.callback.handler.class': Text(),
  'kafka.sasl.client.callback.handler.class': Text(),
  'kafka.sasl.jaas.config': Text(),
  'kafka.sasl.username': Text(),
  'kafka.sasl.password': Text(),
  'kafka.ssl.truststore.type': Text(),
  'kafka.ssl.truststore.location': Type.Optional(FilePath()),
  'kafka.ssl.truststore.certificates': Text(),
  'kafka.ssl.keystore.type': Text(),
  'kafka.ssl.keystore.location': Type.Optional(FilePath()),
  'kafka.ssl.keystore.password': Text(),
  'kafka.ssl.keystore.key': Text(),
  'kafka.ssl.keystore.certificate.chain': Text(),
  'kafka.ssl.key.password': Text(),
  'kafka.ssl.endpoint.identification.algorithm': Type.Optional(OneOf(['https', 'HTTPS', ''])),
});

export type KafkaOptions = Static<typeof options>;
