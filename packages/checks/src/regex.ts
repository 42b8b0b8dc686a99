/** A user's pattern, compiled. It holds no state between calls. */
export interface Regex {
  test(text: string): boolean;
}

export interface RegexOptions {
  ignoreCase?: boolean;
}

/** A user's pattern in JavaScript's own syntax: a leading `(?i)` becomes a flag, and `(?P<name>` loses its P. */
export function normalizePattern(pattern: string, options: RegexOptions = {}): { source: string; ignoreCase: boolean } {
  const inline = pattern.startsWith('(?i)');
  const source = pattern
    .slice(inline ? 4 : 0)
    .replace(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?P</gs, (token) => (token === '(?P<' ? '(?<' : token));
  return { source, ignoreCase: inline || options.ignoreCase === true };
}

/** Throws, with the reason, for a pattern that cannot be used. */
export function compileRegex(pattern: string, options?: RegexOptions): Regex {
  const { source, ignoreCase } = normalizePattern(pattern, options);
  return new RegExp(source, ignoreCase ? 'i' : '');
}
