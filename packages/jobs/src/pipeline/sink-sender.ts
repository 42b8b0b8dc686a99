import { pause } from '@logbuddy/base';
import { createRedactor, type Endpoint, RateLimiter, send } from '@logbuddy/notify';
import type { Notification } from '@logbuddy/protocol';

/** A pipeline has no outbox, so reading waits for each notification. This many attempts take about 15 s in all. */
const ATTEMPTS = 5;
const NEVER = new AbortController().signal;
const now = () => performance.now();

/** Sends an AlertSink's notifications in order. As in the rule service, a `RateLimiter` says when each attempt is due. */
export class SinkSender {
  sent = 0;
  lost = 0;
  readonly #endpoint: Endpoint;
  readonly #valueField: string | undefined;
  readonly #complain: (reason: string) => void;
  readonly #redactor = createRedactor([]);
  readonly #rateLimiter: RateLimiter;
  /** The last notification was lost. Each one then gets a single attempt, until the endpoint takes one. */
  #failing = false;

  constructor(endpoint: Endpoint, valueField: string | undefined, complain: (reason: string) => void) {
    this.#endpoint = endpoint;
    this.#rateLimiter = new RateLimiter(endpoint);
    this.#valueField = valueField;
    this.#complain = complain;
  }

  async deliver(notifications: Notification[]): Promise<void> {
    for (const notification of notifications) {
      const reason = await this.#send(this.#redactor.notification(notification, this.#valueField));
      if (reason !== undefined && !this.#failing) this.#complain(`a notification was not delivered: ${reason}`);
      this.#failing = reason !== undefined;
      this[this.#failing ? 'lost' : 'sent']++;
    }
  }

  /** Returns why the message was lost, if it was. */
  async #send(message: Notification): Promise<string | undefined> {
    const limiter = this.#rateLimiter;
    let failingSince: number | undefined;
    for (let attempts = 1, dueAt = 0; ; attempts++) {
      await pause(Math.max(dueAt, limiter.resumeAt, limiter.roomAt(now(), true)) - now(), NEVER);
      limiter.tried(now());
      const outcome = await send(this.#endpoint, message, NEVER);
      if (outcome.result === 'sent') return void limiter.pause(now(), outcome.pauseMillis);
      failingSince ??= now();
      const isLast = this.#failing || attempts === ATTEMPTS || now() - failingSince >= this.#endpoint.retryForMillis;
      if (outcome.result === 'failed' || isLast) return outcome.reason;
      dueAt = limiter.retryAt(now(), { attempts, failingSince }, outcome.retryAfterMillis);
    }
  }
}
