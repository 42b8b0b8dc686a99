import { checkUrl } from '../../addresses.ts';
import { OptionFaults } from '../../options.ts';
import type { Platform } from '../../source.ts';
import { type KinesisOptions, options, REFUSED, startOf } from './options.ts';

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
