// Ties commands to their code, and reads the values of their options.
import { parseDuration, parseInstant } from '@logbuddy/base';
import { type Command, InvalidArgumentError, Option } from 'commander';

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

export function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('It takes a port number.');
  return Number(text);
}

export function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It takes a whole number.');
  return Number(text);
}

const LONGEST_MILLIS = 3660 * 86_400_000;

/** A bare number would be milliseconds in a config, and seconds to most people here, so it is refused. */
export function duration(text: string): number {
  const millis = /^[\d.]+$/.test(text) && Number(text) !== 0 ? undefined : parseDuration(text);
  if (millis === undefined) throw new InvalidArgumentError('It takes a time with a unit, such as 10s, 2m or PT1H.');
  if (millis > LONGEST_MILLIS) throw new InvalidArgumentError('It takes ten years at most.');
  return millis;
}

export function wholeSeconds(text: string): number {
  const millis = duration(text);
  if (millis === 0 || millis % 1000 !== 0) throw new InvalidArgumentError('It takes whole seconds, and at least 1s.');
  return millis;
}

export function amount(text: string): number {
  if (!/^\d{1,15}(\.\d+)?$/.test(text)) throw new InvalidArgumentError('It takes a number, such as 10 or 0.5.');
  return Number(text);
}

/** People write `--splits==2` as well as `--splits=2`, and no such value starts with an equals sign. */
const withoutEquals = (text: string) => text.replace(/^=/, '');

export function threads(given: string): number {
  const text = withoutEquals(given);
  if (!/^\d+$/.test(text) || Number(text) > 64) throw new InvalidArgumentError('It takes a whole number from 0 to 64.');
  return Number(text);
}

export function truth(given: string): boolean {
  const text = withoutEquals(given);
  if (!/^(true|false)$/i.test(text)) throw new InvalidArgumentError('It takes true or false.');
  return text.toLowerCase() === 'true';
}

export function host(text: string): string {
  if (!/^\S+$/.test(text)) throw new InvalidArgumentError('It takes a host name.');
  return text;
}

function encoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new InvalidArgumentError('It takes an encoding, such as utf-16le or windows-1252.');
  }
}

export function condition(text: string, earlier: [string, string][] = []): [string, string][] {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('It takes FIELD=VALUE, such as user=alice.');
  return [...earlier, [text.slice(0, at), text.slice(at + 1)]];
}

export const encodingOption = () =>
  new Option('--encoding <label>', "the log's encoding (default: utf-8)").argParser(encoding);
