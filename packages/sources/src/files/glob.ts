import { basename, join, parse, sep } from 'node:path';
import picomatch from 'picomatch';
import { splitAlternatives } from './braces.ts';
import { cannotRead, type Disk, type Folder, type Location } from './disk.ts';
import type { FileOptions } from './options.ts';
import { isArchive } from './packing.ts';
import type { Entry } from './system.ts';

type Test = (entry: Entry, path: string) => boolean;
type Step = { name: string } | { test: Test } | 'deep';

const isGlob = (text: string) => /[*?[{]|[@+!]\(/.test(text);
const visible = (entry: Entry) => !entry.name.startsWith('.');

/** A name that only looks like a glob, such as `app[1].log`, matches itself too. */
function matcher(glob: string, dot = false): (text: string) => boolean {
  const matches = picomatch(glob, { dot, nonegate: true, posix: true });
  return (text) => text === glob || matches(text);
}

/** Spells out the braces that span folders, as in `{a/x,b}/*.log`, so that each glob can be taken name by name. */
function alternatives(glob: string): string[] {
  const braces = /\{(?=[^{}]*,)([^{}]*\/[^{}]*)\}/.exec(glob);
  if (!braces) return [glob];
  return braces[1]!.split(',').flatMap((choice) => alternatives(glob.replace(braces[0], () => choice)));
}

/** A file, a folder or a glob. A folder, also one that a glob matches, stands for the files in it. */
export function globLocation(name: string, options: Partial<FileOptions> = {}): Location {
  const excluded = (options.exclude ?? []).map((glob) => {
    const matches = matcher(glob, true);
    return glob.includes('/') ? matches : (path: string) => matches(basename(path));
  });
  const excludes = (path: string) => excluded.some((matches) => matches(path));
  const filter = options.pathGlobFilter ? matcher(options.pathGlobFilter, true) : () => true;
  const isWanted = (path: string) => filter(basename(path)) && !excludes(path) && !isArchive(path);

  const files: Test = (entry, path) => visible(entry) && !entry.isDirectory() && isWanted(path);
  const folders: Test = (entry, path) => visible(entry) && !entry.isFile() && !excludes(path);
  const wanted: Test = (_, path) => isWanted(path);

  const globs = splitAlternatives(name).flatMap(alternatives);
  const routes = globs.map((glob) => {
    const { root } = parse(glob);
    const names = glob.slice(root.length).split(sep).filter(Boolean);
    if (names.at(-1) === '**') names.push('*');
    const steps = names.map((name): Step => {
      if (name === '**') return 'deep';
      if (!isGlob(name)) return { name };
      const matches = matcher(name);
      return { test: (entry, path) => matches(entry.name) && !excludes(path) };
    });
    const last = steps.at(-1);
    const test = typeof last === 'object' && 'test' in last ? last.test : undefined;
    // The listing already shows which entries are plain files, so only the others need a `stat` here.
    const plain: Test = (entry, path) => entry.isFile() && test!(entry, path) && wanted(entry, path);
    const other: Test = (entry, path) => !entry.isFile() && test!(entry, path);
    return { root, steps, plain, other };
  });

  function paths(disk: Disk): string[] {
    const found: string[][] = [];
    const list = (path: string): Folder | undefined => {
      const folder = disk.folder(path);
      if (folder?.error) disk.errors.set(path, cannotRead(path, folder.error));
      return folder;
    };
    /** The folder and all below it. Links are followed, each real folder once. */
    function* tree(path: string, seen = new Set<string>()): Generator<Folder> {
      const folder = list(path);
      if (!folder || seen.has(folder.real)) return;
      seen.add(folder.real);
      yield folder;
      for (const below of folder.select(folders)) yield* tree(below, seen);
    }
    const take = (path: string) => {
      if (!disk.stat(path)?.isDirectory()) {
        if (isWanted(path)) found.push([path]);
        return;
      }
      for (const folder of options.recursiveFileLookup ? tree(path) : [list(path)]) {
        if (folder) found.push(folder.select(files));
      }
    };

    for (const { root, steps, plain, other } of routes) {
      const walk = (path: string, index: number): void => {
        const step = steps[index];
        if (typeof step === 'object' && 'name' in step) {
          walk(join(path, step.name), index + 1);
          return;
        }
        if (!step || !disk.stat(path)) disk.expect(path);
        if (!step) {
          take(path);
        } else if (step === 'deep') {
          for (const folder of tree(path)) walk(folder.path, index + 1);
        } else if (index < steps.length - 1) {
          for (const below of list(path)?.select(step.test) ?? []) walk(below, index + 1);
        } else {
          found.push(list(path)?.select(plain) ?? []);
          for (const below of list(path)?.select(other) ?? []) take(below);
        }
      };
      walk(root, 0);
    }
    return found.length === 1 ? found[0]! : found.flat();
  }

  return { name, paths, excludes };
}
