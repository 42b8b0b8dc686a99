import { existsSync, lstatSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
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
  const found = globSync(globs, { cwd: stats ? path : dir, absolute: true, expandDirectories: false });
  const files = found.map((one) => ruleFileAt(one));
  const folders = new Set(stats ? [path, ...found.map((one) => resolve(dirname(one)))] : []);
  return [...groupBy(files, ({ ino }) => ino).values()]
    .flatMap((alike) => (alike.length > 1 ? withoutAliases(alike) : alike))
    .concat([...folders].flatMap(brokenLinksIn))
    .filter((file) => YAML.test(file.path))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A glob passes over a link whose file is gone, as after a rule set has renamed it. Reading it then names the fault. */
function brokenLinksIn(folder: string): RuleFile[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink() && !entry.name.startsWith('.'))
    .map(({ name }) => join(folder, name))
    .filter((path) => !existsSync(path))
    .map((path) => ({ ...ruleFileAt(path, lstatSync(path)), isPlain: true }));
}

/** Links may lead to one file in several ways, as in a Kubernetes volume. The shortest name is kept. */
function withoutAliases(files: RuleFile[]): RuleFile[] {
  const longestFirst = files.sort((a, b) => b.path.length - a.path.length);
  return [...new Map(longestFirst.map((file) => [realpathSync.native(file.path), file])).values()];
}
