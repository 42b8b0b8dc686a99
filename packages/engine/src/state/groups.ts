import { detach } from '@logbuddy/base';
import { compareText } from '../group-key.ts';
import { NO_FLOATS, withRoom } from './columns.ts';
import { KeyIndex } from './key-index.ts';
import { Timers } from './timers.ts';

/** JSON has no Infinity, so a group with no timer has null. */
export type SavedGroup = [key: string, seen: number, due: number | null, state: unknown];

/** When the last group goes, the columns are emptied if they are longer than this. */
const FEW = 256;
/** Takes the result of reads that the compiler would otherwise drop as unused. */
const SINK = new Float64Array(1);
const NO_KEYS: ReadonlySet<string> = new Set();

/** The groups of one alert. A group's id is an index into `keys`, `states` and `rows`: an object each would double their memory. */
export class Groups<State> {
  readonly keys: (string | undefined)[] = [];
  readonly states: (State | undefined)[] = [];
  readonly timers = new Timers();
  /**
   * `width` numbers for each group, side by side so that a match waits for memory once. The first is the time of its
   * newest match. An alert type may ask for more before there is a group, and leaves them at 0 when one goes.
   */
  rows = NO_FLOATS;
  width = 1;
  /** The keys of the groups that are never dropped to make room for another. */
  spared: ReadonlySet<string> = NO_KEYS;
  /**
   * Candidates to drop, the one idle longest last. One that has been seen since is passed over. It is saved, since a
   * fresh list could name others.
   */
  readonly idle: [key: string, seen: number][] = [];
  /** During `visitAll`: the group of the item being visited, which `find` need not search for. */
  #knownKey: string | undefined;
  #knownId = 0;
  /** How many groups have been removed so far. */
  #gone = 0;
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
    const id = key === this.#knownKey ? this.#knownId : this.#ids.get(key);
    return id < 0 ? undefined : id;
  }

  /**
   * Finds the items' groups together, and then calls `visit` for each item, whose group `find` and `open` then have at once.
   * Among many groups a search waits for main memory twice, for the index and for the row. Here those waits overlap.
   */
  visitAll(items: readonly { key: string }[], visit: (place: number) => void): void {
    const { rows, width } = this;
    const ids = this.#ids.getAll(items);
    let sum = 0;
    for (let i = 0; i < ids.length; i++) {
      // A row may lie across two cache lines.
      if (ids[i]! >= 0) sum += rows[ids[i]! * width]! + rows[(ids[i]! + 1) * width - 1]!;
    }
    SINK[0] = sum;
    const gone = this.#gone;
    for (let i = 0; i < ids.length; i++) {
      // Once a group has gone, its id may be another's.
      this.#knownKey = ids[i]! >= 0 && this.#gone === gone ? items[i]!.key : undefined;
      this.#knownId = ids[i]!;
      visit(i);
    }
    this.#knownKey = undefined;
  }

  /** The id of the group with this key, noting a match at `time`. A new group has no state: set `states[id]`. */
  open(key: string, time: number): number {
    const known = this.find(key);
    if (known !== undefined) {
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

  /** Removes a group, with its state and its timer. */
  close(id: number): void {
    this.forget(id);
    this.recycle(id);
  }

  /** The first half of `close`: the group is gone, and its id is not yet free for another. */
  forget(id: number): void {
    this.#ids.delete(this.keys[id]!);
    this.#gone++;
    this.#knownKey = undefined;
    this.keys[id] = undefined;
    this.states[id] = undefined;
    this.timers.clear(id);
    // Without this, the keys of one burst would stay in memory, and in every snapshot.
    if (this.idle.length > 2 * this.size) this.idle.length = 0;
  }

  recycle(id: number): void {
    const isLast = this.#free.push(id) === this.keys.length;
    // Without this, every later walk over the groups, such as a report's in each window, would pay for one burst.
    if (isLast && this.keys.length > FEW) this.keys.length = this.states.length = this.#free.length = 0;
  }

  /** Sets the group's timer, unless it has an earlier one. `Detector.wake` is called when the watermark reaches `time`. */
  wake(id: number, time: number): void {
    this.timers.lower(id, time);
  }

  /** Removes the timers up to `now`, and returns the keys of their groups, sorted. */
  takeDue(now: number): string[] {
    const due: string[] = [];
    while (this.timers.earliest <= now) due.push(this.keys[this.timers.take()]!);
    return due.sort();
  }

  /** A group's number in a snapshot is its place in this list. After `load`, that is its id. */
  *save(pack: (state: State, id: number) => unknown = (state) => state): Iterable<SavedGroup> {
    for (let id = 0; id < this.keys.length; id++) {
      const key = this.keys[id];
      const state = this.states[id];
      if (key !== undefined)
        yield [key, this.seen(id), this.timers.timeOf(id), state === undefined ? null : pack(state, id)];
    }
  }

  /** For each id, its group's number in a snapshot, or -1 where no group has the id. */
  savedNumbers(): Int32Array {
    let next = 0;
    return Int32Array.from(this.keys, (key) => (key === undefined ? -1 : next++));
  }

  load([key, seen, due, state]: SavedGroup, unpack?: (saved: never, id: number) => State): void {
    const id = this.keys.length;
    this.#add(id, key, seen ?? -Infinity);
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
