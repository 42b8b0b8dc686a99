import { type Message, type Outcome, RESEND_MILLIS } from '@logbuddy/notify';

const AT_ONCE = 100;
const RETRY_MILLIS = 10_000;

/** Sends an endpoint its open alerts again once a minute, in batches, because Alertmanager forgets them otherwise. */
export class Reminders {
  dueAt = 0;
  #left: string[] = [];
  #startedAt = 0;

  /** Sends one batch, if there is any. */
  async step(
    now: number,
    keys: () => string[],
    load: (keys: string[]) => Promise<Message[]>,
    resend: (messages: Message[]) => Promise<Outcome>,
  ): Promise<Outcome | undefined> {
    if (this.#left.length === 0) {
      this.#left = keys();
      this.#startedAt = now;
    }
    const messages = await load(this.#left.slice(-AT_ONCE));
    const outcome = messages.length > 0 ? await resend(messages) : undefined;
    if (outcome?.result === 'retry') this.dueAt = now + RETRY_MILLIS;
    else {
      this.#left.splice(-AT_ONCE);
      this.dueAt = this.#left.length > 0 ? now : this.#startedAt + RESEND_MILLIS;
    }
    return outcome;
  }
}
