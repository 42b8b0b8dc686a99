// What the brokers' options have in common. It loads with the config, so it imports no client.
import { type Fault, messageOf, Type } from '@logbuddy/base';
import type { PathInfo } from '../source.ts';

/** Spark's options that change what is read: the value at which each does nothing, and what to do instead. */
export type Refused = Record<string, { harmless?: string; advice: string }>;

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

  exactlyOne(options: (keyof Options & string)[]): void {
    const given = options.filter((option) => this.#info.options[option] !== undefined);
    if (given.length !== 1)
      this.add(given[1] ?? '', `${this.#info.platform} needs exactly one of ${options.join(', ')}`);
  }
}

/** An address with one of these schemes. Its text is never repeated, since it may hold a password. */
export function parseUrl(text: string, schemes: string[]): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !schemes.includes(url.protocol.slice(0, -1))) {
    throw new Error(`the address must be a URL that starts with ${schemes.map((name) => `${name}://`).join(' or ')}`);
  }
  if (url.username || url.password || url.search) throw new Error('the address must have no user, password or query');
  return url;
}
