import { resolve } from 'node:path';
import { Duration, List, OneOf, type Static, Strict, Type, tildeProblem } from '@logbuddy/base';
import { OptionFaults, type Refused, Text, unused } from '../options.ts';
import type { Platform } from '../source.ts';
import { openLocation, PARTIAL_LINE_MILLIS } from './open.ts';
import { isArchive, ONLY_GZIP } from './packing.ts';

/** Spark's options that change only how Spark goes about it. */
const TUNING = ['maxBytesPerTrigger', 'latestFirst', 'maxCachedFiles', 'discardCachedInputRatio', 'compression'];

const REFUSED: Refused = {
  wholetext: { harmless: 'false', advice: 'join lines with logFormat.logEntryStartRegex' },
  lineSep: { harmless: '\n', advice: 'a line ends with LF or CRLF' },
  encoding: { harmless: 'utf-8', advice: 'set logFormat.encoding' },
  fileNameOnly: { harmless: 'false', advice: 'a file is known by its inode and content' },
  maxFileAge: { advice: 'leave old files out with exclude or startingOffsets: latest' },
  modifiedAfter: { advice: 'leave old files out with exclude or startingOffsets: latest' },
  modifiedBefore: { advice: 'leave files out with exclude' },
  cleanSource: { harmless: 'off', advice: 'files are never moved or deleted' },
  sourceArchiveDir: { advice: 'files are never moved or deleted' },
  ignoreCorruptFiles: { harmless: 'false', advice: 'leave such files out with exclude' },
};

const options = Strict({
  ...unused([...TUNING, 'ignoreMissingFiles', ...Object.keys(REFUSED)]),
  path: Text(),
  startingOffsets: OneOf(['earliest', 'latest'], { default: 'earliest' }),
  pathGlobFilter: Text(),
  recursiveFileLookup: Type.Boolean({ default: false }),
  exclude: List(Type.String({ minLength: 1 }), { default: [] }),
  maxFilesPerTrigger: Type.Optional(Type.Integer({ minimum: 1 })),
  partialLineMillis: Duration({ default: PARTIAL_LINE_MILLIS }),
});

export type FileOptions = Static<typeof options>;

export const fileText: Platform<FileOptions> = {
  capabilities: { rereadable: true, localFiles: true },
  options,

  prepare(info, configDir) {
    const faults = new OptionFaults(info, REFUSED).found;
    const absolute = (path: string) => resolve(configDir, path.replace(/^file:(\/\/)?(?=\/)/, ''));
    const { path, exclude, pathGlobFilter } = info.options;
    const location = info.location || path;
    for (const [i, glob] of exclude.entries()) {
      const message = glob.includes('/') && tildeProblem(glob);
      if (message) faults.push({ path: ['options', 'exclude', i], message });
    }
    const tilde = tildeProblem(location);
    if (tilde) {
      faults.push({ path: info.location ? ['location'] : ['options', 'path'], message: tilde });
    } else if (!location) {
      faults.push({ path: ['location'], message: 'FILE_TEXT needs a location: a file, a folder or a glob' });
    } else if (/^(?!file:\/\/\/)[a-z][a-z\d+.-]+:\/\//i.test(location)) {
      faults.push({ path: ['location'], message: `FILE_TEXT reads local files, and ${location} is a URL` });
    } else if (isArchive(location)) {
      faults.push({ path: ['location'], message: `cannot read ${location}: ${ONLY_GZIP}` });
    } else if (path && absolute(path) !== absolute(location)) {
      faults.push({ path: ['options', 'path'], message: 'path and location differ: give only one of them' });
    } else {
      info.location = absolute(location);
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
