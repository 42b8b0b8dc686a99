import { endianness } from 'node:os';
import type { Groups } from './groups.ts';
import { SlidingList } from './sliding-list.ts';

/**
 * The matches of one step by which the window slides. `cells` lists their groups' ids. A count other than 1 stands negated
 * before its id: `[4, -3, 9]` is one match of group 4 and three of group 9.
 */
type WindowStep = [index: number, cells: Cells];
/** A long list is a typed array, which the collector need not look into. */
type Cells = number[] | Int32Array;
/** In a snapshot the cells have groups' numbers in place of their ids. A long list is i32s, little-endian. */
export type SavedStep = [index: number, cells: number[] | Buffer];

function saved(index: number, cells: Cells, numbers: Int32Array): SavedStep {
  const kept = Array.isArray(cells) ? new Array<number>(cells.length) : new Int32Array(cells.length);
  let length = 0;
  eachCell(cells, (id, count) => {
    if (!(numbers[id]! >= 0)) return;
    if (count !== 1) kept[length++] = -count;
    kept[length++] = numbers[id]!;
  });
  if (Array.isArray(kept)) return [index, kept.slice(0, length)];
  const bytes = Buffer.from(kept.buffer, 0, 4 * length);
  return [index, endianness() === 'LE' ? bytes : bytes.swap32()];
}

function loaded(cells: SavedStep[1]): Cells {
  return Array.isArray(cells)
    ? cells
    : Int32Array.from({ length: cells.length / 4 }, (_, i) => cells.readInt32LE(4 * i));
}

// The places of its numbers in a group's row.
/** The group's matches that have arrived and wait for the watermark. */
const WAITING = 1;
/** Those of the current ones that are in the open step. */
const OPEN = 2;
/** For the alert's history: the hash of the group's key, or 0, and the address of its newest cell. */
export const [KEY_HASH, LAST_CELL] = [3, 4];
/** Its matches in the window, and in the one before it if that is kept. */
const CURRENT = 5;
const BEFORE = 6;

function eachCell(cells: Cells, visit: (id: number, count: number) => void): void {
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i]!;
    if (cell >= 0) visit(cell, 1);
    else visit(cells[++i]!, -cell);
  }
}

/**
 * Each group's matches in a sliding window of `span` steps and, if asked, in the window before. It notes which groups
 * matched in which step, so a move of the window touches only the groups that it changes.
 */
export class WindowCounts {
  /** For each window its steps, by index. Steps with no match are left out. */
  readonly #windows: SlidingList<WindowStep>[];
  /** The newest step and its groups, whose counts are still in their rows. */
  #openStep = 0;
  #openIds: number[] = [];
  /** Closed groups that steps still name. Their ids go to no other group until those steps have expired. */
  readonly #closed = new Set<number>();
  readonly #span: number;
  readonly #groups: Groups<unknown>;

  constructor(groups: Groups<unknown>, span: number, windows: 1 | 2) {
    this.#groups = groups;
    groups.width = CURRENT + windows;
    this.#span = span;
    this.#windows = Array.from({ length: windows }, () => new SlidingList());
  }

  count(id: number): number {
    return this.#number(id, CURRENT);
  }

  before(id: number): number {
    return this.#windows.length > 1 ? this.#number(id, BEFORE) : 0;
  }

  waiting(id: number): number {
    return this.#number(id, WAITING);
  }

  /** Whether a window that ends at step `end` or later covers this step. */
  covers(step: number, end: number): boolean {
    return step >= end - this.#span * this.#windows.length;
  }

  /** A match has arrived. Returns the most that its group's count can be by the time it is added. */
  expect(id: number): number {
    const { rows, width } = this.#groups;
    return rows[id * width + CURRENT]! + ++rows[id * width + WAITING]!;
  }

  /** Adds an expected match. `end` is where the window will end next. False where its group has been closed since. */
  add(id: number, step: number, end: number, weight: number): boolean {
    const { rows, width } = this.#groups;
    rows[id * width + WAITING]!--;
    if (this.#closed.size > 0 && this.#closed.has(id)) {
      this.#recycle(id);
      return false;
    }
    const window = step < end - this.#span ? 1 : 0;
    rows[id * width + CURRENT + window]! += weight;
    if (step === end - 1) {
      this.#openStep = step;
      if (rows[id * width + OPEN] === 0) this.#openIds.push(id);
      rows[id * width + OPEN]! += weight;
      return true;
    }
    const steps = this.#windows[window]!;
    const place = steps.countWhile((other) => other[0] < step);
    const found = steps.at(place)?.[0] === step ? steps.at(place)! : steps.insert(place, [step, []]);
    const cells = Array.isArray(found[1]) ? found[1] : [...found[1]];
    found[1] = cells;
    if (weight > 1) cells.push(-weight);
    cells.push(id);
    return true;
  }

