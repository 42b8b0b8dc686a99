import { FilePath, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { checkUrl } from '../../addresses.ts';
import { NO_END, OptionFaults, type Refused, Text, unused } from '../../options.ts';
import type { Platform } from '../../source.ts';
import { SCHEMES, selectionOf, tokenOf } from './settings.ts';

/** Options that change only how Spark or the Java client goes about it. */
const TUNING = `pollTimeoutMs maxBytesPerTrigger waitingForNonExistedTopic allowDifferentTopicSchemas
  pulsar.reader.receiverQueueSize pulsar.client.operationTimeoutMs pulsar.client.connectionTimeoutMs
  pulsar.client.numIoThreads pulsar.client.numListenerThreads pulsar.client.statsIntervalSeconds
  pulsar.client.keepAliveIntervalSeconds pulsar.client.useTls`.split(/\s+/);

const REFUSED: Refused = {
  startingTime: { advice: 'use startingOffsets' },
  endingOffsets: { ...NO_END, harmless: 'latest' },
  endingTime: NO_END,
  'pulsar.reader.readCompacted': { harmless: 'false', advice: 'every message is read' },
  'pulsar.client.authPluginClassName': {
    harmless: 'org.apache.pulsar.client.impl.auth.authenticationtoken',
    advice: 'authenticate with a token',
  },
};

const options = Strict({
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

export const pulsar: Platform<PulsarOptions> = {
  capabilities: { rereadable: true },
  options,

  prepare(info) {
    const { options } = info;
    const faults = new OptionFaults(info, REFUSED);
    faults.locate('service.url', 'a service URL', (url) => checkUrl(url, Object.keys(SCHEMES)));
    const admin = options['admin.url'];
    if (admin) faults.check('admin.url', () => checkUrl(admin, ['http', 'https']));
    faults.exactlyOne(['topic', 'topics', 'topicsPattern'], () => selectionOf(options));
    if (options.token && options['pulsar.client.authParams']) {
      faults.add('token', 'give only one of token and pulsar.client.authParams');
    }
    return faults.found;
  },

  async open({ location, options }, context) {
    const [{ brokerSource }, { PulsarBroker }] = await Promise.all([import('../source.ts'), import('./broker.ts')]);
    const driver = location!.toLowerCase().startsWith('ws')
      ? (await import('./websocket.ts')).webSocketDriver
      : await (await import('./native.ts')).loadNativeDriver();
    const secrets: string[] = [];
    const token = () => {
      const current = tokenOf(options);
      if (current && !secrets.includes(current)) secrets.push(current);
      return current;
    };
    const connect = (signal: AbortSignal) =>
      new PulsarBroker({ url: location!, options, token, signal }, driver, context);
    return brokerSource({ connect, failOnDataLoss: options.failOnDataLoss, secrets }, context);
  },
};
