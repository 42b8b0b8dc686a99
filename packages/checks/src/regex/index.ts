// Users' patterns, compiled so that no line can stall them. JavaScript's own engine takes every text that is too short
// to make it backtrack for long, which for most patterns is any text. Longer texts go to a linear-time engine.
import { type AST, RegExpParser, visitRegExpAST } from '@eslint-community/regexpp';
import { messageOf, remembering } from '@logbuddy/base';
import { type Alphabet, alphabetOf } from './alphabet.ts';
import { automatonOf } from './automaton.ts';
import { BUDGET, safeLengths } from './cost.ts';
import { compileLinear, type LinearRegex } from './linear.ts';

/** A user's pattern, compiled. It holds no state between calls. */
export interface Regex {
  test(text: string): boolean;
}

/** The whole match, then each group. A group that captured nothing is undefined or empty. */
export type Captures = readonly (string | undefined)[];

export interface CapturingRegex {
  /** The name of each group that has one, at the group's index in the captures. */
  names: (string | undefined)[];
  exec(text: string): Captures | null;
  /** Every match; undefined where a risky pattern has so many in so long a text that finding them could stall. */
  all(text: string): Captures[] | undefined;
}

export interface RegexOptions {
  ignoreCase?: boolean;
  /** `.` also matches a line break. */
  dotAll?: boolean;
}

/** Beyond this length the native engine's stack can run out. */
const DEEP = 50_000;
/** The linear engine may read the rest of the text for each match; this bounds the sum. */
const MOST_REREAD = 1 << 25;
/** A pattern that is safe only below this length takes exponential time. */
const EXPONENTIAL = 40;

/** A user's pattern in JavaScript's own syntax: a leading `(?i)` becomes a flag, and `(?P<name>` loses its P. */
export function normalizePattern(pattern: string, options: RegexOptions = {}): { source: string; ignoreCase: boolean } {
  const inline = pattern.startsWith('(?i)');
  const source = pattern
    .slice(inline ? 4 : 0)
    .replace(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?P</gs, (token) => (token === '(?P<' ? '(?<' : token));
  return { source, ignoreCase: inline || options.ignoreCase === true };
}

/** Throws, with the reason, for a pattern that cannot be used. */
export function compileRegex(pattern: string, { ignoreCase, dotAll }: RegexOptions = {}): Regex {
  return compileOnce(JSON.stringify([pattern, { ignoreCase: ignoreCase || undefined, dotAll }]));
}

/** The config, the reader and the engine each ask for the same patterns. */
const compileOnce = remembering((key: string): Regex => {
  const [pattern, options] = JSON.parse(key);
  const { tree, flags } = parse(pattern, options);
  const source = tree.alternatives.map(withoutPadding).join('|');
  const native = nativeRegex(source, flags);
  const engines = enginesFor(source === tree.raw ? tree : parse(source).tree, flags);
  const either = engines.choose(
    (text) => native.test(text),
    (text, linear) => linear.test(text),
  );
  return { test: either };
});

/** Throws, with the reason, for a pattern that cannot be used. */
export function compileCaptures(pattern: string, options?: RegexOptions): CapturingRegex {
  const { tree, flags } = parse(pattern, options);
  const { groups, choose } = enginesFor(tree, flags);
  // Names make V8 build an object for each match.
  let source = tree.raw;
  for (const { name, start } of source.includes('\\k<') ? [] : groups.toReversed()) {
    if (name) source = source.slice(0, start + 1) + source.slice(source.indexOf('>', start) + 1);
  }
  const first = nativeRegex(source, flags);
  const each = nativeRegex(source, `${flags}g`);
  return {
    names: [undefined, ...groups.map(({ name }) => name ?? undefined)],
    exec: choose<Captures | null>(
      (text) => first.exec(text),
      (text, linear) => linear.matches(text).next().value ?? null,
    ),
    all: choose<Captures[] | undefined>(
      (text) => {
        const matches = [];
        each.lastIndex = 0;
        for (let match = each.exec(text); match; match = each.exec(text)) {
          matches.push(match);
          if (match[0] === '') each.lastIndex++;
        }
        return matches;
      },
      (text, linear) => {
        const matches = [];
        for (const match of linear.matches(text)) if (matches.push(match) * text.length > MOST_REREAD) return undefined;
        return matches;
      },
    ),
  };
}

/**
 * Once Node 20 has compiled a regex to machine code, a lookahead at the start of a loop can make it miss a match:
 * `/^(?:(?=c)c)*ab/` finds "cab" only the first time. With an alternative that never matches, it is compiled right.
 */
function nativeRegex(source: string, flags: string): RegExp {
  const edits: [at: number, text: string][] = [];
  if (source.includes('(?=')) {
    visitRegExpAST(new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source), {
      onAssertionEnter(node) {
        if (node.kind === 'lookahead' && !node.negate) edits.push([node.start, '(?:']);
      },
      onAssertionLeave(node) {
        if (node.kind === 'lookahead' && !node.negate) edits.push([node.end, '|(?!))']);
      },
    });
  }
  return new RegExp(
    edits.reduceRight((text, [at, more]) => text.slice(0, at) + more + text.slice(at), source),
    flags,
  );
}

function parse(pattern: string, options: RegexOptions = {}): { tree: AST.Pattern; flags: string } {
  const { source, ignoreCase } = normalizePattern(pattern, options);
  const flags = `${ignoreCase ? 'i' : ''}${options.dotAll ? 's' : ''}`;
  // The native engine has the last word on syntax, and the better messages.
  new RegExp(source, flags);
  return { tree: new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source), flags };
}

/** A `.*` at either end never changes whether a pattern is found, but it makes the search far slower. */
function withoutPadding({ elements }: AST.Alternative): string {
  const matters = (node: AST.Element) => node.type !== 'Quantifier' || node.min > 0 || 'alternatives' in node.element;
  return elements
    .slice(Math.max(elements.findIndex(matters), 0), elements.findLastIndex(matters) + 1)
    .map(({ raw }) => raw)
    .join('');
}

function enginesFor(tree: AST.Pattern, flags: string) {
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

  // All of this is worked out on first need, as most patterns never meet a line that needs it.
  let alphabet: Alphabet | undefined;
  let lengths: ((wanted: number) => number) | undefined;
  let linear: LinearRegex | undefined;
  // Whatever the pattern's letters are, a short text gives it few ways to go wrong.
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
