import { append, dataViewOf } from '@logbuddy/base';
import { SampledSearch, SHORTEST_SAMPLED } from './sampled-search.ts';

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
/** The columns for a value's two ends. Column 0 is for characters that no text has. */
const [START, END] = [1, 2];
/** The cells that describe a state: what it has found, the length of its path, and the state of that path's longest proper suffix. */
const [FOUND, DEPTH, FALLBACK] = [3, 4, 5];
const BEYOND_ASCII = 0x80;
/** A value of this length is first searched as bytes, which is several times as fast and mostly finds nothing. */
const [LONG_VALUE, LONG_IF_SAMPLED] = [200, 64];
const scratch = Buffer.allocUnsafeSlow(1 << 16);
const scratchView = dataViewOf(scratch);
/** The state that `advanceOne` moves. */
const reached = new Int32Array(1);

/**
 * Finds which of many texts a value may hold, in one pass whose cost does not grow with their number (Aho-Corasick).
 * It may report too much and never too little: it ignores letter case, reads only a part of a long text, and does not
 * tell characters beyond ASCII apart. States are built as values reach them, so starting costs next to nothing.
 */
export class TextSearch {
  readonly #columns = new Uint8Array(0x100);
  #width = FALLBACK + 1;
  /** Each text as columns, one after another; text i runs from `#offsets[i]` to `#offsets[i + 1]`. */
  readonly #paths: Uint8Array;
  readonly #offsets = [0];
  /**
   * A state is the offset of its row, and a cell holds the next state. That is stored inverted where the state has
   * found something. A cell is 0 until a value first takes that step, so the table holds only the states in use.
   */
  #table!: Int32Array;
  #used = 0;
  /** For each cell that leads to a state which is not built yet, the texts that begin with that state's path. */
  #pending = new Map<number, number[]>();
  /** By the number in a state's `FOUND` cell: the texts that end there, and the last search that reported them. */
  #found: { texts: number[]; search: number }[] = [];
  #searches = 0;
  /** The texts are ASCII and tied to no end, so the low bytes of a value's characters hold whatever the value does. */
  readonly #searchesBytes: boolean;
  /** Gives the quicker search of bytes, where all texts are long enough for it. */
  readonly #sampled: (() => SampledSearch) | undefined;

