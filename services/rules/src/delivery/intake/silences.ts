import { randomUUID } from 'node:crypto';
import { type Json, Queue } from '@logbuddy/base';
import { fingerprint, inWeeklyHours, MASK, type Weekly } from '@logbuddy/notify';
import type { Store } from '../../store/store.ts';
import { compilePatterns, matchesAny, type Pattern, type Patterns } from './patterns.ts';
import type { Subject } from './subject.ts';

/** A time in which the firings that it matches are recorded but not sent. */
export interface Silence {
  id: string;
  alertName?: Patterns;
  dataSource?: Patterns;
  severity?: Patterns;
  group?: Record<string, Patterns>;
  labels?: Record<string, Patterns>;
  /** ISO 8601. Only weekly hours may have no end. */
  startsAt: string;
  endsAt?: string;
  weekly?: Weekly;
  comment?: string;
  /** The name of the token that made it. One from format version 1 has none. */
  createdBy?: string;
}

function hasEnded({ endsAt }: Silence, now: number): boolean {
  return endsAt !== undefined && Date.parse(endsAt) <= now;
}

export function isActive(silence: Silence, now: number): boolean {
  if (now < Date.parse(silence.startsAt) || hasEnded(silence, now)) return false;
  return !silence.weekly || inWeeklyHours(silence.weekly, now);
}

/**
 * A value matches as people see it or, in full, as it was before masking. With wildcards on that, whoever may silence could
 * guess a secret letter by letter.
 */
function matchesValue(patterns: Pattern[], shown: string | undefined, unmasked: string | undefined): boolean {
  return (
    matchesAny(patterns, shown) ||
    patterns.some(({ exact, test }) => exact && typeof unmasked === 'string' && test(unmasked))
  );
}

/** Of a stored value that is masked, only a hash is left, and format version 1 has none. */
function matchesGroup(patterns: Pattern[], field: string, { group, shown, masked, hashes }: Subject): boolean {
  if (matchesValue(patterns, shown.group[field], group[field])) return true;
  if (!masked || !`${shown.group[field]}`.includes(MASK)) return false;
  const hash = hashes?.[field];
  return hash === undefined || patterns.some(({ exact }) => exact && fingerprint(exact) === hash);
}

type Matcher = (subject: Subject) => boolean;

function matcherOf(silence: Silence): Matcher {
  const tests: Matcher[] = [];
  for (const name of ['alertName', 'dataSource', 'severity'] as const) {
    const patterns = silence[name] === undefined ? undefined : compilePatterns(silence[name]);
    if (patterns) tests.push((subject) => matchesAny(patterns, subject[name]));
  }
  for (const [name, values] of Object.entries(silence.labels ?? {})) {
    const patterns = compilePatterns(values);
    tests.push(({ labels, shown }) => matchesValue(patterns, shown.labels[name], labels[name]));
  }
  for (const [field, values] of Object.entries(silence.group ?? {})) {
    const patterns = compilePatterns(values);
    tests.push((subject) => matchesGroup(patterns, field, subject));
  }
  return (subject) => tests.every((test) => test(subject));
}

/** Equal for silences that cover the same from `now` on, in whatever order their keys and values are written. */
function meaningOf(silence: Omit<Silence, 'id'>, now: number): string {
  const { alertName, dataSource, severity, group = {}, labels = {}, startsAt, endsAt, weekly } = silence;
  const sorted = (patterns?: Patterns) => patterns && [patterns].flat().sort();
  const pairs = (all: Record<string, Patterns>) =>
    Object.keys(all)
      .sort()
      .map((name) => [name, sorted(all[name])]);
  const hours = weekly && [sorted(weekly.days), weekly.from, weekly.to, weekly.timeZone];
  const times = [Math.max(Date.parse(startsAt), now), endsAt, hours];
  return JSON.stringify([[alertName, dataSource, severity].map(sorted), pairs(group), pairs(labels), times]);
}

type Settings = Pick<Store, 'setting' | 'changeSetting'>;

/** The silences that have not ended. They are one setting in the store, of which each process keeps a copy. */
export class Silences {
  #store: Settings;
  #all: { silence: Silence; matches: Matcher }[] = [];
  #writes = new Queue();

  constructor(store: Settings) {
    this.#store = store;
  }

  load(): Promise<void> {
    return this.#writes.run(async () => this.#take((await this.#store.setting('silences')) ?? []));
  }

  list(now: number): Silence[] {
    return this.#all.map(({ silence }) => silence).filter((silence) => !hasEnded(silence, now));
  }

  /** Where one with the same meaning exists, that one is returned and nothing is added. */
  async add(wanted: Omit<Silence, 'id'>, now: number): Promise<Silence> {
    const meaning = meaningOf(wanted, now);
    const isSame = (other: Silence) => meaningOf(other, now) === meaning;
    const silence = { id: randomUUID(), ...wanted };
    const all = await this.#change(now, (all) => (all.some(isSame) ? all : [...all, silence]));
    return all.find(isSame) ?? silence;
  }

  async remove(id: string, now: number): Promise<boolean> {
    if (!this.list(now).some((silence) => silence.id === id)) return false;
    await this.#change(now, (all) => all.filter((silence) => silence.id !== id));
    return true;
  }

  /** Returns a function that finds a silence which covers a subject at `now`. */
  at(now: number): (subject: Subject) => Silence | undefined {
    const active = this.#all.filter(({ silence }) => isActive(silence, now));
    return (subject) => active.find(({ matches }) => matches(subject))?.silence;
  }

  #take(stored: Json): void {
    this.#all = (stored as unknown as Silence[]).map((silence) => ({ silence, matches: matcherOf(silence) }));
  }

  #change(now: number, change: (all: Silence[]) => Silence[]): Promise<Silence[]> {
    const changeStored = (stored: unknown = []) =>
      change((stored as Silence[]).filter((silence) => !hasEnded(silence, now))) as unknown as Json;
    return this.#writes.run(async () => {
      this.#take(await this.#store.changeSetting('silences', changeStored));
      return this.list(now);
    });
  }
}
