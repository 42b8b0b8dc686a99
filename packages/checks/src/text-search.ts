import { SampledSearch, SHORTEST_SAMPLED, viewOf } from './sampled-search.ts';

/** A text to look for. It may be tied to the start or the end of the value that is searched. */
export interface Sought {
  text: string;
  atStart?: boolean;
  atEnd?: boolean;
}

/** A longer text is cut to this length, which bounds the automaton's depth. */
const LONGEST = 32;
/** Past this many cells (16 MiB), the automaton is built afresh. */
const MOST_CELLS = 1 << 22;
/** The columns for a value's two ends, and for what a state has found. Column 0 is for characters that no text has. */
const [START, END, FOUND] = [1, 2, 3];
const BEYOND_ASCII = 0x80;
/** A value of this length is first searched as bytes, which is several times as fast and mostly finds nothing. */
const LONG_VALUE = 200;
const scratch = Buffer.allocUnsafeSlow(1 << 16);
const scratchView = viewOf(scratch);

/** A state whose row is not filled in yet. */
interface Pending {
  /** The texts that begin with this state's path and go on, by index. */
  longer: number[];
  depth: number;
  /** The state of the path's longest proper suffix. */
  fallback: number;
}

/**
 * Finds which of many texts a value may hold, in one pass whose cost does not grow with their number (Aho-Corasick).
 * It may report too much and never too little: it ignores letter case, reads only a part of a long text, and does not
 * tell characters beyond ASCII apart. States are built as values reach them, so starting costs next to nothing.
 */
export class TextSearch {
  readonly #columns = new Uint8Array(0x100);
  #width = FOUND + 1;
  /** Each text as columns, one after another; text i runs from `#offsets[i]` to `#offsets[i + 1]`. */
  readonly #paths: Uint8Array;
  readonly #offsets = [0];
  /**
   * A state is the offset of its row, and a cell holds the next state. That is stored inverted where the state has
   * found something. A row of zeros is pending, and no state is 0.
   */
  #table!: Int32Array;
  #used = 0;
  #pending = new Map<number, Pending>();
  /** By the number in a state's `FOUND` cell: the texts that end there, and the last search that reported them. */
  #found: { texts: number[]; search: number }[] = [];
  #searches = 0;
  /** The texts are ASCII and tied to no end, so the low bytes of a value's characters hold whatever the value does. */
  readonly #searchesBytes: boolean;
  /** Gives the quicker search of bytes, where all texts are long enough for it. */
  readonly #sampled: (() => SampledSearch) | undefined;

  /** No text may be empty unless it is tied to an end. */
  constructor(sought: readonly Sought[]) {
    const columns = this.#columns;
    const paths = new Uint8Array(sought.length * (LONGEST + 2));
    let end = 0;
    for (const { text, atStart, atEnd } of sought) {
      // The ends of paths and addresses tell more than their starts.
      const from = atEnd || !atStart ? Math.max(0, text.length - LONGEST) : 0;
      const to = Math.min(text.length, from + LONGEST);
      if (atStart && from === 0) paths[end++] = START;
      for (let i = from; i < to; i++) {
        const code = Math.min(text.charCodeAt(i), BEYOND_ASCII);
        paths[end++] = columns[code] || this.#addColumn(code);
      }
      if (atEnd) paths[end++] = END;
      this.#offsets.push(end);
    }
    this.#paths = paths;
    this.#searchesBytes = columns[BEYOND_ASCII] === 0 && sought.every(({ atStart, atEnd }) => !atStart && !atEnd);
    if (this.#searchesBytes && sought.every(({ text }) => text.length >= SHORTEST_SAMPLED)) {
      const texts = sought.map(({ text }) => text);
      let sampled: SampledSearch | undefined;
      this.#sampled = () => (sampled ??= new SampledSearch(texts));
    }
    this.#columns.fill(this.#columns[BEYOND_ASCII]!, BEYOND_ASCII);
    this.#reset();
  }

