// How long a text JavaScript's backtracking engine can be given. Its work is the number of paths that it tries, so this
// counts the paths that can be alive after each character, over all texts at once. Where that count stops growing, any
// text is safe. Where it does not, texts are safe up to the length at which the sum passes a budget.
import type { Alphabet } from './alphabet.ts';
import { Before, between, type State } from './automaton.ts';

/** Steps that the worst line may take: a few milliseconds. */
export const BUDGET = 8_000_000;
/** Steps for each character that still count as linear. */
const LINEAR = 600;
const MOST_SETS = 400;
/** The most work that counting the paths may take. */
const MOST_EFFORT = 20_000_000;

/** States that are alive together after some text, and the most paths into each. */
interface StateSet {
  states: State[];
  paths: Float64Array;
  next: Float64Array;
  /** For each different effect of a letter: the set it leads to, and its edges as pairs of indexes into the two sets. */
  moves: { to: StateSet; pairs: number[] }[];
}

/** The sets of a subset construction. Where there are too many, one set of all states stands for them, and counts high. */
function setsOf(start: State, alphabet: Alphabet, merged = false): StateSet[] {
  const sets = new Map<string, StateSet & { before: number }>();
  /** By a state's id, its index in the set in hand. */
  const places: number[] = [];
  const every = new Set([start]);
  if (merged) for (const { edges } of every) for (const { state } of edges) every.add(state);

  function find(alive: State[], before: number): StateSet {
    const states = merged && before !== Before.Start ? [...every] : [...new Set(alive)].sort((a, b) => a.id - b.id);
    const key = `${before}:${states.map(({ id }) => id)}`;
    const counts = () => new Float64Array(states.length);
    if (!sets.has(key)) sets.set(key, { states, before, paths: counts(), next: counts(), moves: [] });
    return sets.get(key)!;
  }

  find([start], Before.Start).paths[0] = 1;
  for (const set of sets.values()) {
    if (sets.size > MOST_SETS) return setsOf(start, alphabet, true);
    const seen = new Set<string>();
    const edges = set.states.flatMap((state, from) => state.edges.map(({ state, when }) => ({ from, state, when })));
    alphabet.word.forEach((word, letter) => {
      const bit = between(set.before, word);
      const taken: typeof edges = [];
      let key = word ? 'w' : '';
      for (let i = 0; i < edges.length; i++) {
        const edge = edges[i]!;
        if (!(edge.when & bit && edge.state.letters[letter])) continue;
        taken.push(edge);
        key += ` ${i}`;
      }
      if (seen.has(key)) return;
      seen.add(key);
      const to = find(
        taken.map(({ state }) => state),
        word ? Before.Word : Before.Other,
      );
      for (let i = 0; i < to.states.length; i++) places[to.states[i]!.id] = i;
      const pairs: number[] = [];
      for (let i = 0; i < taken.length; i++) pairs.push(taken[i]!.from, places[taken[i]!.state.id]!);
      set.moves.push({ to, pairs });
    });
  }
  return [...sets.values()];
}

/** Gives the greatest safe length, or any safe length from `wanted` up: it counts no further than it is asked to. */
export function safeLengths(start: State | undefined, alphabet: Alphabet): (wanted: number) => number {
  if (!start) return () => -1;
  const sets = setsOf(start, alphabet);
  const sums = new Float64Array(Math.max(...sets.map(({ states }) => states.length)));
  let grown = new Set([sets[0]!]);
  let perCharacter = start.edges.length;
  let steps = 0;
  let effort = 0;
  let length = 0;
  let spent = false;

  function advance(): void {
    const growing = new Set<StateSet>();
    for (const { paths, moves } of grown) {
      for (const { to, pairs } of moves) {
        sums.fill(0, 0, to.states.length);
        for (let i = 0; i < pairs.length; i += 2) sums[pairs[i + 1]!]! += paths[pairs[i]!]!;
        for (let i = 0; i < to.states.length; i++) {
          const count = to.states[i]!.accepts ? Math.min(sums[i]!, 1) : sums[i]!;
          if (count <= to.next[i]!) continue;
          to.next[i] = count;
          growing.add(to);
        }
        effort += pairs.length + to.states.length;
      }
    }
    for (const { states, paths, next } of growing) {
      paths.set(next);
      perCharacter = Math.max(
        perCharacter,
        states.reduce((sum, { edges }, i) => sum + paths[i]! * Math.max(edges.length, 1), 0),
      );
    }
    grown = growing;
  }

  return (wanted) => {
    while (length < wanted && !spent && effort <= MOST_EFFORT) {
      advance();
      if (grown.size === 0 && perCharacter <= LINEAR) length = Infinity;
      steps += perCharacter;
      // A short line gets a smaller budget, as there can be many more of them.
      spent = steps > Math.min(BUDGET, 200 * (length + 10) ** 2);
      if (!spent) length++;
    }
    return length;
  };
}
