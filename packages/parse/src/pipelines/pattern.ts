// Patterns such as `<ip> - <_> "<method> <path>`: literal text, and captures that run up to the next literal.

/** Literals and the names of captures, by turns. The first and the last are literals, and may be empty. */
export const patternParts = (pattern: string) => pattern.split(/<([A-Za-z_]\w*)>/);

export function patternFault(pattern: string): string | undefined {
  const parts = patternParts(pattern);
  const names = parts.filter((name, i) => i % 2 === 1 && name !== '_');
  if (names.length === 0) return 'has no named capture, such as <user>';
  if (new Set(names).size < names.length) return 'has two captures of one name';
  return parts.slice(1, -1).includes('') ? 'has two captures with no text between them' : undefined;
}

/** A capture whose literal never comes takes the rest of the line, and is the last. */
export function compilePattern(pattern: string) {
  const parts = patternParts(pattern);
  return (line: string, found: (name: string, value: string) => void): void => {
    if (!line.startsWith(parts[0]!)) return;
    for (let [i, at] = [1, parts[0]!.length]; i < parts.length; i += 2) {
      const literal = parts[i + 1]!;
      const end = literal === '' ? -1 : line.indexOf(literal, at);
      if (parts[i] !== '_') found(parts[i]!, line.slice(at, end < 0 ? undefined : end));
      if (end < 0) return;
      at = end + literal.length;
    }
  };
}
