import type { Check } from '@logbuddy/checks';
import { createTimeReader, type FormatChoice, withDefaults } from '@logbuddy/parse';
import type { Job, Plan } from '@logbuddy/protocol';

/** A check that matches every record that parses, and for which the reader builds no filter. */
export const PARSED: Check = { field: 'parseError', exists: false };

/**
 * The job that reads the files named on a command line. It needs no validation, so it does not load the config's
 * schemas.
 */
export function jobOf(format: FormatChoice, plan: Plan, maxOutOfOrderMillis = 0): Job {
  return {
    pathInfo: { platform: 'FILE_TEXT', options: {} },
    logFormat: withDefaults(format),
    maxOutOfOrderMillis,
    idleMillis: 0,
    schedule: { delayAfterStartUpMillis: 0, intervalsMillis: [] },
    plan,
  };
}

/** Reads times that have a year, in UTC where they have no offset. NaN for anything else. */
export function utcReader(timestampFormat?: string): (text: string) => number {
  const read = createTimeReader({ timestampFormat, timeZone: 'UTC' });
  const context = { now: 0, previous: () => undefined };
  return (text) => read(text, context);
}
