// FILE_TEXT: log files, read once or followed through rotation. `follower.ts` explains how they are followed.
import { resolve } from 'node:path';
import { tildeProblem } from '@logbuddy/base';
import { OptionFaults } from '../options.ts';
import type { Platform } from '../source.ts';
import { joinAlternatives, splitAlternatives } from './braces.ts';
import { openLocation } from './open.ts';
import { type FileOptions, options, REFUSED } from './options.ts';
import { isArchive, ONLY_GZIP } from './packing.ts';

/** The paths of a list, or of braces around whole paths, each of which may be absolute or relative. */
const pathsOf = (location: string | string[]): string[] => [location].flat().flatMap(splitAlternatives);

function problemWith(location: string): string | undefined {
  if (!location) return 'FILE_TEXT needs a location: a file, a folder or a glob';
  if (/^(?!file:\/\/\/)[a-z][a-z\d+.-]+:\/\//i.test(location))
    return `FILE_TEXT reads local files, and ${location} is a URL`;
  return isArchive(location) ? `cannot read ${location}: ${ONLY_GZIP}` : tildeProblem(location);
}

export const fileText: Platform<FileOptions> = {
  capabilities: { rereadable: true, localFiles: true, lagInBytes: true },
  options,
  takesLocationList: true,

  prepare(info, configDir) {
    const faults = new OptionFaults(info, REFUSED).found;
    const absolute = (path: string) => resolve(configDir, path.replace(/^file:(\/\/)?(?=\/)/, ''));
    const { path, exclude, pathGlobFilter } = info.options;
    const location = info.location || path;
    for (const [i, glob] of exclude.entries()) {
      const message = glob.includes('/') && tildeProblem(glob);
      if (message) faults.push({ path: ['options', 'exclude', i], message });
    }
    const paths = pathsOf(location ?? '');
    const message = paths.map(problemWith).find(Boolean);
    const whole = (paths: string[]) => joinAlternatives(paths.map(absolute));
    if (message) {
      faults.push({ path: info.location || !path ? ['location'] : ['options', 'path'], message });
    } else if (path && whole(pathsOf(path)) !== whole(paths)) {
      faults.push({ path: ['options', 'path'], message: 'path and location differ: give only one of them' });
    } else {
      info.location = whole(paths);
    }
    if (pathGlobFilter?.includes('/')) {
      faults.push({
        path: ['options', 'pathGlobFilter'],
        message: 'pathGlobFilter matches file names, so it has no /',
      });
    }
    info.options.exclude = exclude.map((glob) => (/^(\*\*\/|[^/]*$)/.test(glob) ? glob : absolute(glob)));
    return faults;
  },

  async open({ location, options }, context) {
    const { globLocation } = await import('./glob.ts');
    return openLocation(globLocation(location!, options), context, options);
  },
};