  /**
   * Moves the window's end to step `end`, then visits the groups that changed, but for those that have matches and
   * stay below `least`. Returns the next end that changes any.
   */
  slide(end: number, least: number, visit: (id: number) => void): number {
    const { rows, width } = this.#groups;
    const changed = this.#seal(least);
    let next = Infinity;
    this.#windows.forEach((steps, window) => {
      const reach = (window + 1) * this.#span;
      const onward = this.#windows[window + 1];
      const oldest = () => steps.at(0)?.[0] ?? Infinity;
      while (oldest() < end - reach) {
        const step = steps.shift();
        eachCell(step[1], (id, count) => {
          const at = id * width + CURRENT + window;
          const had = rows[at]!;
          rows[at] = had - count;
          if (onward) rows[at + 1]! += count;
          if (had >= least || had === count) changed.push(id);
        });
        onward?.push(step);
      }
      next = Math.min(next, oldest() + reach + 1);
    });
    const closed = this.#closed;
    for (const id of changed) {
      if (closed.size > 0 && closed.has(id)) this.#recycle(id);
      else visit(id);
    }
    return next;
  }

  /** Closes a group, whatever it has counted. */
  close(id: number): void {
    this.#groups.forget(id);
    this.#groups.rows[id * this.#groups.width + KEY_HASH] = 0;
    this.#closed.add(id);
    this.#recycle(id);
  }

  /** The steps, oldest first. Waiting matches are left out, and are expected again when they are loaded. */
  *save(): Iterable<SavedStep> {
    const numbers = this.#groups.savedNumbers();
    for (const steps of this.#windows.toReversed()) {
      for (const [index, cells] of steps.toArray()) yield saved(index, cells, numbers);
    }
    if (this.#openIds.length > 0) yield saved(this.#openStep, this.#openCells(), numbers);
  }

  /** `end` is where the window ended last. */
  load([index, given]: SavedStep, end: number): void {
    const cells = loaded(given);
    const { rows, width } = this.#groups;
    const isOpen = index >= end;
    const window = index < end - this.#span ? this.#windows.length - 1 : 0;
    if (isOpen) this.#openStep = index;
    else this.#windows[window]!.push([index, cells]);
    eachCell(cells, (id, count) => {
      rows[id * width + CURRENT + window]! += count;
      if (!isOpen) return;
      rows[id * width + OPEN] = count;
      this.#openIds.push(id);
    });
  }

  #number(id: number, place: number): number {
    return this.#groups.rows[id * this.#groups.width + place]!;
  }

  #openCells(): Cells {
    const ids = this.#openIds;
    const { rows, width } = this.#groups;
    let { length } = ids;
    let most = 0;
    for (const id of ids) {
      const count = rows[id * width + OPEN]!;
      if (count > 1) length++;
      if (count > most) most = count;
    }
    const cells: Cells = length < 64 || most >= 2 ** 31 ? new Array(length) : new Int32Array(length);
    let at = 0;
    for (const id of ids) {
      const count = rows[id * width + OPEN]!;
      if (count > 1) cells[at++] = -count;
      cells[at++] = id;
    }
    return cells;
  }

  /** Returns the step's groups that have `least` matches. */
  #seal(least: number): number[] {
    const ids = this.#openIds;
    const { rows, width } = this.#groups;
    const reached: number[] = [];
    if (ids.length > 0) this.#windows[0]!.push([this.#openStep, this.#openCells()]);
    for (const id of ids) {
      rows[id * width + OPEN] = 0;
      if (rows[id * width + CURRENT]! >= least) reached.push(id);
    }
    this.#openIds = [];
    return reached;
  }

  #recycle(id: number): void {
    if (this.count(id) + this.before(id) + this.waiting(id) > 0) return;
    this.#closed.delete(id);
    this.#groups.recycle(id);
  }
}
