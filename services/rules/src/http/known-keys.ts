import { suggestion, type TSchema } from '@logbuddy/base';
import { HttpError } from '@logbuddy/server';

/** Fastify drops unknown keys, and a misspelt matcher or filter that is dropped would match everything. */
export function refuseUnknownKeys(schema: TSchema | undefined, value: unknown): void {
  if (!schema?.properties || typeof value !== 'object' || value === null) return;
  const known = Object.keys(schema.properties);
  for (const [key, inner] of Object.entries(value)) {
    if (!known.includes(key)) throw new HttpError(400, `"${key}" is an unknown key${suggestion(key, known)}`);
    refuseUnknownKeys(schema.properties[key], inner);
  }
}
