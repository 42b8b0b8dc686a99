// The published JSON Schemas. The loader's own describe a loaded value, and lean on its keywords and on coercion.
// These describe a file as it is written, in plain draft 7.
import { Dictionary, DURATION_PATTERN, isObject, List, Strict, type TSchema, Type } from '@logbuddy/base';
import { KEYWORDS } from './keywords.ts';
import { definitions, FILE_SCHEMAS } from './schemas.ts';

type Schema = { [Key in string & keyof TSchema]: TSchema[Key] };

const VARIABLE = String.raw`\$\{[A-Za-z_]\w*(:-[^}]*)?\}`;
const SCALARS = ['string', 'number', 'integer', 'boolean'];
/** What text must look like to stand for a value of another type. */
const AS_TEXT: Record<string, string> = {
  integer: String.raw`^\s*[-+]?\d+(\.0*)?([eE]\+?\d+)?\s*$`,
  number: String.raw`^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$`,
  boolean: '^(true|false)$',
};

function mapValues<T>(values: Record<string, T>, change: (value: T, key: string) => unknown) {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, change(value, key)]));
}

function typesOf({ type = [] }: Schema): string[] {
  return [type].flat();
}

function inAnyCase(names: string[]): string {
  const spell = (name: string) =>
    name.replace(/./g, (mark) => (/[a-z]/i.test(mark) ? `[${mark.toLowerCase()}${mark.toUpperCase()}]` : `[${mark}]`));
  return `^(${names.map(spell).join('|')})$`;
}

class Writer {
  #variables: string[];

  constructor(takesVariables: boolean) {
    this.#variables = takesVariables ? [VARIABLE] : [];
  }

  /** `null` is the same as leaving a key out. */
  optional(schema: Schema): Schema {
    const written = this.write(schema);
    if (written.anyOf) return { ...written, anyOf: [...written.anyOf, { type: 'null' }] };
    return written.type ? { ...written, type: [...typesOf(written), 'null'] } : written;
  }

  write(schema: Schema): Schema {
    const written = Object.fromEntries(Object.entries(schema).filter(([key]) => !Object.hasOwn(KEYWORDS, key)));
    const types = typesOf(schema);
    if (schema.properties) Object.assign(written, this.#keys(schema));
    if (isObject(schema.additionalProperties))
      written.additionalProperties = this.optional(schema.additionalProperties);
    if (schema.allOf) {
      // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
      written.allOf = schema.allOf.map((variant: Schema) => ({ if: variant.if, then: this.optional(variant.then) }));
    }
    if (schema.required?.length === 0) delete written.required;
    if (schema.enum || 'const' in schema) return this.#choice(written);
    if (types.includes('array')) return this.#list(written);
    if ('duration' in schema) {
      const pattern = this.#either(DURATION_PATTERN);
      return { ...written, minimum: schema.duration, pattern, patternErrorMessage: 'Use a duration such as 30s or 5m' };
    }
    return types.some((type) => SCALARS.includes(type)) ? this.#scalar(written, types) : written;
  }

  #either(pattern: string): string {
    return [pattern, ...this.#variables].join('|');
  }

  #keys({ properties, required = [] }: Schema): Schema {
    const written = mapValues<Schema>(properties, (value, key) =>
      required.includes(key) ? this.write(value) : this.optional(value),
    ) as Record<string, Schema>;
    // A platform's options go by their names in any letter case.
    const names = Object.keys((properties.platform && written.options?.properties) ?? {});
    if (names.length > 0) written.options!.patternProperties = { [inAnyCase(names)]: { doNotSuggest: true } };
    return { properties: written };
  }

  #choice({ type: _, enum: values, const: only, ...rest }: Schema): Schema {
    const variables = this.#variables.map((pattern) => ({ type: 'string', pattern }));
    return { ...rest, anyOf: [{ enum: values ?? [only] }, ...variables] };
  }

  /** One value will do for a list, unless it is itself keys and values. */
  #list({ description, default: fallback, ...list }: Schema): Schema {
    const items = this.write(list.items);
    const about = { description, default: fallback };
    const scalars = typesOf(items).filter((type) => SCALARS.includes(type));
    if (items.$ref || (items.type && scalars.length === 0)) return { ...about, ...list, items };
    const one = items.anyOf ?? [
      { pattern: items.pattern, type: items.type ? scalars : ['string', 'number', 'boolean'] },
    ];
    return { ...about, anyOf: [{ ...list, items }, ...one] };
  }

  /** Any scalar will do for text, and text for whatever it spells. */
  #scalar(schema: Schema, types: string[]): Schema {
    if (types.includes('string')) {
      const type = types.includes('integer') ? types : [...new Set([...types, 'number', 'boolean'])];
      return { ...schema, type, pattern: schema.pattern && this.#either(schema.pattern) };
    }
    const pattern = this.#either(types.map((type) => AS_TEXT[type]).join('|'));
    return { ...schema, type: [...types, 'string'], pattern, patternErrorMessage: `Expected "${types.join(' or ')}"` };
  }
}

/** An alert in conf.d also names its sources. */
function alertWithSource(): Schema {
  const source = List(Type.String(), {
    minItems: 1,
    description: 'Each of these sources gets it; * and ? are wildcards',
  });
  const add = (schema: Schema) => ({ ...schema, properties: { source, ...schema.properties } });
  const { alert } = definitions;
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  const allOf = alert.allOf.map((variant: Schema) => ({ ...variant, then: add(variant.then) }));
  return { ...add(alert), required: ['source'], allOf };
}

function publish(title: string, schema: Schema, shared: Record<string, Schema>, takesVariables = true): Schema {
  const writer = new Writer(takesVariables);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: `LogBuddy: ${title}`,
    ...writer.optional(schema),
    definitions: mapValues(shared, (definition) => writer.optional(definition)),
  };
}

/** By their names in schemas/. */
export function editorSchemas(): Record<string, Schema> {
  const { app, ds, rule, test } = FILE_SCHEMAS;
  const { check } = definitions;
  const dataSources = Type.Optional(Type.Unsafe({ $ref: 'ds.json#/properties/dataSources' }));
  const alerts = Dictionary(alertWithSource() as TSchema, { default: {} });
  return {
    'app.json': publish('app.conf', app, {}),
    'ds.json': publish('ds.conf', ds, definitions),
    'rule.json': publish('rule.conf', rule, { check }),
    'conf.d.json': publish(
      'a file in conf.d',
      Strict({ dataSources, lookups: ds.properties.lookups, ...rule.properties, alerts }),
      { check },
    ),
    'tests.json': publish('rule tests', test, {}, false),
  };
}
