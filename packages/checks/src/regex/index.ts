// Users' patterns, compiled so that no line can stall them.
import { type AST, RegExpParser, visitRegExpAST } from '@eslint-community/regexpp';
import { LRUCache } from 'lru-cache';
import { enginesFor } from './engines.ts';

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

/** For each match, the linear engine may read the rest of the text again. This bounds the characters read in all. */
const MOST_REREAD = 1 << 25;

/**
 * A user's pattern in JavaScript's own syntax: a leading `(?i)` becomes a flag, `(?m)` and `(?s)` are
 * written out, and `(?P<name>` loses its P.
 */
export function normalizePattern(pattern: string, options: RegexOptions = {}): { source: string; ignoreCase: boolean } {
  const flags = /^(?:\(\?[ims]+\))*/.exec(pattern)![0];
  const respelled = new Map([['(?P<', '(?<']]);
  if (flags.includes('m')) respelled.set('^', '(?<![^\\n])').set('$', '(?=\\n|$)');
  if (flags.includes('s')) respelled.set('.', '[\\s\\S]');
  const source = pattern
    .slice(flags.length)
    .replace(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?P<|[$.^]/gs, (token) => respelled.get(token) ?? token);
  return { source, ignoreCase: flags.includes('i') || options.ignoreCase === true };
}

/** Throws, with the reason, for a pattern that cannot be used. */
export function compileRegex(pattern: string, { ignoreCase, dotAll }: RegexOptions = {}): Regex {
  return compiled.memo(JSON.stringify([pattern, { ignoreCase: ignoreCase || undefined, dotAll }]));
}

/** The config, the reader and the engine each ask for the same patterns. */
const compiled = new LRUCache({ max: 20_000, memoMethod: compile });

function compile(key: string): Regex {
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
}

/** Throws, with the reason, for a pattern that cannot be used. */
export function compileCaptures(pattern: string, options: RegexOptions = {}): CapturingRegex {
  return capturing.memo(JSON.stringify([pattern, options]));
}

/** A format's patterns are asked for by the config's checks and by each parser, and their cost analysis is slow. */
const capturing = new LRUCache({ max: 1000, memoMethod: compileCapturing });

function compileCapturing(key: string): CapturingRegex {
  const [pattern, options] = JSON.parse(key);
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
  // JavaScript's own parser decides what is valid, and its error messages are the clearer.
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