  /** Calls `visit` with the indexes of texts that `value` may hold, perhaps more than once for each. */
  search(value: string, visit: (texts: readonly number[]) => void): void {
    if (this.#searchesBytes && value.length >= LONG_VALUE && value.length <= scratch.length) {
      const length = scratch.write(value, 'latin1');
      const ends = this.#sampled?.().endsIn(scratchView, length) ?? this.#endsInLanes(scratch.subarray(0, length));
      if (ends.length === 0) return;
    }
    if (this.#used > MOST_CELLS) this.#reset();
    this.#searches++;
    const columns = this.#columns;
    let state = this.#step(this.#width, START, visit);
    let table = this.#table;
    for (let i = 0; i < value.length; i++) {
      const code = value.charCodeAt(i);
      const column = columns[Math.min(code, BEYOND_ASCII)]!;
      const next = table[state + column]!;
      if (next > 0) state = next;
      else {
        state = this.#step(state, column, visit);
        table = this.#table;
      }
    }
    this.#step(state, END, visit);
  }

  findsIn(value: string): boolean {
    let isFound = false;
    this.search(value, () => (isFound = true));
    return isFound;
  }

  /** The last byte of each place in `bytes` that may hold a text, in no order. The texts are bytes, read as latin1. */
  endsIn(bytes: Uint8Array): number[] {
    return this.#sampled?.().endsIn(viewOf(bytes), bytes.length) ?? this.#endsInLanes(bytes);
  }

  #endsInLanes(bytes: Uint8Array): number[] {
    if (this.#used > MOST_CELLS) this.#reset();
    const ends: number[] = [];
    // Each step waits for a load from the table. Four overlapping stretches are read together, so their waits overlap.
    const gap = Math.max(0, bytes.length - LONGEST) >> 2;
    const end = bytes.length - 3 * gap;
    const states = new Int32Array(4).fill(this.#width);
    for (let at = 0; at < end; at++) {
      at = advance(this.#table, this.#columns, bytes, states, at, end, gap);
      if (at === end) break;
      for (let lane = 0; lane < 4; lane++) {
        const next = this.#next(states[lane]!, this.#columns[bytes[at + lane * gap]!]!);
        if (next < 0) ends.push(at + lane * gap);
        states[lane] = next < 0 ? ~next : next;
      }
    }
    return ends;
  }

  #next(state: number, column: number): number {
    if (this.#table[state + column] === 0) this.#fill(state);
    return this.#table[state + column]!;
  }

  #step(state: number, column: number, visit: (texts: readonly number[]) => void): number {
    const next = this.#next(state, column);
    if (next > 0) return next;
    const found = this.#found[this.#table[~next + FOUND]!]!;
    if (found.search !== this.#searches) visit(found.texts);
    found.search = this.#searches;
    return ~next;
  }

  /** A letter shares its column with its other case. */
  #addColumn(code: number): number {
    const isLetter = (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
    this.#columns[code] = this.#width;
    if (isLetter) this.#columns[code ^ 0x20] = this.#width;
    return this.#width++;
  }

  #reset(): void {
    this.#table = new Int32Array(16 * this.#width);
    this.#used = this.#width;
    this.#pending.clear();
    this.#found = [{ texts: [], search: 0 }];
    this.#add({ longer: this.#offsets.slice(1).map((_, i) => i), depth: 0, fallback: 0 }, []);
  }

  /** Returns what a cell holds that leads to the new state. */
  #add(pending: Pending, ending: number[]): number {
    const state = this.#used;
    this.#used += this.#width;
    if (this.#used > this.#table.length) {
      const larger = new Int32Array(2 * this.#table.length);
      larger.set(this.#table);
      this.#table = larger;
    }
    this.#pending.set(state, pending);
    const inherited = this.#table[pending.fallback + FOUND]!;
    const found = ending.length === 0 ? inherited : this.#found.length;
    if (ending.length > 0) this.#found.push({ texts: ending.concat(this.#found[inherited]!.texts), search: 0 });
    this.#table[state + FOUND] = found;
    return found === 0 ? state : ~state;
  }

  /** A state goes on as its fallback does, except where one of its own texts goes on. */
  #fill(state: number): void {
    const { longer, depth, fallback } = this.#pending.get(state)!;
    this.#pending.delete(state);
    if (this.#pending.has(fallback)) this.#fill(fallback);
    const found = this.#table[state + FOUND]!;
    if (depth === 0) this.#table.fill(state, state, state + this.#width);
    else this.#table.copyWithin(state, fallback, fallback + this.#width);
    this.#table[state + FOUND] = found;

    const byColumn = new Map<number, { longer: number[]; ending: number[] }>();
    for (const text of longer) {
      const at = this.#offsets[text]! + depth;
      const column = this.#paths[at]!;
      if (!byColumn.has(column)) byColumn.set(column, { longer: [], ending: [] });
      byColumn.get(column)![at + 1 === this.#offsets[text + 1] ? 'ending' : 'longer'].push(text);
    }
    for (const [column, { longer, ending }] of byColumn) {
      const inherited = this.#table[state + column]!;
      const next = this.#add({ longer, depth: depth + 1, fallback: inherited < 0 ? ~inherited : inherited }, ending);
      this.#table[state + column] = next;
    }
  }
}

/** Moves four states over four stretches of `bytes`, until one finds something or is pending. Returns that place. */
function advance(
  table: Int32Array,
  columns: Uint8Array,
  bytes: Uint8Array,
  states: Int32Array,
  from: number,
  end: number,
  gap: number,
): number {
  let a = states[0]!;
  let b = states[1]!;
  let c = states[2]!;
  let d = states[3]!;
  let at = from;
  for (; at < end; at++) {
    const nextA = table[(a + columns[bytes[at]!]!) | 0]!;
    const nextB = table[(b + columns[bytes[(at + gap) | 0]!]!) | 0]!;
    const nextC = table[(c + columns[bytes[(at + gap + gap) | 0]!]!) | 0]!;
    const nextD = table[(d + columns[bytes[(at + gap + gap + gap) | 0]!]!) | 0]!;
    if (nextA <= 0 || nextB <= 0 || nextC <= 0 || nextD <= 0) break;
    a = nextA;
    b = nextB;
    c = nextC;
    d = nextD;
  }
  states[0] = a;
  states[1] = b;
  states[2] = c;
  states[3] = d;
  return at;
}
