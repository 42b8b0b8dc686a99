import { append } from '@logbuddy/base';
import { compileCheck } from './compile.ts';
import { type Clue, type Condition, cluesOf, shareOfText } from './conditions.ts';
import type { Entry } from './entry.ts';
import type { Check } from './schema.ts';

/** The indexes of the checks that hold, in rising order. */
export type Matcher = (entry: Entry) => readonly number[];

/** Up to this many checks, trying each is quicker than an index. */
const FEW = 12;
/** The index is keyed by runs of this many characters. */
const GRAM = 4;
const BUCKETS = 1 << 16;

interface Run extends Clue {
  field: string;
  rarest: number;
}

/** Evaluates many checks at a cost that follows the ones that may match, and not their number. */
export function compileMatcher(checks: readonly Check[], fields: readonly string[]): Matcher {
  const predicates = checks.map((check) => compileCheck(check, fields));
  const all = checks.map((_, i) => i);
  const candidatesOf = checks.length > FEW ? indexByLiterals(checks, fields) : undefined;
  const none: readonly number[] = [];
  const singles = all.map((i) => [i]);
  const [first] = predicates;
  if (checks.length === 1) return (entry) => (first!(entry) ? all : none);
  return (entry) => {
    let matches: number[] | undefined;
    const candidates = candidatesOf?.(entry) ?? all;
    for (let at = 0; at < candidates.length; at++) {
      const i = candidates[at]!;
      if (!predicates[i]!(entry)) continue;
      if (!matches) matches = singles[i];
      else if (matches.length === 1) matches = [matches[0]!, i];
      else matches.push(i);
    }
    return matches ?? none;
  };
}

function literalsOf(condition: Condition): string[] | undefined {
  if (condition.kind !== 'equals' && condition.kind !== 'contains') return undefined;
  const { texts, ignoreCase } = condition;
  if (texts.some((text) => text.length < GRAM || (ignoreCase && /[^ -~]/.test(text)))) return undefined;
  return texts;
}

/** Calls `visit` with a hash of each run of GRAM characters. ASCII letters hash alike in either case. */
function eachGram(text: string, visit: (bucket: number) => void): void {
  let gram = 0;
  for (let i = 0; i < text.length; i++) {
    gram = (gram << 8) | ((text.charCodeAt(i) | 0x20) & 0xff);
    if (i >= GRAM - 1) visit(Math.imul(gram, 0x9e3779b1) >>> 16);
  }
}

/** Files each check under one run of the literals that it requires: the one that the fewest other checks have. */
function indexByLiterals(checks: readonly Check[], fields: readonly string[]): (entry: Entry) => number[] {
  const uses = new Uint32Array(BUCKETS);
  for (const check of checks) {
    cluesOf(check, (condition) => {
      for (const text of literalsOf(condition) ?? []) eachGram(text, (bucket) => uses[bucket]!++);
      return undefined;
    });
  }
  const rarestOf = (field: string, text: string): Run => {
    let rarest = -1;
    eachGram(text, (bucket) => {
      if (rarest < 0 || uses[bucket]! < uses[rarest]!) rarest = bucket;
    });
    return { field, rarest, share: uses[rarest]! + shareOfText(text.length) };
  };

  const unindexed: number[] = [];
  const tables = new Map<number, Map<number, number[]>>();
  checks.forEach((one, check) => {
    const runs = cluesOf(one, (condition) => literalsOf(condition)?.map((text) => rarestOf(condition.field, text)));
    if (!runs) unindexed.push(check);
    for (const { field, rarest } of runs ?? []) {
      const slot = fields.indexOf(field);
      const table = tables.get(slot) ?? new Map<number, number[]>();
      tables.set(slot, table);
      append(table, rarest, check);
    }
  });

  return ({ values }) => {
    let found: Set<number> | undefined;
    for (const [slot, table] of tables) {
      eachGram(values[slot] ?? '', (bucket) => {
        const filed = uses[bucket] === 0 ? undefined : table.get(bucket);
        if (!filed) return;
        found ??= new Set(unindexed);
        for (const check of filed) found.add(check);
      });
    }
    return found ? [...found].sort((a, b) => a - b) : unindexed;
  };
}
