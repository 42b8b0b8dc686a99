import type { Notification } from '@logbuddy/protocol';
import { digest } from './compose.ts';
import { compareText } from './group-key.ts';

const NONE: readonly never[] = [];

/** One alert's notifications in the epoch being judged. It gives each an id that a restart does not change. */
export class Outgoing {
  readonly #list: Notification[] = [];
  #named = 0;
  readonly #nextSerial: () => unknown;

  /** A serial tells apart the notifications that agree in all else. */
  constructor(nextSerial: () => unknown) {
    this.#nextSerial = nextSerial;
  }

  get length(): number {
    return this.#list.length;
  }

  add(notification: Notification): void {
    this.#list.push(notification);
  }

  /** Gives ids to those that have none, which fixes their order. */
  name(): void {
    for (; this.#named < this.#list.length; this.#named++) {
      const one = this.#list[this.#named]!;
      one.id = digest(one.key, one.status, one.timestamp, this.#nextSerial());
    }
  }

  /** Groups that are due together come in no fixed order, and ids must not depend on it. */
  sortUnnamed(): void {
    if (this.#list.length - this.#named < 2) return;
    const keyed = this.#list.splice(this.#named).map((one) => ({ one, by: Object.values(one.group).join('\0') }));
    for (const { one } of keyed.sort((a, b) => compareText(a.by, b.by))) this.#list.push(one);
  }

  take(): readonly Notification[] {
    if (this.#list.length === 0) return NONE;
    this.name();
    this.#named = 0;
    return this.#list.splice(0);
  }
}
