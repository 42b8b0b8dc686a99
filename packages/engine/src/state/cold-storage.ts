import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { Backoff, detach } from '@logbuddy/base';
import { cut } from '../sample.ts';
import type { Logged } from './match-log.ts';

/** More states compress better together, and make thawing one of them slower. */
const BLOCK = 100;
const QUICK = { params: { [constants.BROTLI_PARAM_QUALITY]: 3, [constants.BROTLI_PARAM_LGWIN]: 16 } };
/** A block of which this many groups have matched again is no long tail: the rest thaw too, in the same pass. */
const MOST_THAWS = 16;
const MOST_THAWS_A_ROUND = 100;
const LONGEST_BACKOFF = 200;

/** A group's matches, and a number that says which kind of state they came from. */
export interface Cold {
  kind: number;
  matches: Logged[];
}

/** A match of a block. Its line has this length, or -1 for none. */
type Row = [id: number, kind: number, time: number, length: number, ...marks: number[]];

/**
 * A line of JSON with the rows of some groups, and then their lines end to end. It is in Brotli, as Latin-1 text: a
 * string weighs less than a buffer. It goes when its last group does.
 */
export class ColdBlock {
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
export class ColdStorage<State> {
  readonly #states: unknown[];
  readonly #coldOf: (id: number) => Cold | undefined;
  readonly #stateOf: (id: number, cold: Cold) => State;
  #newer: number[] = [];
  #older: number[] = [];
  /** A round is the time from one chance to freeze to the next. */
  #thaws = 0;
  readonly #backoff = new Backoff(4, LONGEST_BACKOFF);
  /** While a snapshot is written: the groups of each block that has been read, and that it has yet to ask for. */
  readonly #peeked = new Map<ColdBlock, Map<number, Cold>>();
  /** So many of the newest groups are never frozen, so an alert with fewer groups pays nothing. */
  readonly #warm: number;

  /** `coldOf` takes a group's state apart if it is worth freezing, and `stateOf` puts it together again. */
  constructor(
    warm: number,
    states: unknown[],
    coldOf: (id: number) => Cold | undefined,
    stateOf: (id: number, cold: Cold) => State,
  ) {
    this.#warm = warm;
    this.#states = states;
    this.#coldOf = coldOf;
    this.#stateOf = stateOf;
  }

  /** Notes a new group, and may freeze older ones. */
  opened(id: number, groups: number): void {
    if (groups < this.#warm || this.#newer.push(id) < this.#warm / 2) return;
    // An id is listed once for each group that has had it.
    const older = [...new Set(this.#pays() ? this.#older : [])];
    for (let at = 0; at < older.length; at += BLOCK) this.#freeze(older.slice(at, at + BLOCK));
    [this.#older, this.#newer] = [this.#newer, []];
  }

  #freeze(ids: number[]): void {
    const rows: Row[] = [];
    let lines = '';
    for (const id of ids) {
      const cold = this.#coldOf(id);
      if (!cold) continue;
      for (const { time, line, marks } of cold.matches) {
        const text = line && cut(line);
        rows.push([id, cold.kind, time, text?.length ?? -1, ...marks]);
        lines += text ?? '';
      }
    }
    if (rows.length === 0) return;
    const block = new ColdBlock(brotliCompressSync(`${JSON.stringify(rows)}\n${lines}`, QUICK).toString('latin1'));
    for (const row of rows) this.#states[row[0]] = block;
  }

  /** Where groups keep matching again, freezing only costs time, so it backs off. */
  #pays(): boolean {
    const inVain = this.#thaws > MOST_THAWS_A_ROUND;
    this.#thaws = 0;
    if (inVain) this.#backoff.failed();
    if (this.#backoff.shouldSkip()) return false;
    this.#backoff.worked();
    return true;
  }

  /** Gives a frozen group its state back. */
  thaw(id: number, block: ColdBlock): State {
    this.#thaws++;
    const all = ++block.thaws >= MOST_THAWS;
    const isWanted = (one: number) => (all || one === id) && this.#states[one] === block;
    for (const [one, cold] of this.#read(block, isWanted)) this.#states[one] = this.#stateOf(one, cold);
    return this.#states[id] as State;
  }

  #read(block: ColdBlock, isWanted: (id: number) => boolean): Map<number, Cold> {
    const text = brotliDecompressSync(Buffer.from(block.bytes, 'latin1')).toString();
    let at = text.indexOf('\n') + 1;
    const head: Row[] = JSON.parse(text.slice(0, at));
    const groups = new Map<number, Cold>();
    for (const [id, kind, time, length, ...marks] of head) {
      const from = at;
      at += Math.max(0, length);
      if (!isWanted(id)) continue;
      const line = length < 0 ? undefined : detach(text.slice(from, at));
      if (!groups.has(id)) groups.set(id, { kind, matches: [] });
      groups.get(id)!.matches.push({ time, line, marks });
    }
    return groups;
  }

  /** A frozen group's matches, for a snapshot. It stays frozen. Each block is read once for all of its groups. */
  peek(id: number, block: ColdBlock): Logged[] {
    const groups = this.#peeked.get(block) ?? this.#read(block, (one) => this.#states[one] === block);
    const { matches } = groups.get(id)!;
    groups.delete(id);
    if (groups.size > 0) this.#peeked.set(block, groups);
    else this.#peeked.delete(block);
    return matches;
  }
}
