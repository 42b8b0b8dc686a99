// The checks that the platforms share. It loads with the config, so it imports no client.
import { type Fault, messageOf, Type, UserError } from '@logbuddy/base';
import type { PathInfo, SourceContext } from './source.ts';

/** Spark's options that change what is read: the value at which each does nothing, and what to do instead. */
export type Refused = Record<string, { harmless?: string; advice: string }>;

export const NO_END = { advice: 'a source has no end; "logbuddy replay" reads up to the present one' };

export const Text = () => Type.Optional(Type.String({ minLength: 1 }));

/** The schemas of options that are known by name, but not used. */
export function unused(names: string[]): Record<never, never> {
  return Object.fromEntries(names.map((name) => [name, Type.Optional(Type.Unknown())]));
}

export function listOf(text: string): string[] {
  return [...new Set(text.split(',').map((item) => item.trim()))].filter(Boolean);
}

/** As in Java, a pattern must match the whole name. */
export function wholeName(pattern: string): RegExp {
  return new RegExp(`^(?:${new RegExp(pattern).source})$`);
}

/** Gathers what is wrong with one source's options. */
export class OptionFaults<Options extends object> {
  readonly found: Fault[] = [];
  #info: PathInfo<Options>;

  constructor(info: PathInfo<Options>, refused: Refused) {
    this.#info = info;
    for (const [name, value] of Object.entries(info.options)) {
      if (!refused[name] || String(value).toLowerCase() === refused[name].harmless) continue;
      this.add(name, `${name} is not supported: ${refused[name].advice}`);
    }
  }

  add(option: string, message: string): void {
    this.found.push({ path: option in this.#info.options ? ['options', option] : [], message });
  }

  /** What `read` throws is a fault of this option. */
  check(option: string, read: () => unknown): void {
    try {
      read();
    } catch (error) {
      this.add(option, messageOf(error));
    }
  }

  /** Fills `location` from the option that may stand for it, and checks it with `read`. */
  locate(option: keyof Options & string, what: string, read: (location: string) => unknown): void {
    const info = this.#info;
    const given = info.options[option] as string | undefined;
    if (given && info.location && given !== info.location) {
      this.add(option, `${option} and location differ: give only one of them`);
    }
    info.location ??= given;
    const { location } = info;
    if (location) this.check(option, () => read(location));
    else this.add(option, `${info.platform} needs ${what}, as its location or in the option ${option}`);
  }

  /** Exactly one of these options must be given, and is checked with `read`. */
  exactlyOne(options: (keyof Options & string)[], read: () => unknown): void {
    const given = options.filter((option) => this.#info.options[option] !== undefined);
    if (given.length === 1) this.check(given[0]!, read);
    else this.add(given[1] ?? '', `${this.#info.platform} needs exactly one of ${options.join(', ')}`);
  }
}

/** For a platform that takes no location. */
export function locationFaults({ platform, location }: PathInfo<unknown>, reason: string): Fault[] {
  if (location === undefined) return [];
  return [{ path: ['location'], message: `is ignored by ${platform}: ${reason}`, warning: true }];
}

/** Throws where a command wants to read a stream to its end. */
export function refuseFinite({ platform }: PathInfo<unknown>, { finite }: SourceContext): void {
  if (!finite) return;
  throw new UserError(`a ${platform} source has no end to read to: name a file, or use a command with --follow`);
}

/** Throws where a command wants to read what only the services are sent. */
export function refuseCommand({ platform }: PathInfo<unknown>, { service }: SourceContext): void {
  if (service) return;
  throw new UserError(`${platform} sources have no end to read to, and only "up" receives their logs: name a FILE`);
}
