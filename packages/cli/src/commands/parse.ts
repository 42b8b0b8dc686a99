import type { Entry } from '@logbuddy/checks';
import { compileSource } from '@logbuddy/config';
import { ALL_FIELDS, MAPPED_FIELDS } from '@logbuddy/parse';
import { print } from '../output.ts';
import { Reading } from '../read.ts';
import { chooseSource, configOf, type GlobalOptions } from '../setting.ts';

const FIELDS = [...MAPPED_FIELDS, ALL_FIELDS, 'plainText', 'parseError'];
const KEYS = FIELDS.map((name) => (name === ALL_FIELDS ? '"fields":' : `"${name}":`));

function lineOf({ values }: Entry): string {
  let members = '';
  for (let i = 0; i < FIELDS.length; i++) {
    const value = values[i];
    if (value === undefined) continue;
    members += `${members && ','}${KEYS[i]}${FIELDS[i] === ALL_FIELDS ? value : JSON.stringify(value)}`;
  }
  return `{${members}}`;
}

export async function parse(options: GlobalOptions & { source?: string }, files: string[]): Promise<void> {
  const config = configOf(options);
  const { job } = compileSource(chooseSource(config, options.source), config.rules);
  const plan = { fields: FIELDS, checks: [{ field: 'plainText', exists: true }], ticks: false };
  const reading = new Reading({ ...job, plan }, false, { dense: true });
  // One file after another, as `cat` would give them.
  for (const together of files.length > 0 ? files.map((file) => [file]) : [[]]) {
    for await (const { entries } of reading.epochs(together)) await print(entries.map(lineOf));
  }
  reading.finish();
}
