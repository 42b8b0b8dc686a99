import { messageOf } from '@logbuddy/base';
import { type Outcome, resend, send } from '@logbuddy/notify';
import type { Notification, SentEpoch } from '@logbuddy/protocol';
import type { ServiceContext, Tracer } from '@logbuddy/server';
import { LRUCache } from 'lru-cache';
import type { Transport } from './delivery/send/sender.ts';

/** The delivery of a notification that is no longer remembered starts a trace of its own. */
const MOST_REMEMBERED = 10_000;

/** Times commits and deliveries, and puts each delivery in the trace of the epoch that raised its notification. */
export class Observer {
  #tracer: Tracer | undefined;
  #commits;
  #deliveries;
  /** By source: the commit that is under way. */
  #open = new Map<string, { traceparent: string; notifications: number }>();
  /** By notification id: the `traceparent` of the commit that raised it. A cache takes its room at once, so only with a tracer. */
  #causes: LRUCache<string, string> | undefined;

  constructor({ metrics, tracer }: Pick<ServiceContext, 'metrics' | 'tracer'>) {
    this.#tracer = tracer;
    this.#causes = tracer && new LRUCache({ max: MOST_REMEMBERED });
    this.#commits = metrics.histogram(
      'logbuddy_commit_duration_seconds',
      'The time taken to judge and store an epoch with records.',
      ['source'],
    );
    this.#deliveries = metrics.histogram(
      'logbuddy_delivery_duration_seconds',
      'The time taken by one attempt to send a message.',
      ['endpoint', 'result'],
    );
  }

  /** `epoch` is undefined for a plain client's entries. A source's calls must not overlap. */
  async commit(source: string, epoch: SentEpoch | undefined, work: () => Promise<void>): Promise<void> {
    if (epoch?.counts.read === 0) return work();
    const stop = this.#commits.startTimer({ source });
    const attributes = { 'logbuddy.source': source };
    const span = this.#tracer?.start('commit', { kind: 'server', parent: epoch?.traceparent, attributes });
    if (span) this.#open.set(source, { traceparent: span.traceparent, notifications: 0 });
    let failure: string | undefined;
    try {
      await work();
    } catch (error) {
      failure = messageOf(error);
      throw error;
    } finally {
      stop();
      span?.end(failure, { 'logbuddy.notifications': this.#open.get(source)?.notifications });
      this.#open.delete(source);
    }
  }

  raised(source: string, notifications: Notification[]): void {
    const commit = this.#open.get(source);
    if (!commit) return;
    commit.notifications += notifications.length;
    for (const { id } of notifications) this.#causes?.set(id, commit.traceparent);
  }

  readonly transport: Transport = {
    resend,
    send: async (endpoint, message, signal): Promise<Outcome> => {
      const stop = this.#deliveries.startTimer({ endpoint: endpoint.id });
      const span = this.#tracer?.start('deliver', {
        kind: 'client',
        parent: this.#causes?.get(message.id),
        attributes: {
          'logbuddy.source': message.dataSource,
          'logbuddy.alert': message.alertName,
          'logbuddy.notification.id': message.id,
          'logbuddy.notification.status': message.status,
          'logbuddy.endpoint': endpoint.id,
          'logbuddy.endpoint.type': endpoint.config.type,
        },
      });
      const outcome = await send(endpoint, message, signal);
      const { result } = outcome;
      stop({ result });
      // An endpoint's answer may repeat the message, and with it log text.
      span?.end(result === 'sent' ? undefined : 'the endpoint did not take the message', { 'logbuddy.result': result });
      return outcome;
    },
  };
}
