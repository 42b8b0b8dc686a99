import { UserError } from '@logbuddy/base';
import { type Query, searchOf } from '@logbuddy/jobs/search';
import { chooseSource, configOf, type GlobalOptions } from '../config.ts';
import { Reading } from '../read/reading.ts';
import { counted, print } from '../terminal/output.ts';

export async function search(options: GlobalOptions & Query & { source?: string }, files: string[]): Promise<void> {
  const { from = -Infinity, to = Infinity, distinct } = options;
  if (from >= to) throw new UserError('--from must be before --to');
  const { job, narrow, results } = searchOf(chooseSource(configOf(options), options.source), options, Date.now());
  const reading = new Reading(job, false, { narrow });
  let total = 0;
  for await (const { entries } of reading.epochs(files)) {
    const lines = results(entries);
    total += lines.length;
    await print(lines);
  }
  reading.finish(`${counted(total, distinct === undefined ? 'line' : 'value')} found`);
}
