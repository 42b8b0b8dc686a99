import { FilePath, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { NO_END, type Refused, Text, unused } from '../../options.ts';

/** Options that change only how Spark or the Java client goes about it. */
const TUNING = `pollTimeoutMs maxBytesPerTrigger waitingForNonExistedTopic allowDifferentTopicSchemas
  pulsar.reader.receiverQueueSize pulsar.client.operationTimeoutMs pulsar.client.connectionTimeoutMs
  pulsar.client.numIoThreads pulsar.client.numListenerThreads pulsar.client.statsIntervalSeconds
  pulsar.client.keepAliveIntervalSeconds pulsar.client.useTls`.split(/\s+/);

export const REFUSED: Refused = {
  startingTime: { advice: 'use startingOffsets' },
  endingOffsets: { ...NO_END, harmless: 'latest' },
  endingTime: NO_END,
  'pulsar.reader.readCompacted': { harmless: 'false', advice: 'every message is read' },
  'pulsar.client.authPluginClassName': {
    harmless: 'org.apache.pulsar.client.impl.auth.authenticationtoken',
    advice: 'authenticate with a token',
  },
};

export const options = Strict({
  ...unused([...TUNING, ...Object.keys(REFUSED)]),
  'service.url': Text(),
  'admin.url': Text(),
  topic: Text(),
  topics: Text(),
  topicsPattern: Text(),
  startingOffsets: OneOf(['earliest', 'latest'], { default: 'latest' }),
  failOnDataLoss: Type.Boolean({ default: false }),
  predefinedSubscription: Text(),
  subscriptionPrefix: Type.String({ minLength: 1, default: 'logbuddy' }),
  token: Text(),
  'pulsar.client.authParams': Text(),
  'pulsar.client.tlsTrustCertsFilePath': Type.Optional(FilePath()),
  'pulsar.client.tlsAllowInsecureConnection': Type.Boolean({ default: false }),
  'pulsar.client.tlsHostnameVerificationEnable': Type.Boolean({ default: true }),
});

export type PulsarOptions = Static<typeof options>;
