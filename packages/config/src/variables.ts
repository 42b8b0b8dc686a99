import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Fault, isObject, messageOf } from '@logbuddy/base';
import type { Path } from './document.ts';
import type { Environment } from './places.ts';

// The last branch is what a shell or Spring would replace. It takes capitals only, so that `${jndi:…}` is plain text.
const VARIABLE =
  /\$\$\{|\$\{file:([^{}]+)\}|\$\{([A-Za-z_]\w*)(?::-((?:(?!\$\{)[^}])*))?\}|\$\{(?:[A-Za-z_]\w*:-|[A-Z_][A-Z\d_]*[-:?+=])[^}]*\}/g;
const OTHER_FORM =
  'a variable is written ${NAME}, ${NAME:-default} or ${file:PATH}, with none inside another; $${ is a literal ${';

const MOST_FILE_BYTES = 1 << 20;

/**
 * Replaces `${NAME}`, `${NAME:-default}` and `${file:PATH}` in every string value, in place. A path is relative to `dir`.
 * Returns a fault for each that has no value, and leaves that one as it was typed.
 */
export function expandVariables(tree: object, env: Environment, dir: string, path: Path = []): Fault[] {
  const faults: Fault[] = [];
  for (const [key, value] of Object.entries(tree)) {
    const here = [...path, Array.isArray(tree) ? Number(key) : key];
    if (isObject(value) || Array.isArray(value)) faults.push(...expandVariables(value, env, dir, here));
    if (typeof value !== 'string') continue;
    const expanded = value.replace(VARIABLE, (typed, file?: string, name?: string, fallback?: string) => {
      if (typed === '$${') return '${';
      if (file !== undefined) {
        try {
          return trimmedText(resolve(dir, file));
        } catch (error) {
          faults.push({ path: here, message: `the file ${file} cannot be read: ${messageOf(error)}` });
          return typed;
        }
      }
      if (name === undefined) {
        faults.push({ path: here, message: OTHER_FORM });
        return typed;
      }
      // As in a shell, a default also stands in for an empty value.
      const found = fallback === undefined ? env[name] : env[name] || fallback;
      if (found === undefined) faults.push({ path: here, message: `the environment variable ${name} is not set` });
      return found ?? typed;
    });
    Reflect.set(tree, key, expanded);
  }
  return faults;
}

function trimmedText(file: string): string {
  const stats = statSync(file);
  // Reading a pipe or a device could block the whole service.
  if (!stats.isFile() || stats.size > MOST_FILE_BYTES) throw new Error('it must be a regular file of at most 1 MiB');
  return readFileSync(file, 'utf8').trim();
}
