import type { Match } from '../match.ts';
import { mostBytes } from '../sample.ts';
import type { Groups } from './groups.ts';

// Where each part of a record begins. Numbers are little-endian.
/** f64 */
const TIME = 0;
/** f64: the newest time among its group's earlier records. Once that has expired, their pages may hold other records. */
const EARLIER = 8;
/** u32: the address of the group's record before it, or 0. */
const PREVIOUS = 16;
/** u16: the place of its rule. */
const RULE = 20;
/** i16: the line's bytes, or -1 for no line. */
const LENGTH = 22;
/** UTF-8 */
const LINE = 24;

/** An address counts in cells, from the start of the first page. */
const CELL_BYTES = 16;
const PAGE_CELLS = 1 << 14;
const PAGE_BYTES = PAGE_CELLS * CELL_BYTES;
const SPARE_PAGES = 4;
/** About this many groups are looked at, to tell how much of the log is in use. */
const SAMPLE = 500;
/** A chain has fewer matches than this. */
export const LONGEST_CHAIN = 64;
/** What the last `#walk` of any log has found. */
const found = new Uint32Array(LONGEST_CHAIN);

/**
 * A group's records: the address of the last × `LONGEST_CHAIN`, plus a count that is at least that of those that have
 * not expired. As the group's state, it takes no memory of its own.
 */
export type Chain = number;
export const NO_CHAIN: Chain = 0;
export const countOf = (chain: Chain): number => chain % LONGEST_CHAIN;

/** What a match counts as, in numbers that its alert's `Tallier` gives: the places of its rules, or the hash of its value. */
export type Marks = readonly number[];
export type Logged = Pick<Match, 'time' | 'line'> & { marks: Marks };

class Page {
  readonly bytes = Buffer.alloc(PAGE_BYTES);
  readonly view = new DataView(this.bytes.buffer);
  /** Its first cell is left out, so that no address is 0. */
  cells = 1;
  /** The newest time that is in, or before, any of its records. */
  newest = -Infinity;
}

const pageAt = (pages: Page[], address: number) => pages[Math.floor(address / PAGE_CELLS)]!;
const offsetOf = (address: number) => (address & (PAGE_CELLS - 1)) * CELL_BYTES;
const cellsFor = (length: number) => Math.ceil((LINE + length) / CELL_BYTES);
const cellsAt = (pages: Page[], address: number) =>
  cellsFor(pageAt(pages, address).view.getInt16(offsetOf(address) + LENGTH, true));

/**
 * The matches of many groups, end to end in pages of bytes. As objects, each would cost the collector several
 * microseconds, and as much again in each snapshot. Here it is one write, and is seldom read before its page expires
 * and is written over. Where groups leave sooner than that, what they leave is compacted away.
 */
export class MatchLog {
  #pages: Page[] = [];
  /** The place of the page that is being written. */
  #open = 0;
  /** It is checked for waste at this time, past this many pages, or when most of the groups that it has seen are gone. */
  #checkAt = -Infinity;
  #mostPages = SPARE_PAGES;
  #mostGroups = 0;
  readonly #groups: Groups<unknown>;
  readonly #window: number;
  readonly #clock: { readonly now: number };

  /** A group's state that is a number is its chain. */
  constructor(groups: Groups<unknown>, window: number, clock: { readonly now: number }) {
    this.#groups = groups;
    this.#window = window;
    this.#clock = clock;
  }

  /** Adds a match of one rule to a group's chain. The group's `seen` must count all the earlier ones. */
  add(id: number, chain: Chain, { time, line }: Pick<Logged, 'time' | 'line'>, rule: number): Chain {
    const earlier = this.#groups.seen(id);
    const most = line === undefined ? 0 : mostBytes(line);
    const page = this.#pageFor(cellsFor(most));
    const { view } = page;
    const at = page.cells * CELL_BYTES;
    const length = line === undefined ? -1 : page.bytes.write(line, at + LINE, most);
    view.setFloat64(at + TIME, time, true);
    view.setFloat64(at + EARLIER, earlier, true);
    view.setUint16(at + RULE, rule, true);
    view.setInt16(at + LENGTH, length, true);
    return this.#link(page, cellsFor(length), Math.floor(chain / LONGEST_CHAIN)) * LONGEST_CHAIN + countOf(chain) + 1;
  }

  /** A group's chain, with an exact count. */
  recount(id: number, chain: Chain): Chain {
    return chain - countOf(chain) + this.#walk(this.#pages, id, chain);
  }

