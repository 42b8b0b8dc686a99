import { readFileSync } from 'node:fs';
import { shippedFile, suggestion, UserError } from '@logbuddy/base';
import { presetNames, readPreset } from '@logbuddy/config';
import { print } from '../terminal/output.ts';

/** Lists the presets, or prints the file of one. */
export async function presets(_options: object, [name]: (string | undefined)[]): Promise<void> {
  const names = presetNames();
  if (name === undefined) {
    const width = Math.max(...names.map(({ length }) => length));
    return print(names.map((each) => `${each.padEnd(width)}  ${readPreset(each).description}`));
  }
  if (!names.includes(name)) throw new UserError(`no preset is named "${name}"${suggestion(name, names)}`);
  const text = readFileSync(shippedFile(`presets/${name}.yaml`), 'utf8');
  return print(text.trimEnd().split('\n'));
}
