import type { Entry } from '@logbuddy/checks';
import { compileSource } from '@logbuddy/config';
import { ALL_FIELDS, MAPPED_FIELDS } from '@logbuddy/parse';
import { print } from '../output.ts';
import { Reading } from '../read.ts';
import { chooseSource, configOf, type GlobalOptions } from '../setting.ts';

const FIELDS = [...MAPPED_FIELDS, ALL_FIELDS, 'plainText', 'parseError'];

function lineOf({ values }: Entry): string {
  const members = FIELDS.flatMap((name, i) => {
    if (values[i] === undefined) return [];
    return name === ALL_FIELDS ? `"fields":${values[i]}` : `"${name}":${JSON.stringify(values[i])}`;
  });
  return `{${members.join(',')}}`;
}

export async function parse(options: GlobalOptions & { source?: string }, files: string[]): Promise<void> {
  const config = configOf(options);
  const { job } = compileSource(chooseSource(config, options.source), config.rules);
  const reading = new Reading({
    ...job,
    plan: { fields: FIELDS, checks: [{ field: 'plainText', exists: true }], ticks: false },
  });
  // One file after another, as `cat` would give them.
  for (const together of files.length > 0 ? files.map((file) => [file]) : [[]]) {
    for await (const { entries } of reading.epochs(together)) await print(entries.map(lineOf));
  }
  reading.finish();
}
