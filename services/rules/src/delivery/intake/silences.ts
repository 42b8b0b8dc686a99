import { randomUUID } from 'node:crypto';
import { type Json, Queue } from '@logbuddy/base';
import { MASK, type Message } from '@logbuddy/notify';
import { LRUCache } from 'lru-cache';
import type { Store } from '../../store/store.ts';

export const DAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'] as const;

/** Hours that begin on each of `days`. Where `to` is not after `from`, they end on the next day. */
export interface Weekly {
  days: (typeof DAYS)[number][];
  /** HH:MM */
  from: string;
  to: string;
  timeZone: string;
}

export interface Silence {
  id: string;
  alertName?: string;
  dataSource?: string;
  group?: Record<string, string>;
  /** ISO 8601. Only weekly hours may have no end. */
  startsAt: string;
  endsAt?: string;
  weekly?: Weekly;
  comment?: string;
}

const clocks = new LRUCache({
  max: 100,
  memoMethod: (timeZone: string) =>
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      weekday: 'short',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    }),
});

/** Throws for a time zone that is not known. */
export function inWeeklyHours({ days, from, to, timeZone }: Weekly, now: number): boolean {
  const parts = Object.fromEntries(
    clocks
      .memo(timeZone)
      .formatToParts(now)
      .map(({ type, value }) => [type, value.toLowerCase()]),
  );
  const today = DAYS.indexOf(parts.weekday as Weekly['days'][number]);
  const time = `${parts.hour}:${parts.minute}`;
  const beganToday = days.includes(DAYS[today]!) && time >= from;
  return from < to ? beganToday && time < to : beganToday || (days.includes(DAYS.at(today - 1)!) && time < to);
}

function hasEnded({ endsAt }: Silence, now: number): boolean {
  return endsAt !== undefined && Date.parse(endsAt) <= now;
}

export function isActive(silence: Silence, now: number): boolean {
  if (now < Date.parse(silence.startsAt) || hasEnded(silence, now)) return false;
  return !silence.weekly || inWeeklyHours(silence.weekly, now);
}

/** A value counts as it shows, or as it was before masking. Where that is no longer known, a masked one may be any. */
function covers(
  { alertName, dataSource, group = {} }: Silence,
  message: Message,
  original?: Message['group'],
): boolean {
  const holds = ([field, value]: [string, string]) =>
    message.group[field] === value || (original ? original[field] === value : `${message.group[field]}`.includes(MASK));
  return (
    (alertName ?? message.alertName) === message.alertName &&
    (dataSource ?? message.dataSource) === message.dataSource &&
    Object.entries(group).every(holds)
  );
}

type Settings = Pick<Store, 'setting' | 'changeSetting'>;

export class Silences {
  #store: Settings;
  #all: Silence[] = [];
  #writes = new Queue();
  /** Those that may be holding a firing back. */
  #used = new Set<string>();

  constructor(store: Settings) {
    this.#store = store;
  }

  async load(): Promise<void> {
    this.#all = ((await this.#store.setting('silences')) ?? []) as unknown as Silence[];
  }

  /** Those that have not ended. */
  list(now: number): Silence[] {
    return this.#all.filter((silence) => !hasEnded(silence, now));
  }

  async add(wanted: Omit<Silence, 'id'>, now: number): Promise<Silence> {
    const silence = { id: randomUUID(), ...wanted };
    await this.#save(silence.id, now, silence);
    return silence;
  }

  async remove(id: string, now: number): Promise<boolean> {
    if (!this.list(now).some((silence) => silence.id === id)) return false;
    await this.#save(id, now);
    return true;
  }

  /** A test for messages at this moment. */
  at(now: number): (message: Message, original?: Message['group']) => boolean {
    const active = this.#all.filter((silence) => isActive(silence, now));
    for (const { id } of active) this.#used.add(id);
    return (message, original) => active.some((silence) => covers(silence, message, original));
  }

  /** Whether a silence that `at` has applied is over since the last call. */
  anyLifted(now: number): boolean {
    const still = this.#all.filter((silence) => this.#used.has(silence.id) && isActive(silence, now));
    const lifted = still.length < this.#used.size;
    this.#used = new Set(still.map(({ id }) => id));
    return lifted;
  }

  #save(id: string, now: number, ...added: Silence[]): Promise<void> {
    const next = (all: Silence[] = []) => [...all.filter((one) => one.id !== id && !hasEnded(one, now)), ...added];
    return this.#writes.run(async () => {
      const change = (all: unknown) => next(all as Silence[] | undefined) as unknown as Json;
      this.#all = (await this.#store.changeSetting('silences', change)) as unknown as Silence[];
    });
  }
}
