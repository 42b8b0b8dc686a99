import { STATUS_CODES } from 'node:http';
import { type TObject, type TSchema, Type } from '@logbuddy/base';
import type { RouteOptions } from 'fastify';
import { VERSION } from './metrics.ts';

/** What a route's own schema, which checks its requests, does not say. */
export interface Note {
  tag: string;
  summary?: string;
  description?: string;
  /** For parameters that the handler checks itself. */
  query?: TObject;
  headers?: TObject;
  /** The media types of a body that is not JSON. */
  takes?: string[];
  /** 200 by default. */
  status?: number;
  /** The schema of its JSON, or another media type. */
  answer?: TSchema | string;
  errors?: Record<number, string>;
}

export interface Reference {
  /** By `url` for all of its methods, or by `METHOD url`. Null hides a route that only passes requests on. */
  notes: Record<string, Note | null>;
  /** What `Named` refers to. */
  schemas?: Record<string, TSchema>;
}

type Content = Record<string, { schema?: TSchema }>;

export interface Operation {
  operationId: string;
  tags?: string[];
  summary?: string;
  description?: string;
  security?: object[];
  parameters: { name: string; in: string; required: boolean; description?: string; schema: TSchema }[];
  requestBody?: { required: true; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
  servers?: { url: string; description: string }[];
}

export interface OpenApi {
  openapi: string;
  info: { title: string; version: string; description: string; license: object };
  security: object[];
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, TSchema>; securitySchemes: object };
}

export const Named = (name: string) => Type.Unsafe({ $ref: `#/components/schemas/${name}` });
export const Lines = (description: string) => Type.Array(Type.String(), { description });

export const Healthy = Type.Object({ status: Type.Literal('ok') });

export const RELOAD = {
  answer: Type.Object({ reloaded: Type.Literal(true), warnings: Lines('Each is `file:line: key: cause`') }),
  errors: { 400: 'The config has `faults`, and the old one runs on' },
};

/** The ingest service's commands, which the control panel also has under other names. */
export const QUERY_NOTES = {
  reload: { tag: 'Control', summary: 'Reload the config of both services, losing and repeating no line', ...RELOAD },
  list: { tag: 'Sources', summary: 'List the sources that are not stopped', answer: Lines('Their names') },
  stop: {
    tag: 'Sources',
    summary: 'Stop reading a source, until it is started or the config is reloaded',
    answer: Named('SourceHealth'),
    errors: { 404: 'No source has this name' },
  },
} satisfies Record<string, Note>;

const Failure = Type.Object({
  error: Type.String({ description: 'The name of the status' }),
  message: Type.String({ description: 'The cause' }),
  faults: Type.Optional(Lines('What is wrong with a config or a draft')),
});

const EVERY_SERVICE: Reference['notes'] = {
  '/health': {
    tag: 'Monitoring',
    summary: 'Check that a service is healthy',
    description: 'Each service answers for itself, on its own port.',
    answer: Healthy,
    errors: { 503: 'The rule service cannot commit' },
  },
  '/metrics': {
    tag: 'Monitoring',
    summary: "Get a service's metrics, for Prometheus",
    description: 'Each service answers for itself, on its own port.',
    answer: 'text/plain',
  },
  '/openapi.json': {
    tag: 'Monitoring',
    summary: 'Get this reference as OpenAPI',
    description: 'The control panel describes all three services, and each of the others itself.',
    answer: Type.Object({ openapi: Type.String() }),
  },
};

function json(schema: TSchema): Content {
  return { 'application/json': { schema } };
}

function parametersOf(place: string, group: TObject | undefined): Operation['parameters'] {
  return Object.entries(group?.properties ?? {}).map(([name, schema]) => ({
    name,
    in: place,
    required: group!.required?.includes(name) ?? false,
    description: schema.description,
    schema,
  }));
}

function operationOf(method: string, { url, schema = {}, config }: RouteOptions, note: Partial<Note>): Operation {
  const { tag, answer, status = 200, takes } = note;
  const inPath = Array.from(url.matchAll(/:(\w+)/g), ([, name]) => [name, Type.String()]);
  const body = schema.body
    ? json(schema.body as TSchema)
    : takes && Object.fromEntries(takes.map((type) => [type, {}]));
  const failure = (description: string) => ({ description, content: json(Named('Error')) });
  return {
    operationId: method.toLowerCase() + url.replace(/\W+(\w?)/g, (_, first: string) => first.toUpperCase()),
    tags: tag ? [tag] : undefined,
    summary: schema.summary ?? note.summary,
    description: note.description,
    security: config?.needs === 'nothing' ? [] : undefined,
    parameters: [
      ...parametersOf('path', (schema.params as TObject) ?? Type.Object(Object.fromEntries(inPath))),
      ...parametersOf('query', (schema.querystring as TObject) ?? note.query),
      ...parametersOf('header', note.headers),
    ],
    requestBody: body && { required: true, content: body },
    responses: {
      [status]: {
        description: STATUS_CODES[status]!,
        content: typeof answer === 'string' ? { [answer]: {} } : answer && json(answer),
      },
      ...Object.fromEntries(Object.entries(note.errors ?? {}).map(([code, text]) => [code, failure(text)])),
      default: failure('Any other failure'),
    },
  };
}

export function openApiOf(routes: RouteOptions[], reference: Reference): OpenApi {
  const notes = { ...EVERY_SERVICE, ...reference.notes };
  const paths: OpenApi['paths'] = {};
  for (const route of routes) {
    for (const method of [route.method].flat()) {
      const note = notes[`${method} ${route.url}`] ?? notes[route.url];
      if (note === null || method === 'HEAD') continue;
      const path = route.url.replace(/:(\w+)/g, '{$1}');
      paths[path] = { ...paths[path], [method.toLowerCase()]: operationOf(method, route, note ?? {}) };
    }
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'LogBuddy API',
      version: VERSION,
      description:
        'With `LOGBUDDY_TOKEN` set, send it as `Authorization: Bearer …`. Times are ISO 8601. ' +
        'A failure is an `Error`: 400 for a wrong request, 401 without the token, 403 for a web page elsewhere, ' +
        'and 502 where a service behind the control panel is down.',
      license: { name: 'MIT', identifier: 'MIT' },
    },
    security: [{ token: [] }],
    paths,
    components: {
      schemas: { ...reference.schemas, Error: Failure },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}
