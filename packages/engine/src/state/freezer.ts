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
export class Freezer<State> {
  readonly #states: (State | Block | undefined)[];
  readonly #isCold: (state: State, id: number) => boolean;
  #newer: number[] = [];
  #older: number[] = [];
  /** A round is the time from one chance to freeze to the next. */
  #thaws = 0;
  readonly #rest = new Rest(4, LONGEST_REST);
  /** The blocks of the snapshot in hand. Each is written with its first group, and by its number with the others. */
  #saved = new Map<Block, number>();
  #loaded: Block[] = [];

  constructor(states: (State | Block | undefined)[], isCold: (state: State, id: number) => boolean) {
    this.#states = states;
    this.#isCold = isCold;
  }

  /** Notes a new group, and may freeze older ones. */
  opened(id: number, groups: number): void {
    if (groups < WARM || this.#newer.push(id) < WARM / 2) return;
    // An id is listed once for each group that has had it, and a block must not be frozen as a state.
    const cold = [...new Set(this.#pays() ? this.#older : [])].filter((old) => {
      const state = this.#states[old];
      return state !== undefined && !(state instanceof Block) && this.#isCold(state, old);
    });
    for (let at = 0; at < cold.length; at += BLOCK) {
      const ids = cold.slice(at, at + BLOCK);
      const text = [ids, ...ids.map((one) => this.#states[one])].map((item) => JSON.stringify(item)).join('\n');
      const block = new Block(brotliCompressSync(text, QUICK).toString('latin1'));
      for (const one of ids) this.#states[one] = block;
    }
    [this.#older, this.#newer] = [this.#newer, []];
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
  thaw(id: number): State | undefined {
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
