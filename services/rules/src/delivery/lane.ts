import { Bell, backOff, messageOf, pause } from '@logbuddy/base';
import { type Endpoint, type Outcome, send } from '@logbuddy/notify';
import type { Logger } from '@logbuddy/server';
import type { Delivery, Outbox } from '../store/store.ts';

const AT_ONCE = 8;
/** How many waiting deliveries are kept in memory. The rest stay in the store. */
const WINDOW = 1000;

/** Sends one endpoint's deliveries: several keys at once, and each key's in order. */
export class Lane {
  #id: string;
  #endpoint: () => Endpoint | undefined;
  #outbox: Outbox;
  #log: Logger;
  #bell = new Bell();
  #queues = new Map<string, Delivery[]>();
  #loaded = 0;
  #lastId = 0;
  #sending = new Map<string, Promise<void>>();
  #pausedUntil = 0;

  constructor(id: string, endpoint: () => Endpoint | undefined, outbox: Outbox, log: Logger) {
    this.#id = id;
    this.#endpoint = endpoint;
    this.#outbox = outbox;
    this.#log = log;
  }

  wake(): void {
    this.#bell.ring();
  }

  /** `stopping` starts no more attempts, and `cut` ends those under way. */
  async run(stopping: AbortSignal, cut: AbortSignal): Promise<void> {
    while (!stopping.aborted) {
      await this.#load().catch((error) => this.#storeFailed(error, stopping));
      let nextAt = Infinity;
      for (const [key, [delivery]] of this.#queues) {
        if (this.#sending.size >= AT_ONCE) break;
        if (this.#sending.has(key)) continue;
        const dueAt = Math.max(delivery!.dueAt, this.#pausedUntil);
        if (dueAt > Date.now()) {
          nextAt = Math.min(nextAt, dueAt);
          continue;
        }
        const attempt = this.#attempt(delivery!, cut).catch((error) => this.#storeFailed(error, stopping));
        this.#sending.set(
          key,
          attempt.finally(() => this.#sending.delete(key) && this.wake()),
        );
      }
      await this.#bell.wait(nextAt - Date.now(), stopping);
    }
    await Promise.all(this.#sending.values());
  }

  async #load(): Promise<void> {
    if (this.#loaded > WINDOW / 2) return;
    for (const delivery of await this.#outbox.waiting(this.#id, this.#lastId, WINDOW - this.#loaded)) {
      if (!this.#queues.get(delivery.key)?.push(delivery)) this.#queues.set(delivery.key, [delivery]);
      this.#lastId = delivery.id;
      this.#loaded++;
    }
  }

  async #attempt(delivery: Delivery, cut: AbortSignal): Promise<void> {
    const endpoint = this.#endpoint();
    const outcome: Outcome = endpoint
      ? await send(endpoint, await this.#outbox.notificationOf(delivery.id), cut)
      : { result: 'failed', reason: 'the config no longer has this endpoint' };
    const now = Date.now();
    if (outcome.result === 'sent') await this.#outbox.sent(delivery.id);
    else if (cut.aborted) return;
    else if (outcome.result === 'retry' && now - delivery.createdAt < endpoint!.retryForMillis) {
      this.#pausedUntil = Math.max(this.#pausedUntil, now + (outcome.retryAfterMillis ?? 0));
      delivery.dueAt = Math.max(this.#pausedUntil, now + backOff(++delivery.attempts, 1000, 300_000));
      this.#log.warn({ endpoint: this.#id, reason: outcome.reason }, 'a notification will be sent again');
      return this.#outbox.postpone(delivery.id, delivery.dueAt, outcome.reason);
    } else {
      this.#log.error({ endpoint: this.#id, reason: outcome.reason }, 'a notification is now a dead letter');
      await this.#outbox.giveUp(delivery.id, outcome.reason);
    }
    const queue = this.#queues.get(delivery.key)!;
    queue.shift();
    this.#loaded--;
    if (queue.length === 0) this.#queues.delete(delivery.key);
  }

  async #storeFailed(error: unknown, stopping: AbortSignal): Promise<void> {
    this.#log.error({ endpoint: this.#id, reason: messageOf(error) }, 'the outbox cannot be used');
    await pause(5000, stopping);
    this.wake();
  }
}
