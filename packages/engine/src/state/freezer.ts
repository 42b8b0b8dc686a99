import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { Rest } from '@logbuddy/base';

/** The states of the newest groups are never frozen, so an alert with fewer groups pays nothing. */
const WARM = 10_000;
/** More states compress better together, and make thawing one of them slower. */
const BLOCK = 100;
const QUICK = { params: { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 16 } };
/** A block of which this many groups have matched again is no long tail: the rest thaw too, in the same pass. */
const MOST_THAWS = 16;
const MOST_THAWS_A_ROUND = 100;
const LONGEST_REST = 200;

/** JSON in Brotli, as Latin-1 text: a string weighs less than a buffer. It goes when its last group does. */
export class Block {
  readonly bytes: string;
  thaws = 0;

  constructor(bytes: string) {
    this.bytes = bytes;
  }
}

/**
 * Compresses the long tail of groups: addresses or users that matched once or twice, and will most likely expire
 * with no other match. Their lines are much alike, and are most of their weight.
 */
export class Freezer<State, Other> {
  readonly #states: (State | Other | Block | undefined)[];
  readonly #ifCold: (state: State | Other, id: number) => State | undefined;
  #newer: number[] = [];
  #older: number[] = [];
  /** A round is the time from one chance to freeze to the next. */
  #thaws = 0;
  readonly #rest = new Rest(4, LONGEST_REST);
  /** The blocks of the snapshot in hand. Each is written with its first group, and by its number with the others. */
  #saved = new Map<Block, number>();
  #loaded: Block[] = [];

  /** `ifCold` gives what to freeze for a group, if it is worth freezing. */
  constructor(
    states: (State | Other | Block | undefined)[],
    ifCold: (state: State | Other, id: number) => State | undefined,
  ) {
    this.#states = states;
    this.#ifCold = ifCold;
  }

  /** Notes a new group, and may freeze older ones. */
  opened(id: number, groups: number): void {
    if (groups < WARM || this.#newer.push(id) < WARM / 2) return;
    // An id is listed once for each group that has had it.
    const older = [...new Set(this.#pays() ? this.#older : [])];
    for (let at = 0; at < older.length; at += BLOCK) this.#freeze(older.slice(at, at + BLOCK));
    [this.#older, this.#newer] = [this.#newer, []];
  }

  #freeze(candidates: number[]): void {
    const ids: number[] = [];
    let rows = '';
    for (const id of candidates) {
      const state = this.#states[id];
      const cold = state === undefined || state instanceof Block ? undefined : this.#ifCold(state, id);
      if (!cold) continue;
      ids.push(id);
      rows += `\n${JSON.stringify(cold)}`;
    }
    if (ids.length === 0) return;
    const block = new Block(brotliCompressSync(JSON.stringify(ids) + rows, QUICK).toString('latin1'));
    for (const id of ids) this.#states[id] = block;
  }

  /** Where groups keep coming back, freezing only costs time. It rests, for longer each time that this is so. */
  #pays(): boolean {
    const inVain = this.#thaws > MOST_THAWS_A_ROUND;
    this.#thaws = 0;
    if (inVain) this.#rest.failed();
    if (this.#rest.takeTurn()) return false;
    this.#rest.worked();
    return true;
  }

  /** A group's state, which stays thawed. */
  thaw(id: number): State | Other | undefined {
    const state = this.#states[id];
    if (!(state instanceof Block)) return state;
    const rows = brotliDecompressSync(Buffer.from(state.bytes, 'latin1')).toString().split('\n');
    this.#thaws++;
    const all = ++state.thaws >= MOST_THAWS;
    for (const [place, one] of (JSON.parse(rows[0]!) as number[]).entries()) {
      if ((all || one === id) && this.#states[one] === state) this.#states[one] = JSON.parse(rows[1 + place]!);
    }
    return this.#states[id] as State;
  }

  pack(state: State | Block): State | string | number {
    if (!(state instanceof Block)) return state;
    const number = this.#saved.get(state);
    if (number !== undefined) return number;
    this.#saved.set(state, this.#saved.size);
    return btoa(state.bytes);
  }

  unpack(saved: State | string | number): State | Block {
    if (typeof saved === 'string') return this.#loaded[this.#loaded.push(new Block(atob(saved))) - 1]!;
    return typeof saved === 'number' ? this.#loaded[saved]! : saved;
  }

  /** Every group has been packed, or unpacked. */
  done(): void {
    this.#saved = new Map();
    this.#loaded = [];
  }
}
