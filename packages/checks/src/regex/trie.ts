import { groupBy } from '@logbuddy/base';

/**
 * A regex source that finds any of `sequences`, each a list of regex atoms. Common beginnings are written once, so
 * the cost of a search grows with the length of the longest and not with their number.
 */
export function trieSource(sequences: string[][], depth = 0): string {
  if (sequences.some(({ length }) => length === depth)) return '';
  const branches = groupBy(sequences, (sequence) => sequence[depth]!);
  const sources = [...branches].map(([atom, rest]) =>
    rest.length === 1 ? rest[0]!.slice(depth).join('') : atom + trieSource(rest, depth + 1),
  );
  return sources.length === 1 ? sources[0]! : `(?:${sources.join('|')})`;
}
