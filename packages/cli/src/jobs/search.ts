import { UserError } from '@logbuddy/base';
import { type Check, compileQuery, QueryError } from '@logbuddy/checks';
import { type Query, searchOf } from '@logbuddy/jobs/search';
import { chooseSource, type GlobalOptions, readingConfigOf } from '../config.ts';
import { Reading } from '../read/reading.ts';
import { counted, print } from '../terminal/output.ts';

type Options = GlobalOptions & Omit<Query, 'query'> & { source?: string; query?: string };

function checkOf(query: string | undefined): Check | undefined {
  try {
    return query === undefined ? undefined : compileQuery(query);
  } catch (error) {
    throw error instanceof QueryError ? new UserError(`--query: ${error.message}`) : error;
  }
}

export async function search(options: Options, files: string[]): Promise<void> {
  const { from = -Infinity, to = Infinity, distinct } = options;
  if (from >= to) throw new UserError('--from must be before --to');
  const query = { ...options, query: checkOf(options.query) };
  const { job, narrow, results } = searchOf(chooseSource(readingConfigOf(options), options.source), query, Date.now());
  const reading = new Reading(job, false, { narrow });
  let total = 0;
  for await (const { entries } of reading.epochs(files)) {
    const lines = results(entries);
    total += lines.length;
    await print(lines);
  }
  reading.finish(`${counted(total, distinct === undefined ? 'line' : 'value')} found`);
}
