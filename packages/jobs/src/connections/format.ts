import type { FormatChoice } from '@logbuddy/parse';
import { utcReader } from '../job.ts';

export const DISORDER_MILLIS = 5 * 60_000;

/** A number too large to be seconds is read as milliseconds. */
const timestampFormat = 'epoch_s';

export const FORMAT: FormatChoice = {
  logType: 'CUSTOM',
  fullLogEntryRegex: String.raw`^[ \t]*(?<at>\d{1,19}(?:\.\d{1,9})?)[ \t]+(?<sourceHost>\S+)[ \t]+(?<targetHost>\S+)[ \t]*$`,
  defaultFields: { timestamp: 'at', timestampFormat },
};

/** A time in the log or in an option: epoch seconds or milliseconds, or ISO 8601. NaN for anything else. */
export const readTime = utcReader(timestampFormat);
