import { escapeJson } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import { compileSource } from '@logbuddy/config';
import { ALL_FIELDS, MAPPED_FIELDS } from '@logbuddy/parse';
import { chooseSource, type GlobalOptions, readingConfigOf } from '../config.ts';
import { Reading } from '../read/reading.ts';
import { JsonBytes } from '../terminal/json-bytes.ts';
import { write } from '../terminal/output.ts';

const FIELDS = [...MAPPED_FIELDS, ALL_FIELDS, 'plainText', 'parseError'];
const KEYS = MAPPED_FIELDS.map((name) => `"${name}":"`);

function writeLine({ values }: Entry, out: JsonBytes): void {
  let line = '{';
  for (let i = 0; i < KEYS.length; i++) if (values[i] !== undefined) line += `${KEYS[i]}${escapeJson(values[i]!)}",`;
  const [fields, plainText, error] = values.slice(KEYS.length);
  out.raw(`${line}"fields":${fields},"plainText":"`);
  out.escaped(plainText!);
  out.raw(error === undefined ? '"}\n' : `","parseError":"${escapeJson(error)}"}\n`);
}

export async function parse(options: GlobalOptions & { source?: string }, files: string[]): Promise<void> {
  const config = readingConfigOf(options);
  const source = chooseSource(config, options.source);
  const { job } = compileSource(source, config.rules);
  const plan = { fields: FIELDS, checks: [{ field: 'plainText', exists: true }], ticks: false };
  const reading = new Reading({ ...job, logFormat: source.logFormat, plan }, false, { dense: true });
  const out = new JsonBytes();
  // One file after another, as `cat` would give them.
  for (const together of files.length > 0 ? files.map((file) => [file]) : [[]]) {
    for await (const { entries } of reading.epochs(together)) {
      for (const entry of entries) writeLine(entry, out);
      await write(out.take());
    }
  }
  reading.finish();
}
