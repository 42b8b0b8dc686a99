import { parseInstant } from '@logbuddy/base';
import { type Command, InvalidArgumentError } from 'commander';

/** Runs a command's function with its arguments, and its own and the global options. */
export function runs<Options>(load: () => Promise<(options: Options, args: string[]) => Promise<void>>) {
  return async function (this: Command): Promise<void> {
    await (await load())(this.optsWithGlobals() as Options, this.args);
  };
}

export function instant(text: string): number {
  const time = parseInstant(text);
  if (time === undefined) throw new InvalidArgumentError('It takes an ISO 8601 time, such as 2026-03-01T10:00:00Z.');
  return time;
}
