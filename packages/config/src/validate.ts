import { resolve } from 'node:path';
import { type Fault, formatDuration, messageOf, parseDuration, parseInstant, suggestion } from '@logbuddy/base';
import { compileRegex } from '@logbuddy/checks';
import { Ajv, type ErrorObject, type SchemaValidateFunction } from 'ajv';
import { definitions, FILE_SCHEMAS } from './schemas.ts';

export interface SchemaFault extends Fault {
  /** The value is usable all the same, so it can be checked further. */
  unknownKey?: boolean;
}

// Every start compiles these schemas and uses them once, so compile time matters and run time does not.
const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  useDefaults: true,
  coerceTypes: 'array',
  passContext: true,
  strict: false,
  meta: false,
  validateSchema: false,
  inlineRefs: false,
  code: { optimize: false },
});

/** Adds a keyword that replaces a value with what `load` returns, or reports what it throws. */
function addKeyword<T, S>(
  keyword: string,
  type: ('string' | 'number')[],
  load: (value: T, setting: S, dir: string) => unknown,
): void {
  const validate: SchemaValidateFunction = function (this: { dir: string }, setting, value, _schema, place) {
    try {
      place!.parentData[place!.parentDataProperty] = load(value, setting, this.dir);
      return true;
    } catch (error) {
      validate.errors = [{ keyword, message: messageOf(error), params: {} }];
      return false;
    }
  };
  ajv.addKeyword({ keyword, type, modifying: true, validate });
}

addKeyword('duration', ['string', 'number'], (value: string | number, least: number) => {
  const millis = typeof value === 'number' ? value : parseDuration(value.trim());
  if (millis === undefined || !Number.isFinite(millis)) {
    throw new Error(`"${value}" is not a duration: use milliseconds, or text such as "30s", "5m", "2h" or "7d"`);
  }
  if (millis < least) throw new Error(least > 0 ? `must be at least ${formatDuration(least)}` : 'must not be negative');
  return Math.ceil(millis);
});
addKeyword('regex', ['string'], (pattern: string) => compileRegex(pattern) && pattern);
addKeyword('instant', ['string'], (text: string) => {
  if (parseInstant(text) === undefined)
    throw new Error(`"${text}" is not an ISO 8601 time such as 2026-03-01T10:00:00Z`);
  return text;
});
addKeyword('filePath', ['string'], (path: string, _, dir) => resolve(dir, path));

/** Checks a file's value against its schema, and turns it into the loaded form in place. */
export function validate(file: keyof typeof FILE_SCHEMAS, value: object, dir: string): SchemaFault[] {
  if (!ajv.getSchema(file)) ajv.addSchema({ ...FILE_SCHEMAS[file], definitions }, file);
  const check = ajv.getSchema(file)!;
  check.call({ dir }, value);
  return (check.errors ?? []).filter(({ keyword }) => keyword !== 'if').map(describe);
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
