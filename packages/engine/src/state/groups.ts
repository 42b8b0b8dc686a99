import { detach } from '@logbuddy/base';
import { compareText } from '../group-key.ts';
import { touch, touchItems, withRoom } from './columns.ts';
import { KeyIndex } from './key-index.ts';
import { Timers } from './timers.ts';

/** JSON has no Infinity, so a group with no timer has null. */
export type SavedGroup = [id: number, key: string, seen: number, due: number | null, state: unknown];

/** Columns no longer than this are not worth emptying. */
const FEW = 256;

/** The groups of one alert. A group is a small integer into columns: an object each would double their memory. */
export class Groups<State> {
  readonly keys: (string | undefined)[] = [];
  readonly states: (State | undefined)[] = [];
  readonly timers = new Timers();
  /**
   * `width` numbers for each group, side by side so that a match waits for memory once. The first is the time of its
   * newest match. An alert type may ask for more before there is a group, and leaves them at 0 when one goes.
   */
  rows = new Float64Array(0);
  width = 1;
  /** The keys of the groups that are never dropped for another. */
  spared: ReadonlySet<string> = new Set();
  /** How many groups have gone. */
  closed = 0;
  /**
   * Candidates to drop, the one idle longest last. One that has been seen since is passed over. It is saved, since a
   * fresh list could name others.
   */
  readonly idle: [key: string, seen: number][] = [];
  readonly #ids = new KeyIndex(this.keys);
  readonly #free: number[] = [];
  readonly #limit: number;
  readonly #onDrop: (id: number) => void;

  constructor(limit: number, onDrop: (id: number) => void = () => {}) {
    this.#limit = limit;
    this.#onDrop = onDrop;
  }

  get size(): number {
    return this.#ids.size;
  }

  *ids(): Iterable<number> {
    for (let id = 0; id < this.keys.length; id++) if (this.keys[id] !== undefined) yield id;
  }

  find(key: string): number | undefined {
    const id = this.#ids.get(key);
    return id < 0 ? undefined : id;
  }

  /** Puts the id of each key, or -1, in `found`. They hold while `closed` stays the same. */
  findAll(keys: readonly string[], found: Int32Array): void {
    this.#ids.getAll(keys, found);
  }

  /** Draws these groups into the processor's cache. */
  prefetch(ids: Int32Array): void {
    touch(this.rows, ids, this.width);
  }

  /** The same for their states, and for what `read` takes from those. */
  prefetchStates(ids: Int32Array, read: (state: State) => number): void {
    touchItems(this.states, ids, read);
  }

  /** The group of a match at `time`. A new one has no state. */
  open(key: string, time: number): number {
    const known = this.#ids.get(key);
    if (known >= 0) {
      this.see(known, time);
      return known;
    }
    while (this.size >= this.#limit && this.size > this.spared.size) this.#dropIdlest();
    const id = this.#free.pop() ?? this.keys.length;
    this.#add(id, detach(key), time);
    return id;
  }

  /** The time of a group's newest match. */
  seen(id: number): number {
    return this.rows[id * this.width]!;
  }

  see(id: number, time: number): void {
    if (time > this.seen(id)) this.setSeen(id, time);
  }

  setSeen(id: number, time: number): void {
    this.rows[id * this.width] = time;
  }

  close(id: number): void {
    this.forget(id);
    this.recycle(id);
  }

  /** The first half of `close`: the group is gone, and its id is not yet free for another. */
  forget(id: number): void {
    this.closed++;
    this.#ids.delete(this.keys[id]!);
    this.keys[id] = undefined;
    this.states[id] = undefined;
    this.timers.clear(id);
    // Or else the keys of one burst would stay in memory, and in every snapshot.
    if (this.idle.length > 2 * this.size) this.idle.length = 0;
  }

  recycle(id: number): void {
    const isLast = this.#free.push(id) === this.keys.length;
    // Or else every later walk over the groups would pay for one burst, as a report does in each window.
    if (isLast && this.keys.length > FEW) this.keys.length = this.states.length = this.#free.length = 0;
  }

  wake(id: number, time: number): void {
    this.timers.lower(id, time);
  }

  /** Removes the timers up to `now`, and returns their groups in order of key. */
  takeDue(now: number): number[] {
    const due: number[] = [];
    while (this.timers.earliest <= now) due.push(this.timers.take());
    return due.sort((a, b) => compareText(this.keys[a]!, this.keys[b]!));
  }

  /** In order of id, which `load` keeps, so that other state may refer to groups by it. */
  *save(pack: (state: State, id: number) => unknown = (state) => state): Iterable<SavedGroup> {
    for (let id = 0; id < this.keys.length; id++) {
      const key = this.keys[id];
      const state = this.states[id];
      if (key !== undefined) yield [id, key, this.seen(id), this.timers.timeOf(id), state && pack(state, id)];
    }
  }

  load([id, key, seen, due, state]: SavedGroup, unpack?: (saved: never, id: number) => State): void {
    while (this.keys.length < id) {
      this.#free.push(this.keys.push(undefined) - 1);
      this.states.push(undefined);
    }
    this.#add(id, key, seen);
    if (state !== null) this.states[id] = unpack ? unpack(state as never, id) : (state as State);
    this.wake(id, due ?? Infinity);
  }

  #add(id: number, key: string, time: number): void {
    this.#ids.add(key, id);
    this.keys[id] = key;
    this.states[id] = undefined;
    this.rows = withRoom(this.rows, (id + 1) * this.width - 1, this.width);
    this.setSeen(id, time);
  }

  #dropIdlest(): void {
    if (this.idle.length === 0) this.#findIdle();
    const [key, seen] = this.idle.pop()!;
    const id = this.find(key);
    if (id === undefined || this.seen(id) !== seen) return;
    this.#onDrop(id);
    if (this.keys[id] !== undefined) this.close(id);
  }

  /** One sort serves many drops, and a match pays nothing to keep an order. */
  #findIdle(): void {
    const ids = [...this.ids()].filter((id) => !this.spared.has(this.keys[id]!));
    const times = Float64Array.from(ids, (id) => this.seen(id)).sort();
    const bound = times[times.length >> 3]!;
    for (const id of ids) {
      if (this.seen(id) <= bound) this.idle.push([this.keys[id]!, this.seen(id)]);
    }
    this.idle.sort((a, b) => b[1] - a[1] || compareText(b[0], a[0]));
  }
}
