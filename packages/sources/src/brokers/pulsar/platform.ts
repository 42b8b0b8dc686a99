import { checkUrl } from '../../addresses.ts';
import { OptionFaults } from '../../options.ts';
import type { Platform } from '../../source.ts';
import { options, type PulsarOptions, REFUSED } from './options.ts';
import { SCHEMES, selectionOf, tokenOf } from './settings.ts';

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
