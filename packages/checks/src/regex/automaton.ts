// A pattern as an automaton with one state for each unit. It has every path that a backtracking engine can try, as
// many times as the engine can try it. Where a construct has no exact form here, it gets more paths and never fewer.
import type { AST } from '@eslint-community/regexpp';
import type { Alphabet } from './alphabet.ts';

export const Before = { Start: 0, Word: 1, Other: 2 } as const;

/** The bit of an edge's `when` that says whether it may be taken between these two characters. */
export function between(before: number, wordAfter: boolean): number {
  return 1 << (before * 2 + (wordAfter ? 1 : 0));
}

const MAYBE = 0b111111;
/** More bits of `when`: no assertion can stop the edge from being taken, anywhere or at the end of the text. */
const CERTAIN = 1 << 6;
const CERTAIN_AT_END = 1 << 7;
const ALWAYS = MAYBE | CERTAIN | CERTAIN_AT_END;
const AT_START = between(Before.Start, true) | between(Before.Start, false);
const AT_BOUNDARY = between(Before.Start, true) | between(Before.Other, true) | between(Before.Word, false);

/** A counted repeat is written out up to here, and is a loop beyond. */
const MOST_COPIES = 256;
const MOST_EDGES = 200_000;

export interface State {
  id: number;
  letters: boolean[];
  edges: Edge[];
  /** An engine that gets here is sure to find a match, so it never comes here again at this place in the text. */
  accepts: boolean;
}

interface Edge {
  state: State;
  when: number;
}

interface Fragment {
  first: Edge[];
  last: Edge[];
  /** The `when` of each way to match no text. */
  empty: number[];
}

class TooLarge extends Error {}

const nothing = (when = ALWAYS): Fragment => ({ first: [], last: [], empty: [when] });
const either = (parts: Fragment[]): Fragment => ({
  first: parts.flatMap(({ first }) => first),
  last: parts.flatMap(({ last }) => last),
  empty: parts.flatMap(({ empty }) => empty),
});

/** The state before any text; undefined for a pattern too large to study. */
export function automatonOf(pattern: AST.Pattern, alphabet: Alphabet): State | undefined {
  const anyLetter = alphabet.word.map(() => true);
  const copying = new Set<AST.Node>();
  let states = 0;
  let edges = 0;
  /** Inside a lookbehind, which reads other text than the automaton does: any letter may be there. */
  let behind = 0;

  function spend(count: number): void {
    edges += count;
    if (edges > MOST_EDGES) throw new TooLarge();
  }

  function guarded(list: Edge[], whens: number[]): Edge[] {
    spend(list.length * whens.length);
    return whens.flatMap((guard) => list.map(({ state, when }) => ({ state, when: when & guard })));
  }

  function link(from: Edge[], to: Edge[], guard = ALWAYS): void {
    for (const { state, when } of from) state.edges = state.edges.concat(guarded(to, [when & guard]));
  }

  function join(a: Fragment, b: Fragment): Fragment {
    link(a.last, b.first);
    spend(a.empty.length * b.empty.length);
    return {
      first: a.first.concat(guarded(b.first, a.empty)),
      last: b.last.concat(guarded(a.last, b.empty)),
      empty: a.empty.flatMap((x) => b.empty.map((y) => x & y)),
    };
  }

  function unit(letters: boolean[]): Fragment {
    const edge = { state: { id: states++, letters, edges: [], accepts: false }, when: ALWAYS };
    return { first: [edge], last: [edge], empty: [] };
  }

  /** JavaScript rejects an optional repeat that matches no text, so the body's own empty ways do not count. */
  const optional = (body: Fragment): Fragment => ({ ...body, empty: [ALWAYS] });

  function loop(body: Fragment, guard: number): Fragment {
    link(body.last, body.first, guard);
    return optional(body);
  }

  function repeat({ element, min, max }: AST.Quantifier): Fragment {
    let tail = nothing();
    if (max > MOST_COPIES) tail = loop(build(element), max === Infinity ? ALWAYS : MAYBE);
    else for (let i = min; i < max; i++) tail = optional(join({ ...build(element), empty: [] }, tail));
    if (min > MOST_COPIES) return join(nothing(MAYBE), join(tail, nothing(MAYBE)));
    for (let i = 0; i < min; i++) tail = join(build(element), tail);
    return tail;
  }

  const choice = (alternatives: AST.Alternative[]) =>
    either(alternatives.map(({ elements }) => elements.map(build).reduce(join, nothing())));

  function assertion(node: AST.Assertion): Fragment {
    if (node.kind === 'lookahead' || node.kind === 'lookbehind') {
      if (node.kind === 'lookbehind') behind++;
      const { first } = choice(node.alternatives);
      if (node.kind === 'lookbehind') behind--;
      // The engine tries a lookaround's body and then returns, so the body's states lead to no later ones.
      return { first, last: [], empty: [MAYBE] };
    }
    if (behind > 0 || copying.size > 0) return nothing(MAYBE);
    if (node.kind === 'word') return nothing(node.negate ? MAYBE & ~AT_BOUNDARY : AT_BOUNDARY);
    return nothing(node.kind === 'start' ? AT_START : CERTAIN_AT_END);
  }

  /** A backreference matches nothing, or something that its group matches. */
  function reference({ resolved }: AST.Backreference): Fragment {
    const group = resolved as AST.CapturingGroup;
    const cyclic = copying.has(group);
    copying.add(group);
    const copy = cyclic ? loop(unit(anyLetter), MAYBE) : optional(build(group));
    if (!cyclic) copying.delete(group);
    return join(copy, nothing(MAYBE));
  }

  function build(node: AST.Element): Fragment {
    spend(1);
    switch (node.type) {
      case 'Group':
      case 'CapturingGroup':
        return choice(node.alternatives);
      case 'Quantifier':
        return repeat(node);
      case 'Assertion':
        return assertion(node);
      case 'Backreference':
        return reference(node);
      default:
        return unit(behind > 0 ? anyLetter : alphabet.of(node));
    }
  }

  try {
    // A search tries the pattern at each place in turn.
    const search = unit(anyLetter);
    const start = search.first[0]!.state;
    const { first, last } = choice(pattern.alternatives);
    link(search.last, search.first.concat(first));
    for (const { state, when } of last) {
      const eatsTheRest = () =>
        state.letters.every(Boolean) && state.edges.some((edge) => edge.state === state && edge.when & CERTAIN);
      if (when & CERTAIN || (when & CERTAIN_AT_END && eatsTheRest())) state.accepts = true;
    }
    return start;
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }
}
