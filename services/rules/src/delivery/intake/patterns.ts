// Patterns for the values that a silence matches. `*` stands for any text, and `\*` for a star.

/** One pattern, or a list of which any may match. */
export type Patterns = string | string[];

export interface Pattern {
  /** The one text that it matches, where it has no wildcard. */
  exact?: string;
  /** Blanks around the text do not count. */
  test(text: string): boolean;
}

/** The texts between a pattern's wildcards. Three stars are the mask that people copy from a notification. */
function piecesOf(pattern: string): string[] {
  const pieces = [''];
  for (const token of pattern.split(/(\\\*|\*{3}|\*)/)) {
    if (token === '*') pieces.push('');
    else pieces[pieces.length - 1] += token === '\\*' ? '*' : token;
  }
  return pieces;
}

/** It looks for each piece once, from left to right, so no log text can make it slow as it could a regex. */
export function compilePattern(pattern: string): Pattern {
  const [first, ...rest] = piecesOf(pattern.trim()) as [string, ...string[]];
  const last = rest.pop();
  if (last === undefined) return { exact: first, test: (text) => text.trim() === first };
  return {
    test(untrimmed) {
      const text = untrimmed.trim();
      if (!text.startsWith(first)) return false;
      let at = first.length;
      for (const piece of rest) {
        at = text.indexOf(piece, at);
        if (at < 0) return false;
        at += piece.length;
      }
      return text.length - last.length >= at && text.endsWith(last);
    },
  };
}

export function compilePatterns(patterns: Patterns): Pattern[] {
  return [patterns].flat().map(compilePattern);
}

export function matchesAny(patterns: Pattern[], text: string | undefined): boolean {
  return typeof text === 'string' && patterns.some((pattern) => pattern.test(text));
}
