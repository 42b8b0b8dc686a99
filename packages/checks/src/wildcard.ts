// Patterns in which `*` is any text and `?` is one character. A backslash escapes those two and itself, and no other.
import { escapeRegex } from '@logbuddy/base/text';

export const STAR = Symbol('*');
export const ONE = Symbol('?');
/** A run of plain text, or a wildcard. */
export type WildcardPart = string | typeof STAR | typeof ONE;

export function parseWildcard(pattern: string): WildcardPart[] {
  if (!/[*?]|\\\\/.test(pattern)) return pattern === '' ? [] : [pattern];
  const parts: WildcardPart[] = [];
  for (const [token, escaped] of pattern.matchAll(/\\([*?\\])|[^*?\\]+|./gs)) {
    const previous = parts.at(-1);
    if (token === '*') {
      if (previous !== STAR) parts.push(STAR);
    } else if (token === '?') parts.push(ONE);
    else if (typeof previous === 'string') parts[parts.length - 1] = previous + (escaped ?? token);
    else parts.push(escaped ?? token);
  }
  return parts;
}

export function formatWildcard(parts: readonly WildcardPart[]): string {
  return parts.map((part) => (typeof part === 'string' ? part.replace(/[*?\\]/g, '\\$&') : part.description)).join('');
}

/** The plainest operator that says what a pattern does, with its operand. */
export function operatorFor(
  parts: readonly WildcardPart[],
): [operator: 'in' | 'startsWith' | 'endsWith' | 'contains' | 'wildcard', operand: string] {
  const from = parts.findIndex((part) => part !== STAR);
  if (from < 0) return [parts.length === 0 ? 'in' : 'contains', ''];
  const to = parts.findLastIndex((part) => part !== STAR) + 1;
  const inner = parts.slice(from, to);
  if (inner.some((part) => typeof part !== 'string')) return ['wildcard', formatWildcard(parts)];
  const openEnd = to < parts.length;
  return [from > 0 ? (openEnd ? 'contains' : 'endsWith') : openEnd ? 'startsWith' : 'in', inner.join('')];
}

const CHARACTER = String.raw`(?:[^\ud800-\udfff]|[\ud800-\udbff][\udc00-\udfff])`;

/** Finds the stretches between the stars one after another, so no number of stars makes it backtrack. */
export function compileWildcard(pattern: string, ignoreCase = false): (text: string) => boolean {
  const sources = [''];
  for (const part of parseWildcard(pattern)) {
    if (part === STAR) sources.push('');
    else sources[sources.length - 1] += part === ONE ? CHARACTER : escapeRegex(part);
  }
  const stretches = sources.flatMap((source, i) => {
    if (source === '' && sources.length > 1) return [];
    return new RegExp(source + (i === sources.length - 1 ? '$' : ''), (i === 0 ? 'y' : 'g') + (ignoreCase ? 'i' : ''));
  });
  return (text) => {
    let at = 0;
    for (const stretch of stretches) {
      stretch.lastIndex = at;
      if (!stretch.test(text)) return false;
      at = stretch.lastIndex;
    }
    return true;
  };
}
