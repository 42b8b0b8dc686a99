// How a route says who may call it and what it answers, and the schemas that several services' routes share.
// The plugin's types add `tags`, `summary` and the like to a route's schema.
import type {} from '@fastify/swagger';
import { OneOf, type Static, type TSchema, Type } from '@logbuddy/base';
import type { Role } from '@logbuddy/config';
import type { FastifyTypeProvider } from 'fastify';
import type { Caller } from './access.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The role that a caller needs. A route that names none is for `admin` alone. */
    role?: Role | 'anyone';
    /** For a route that changes something: its name in the audit log. */
    action?: string;
  }
  interface FastifyRequest {
    /** Not set on a route that is for `anyone`. */
    caller: Caller;
  }
}

/** Gives a handler the types of its route's schemas, so that the compiler holds its answer to `response`. */
export interface SchemaTypes extends FastifyTypeProvider {
  validator: this['schema'] extends TSchema ? Static<this['schema']> : unknown;
  serializer: this['schema'] extends TSchema ? Static<this['schema']> : unknown;
}

/** A control route takes both, so that a browser's address bar or a bare curl can call it. */
export const GET_OR_POST = ['GET', 'POST'];

const described = (description?: string) => (description ? { description } : {});

export const Text = (description?: string) => Type.String(described(description));
export const Count = (description?: string) => Type.Integer(described(description));
export const Flag = (description?: string) => Type.Boolean(described(description));
export const Time = (description?: string) => Type.String({ format: 'date-time', ...described(description) });
export const Lines = (description: string) => Type.Array(Type.String(), { description });
export const TextOrNull = (description: string) =>
  Type.Unsafe<string | null>({ type: ['string', 'null'], description });

export const PageOf = <Item extends TSchema>(item: Item) =>
  Type.Object({
    items: Type.Array(item),
    next: TextOrNull('The `cursor` of the next page; null on the last'),
    cursor: Type.Optional(Text('Gives this page again, without the items that have come since')),
  });

/** An answer that is not JSON. */
export const Media = (type: string) => Type.Unsafe<unknown>({ content: { [type]: { schema: { type: 'string' } } } });
export const NoContent = Type.Unsafe<undefined>({ type: 'null' });

/** The body of every answer that is not a success. */
export const Failure = Type.Object(
  {
    error: Text('The name of the status'),
    message: Text('The cause'),
    faults: Type.Optional(Lines('What is wrong with a config or a draft')),
  },
  { $id: 'Error' },
);

/** For a route's `response`: when it answers with each of these statuses. A handler throws them as an `HttpError`. */
export function failures(causes: Record<number, string>): object {
  const responseOf = (description: string) => ({ description, content: { 'application/json': { schema: Failure } } });
  return Object.fromEntries(Object.entries(causes).map(([status, cause]) => [status, responseOf(cause)]));
}

export const HEALTH_SCHEMA = {
  tags: ['Monitoring'],
  summary: 'Check that a service is healthy',
  description: 'Each service answers for itself, on its own port.',
  response: { 200: Type.Object({ status: OneOf(['ok']) }), ...failures({ 503: 'The rule service cannot commit' }) },
};

export const RELOAD_RESPONSE = {
  200: Type.Object({ reloaded: Flag('Always true'), warnings: Lines('Each is `file:line: key: cause`') }),
  ...failures({ 400: 'The config has `faults`, and the old one runs on' }),
};

export const SourceHealthSchema = Type.Object(
  {
    name: Text(),
    state: Text('`waiting`, `running`, `failing`, `stopped` or, where another ingest service reads it, `elsewhere`'),
    error: Type.Optional(TextOrNull('Why it is waiting or failing')),
    reader: Type.Optional(Text('With `elsewhere`: the address of that service')),
    lag: Type.Number({ description: "What is still to read, in the platform's unit: bytes, for files" }),
  },
  { $id: 'SourceHealth' },
);

/** The ingest service's commands, which the control panel also has under other paths. */
export const QUERY_SCHEMAS = {
  reload: {
    tags: ['Control'],
    summary: 'Reload the config of both services, losing and repeating no line',
    response: RELOAD_RESPONSE,
  },
  list: {
    tags: ['Sources'],
    summary: 'List the sources that are not stopped',
    response: { 200: Lines('Their names') },
  },
  stop: {
    tags: ['Sources'],
    summary: 'Stop reading a source, until it is started or the config is reloaded',
    response: { 200: SourceHealthSchema, ...failures({ 404: 'No source has this name' }) },
  },
};