  /** A group's matches that have not expired, in order of arrival. */
  read(id: number, chain: Chain): Logged[] {
    const matches: Logged[] = [];
    for (let left = this.#walk(this.#pages, id, chain); left > 0; left--) {
      const { bytes, view } = pageAt(this.#pages, found[left - 1]!);
      const at = offsetOf(found[left - 1]!);
      const length = view.getInt16(at + LENGTH, true);
      const line = length < 0 ? undefined : bytes.toString('utf8', at + LINE, at + LINE + length);
      matches.push({ time: view.getFloat64(at + TIME, true), line, marks: [view.getUint16(at + RULE, true)] });
    }
    return matches;
  }

  /** The memory that its pages take. */
  get bytes(): number {
    return this.#pages.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }

  /** Compacts it if less than half is in use. That gives groups new chains, with the same counts. */
  tidy(): void {
    const { size, states } = this.#groups;
    const { now } = this.#clock;
    const { length } = this.#pages;
    if (size > this.#mostGroups) this.#mostGroups = size;
    if (now < this.#checkAt && length <= this.#mostPages && 4 * size >= this.#mostGroups) return;
    // Compacting looks at every id that a group has had, so it waits for enough pages to be worth that.
    const spare = Math.max(SPARE_PAGES, states.length / PAGE_BYTES);
    if (length > (size === 0 ? 0 : spare) && length > 2 * this.#pagesInUse()) this.#compact();
    this.#checkAt = now + this.#window;
    this.#mostPages = 1.25 * this.#pages.length + spare;
    this.#mostGroups = size;
  }

  /** Matches up to this time have expired. */
  #expiredUntil(): number {
    return this.#clock.now - this.#window;
  }

  /** Puts the addresses of the records that have not expired in `found`, last first, and returns their count. */
  #walk(pages: Page[], id: number, chain: Chain): number {
    const expiredUntil = this.#expiredUntil();
    let count = 0;
    let newest = this.#groups.seen(id);
    for (let address = Math.floor(chain / LONGEST_CHAIN); address > 0 && newest > expiredUntil; ) {
      const { view } = pageAt(pages, address);
      const at = offsetOf(address);
      if (view.getFloat64(at + TIME, true) > expiredUntil) found[count++] = address;
      newest = view.getFloat64(at + EARLIER, true);
      address = view.getUint32(at + PREVIOUS, true);
    }
    return count;
  }

  /** The pages that the unexpired records would fill, judged from a sample of the groups. */
  #pagesInUse(): number {
    const { states } = this.#groups;
    const stride = Math.ceil(states.length / SAMPLE);
    let cells = 0;
    for (let id = 0; id < states.length; id += stride) {
      const chain = states[id];
      if (typeof chain !== 'number') continue;
      for (let i = this.#walk(this.#pages, id, chain) - 1; i >= 0; i--) cells += cellsAt(this.#pages, found[i]!);
    }
    return (cells * stride) / PAGE_CELLS;
  }

  #compact(): void {
    const { states } = this.#groups;
    const old = this.#pages;
    this.#pages = [];
    for (let id = 0; id < states.length; id++) {
      const chain = states[id];
      if (typeof chain !== 'number') continue;
      let last = 0;
      for (let i = this.#walk(old, id, chain) - 1; i >= 0; i--) {
        const from = found[i]!;
        const cells = cellsAt(old, from);
        const page = this.#pageFor(cells);
        const start = offsetOf(from);
        pageAt(old, from).bytes.copy(page.bytes, page.cells * CELL_BYTES, start, start + cells * CELL_BYTES);
        last = this.#link(page, cells, last);
      }
      states[id] = last * LONGEST_CHAIN + countOf(chain);
    }
  }

  /** A page with room for so many cells, which is now the open one. */
  #pageFor(cells: number): Page {
    const pages = this.#pages;
    if (this.#open < pages.length && pages[this.#open]!.cells + cells <= PAGE_CELLS) return pages[this.#open]!;
    const expiredUntil = this.#expiredUntil();
    this.#open = pages.findIndex(({ newest }) => newest <= expiredUntil);
    if (this.#open < 0) this.#open = pages.push(new Page()) - 1;
    pages[this.#open]!.cells = 1;
    return pages[this.#open]!;
  }

  /** Finishes the record that has been written at the open page's end, and returns its address. */
  #link(page: Page, cells: number, previous: number): number {
    const { view } = page;
    const address = this.#open * PAGE_CELLS + page.cells;
    const at = page.cells * CELL_BYTES;
    view.setUint32(at + PREVIOUS, previous, true);
    page.newest = Math.max(page.newest, view.getFloat64(at + TIME, true), view.getFloat64(at + EARLIER, true));
    page.cells += cells;
    return address;
  }
}
