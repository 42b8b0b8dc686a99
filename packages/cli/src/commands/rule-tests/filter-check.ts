// The reader parses the first and last line of every chunk whatever the raw-text filter says, so a test of a few lines
// would hardly exercise the filter. This check puts the same lines in the middle of a chunk.
import { CompiledPlan, PartDecoder } from '@logbuddy/parse';
import type { Job } from '@logbuddy/protocol';

/** Enough for the filter to learn its skip patterns from a short test. */
const LOG_BYTES = 16 << 10;

/** The text of a record that matches a rule under a full parse, and that the filter skips. Undefined if there is none. */
export function skippedMatch({ logFormat, plan }: Job, lines: Buffer, sourceFields: Record<string, string>) {
  const log = Buffer.concat(new Array(Math.max(3, Math.ceil(LOG_BYTES / lines.length))).fill(lines));
  const info = { fields: sourceFields, now: Date.now(), live: false, flush: true };
  const fields = [...plan.fields, 'plainText'];
  const matches = (plain: boolean) => {
    const decoder = new PartDecoder(new CompiledPlan({ format: logFormat, fields, checks: plan.checks, plain }));
    return decoder.decode(log, info).items.filter(({ wanted }) => wanted);
  };
  const found = new Set(matches(false).map(({ ordinal }) => ordinal));
  return matches(true)
    .find(({ ordinal }) => !found.has(ordinal))
    ?.values.at(-1);
}
