import type { Notification } from '@logbuddy/protocol';
import { digest } from './compose.ts';
import { compareText } from './group-key.ts';

const NONE: readonly never[] = [];

/** One alert's notifications in the step being judged. Each gets an id that a restart does not change. */
export class StepNotifications {
  readonly #list: Notification[] = [];
  /** How many notifications, from the start of the list, have their ids. */
  #withIds = 0;
  readonly #nextSerial: () => unknown;

  /** `nextSerial` goes into each id, so that notifications with the same key, status and time still differ. */
  constructor(nextSerial: () => unknown) {
    this.#nextSerial = nextSerial;
  }

  get length(): number {
    return this.#list.length;
  }

  add(notification: Notification): void {
    this.#list.push(notification);
  }

  /** Gives ids to the notifications that have none. `sortNew` does not move them after that. */
  assignIds(): void {
    for (; this.#withIds < this.#list.length; this.#withIds++) {
      const one = this.#list[this.#withIds]!;
      one.id = digest(one.key, one.status, one.timestamp, this.#nextSerial());
    }
  }

  /** Sorts the notifications with no id by group: timers of the same time fire in no fixed order, and ids must not vary. */
  sortNew(): void {
    if (this.#list.length - this.#withIds < 2) return;
    const keyed = this.#list.splice(this.#withIds).map((one) => ({ one, by: Object.values(one.group).join('\0') }));
    for (const { one } of keyed.sort((a, b) => compareText(a.by, b.by))) this.#list.push(one);
  }

  take(): readonly Notification[] {
    if (this.#list.length === 0) return NONE;
    this.assignIds();
    this.#withIds = 0;
    return this.#list.splice(0);
  }
}
