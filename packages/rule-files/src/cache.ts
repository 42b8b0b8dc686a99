// Keeps compiled rules on disk. Thousands of rule files take seconds to compile, and seldom change between two starts.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { RuleFile } from './find.ts';
import type { ImportedRules } from './imported.ts';

/** Gives the result saved in `file` if `inputs` and `sources` are unchanged. Otherwise it compiles, and saves that. */
export function cached(
  { file, isReadOnly = false }: { file: string; isReadOnly?: boolean },
  sources: RuleFile[],
  inputs: unknown,
  compile: () => ImportedRules,
): ImportedRules {
  // `ctimeMs` catches a change of permissions, and an edit by a tool that restores the modification time.
  const keyOf = () => hash('sha256', JSON.stringify([inputs, sources]));
  try {
    const saved = JSON.parse(readFileSync(file, 'utf8'));
    if (saved.key === keyOf()) return saved.rules;
  } catch {
    // A cache that is missing or damaged is made again.
  }
  const rules = compile();
  if (isReadOnly) return rules;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.new`, JSON.stringify({ key: keyOf(), rules }));
    renameSync(`${file}.new`, file);
  } catch {
    // Without a cache, the next start is only slower.
  }
  return rules;
}
