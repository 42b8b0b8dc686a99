import {
  type ObjectOptions,
  type SchemaOptions,
  type TObject,
  type TProperties,
  type TSchema,
  Type,
} from '@sinclair/typebox';

export type { Static, TObject, TSchema } from '@sinclair/typebox';
export { Type };

// A schema's static type is that of the loaded value: defaults are filled in, durations are milliseconds and paths
// are absolute. The config package implements the keywords that do this.

/** An object that refuses unknown keys. A key with a default may be left out. */
export function Strict<T extends TProperties>(properties: T, options: ObjectOptions = {}): TObject<T> {
  const schema = Type.Object(properties, { additionalProperties: false, ...options });
  const required = (schema.required as string[] | undefined)?.filter((key) => properties[key]?.default === undefined);
  return Object.assign(schema, { required: required ?? [] });
}

export function Dictionary<T extends TSchema>(values: T, options: SchemaOptions = {}) {
  return Type.Unsafe<Record<string, T['static']>>({ type: 'object', additionalProperties: values, ...options });
}

export function OneOf<const T extends readonly string[]>(values: T, options: SchemaOptions = {}) {
  return Type.Unsafe<T[number]>({ type: 'string', enum: values, ...options });
}

/** Milliseconds, or text such as `5m`. */
export function Duration({ least = 0, ...options }: SchemaOptions & { least?: number } = {}) {
  return Type.Unsafe<number>({ type: ['number', 'string'], duration: least, ...options });
}

/** A regex that `compileRegex` accepts. */
export function Pattern(options: SchemaOptions = {}) {
  return Type.String({ regex: true, ...options });
}

/** An ISO 8601 time. One with no offset is in UTC. */
export function Instant(options: SchemaOptions = {}) {
  return Type.String({ instant: true, ...options });
}

/** A file name, relative to the config folder. */
export function FilePath(options: SchemaOptions = {}) {
  return Type.String({ minLength: 1, filePath: true, ...options });
}

/** One value or a list of them; loaded as a list. */
export function List<T extends TSchema>(item: T, options: SchemaOptions = {}) {
  return Type.Unsafe<T['static'][]>({ type: 'array', items: item, ...options });
}

/** An object whose `key` chooses its schema from `schemas`. Each of those declares `key` too. */
export function Variants<T>(key: string, schemas: Record<string, TSchema>, fallback?: string) {
  return Type.Unsafe<T>({
    type: 'object',
    properties: { [key]: OneOf(Object.keys(schemas), fallback ? { default: fallback } : {}) },
    required: fallback ? [] : [key],
    allOf: Object.entries(schemas).map(([name, schema]) => ({
      if: { properties: { [key]: { const: name } }, required: name === fallback ? [] : [key] },
      // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
      then: schema,
    })),
  });
}
