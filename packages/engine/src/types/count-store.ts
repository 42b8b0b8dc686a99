import type { Match } from '../match.ts';
import { type Cold, ColdBlock, ColdStorage } from '../state/cold-storage.ts';
import type { Groups } from '../state/groups.ts';
import { type Chain, countOf, LONGEST_CHAIN, type Marks, MatchLog, NO_CHAIN } from '../state/match-log.ts';
import type { Recalled, TalliedMatch, Tallier, Tally } from './tally.ts';
import type { Context } from './type.ts';

/**
 * A group's matches, in one of three forms that hold the same facts:
 * - a `Tally` of objects, which is the only form that is searched for a full window;
 * - among many groups, a `Chain` of records in pages of bytes, while the group is too far from its count to fire;
 * - among still more, a compressed `ColdBlock`, once the group has stopped matching.
 */
export type CountState = Tally | Chain | ColdBlock;

/** A group's matches in a snapshot, in order of arrival, whatever form they had. */
export type SavedMatches = [time: number, line: string | null, marks: Marks, lateAt?: number][];
/** A group that has had a late match has more to it. */
export type SavedCount = SavedMatches | { matches: SavedMatches; until: number; recalled: Recalled };

/** A group with more matches is likely to match again, and is not compressed. */
const MOST_COLD = 4;
/** The forms from which a group is compressed. */
const [CHAIN, TALLY] = [0, 1];

/** Keeps each group of a `count` alert in the cheapest form that will do. */
export class CountStore {
  readonly #context: Context<CountState>;
  readonly #groups: Groups<CountState>;
  readonly #tallier: Tallier;
  readonly #window: number;
  readonly #log: MatchLog;
  readonly #cold: ColdStorage<Tally | Chain>;
  /** A chain is never searched for a full window, so it must stay short of the matches that could fill one. */
  readonly #longestChain: number;

  /** `needed` is how many matches it takes to fire. With 1, no group is ever a chain. */
  constructor(context: Context<CountState>, tallier: Tallier, window: number, needed: number) {
    this.#context = context;
    this.#groups = context.groups;
    this.#tallier = tallier;
    this.#window = window;
    this.#log = new MatchLog(context.groups, window, context);
    this.#longestChain = Math.min(needed, LONGEST_CHAIN) - 1;
    this.#cold = new ColdStorage(
      context.limits.warmGroups,
      context.groups.states,
      (id) => this.#coldOf(id),
      (id, cold) => this.#thawed(id, cold),
    );
  }

  /** Adds a match to its group's chain. False where the group needs a tally. */
  addCompactly(id: number, match: Match): boolean {
    const groups = this.#groups;
    let chain = this.#warmState(id) ?? (groups.size > this.#context.limits.manyGroups ? NO_CHAIN : undefined);
    if (typeof chain !== 'number' || match.time < this.#context.now || match.rules.length > 1) return false;
    if (countOf(chain) >= this.#longestChain) {
      chain = this.#log.recount(id, chain);
      // A chain that stays just short of its limit would be counted again at every match.
      if (countOf(chain) >= 0.75 * this.#longestChain) return false;
    }
    groups.states[id] = this.#log.add(id, chain, match, match.rules[0]!);
    this.#context.keepLine(match);
    return true;
  }

  /** A group's matches as a tally. The caller makes that the group's state, if it changes it. */
  tallyOf(id: number): Tally {
    const state = this.#warmState(id) ?? NO_CHAIN;
    return typeof state === 'number' ? this.#tallier.of(this.#log.read(id, state), this.#onTimeEnd(id)) : state;
  }

  /** An upper bound on how many matches of one rule a group holds. */
  mostHeld(id: number, rule: number): number {
    const state = this.#groups.states[id] ?? NO_CHAIN;
    if (state instanceof ColdBlock) return MOST_COLD;
    return typeof state === 'number' ? countOf(state) : this.#tallier.mostHeld(state, rule);
  }

  /** When the last of a group's matches expires. */
  expiresAt(id: number): number {
    const state = this.#groups.states[id]!;
    return typeof state === 'number' || state instanceof ColdBlock ? this.#onTimeEnd(id) : state.until;
  }

  /** Frees the memory of expired matches, and may compress idle groups. `opened` is a group that has just had its first match. */
  tidy(opened?: number): void {
    this.#log.tidy();
    if (opened !== undefined) this.#cold.opened(opened, this.#groups.size);
  }

  pack(id: number): SavedCount {
    const state = this.#groups.states[id]!;
    let matches: TalliedMatch[];
    if (state instanceof ColdBlock) matches = this.#cold.peek(id, state);
    else matches = typeof state === 'number' ? this.#log.read(id, state) : this.#tallier.matchesOf(state);
    const saved: SavedMatches = matches.map(({ time, line = null, marks, lateAt }) =>
      lateAt === undefined ? [time, line, marks] : [time, line, marks, lateAt],
    );
    const { recalled, until } = state as Tally;
    return recalled ? { matches: saved, until, recalled } : saved;
  }

  unpack(saved: SavedCount, id: number): Tally | Chain {
    const groups = this.#groups;
    // This may compress earlier groups, so that a large state never has to fit in memory uncompressed.
    this.#cold.opened(id, groups.size);
    const rows = Array.isArray(saved) ? saved : saved.matches;
    const matches = rows.map(([time, line, marks, lateAt]) => ({ time, line: line ?? undefined, marks, lateAt }));
    if (!Array.isArray(saved)) return this.#tallier.of(matches, saved.until, saved.recalled);
    const isSimple = ({ marks, lateAt }: TalliedMatch) => marks.length === 1 && lateAt === undefined;
    const isChain = groups.size > this.#context.limits.manyGroups && matches.length < this.#longestChain;
    return this.#thawed(id, { kind: isChain && matches.every(isSimple) ? CHAIN : TALLY, matches });
  }

  /** When a group's matches expire if none was late. A group with a late match is always a tally, which has `until`. */
  #onTimeEnd(id: number): number {
    return this.#groups.seen(id) + this.#window;
  }

  #warmState(id: number): Tally | Chain | undefined {
    const state = this.#groups.states[id];
    return state instanceof ColdBlock ? this.#cold.thaw(id, state) : state;
  }

  /**
   * What to compress of a group; undefined if it must stay as it is. A restart changes when groups are compressed, which
   * must not change any outcome. So a state is compressed only if decompressing gives exactly the same state.
   */
  #coldOf(id: number): Cold | undefined {
    const state = this.#groups.states[id];
    if (state === undefined || state instanceof ColdBlock) return undefined;
    const isChain = typeof state === 'number';
    const added = isChain ? countOf(state) : state.serial;
    if (added > MOST_COLD || (!isChain && state.recalled)) return undefined;
    const matches = isChain ? this.#log.read(id, state) : this.#tallier.matchesOf(state);
    return added > 0 && matches.length === added ? { kind: isChain ? CHAIN : TALLY, matches } : undefined;
  }

  #thawed(id: number, { kind, matches }: Cold): Tally | Chain {
    if (kind === TALLY) return this.#tallier.of(matches, this.#onTimeEnd(id));
    return matches.reduce((chain, match) => this.#log.add(id, chain, match, match.marks[0]!), NO_CHAIN);
  }
}
