import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';

const YAML = /\.ya?ml$/;

/** The files that a file's name, a folder or a glob stands for, sorted. Of a folder or a glob, they are YAML files. */
export function findRuleFiles(location: string, dir: string): string[] {
  const path = resolve(dir, location);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [path];
  if (!stats && !isDynamicPattern(location)) return [];
  const globs = stats ? ['**/*.{yml,yaml}'] : [location, `${location}/**/*.{yml,yaml}`];
  const found = globSync(globs, { cwd: stats ? path : dir, absolute: true, expandDirectories: false });
  // Links may lead to one file in several ways, as in a Kubernetes volume. The shortest name is kept.
  const byRealPath = new Map(
    found.sort((a, b) => b.length - a.length).map((file) => [realpathSync.native(file), file]),
  );
  return [...byRealPath.values()].filter((file) => YAML.test(file)).sort();
}
