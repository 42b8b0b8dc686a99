import { OptionFaults } from '../../options.ts';
import type { Platform } from '../../source.ts';
import { type KafkaOptions, options, REFUSED } from './options.ts';
import { saslOf, secretsOf, tlsFaults } from './security.ts';
import { addressesOf, selectionOf, startsOf } from './selection.ts';

/** Reads Kafka topics: each partition is a part, and its position is an offset. */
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
