import { BACKFILL_AGE } from '@logbuddy/time';
import { Groups } from './groups.ts';

interface Cooldown {
  firedAt: number;
  /** The watermark at the firing. A late firing's cooldown is kept for as long as any other. */
  since: number;
  suppressed: number;
  /** The last firing that was older than `firedAt`. Late firings hold each other back, and not the present ones. */
  lateAt?: number;
}

/** When each group of an alert last fired, and what has been held back since. */
export class Cooldowns {
  readonly groups: Groups<Cooldown>;
  readonly #millis: number;
  readonly #limit: number;

  /** `onDrop` hears of a cooldown that is cut short past `limit`: its group may then fire again too soon. */
  constructor(millis: number, limit: number, onDrop: () => void) {
    this.#millis = millis;
    this.#limit = limit;
    this.groups = new Groups(limit, (id) => {
      if (this.groups.timers.timeOf(id) < Infinity) onDrop();
    });
  }

  hasRoomFor(count: number): boolean {
    return this.#millis === 0 || this.groups.size + count <= this.#limit;
  }

  end(key: string): number {
    const id = this.groups.find(key);
    return id === undefined || this.#millis === 0 ? -Infinity : this.groups.states[id]!.firedAt + this.#millis;
  }

  /** Undefined where a firing at `time` is held back; else the number held back before it. */
  pass(key: string, time: number, now: number): number | undefined {
    const { groups } = this;
    if (this.#millis === 0 && groups.size === 0) return 0;
    this.expire(now);
    const id = groups.open(key, time);
    const last = groups.states[id];
    const isNear = (other = -Infinity) => Math.abs(time - other) < this.#millis;
    if (last && (isNear(last.firedAt) || isNear(last.lateAt))) return void last.suppressed++;
    const since = Math.max(time, now);
    const times = last && time < last.firedAt ? { firedAt: last.firedAt, lateAt: time } : { firedAt: time };
    groups.states[id] = { ...times, since, suppressed: 0 };
    groups.wake(id, since + this.#millis);
    return last?.suppressed ?? 0;
  }

  /** Ends a group's cooldown. */
  cancel(key: string): void {
    const id = this.groups.find(key);
    if (id !== undefined) this.groups.close(id);
  }

  /** Ends a group's cooldown at `time`, unless it is that of a firing too recent to be backfill. */
  endBackfillAt(key: string, time: number): void {
    const id = this.groups.find(key);
    const last = id === undefined ? undefined : this.groups.states[id];
    if (last && last.firedAt < time - BACKFILL_AGE) last.firedAt = Math.min(last.firedAt, time - this.#millis);
  }

  expire(now: number): void {
    const { groups } = this;
    while (groups.timers.earliest <= now) {
      const id = groups.timers.take();
      const { since, suppressed } = groups.states[id]!;
      if (since + this.#millis > now) groups.wake(id, since + this.#millis);
      else if (suppressed === 0) groups.close(id);
    }
  }

  clear(): void {
    for (const id of this.groups.ids()) this.groups.close(id);
  }
}
