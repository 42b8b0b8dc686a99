// Chooses the engine for each text. JavaScript's own takes every text that is too short to make it backtrack for long,
// which for most patterns is any text. Longer texts go to a linear-time engine.
import { type AST, visitRegExpAST } from '@eslint-community/regexpp';
import { messageOf } from '@logbuddy/base';
import { type Alphabet, alphabetOf } from './alphabet.ts';
import { automatonOf } from './automaton.ts';
import { BUDGET, safeLengths } from './cost.ts';
import { compileLinear, type LinearRegex } from './linear.ts';

/** Beyond this length the native engine's stack can run out. */
const DEEP = 50_000;
/** A pattern that is safe only below this length takes exponential time. */
const EXPONENTIAL = 40;

/** Cheap facts about a pattern, from which most can be judged safe without building an automaton. */
function survey(tree: AST.Pattern) {
  const groups: AST.CapturingGroup[] = [];
  let lookaround = false;
  /** Whether the linear engine may turn the pattern down, which must be known at load. */
  let doubtful = tree.raw.length > 2000;
  /** An upper bound on the ways to match at one place. */
  let ways = 1;
  /** Repeats with no low limit. Each multiplies the ways by at most the text's length. */
  let repeats = 0;
  const branch = ({ alternatives }: { alternatives: unknown[] }) => {
    ways *= alternatives.length;
  };
  visitRegExpAST(tree, {
    onPatternEnter: branch,
    onGroupEnter: branch,
    onCapturingGroupEnter(group) {
      groups.push(group);
      branch(group);
    },
    onAssertionEnter(node) {
      if (!('alternatives' in node)) return;
      lookaround = true;
      branch(node);
    },
    onBackreferenceEnter() {
      doubtful = true;
    },
    onQuantifierEnter({ min, max, element }) {
      const nested = 'alternatives' in element && max > 1;
      if (nested || max <= 100) ways *= nested ? Infinity : max - min + 1;
      else repeats++;
      if (nested || (max === Infinity ? min : max) > 1000) doubtful = true;
    },
  });
  return { groups, lookaround, doubtful, ways, repeats };
}

/** Throws, with the reason, for a pattern that neither engine can run safely. */
export function enginesFor(tree: AST.Pattern, flags: string) {
  const { groups, lookaround, doubtful, ways, repeats } = survey(tree);
  // These are built on first use, since most patterns never meet a line that is long enough to need them.
  let alphabet: Alphabet | undefined;
  let lengths: ((wanted: number) => number) | undefined;
  let linear: LinearRegex | undefined;
  // Up to `short` characters, even trying every way at every place stays within the budget.
  const steps = ways * tree.raw.length;
  const short = lookaround || doubtful ? -1 : Math.floor((BUDGET / steps) ** (1 / (repeats + 1))) - 1;
  let safe = ways <= 256 && repeats === 0 ? Infinity : short;
  const letters = () => (alphabet ??= alphabetOf(tree, flags));
  const linearEngine = () => (linear ??= compileLinear(tree, groups, letters()));
  function isSafe(length: number): boolean {
    if (length <= safe) return true;
    lengths ??= safeLengths(automatonOf(tree, letters()), letters());
    safe = Math.max(safe, lengths(length));
    return length <= safe;
  }

  if ((lookaround || doubtful) && !isSafe(Infinity)) {
    if (lookaround && safe < EXPONENTIAL) {
      throw new Error('it has lookaround and can backtrack without bound; remove one repeat from inside another');
    }
    try {
      linearEngine();
    } catch (error) {
      throw new Error(
        `it could take too long on a line of over ${Math.max(safe, 0)} characters, and the engine for such patterns ` +
          `cannot run it (${messageOf(error)}). Start it with ^ or \\b, or limit its repeats, as in \\w{1,100} for \\w+`,
      );
    }
  }

  function choose<T>(onNative: (text: string) => T, onLinear: (text: string, linear: LinearRegex) => T) {
    return (text: string): T => {
      if (text.length > safe && !isSafe(text.length)) return onLinear(text, linearEngine());
      if (text.length < DEEP) return onNative(text);
      try {
        return onNative(text);
      } catch {
        // With neither engine able to read all of it, the text's start is the best that can be searched.
        return lookaround || /\\[k1-9]/.test(tree.raw) ? onNative(text.slice(0, DEEP)) : onLinear(text, linearEngine());
      }
    };
  }
  return { groups, choose };
}
