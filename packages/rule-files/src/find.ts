import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';

/** The files that a file's name, a folder or a glob stands for, sorted. In a folder they are the YAML files at any depth. */
export function findRuleFiles(location: string, dir: string): string[] {
  const path = resolve(dir, location);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [path];
  if (!stats && !isDynamicPattern(location)) return [];
  const globs = stats ? ['**/*.{yml,yaml}'] : [location, `${location}/**/*.{yml,yaml}`];
  return globSync(globs, { cwd: stats ? path : dir, absolute: true, expandDirectories: false }).sort();
}
