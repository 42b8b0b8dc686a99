// Runs a JavaScript pattern on re2js, in time linear in the text, with JavaScript's results. RE2 differs in three ways,
// and the translation undoes each: it reads code points and has its own classes, it lets a repeat match nothing, and it
// keeps a capture from an earlier turn of a loop.
import { createRequire } from 'node:module';
import type { AST } from '@eslint-community/regexpp';
import type { Alphabet, Unit } from './alphabet.ts';

export interface LinearRegex {
  test(text: string): boolean;
  /** Each match in turn: the whole of it, then its groups. */
  matches(text: string): Generator<(string | undefined)[], void>;
}

/** One alternative of a part of the pattern. Alternatives that match no text are kept apart from the others. */
interface Way {
  source: string;
  empty: boolean;
}

const NEVER = '[^\\x00-\\x{10ffff}]';
const MOST_COUNT = 1000;
const MOST_SOURCE = 1_000_000;

const hex = (code: number) => `\\x{${code.toString(16)}}`;

function nullable(node: AST.Element): boolean {
  if (node.type === 'Quantifier') return node.min === 0 || nullable(node.element);
  if (node.type === 'Assertion') return true;
  return 'alternatives' in node && node.alternatives.some(({ elements }) => elements.every(nullable));
}

/** Throws, with the reason, for a pattern that the engine cannot run. */
export function compileLinear(pattern: AST.Pattern, groups: AST.CapturingGroup[], alphabet: Alphabet): LinearRegex {
  /** What each of RE2's named groups stands for: a group, the last turn of a loop, or the whole match. */
  const spans: AST.Node[] = [];
  const span = (node: AST.Node, source: string) => `(?P<g${spans.push(node) - 1}>${source})`;
  let lookbehinds = 0;
  let behind = 0;

  /** ASCII stands for itself, and any other code unit for its letter. */
  function unit(node: Unit): string {
    const letters = alphabet.of(node);
    const ranges = alphabet.runs
      .filter(({ letter }) => letters[letter])
      .map(({ from, to, letter }) => (from < 0x80 ? `${hex(from)}-${hex(to)}` : hex(0x80 + letter)));
    return ranges.length > 0 ? `[${[...new Set(ranges)].join('')}]` : NEVER;
  }

  const sequence = (elements: AST.Element[]) => elements.map(whole).join('');
  const choice = (list: AST.Alternative[]) => `(?:${list.map(({ elements }) => sequence(elements)).join('|')})`;
  const captured = (node: AST.Node, source: string) =>
    behind === 0 && groups.some(({ start, end }) => start >= node.start && end <= node.end) && node.type !== 'Group'
      ? span(node, source)
      : source;

  function whole(node: AST.Element): string {
    switch (node.type) {
      case 'Group':
      case 'CapturingGroup':
        return captured(node, choice(node.alternatives));
      case 'Quantifier':
        return repeat(node, node.min, node.max);
      case 'Backreference':
        throw new Error('a backreference');
      case 'Assertion': {
        if (node.kind === 'lookahead') throw new Error('a lookahead');
        if (node.kind !== 'lookbehind') return node.raw;
        if (groups.some(({ start }) => start > node.start && start < node.end)) throw new Error('a lookbehind');
        lookbehinds++;
        behind++;
        const source = `(?<${node.negate ? '!' : '='}${choice(node.alternatives)})`;
        behind--;
        return source;
      }
      default:
        return unit(node);
    }
  }

  /** One turn of a repeat that takes some text. */
  function fullTurn(node: AST.Quantifier): string {
    const full = ways(node.element).filter(({ empty }) => !empty);
    const source = full.map((way) => way.source).join('|') || NEVER;
    if (source.length > MOST_SOURCE) throw new Error('so many nested repeats');
    return `(?:${captured(node, source)})`;
  }

  function repeat(node: AST.Quantifier, min: number, max: number): string {
    if (max === 0) return '';
    if (min > 0 && nullable(node.element)) {
      return `(?:${captured(node, whole(node.element))}){${min}}${repeat(node, 0, max - min)}`;
    }
    const largest = max === Infinity ? min : max;
    if (largest > MOST_COUNT && largest <= 100 * MOST_COUNT && !('alternatives' in node.element)) {
      const head = Math.min(min, MOST_COUNT);
      return repeat(node, head, MOST_COUNT) + repeat(node, min - head, max - MOST_COUNT);
    }
    return `${fullTurn(node)}{${min},${max === Infinity ? '' : max}}${node.greedy ? '' : '?'}`;
  }

  /** The ways of a part in the order in which JavaScript tries them. What an empty way captures does not matter. */
  function ways(node: AST.Element): Way[] {
    if (node.type === 'Assertion' || !nullable(node)) return [{ source: whole(node), empty: nullable(node) }];
    if (node.type === 'Quantifier') return waysOfRepeat(node, node.min, node.max);
    return (node as AST.Group).alternatives
      .flatMap(({ elements }) => waysOfSequence(elements))
      .map((way) => (way.empty ? way : { ...way, source: captured(node, way.source) }));
  }

  function chain(heads: Way[], rest: () => string, waysOfRest: () => Way[]): Way[] {
    return heads.flatMap(({ source, empty }) =>
      empty ? waysOfRest().map((way) => ({ ...way, source: source + way.source })) : { source: source + rest(), empty },
    );
  }

  function waysOfSequence([head, ...rest]: AST.Element[]): Way[] {
    if (!head) return [{ source: '', empty: true }];
    return chain(
      ways(head),
      () => sequence(rest),
      () => waysOfSequence(rest),
    );
  }

  function waysOfRepeat(node: AST.Quantifier, min: number, max: number): Way[] {
    const none = { source: '', empty: true };
    if (max === 0) return [none];
    if (min === 0) {
      const some = { source: fullTurn(node) + repeat(node, 0, max - 1), empty: false };
      return node.greedy ? [some, none] : [none, some];
    }
    return chain(
      ways(node.element).map((way) => (way.empty ? way : { ...way, source: captured(node, way.source) })),
      () => repeat(node, min - 1, max - 1),
      () => waysOfRepeat(node, min - 1, max - 1),
    );
  }

  // A lookahead at the very end is plain text that is left out of the match.
  const source = pattern.alternatives.map(({ elements }) => {
    const last = elements.at(-1);
    if (last?.type !== 'Assertion' || last.kind !== 'lookahead' || last.negate)
      return span(pattern, sequence(elements));
    return span(pattern, sequence(elements.slice(0, -1))) + choice(last.alternatives);
  });

  const { RE2JS } = createRequire(import.meta.url)('re2js') as typeof import('re2js');
  const engine = RE2JS.compile(source.join('|'), lookbehinds > 0 ? RE2JS.LOOKBEHINDS : 0);
  const codes = new Uint16Array(0x10000);
  for (const { from, to, letter } of alphabet.runs) codes.fill(0x80 + letter, from, to + 1);
  const spelled = (text: string) => text.replace(/[\x80-\uffff]/g, (c) => String.fromCharCode(codes[c.charCodeAt(0)]!));

  return {
    test: (text) => engine.test(spelled(text)),
    *matches(text) {
      const matcher = engine.matcher(spelled(text));
      for (let at = 0; at <= text.length && matcher.find(at); ) {
        const found = new Map<AST.Node, [start: number, end: number]>();
        spans.forEach((node, i) => {
          const [start, end] = [matcher.start(`g${i}`), matcher.end(`g${i}`)];
          const [oldStart, oldEnd] = found.get(node) ?? [0, -1];
          if (start + end > oldStart + oldEnd) found.set(node, [start, end]);
        });
        const textOf = (group: AST.Node) => {
          const own = found.get(group);
          for (let outer = group.parent; own && outer; outer = outer.parent) {
            if (outer.type === 'Quantifier' && (found.get(outer)?.[0] ?? 0) > own[0]) return undefined;
          }
          return own && text.slice(...own);
        };
        yield [pattern, ...groups].map(textOf);
        const [start, end] = found.get(pattern)!;
        at = end > start ? end : end + 1;
      }
    },
  };
}
