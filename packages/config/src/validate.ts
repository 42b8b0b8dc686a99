import { type Fault, suggestion } from '@logbuddy/base';
import type { ErrorObject } from 'ajv';
import { resolveChecks } from './checks.ts';
import { KeywordContext } from './keywords.ts';
import { validateFiles } from './validators.ts';

export interface SchemaFault extends Fault {
  /** The value is usable all the same, so it can be checked further. */
  unknownKey?: boolean;
}

/** Checks each file's value against its schema, and turns it into the loaded form in place. */
export function validate(files: object, dir: string): SchemaFault[] {
  const singles = singlesIn(files);
  validateFiles.call(new KeywordContext(dir), files);
  // Ajv takes a list of one for its item. YAML reads `pattern: [0-9]` as such a list, and the brackets would be lost.
  const unwrapped = singles.filter(({ parent, path }) => !Array.isArray(parent[path.at(-1)!]));
  const misfits: SchemaFault[] = [
    ...unwrapped.map(({ path }) => ({
      path,
      message: 'takes one value, not a list: text that starts with [ needs quotes',
    })),
    ...(validateFiles.errors ?? []).filter(({ keyword }) => keyword !== 'if').map(describe),
  ];
  const unusable = misfits.filter(({ unknownKey }) => !unknownKey);
  return [...misfits, ...resolveChecks(files, unusable)];
}

/** Where the lists of one item are. */
function singlesIn(root: object): { parent: Record<string, unknown>; path: string[] }[] {
  const singles: ReturnType<typeof singlesIn> = [];
  const path: string[] = [];
  const visit = (parent: Record<string, unknown>) => {
    for (const key in parent) {
      const value = parent[key];
      if (typeof value !== 'object' || value === null) continue;
      path.push(key);
      if (Array.isArray(value) && value.length === 1) singles.push({ parent, path: [...path] });
      visit(value as Record<string, unknown>);
      path.pop();
    }
  };
  visit(root as Record<string, unknown>);
  return singles;
}

const TYPE_NAMES: Record<string, string> = {
  object: 'keys and values',
  array: 'a list',
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

function describe({ instancePath, keyword, params, parentSchema, message, data }: ErrorObject): SchemaFault {
  const path = instancePath
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  if ((keyword === 'type' || keyword === 'enum') && JSON.stringify(data) === '{}')
    return { path, message: 'has no value' };
  switch (keyword) {
    case 'additionalProperties': {
      const key = params.additionalProperty;
      const hint = suggestion(key, Object.keys(parentSchema?.properties ?? {}));
      return { path: [...path, key], message: `unknown key${hint}`, unknownKey: true };
    }
    case 'required':
      return { path, message: `needs "${params.missingProperty}"` };
    case 'enum':
      return { path, message: `${JSON.stringify(data)} is not one of ${params.allowedValues.join(', ')}` };
    case 'type':
      return {
        path,
        message: `must be ${[params.type]
          .flat()
          .map((type) => TYPE_NAMES[type] ?? type)
          .join(' or ')}`,
      };
    case 'pattern':
      return { path, message: `is not valid here${parentSchema?.description ? ` (${parentSchema.description})` : ''}` };
    case 'minItems':
    case 'minLength':
      return { path, message: params.limit === 1 ? 'must not be empty' : message! };
    default:
      return { path, message: message ?? keyword };
  }
}
