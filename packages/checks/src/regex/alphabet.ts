import { type AST, visitRegExpAST } from '@eslint-community/regexpp';
import { LRUCache } from 'lru-cache';

/** A part of a pattern that matches exactly one UTF-16 code unit. */
export type Unit = AST.Character | AST.CharacterSet | AST.CharacterClass | AST.ExpressionCharacterClass;

/** The code units, sorted into letters: two units are one letter where no part of the pattern tells them apart. */
export interface Alphabet {
  size: number;
  /** Each run of code units with one letter, in rising order. */
  runs: { from: number; to: number; letter: number }[];
  /** By letter, whether `unit` matches it. */
  of(unit: Unit): boolean[];
  word: boolean[];
}

let everyUnit: string | undefined;

/**
 * Where the runs of code units that a unit matches start and stop. It is given as `flags/source`. JavaScript itself is
 * asked, so case folds its way.
 */
function boundsOf(unit: string): number[] {
  const slash = unit.indexOf('/');
  everyUnit ??= Buffer.from(new Uint16Array(0x10000).map((_, i) => i).buffer).toString('utf16le');
  const runs = everyUnit.matchAll(new RegExp(`${unit.slice(slash + 1)}+`, `${unit.slice(0, slash)}g`));
  return [...runs].flatMap((run) => [run.index, run.index + run[0].length]);
}

const boundsByUnit = new LRUCache({ max: 20_000, memoMethod: boundsOf });

function sourceOf(unit: Unit): string {
  return unit.type === 'Character' ? `\\u${unit.value.toString(16).padStart(4, '0')}` : unit.raw;
}

export function alphabetOf(pattern: AST.Pattern, flags: string): Alphabet {
  const sources = new Set(['\\w']);
  const add = (unit: Unit) => {
    if (!unit.parent.type.startsWith('CharacterClass')) sources.add(sourceOf(unit));
  };
  visitRegExpAST(pattern, { onCharacterEnter: add, onCharacterSetEnter: add, onCharacterClassEnter: add });

  const sets = [...sources].map((source) => boundsByUnit.memo(`${flags}/${source}`));
  const cuts = [...new Set([0, 0x80, 0x10000, ...sets.flat()])].sort((a, b) => a - b);
  const passed = sets.map(() => 0);
  const letters = new Map<string, number>();
  const runs = cuts.slice(0, -1).map((from, i) => {
    const key = sets.map((bounds, set) => (bounds[passed[set]!] === from ? ++passed[set]! : passed[set]!) & 1).join('');
    if (!letters.has(key)) letters.set(key, letters.size);
    return { from, to: cuts[i + 1]! - 1, letter: letters.get(key)! };
  });
  const keys = [...letters.keys()];
  const members = new Map([...sources].map((source, set) => [source, keys.map((key) => key[set] === '1')]));
  return { size: letters.size, runs, of: (unit) => members.get(sourceOf(unit))!, word: members.get('\\w')! };
}
