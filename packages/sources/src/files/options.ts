// The options of a FILE_TEXT source.
import { Duration, List, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { type Refused, Text, unused } from '../options.ts';

export const PARTIAL_LINE_MILLIS = 5000;

/** Spark's options that change only how Spark goes about it. */
const TUNING = ['maxBytesPerTrigger', 'latestFirst', 'maxCachedFiles', 'discardCachedInputRatio', 'compression'];

export const REFUSED: Refused = {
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

export const options = Strict({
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
