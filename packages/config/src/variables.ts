import { type Fault, isObject } from '@logbuddy/base';
import type { Path } from './document.ts';
import type { Environment } from './places.ts';

// The last branch is what a shell or Spring would replace. It takes capitals only, so that `${jndi:…}` is plain text.
const VARIABLE =
  /\$\$\{|\$\{([A-Za-z_]\w*)(?::-((?:(?!\$\{)[^}])*))?\}|\$\{(?:[A-Za-z_]\w*:-|[A-Z_][A-Z\d_]*[-:?+=])[^}]*\}/g;
const OTHER_FORM = 'a variable is written ${NAME} or ${NAME:-default}, with none inside another; $${ is a literal ${';

/** Replaces `${NAME}` and `${NAME:-default}` in every string value, in place. Returns a fault for each unset name. */
export function expandVariables(tree: object, env: Environment, path: Path = []): Fault[] {
  const faults: Fault[] = [];
  for (const [key, value] of Object.entries(tree)) {
    const here = [...path, Array.isArray(tree) ? Number(key) : key];
    if (isObject(value) || Array.isArray(value)) faults.push(...expandVariables(value, env, here));
    if (typeof value !== 'string') continue;
    const expanded = value.replace(VARIABLE, (typed, name?: string, fallback?: string) => {
      if (typed === '$${') return '${';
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
