// What is wrong with the fields that a format's pipelines and the config's lookups derive from others.
import { type Fault, under } from '@logbuddy/base';
import { pipelineFaults } from '../pipelines/faults.ts';
import type { Settings } from '../settings.ts';
import { FieldTable } from './table.ts';

/** The name of a lookup or a pipeline, which its fields start with. */
export const PREFIX = /^[A-Za-z][\w-]*$/;

/** The faults of the derived fields. The format must have no other fault. */
export function derivedFaults(settings: Settings): Fault[] {
  const { pipelines = {}, lookups = {} } = settings;
  const faults = Object.entries(pipelines).flatMap(([name, pipeline]) => {
    const own = pipelineFaults(pipeline);
    if (!PREFIX.test(name)) own.push({ path: [], message: 'needs a name of letters, digits, _ and -' });
    if (Object.hasOwn(lookups, name)) own.push({ path: [], message: 'has the name of a lookup' });
    return under(['pipelines', name], own);
  });
  const names = Object.keys({ ...pipelines, ...lookups });
  if (names.length === 0 || faults.some(({ warning }) => !warning)) return faults;
  const table = new FieldTable(settings);
  for (const name of names) {
    const inputs = table.withInputs([`${name}.`]).slice(1);
    const own = inputs.find((field) => field.startsWith(`${name}.`));
    if (own) faults.push({ path: [], message: `"${own}" is worked out from itself` });
  }
  return faults;
}
