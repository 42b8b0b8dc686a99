import { type Dirent, existsSync, lstatSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { groupBy } from '@logbuddy/base';
import { globSync, isDynamicPattern } from 'tinyglobby';

/** A file as it was when it was found. */
export interface RuleFile extends Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'> {
  /** Absolute. */
  path: string;
  /** It is no pipe or device. */
  isPlain: boolean;
}

const YAML = /\.ya?ml$/i;
const YAML_GLOB = '**/*.[yY]{,[aA]}[mM][lL]';

export function ruleFileAt(path: string, stats = statSync(path)): RuleFile {
  const { ino, size, mtimeMs, ctimeMs } = stats;
  return { path, isPlain: stats.isFile(), ino, size, mtimeMs, ctimeMs };
}

/** The files that a file's name, a folder or a glob stands for, sorted. Of a folder or a glob, they are YAML files. */
export function findRuleFiles(location: string, dir: string): RuleFile[] {
  const path = resolve(dir, location);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [ruleFileAt(path, stats)];
  if (!stats && !isDynamicPattern(location)) return [];
  const globs = stats ? [YAML_GLOB] : [location, `${location}/${YAML_GLOB}`];
  const fs = { readdirSync: entriesIn as unknown as typeof readdirSync };
  const found = globSync(globs, { cwd: stats ? path : dir, absolute: true, expandDirectories: false, fs });
  const files: RuleFile[] = [];
  const broken: RuleFile[] = [];
  for (const one of found.filter((name) => YAML.test(name))) {
    try {
      files.push(ruleFileAt(one));
    } catch {
      broken.push({ ...ruleFileAt(one, lstatSync(one)), isPlain: true });
    }
  }
  // Where every link is broken, the rule set is away, as during a checkout.
  if (files.length === 0) return [];
  return [...groupBy(files, ({ ino }) => ino).values()]
    .flatMap((alike) => (alike.length > 1 ? withoutAliases(alike) : alike))
    .concat(broken)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/**
 * A glob passes over a link whose file is gone, as after a rule set has renamed it. Here such a link counts as a file, so
 * that reading it names the fault.
 */
function entriesIn(folder: string): Dirent[] {
  return readdirSync(folder, { withFileTypes: true }).map((entry) =>
    entry.isSymbolicLink() && !existsSync(join(folder, entry.name))
      ? Object.assign(entry, { isFile: () => true, isSymbolicLink: () => false })
      : entry,
  );
}

/** Links may lead to one file in several ways, as in a Kubernetes volume. The shortest name is kept. */
function withoutAliases(files: RuleFile[]): RuleFile[] {
  const longestFirst = files.sort((a, b) => b.path.length - a.path.length);
  return [...new Map(longestFirst.map((file) => [realpathSync.native(file.path), file])).values()];
}
