import type { Message } from '@logbuddy/notify';
import type { Notification } from '@logbuddy/protocol';
import type { Outgoing } from '../../store/history.ts';
import type { DeliveryContext } from '../context.ts';
import type { Arrival, IncidentTracker } from '../incidents/tracker.ts';
import type { Transport } from '../send/sender.ts';
import type { Additions } from './additions.ts';
import { addLinks } from './links.ts';
import { subjectOf } from './subject.ts';

/** Takes notifications in: it masks them, has the tracker address them, and wakes the senders after the commit. */
export class Intake {
  #context: DeliveryContext;
  #tracker: IncidentTracker;
  #additions: Additions;
  #transport: Transport;

  constructor(context: DeliveryContext, tracker: IncidentTracker, additions: Additions, transport: Transport) {
    this.#context = context;
    this.#tracker = tracker;
    this.#additions = additions;
    this.#transport = transport;
  }

  accept(notifications: Notification[], commit: (outgoing: Outgoing[]) => Promise<void>): Promise<void> {
    if (notifications.length === 0) return commit([]);
    const context = this.#context;
    return context.addressing.run(async () => {
      const now = Date.now();
      const outgoing = await this.#tracker.admit(
        notifications.map((one) => this.#arrivalOf(one, now)),
        now,
      );
      await this.#additions.around(notifications, outgoing, () => commit(outgoing));
      context.announce();
      context.senders.wakeEach(outgoing.flatMap(({ endpoints }) => endpoints));
    });
  }

  async sendUnstored(notification: Notification, signal: AbortSignal): Promise<boolean> {
    const { directory } = this.#context.setup;
    const now = Date.now();
    const { message, subject } = this.#arrivalOf(notification, now);
    if (this.#context.silences.at(now)(subject)) return false;
    // Once the store takes it, this firing opens an incident with its own id.
    addLinks(message, message.id, directory.publicUrl);
    const outcomes = await Promise.all(
      directory.route(subject).map((id) => this.#transport.send(directory.endpoints.get(id)!, message, signal)),
    );
    return outcomes.some(({ result }) => result === 'sent');
  }

  #arrivalOf(notification: Notification, now: number): Arrival {
    const { directory, redactor } = this.#context.setup;
    const alert: { field?: string; timeWindowMillis?: number } = directory.alertOf(notification) ?? {};
    const message: Message = redactor.notification(notification, alert.field);
    return { message, subject: subjectOf(notification, message, now) };
  }
}
