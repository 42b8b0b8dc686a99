import { FilePath, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { NO_END, OptionFaults, type Refused, Text, unused } from '../../options.ts';
import type { Platform } from '../../source.ts';
import { saslOf, secretsOf, tlsFaults } from './security.ts';
import { addressesOf, selectionOf, startsOf } from './selection.ts';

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
const REFUSED: Refused = {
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

const options = Strict({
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
  'kafka.sasl.mechanism': Type.Optional(OneOf(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'])),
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

export const kafka: Platform<KafkaOptions> = {
  capabilities: { rereadable: true, shareable: true },
  options,

  prepare(info) {
    const { options } = info;
    const faults = new OptionFaults(info, REFUSED);
    faults.locate('kafka.bootstrap.servers', 'its brokers', addressesOf);
    faults.exactlyOne(['subscribe', 'subscribePattern', 'assign'], () => selectionOf(options));
    faults.check('startingOffsets', () => startsOf(options.startingOffsets));
    faults.check('kafka.security.protocol', () => saslOf(options));
    for (const [option, message] of tlsFaults(options)) faults.add(option, message);
    return faults.found;
  },

  async open({ location, options }, context) {
    const [{ brokerSource }, { KafkaBroker }] = await Promise.all([import('../source.ts'), import('./broker.ts')]);
    const connect = (signal: AbortSignal) => new KafkaBroker(location!, options, context, signal);
    const { team, name } = context;
    const groupId = options['kafka.group.id'] ?? `logbuddy-${name}`;
    const group =
      team &&
      new (await import('./group.ts')).KafkaGroup(location!, options, groupId, `${team.cluster} ${name}`, team.changed);
    return brokerSource(
      { connect, group, failOnDataLoss: options.failOnDataLoss, secrets: secretsOf(options) },
      context,
    );
  },
};
