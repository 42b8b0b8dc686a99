import type { SourceContext } from '../../source.ts';
import type { Broker, Survey } from '../broker.ts';
import { Admin } from './admin.ts';
import type { Connection, Driver } from './driver.ts';
import type { Place } from './message-id.ts';
import { PARTITION_SUFFIX, type PartitionSettings, PulsarPartition } from './partition.ts';
import { type Selection, selectionOf, splitTopic } from './settings.ts';

/**
 * Each partition is read from its position by a reader, which has no state on the broker. Beside it, a subscription
 * with no consumer follows the committed position, so that Pulsar keeps what is still to be read.
 */
export class PulsarBroker implements Broker<Place> {
  readonly surveyMillis = 10_000;
  readonly lagUnit = 'messages';
  #selection: Selection;
  #settings: PartitionSettings;
  #subscription: string;
  #names = new Set<string>();
  #subscribed = new Set<string>();

  constructor(connection: Connection, driver: Driver, { finite, name }: SourceContext) {
    const { options } = connection;
    this.#selection = selectionOf(options);
    this.#subscription = options.predefinedSubscription ?? `${options.subscriptionPrefix}-${name}`;
    this.#settings = { admin: new Admin(connection), openReader: driver(connection), options, finite };
  }

  async survey(): Promise<Survey<Place>> {
    const { admin, options } = this.#settings;
    const selection = this.#selection;
    let names: string[] = [];
    let waiting: string | undefined;
    if ('topics' in selection) {
      for (const topic of selection.topics) {
        const length = await admin.partitionsOf(topic);
        if (length > 0) names.push(...Array.from({ length }, (_, i) => `${topic}-partition-${i}`));
        else if (await admin.ledgersOf(topic)) names.push(topic);
        else waiting ??= `there is no topic "${topic}" yet`;
      }
    } else {
      const isOwn = (topic: string) => topic.startsWith('persistent://') && !splitTopic(topic)[1].startsWith('__');
      const all = await admin.topicsIn(selection.namespace);
      names = all.filter((topic) => isOwn(topic) && selection.matches(topic.replace(PARTITION_SUFFIX, '')));
      if (names.length === 0) waiting = `no topic matches ${options.topicsPattern}`;
    }
    this.#names = new Set(names);
    return { partitions: [...this.#names].map((name) => new PulsarPartition(name, this.#settings)), waiting };
  }

  async acknowledge(positions: ReadonlyMap<string, Place>): Promise<void> {
    const moves = [...positions].map(async ([topic, place]) => {
      if (!this.#names.has(topic)) return;
      const exists = this.#subscribed.delete(topic);
      await this.#settings.admin.moveSubscription(topic, this.#subscription, place, exists);
      this.#subscribed.add(topic);
    });
    const failed = (await Promise.allSettled(moves)).find((move) => move.status === 'rejected');
    if (failed) throw new Error(`cannot move subscription "${this.#subscription}": ${failed.reason.message}`);
  }
}