  /** No text may be empty unless it is tied to an end. */
  constructor(sought: readonly Sought[]) {
    this.#paths = new Uint8Array(sought.length * (LONGEST + 2));
    for (const one of sought) this.#addPath(one);
    this.#searchesBytes = this.#columns[BEYOND_ASCII] === 0 && sought.every(({ atStart, atEnd }) => !atStart && !atEnd);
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
    const isLong = value.length >= (this.#sampled ? LONG_IF_SAMPLED : LONG_VALUE);
    if (this.#searchesBytes && isLong && value.length <= scratch.length) {
      const length = scratch.write(value, 'latin1');
      const ends = this.#sampled?.().endsIn(scratchView, 0, length) ?? this.#endsInLanes(scratch.subarray(0, length));
      if (ends.length === 0) return;
    }
    if (this.#used > MOST_CELLS) this.#reset();
    this.#searches++;
    reached[0] = this.#step(this.#width, START, visit);
    for (let at = 0; ; at++) {
      at = advanceOne(this.#table, this.#columns, value, at);
      if (at === value.length) break;
      reached[0] = this.#step(reached[0], this.#columns[Math.min(value.charCodeAt(at), BEYOND_ASCII)]!, visit);
    }
    this.#step(reached[0], END, visit);
  }

  findsIn(value: string): boolean {
    let isFound = false;
    this.search(value, () => (isFound = true));
    return isFound;
  }

  /** The last byte of each place in `bytes` that may hold a text, in no order. The texts are bytes, read as latin1. */
  endsIn(bytes: Uint8Array): readonly number[] {
    return this.#sampled?.().endsIn(dataViewOf(bytes), 0, bytes.length) ?? this.#endsInLanes(bytes);
  }

  #endsInLanes(bytes: Uint8Array): number[] {
    if (this.#used > MOST_CELLS) this.#reset();
    const ends: number[] = [];
    // Each step waits for a load from the table. Four overlapping stretches are read together, so their waits overlap.
    const gap = Math.max(0, bytes.length - LONGEST) >> 2;
    const end = bytes.length - 3 * gap;
    const states = new Int32Array(4).fill(this.#width);
    for (let at = 0; at < end; at++) {
      at = advanceFour(this.#table, this.#columns, bytes, states, at, end, gap);
      if (at === end) break;
      for (let lane = 0; lane < 4; lane++) {
        const next = this.#next(states[lane]!, this.#columns[bytes[at + lane * gap]!]!);
        if (next < 0) ends.push(at + lane * gap);
        states[lane] = next < 0 ? ~next : next;
      }
    }
    return ends;
  }

  /** A state goes on as its fallback does, except where one of its own texts goes on. */
  #next(state: number, column: number): number {
    const cell = state + column;
    if (this.#table[cell] !== 0) return this.#table[cell]!;
    const fallback = this.#table[state + FALLBACK]!;
    const inherited = fallback === 0 ? state : this.#next(fallback, column);
    const texts = this.#pending.get(cell);
    this.#pending.delete(cell);
    const depth = this.#table[state + DEPTH]! + 1;
    const next = texts ? this.#add(texts, depth, inherited < 0 ? ~inherited : inherited) : inherited;
    this.#table[cell] = next;
    return next;
  }

  #step(state: number, column: number, visit: (texts: readonly number[]) => void): number {
    const next = this.#next(state, column);
    if (next > 0) return next;
    const found = this.#found[this.#table[~next + FOUND]!]!;
    if (found.search !== this.#searches) visit(found.texts);
    found.search = this.#searches;
    return ~next;
  }

  #addPath({ text, atStart, atEnd }: Sought): void {
    const paths = this.#paths;
    const columns = this.#columns;
    let end = this.#offsets.at(-1)!;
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
    const all = this.#offsets.slice(1).map((_, i) => i);
    this.#add(all, 0, 0);
  }

  /** Builds the state of the first `depth` characters of `texts`. Returns what a cell holds that leads to it. */
  #add(texts: number[], depth: number, fallback: number): number {
    const state = this.#used;
    this.#used += this.#width;
    if (this.#used > this.#table.length) {
      const larger = new Int32Array(2 * this.#table.length);
      larger.set(this.#table);
      this.#table = larger;
    }
    const ending: number[] = [];
    for (let i = 0; i < texts.length; i++) {
      const text = texts[i]!;
      const at = this.#offsets[text]! + depth;
      if (at === this.#offsets[text + 1]) ending.push(text);
      else append(this.#pending, state + this.#paths[at]!, text);
    }
    const inherited = this.#table[fallback + FOUND]!;
    const found = ending.length === 0 ? inherited : this.#found.length;
    if (ending.length > 0) this.#found.push({ texts: ending.concat(this.#found[inherited]!.texts), search: 0 });
    this.#table[state + FOUND] = found;
    this.#table[state + DEPTH] = depth;
    this.#table[state + FALLBACK] = fallback;
    return found === 0 ? state : ~state;
  }
}

/**
 * Moves `reached` over `value`, until it finds something or takes a new step. Returns that place. In a function with no
 * call, the loop takes half the time.
 */
function advanceOne(table: Int32Array, columns: Uint8Array, value: string, from: number): number {
  let state = reached[0]!;
  let at = from;
  for (; at < value.length; at++) {
    const next = table[(state + columns[Math.min(value.charCodeAt(at), 0xff)]!) | 0]!;
    if (next <= 0) break;
    state = next;
  }
  reached[0] = state;
  return at;
}

/** Moves four states over four stretches of `bytes`, until one finds something or takes a new step. Returns that place. */
function advanceFour(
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
