import { Type } from '@logbuddy/base';
import {
  Flag,
  GET_OR_POST,
  HttpError,
  type HttpServer,
  QUERY_SCHEMAS,
  reloadAnswer,
  SourceHealthSchema,
  Text,
  TextOrNull,
} from '@logbuddy/server';
import type { FastifyRequest } from 'fastify';
import type { Link } from '../link.ts';

/** Throws until a rule service has named the sources. */
export function assigned(link: Link): Link {
  if (!link.queries.assigned) throw new HttpError(502, `the sources are not known yet: ${link.error}`);
  return link;
}

export async function reload(link: Link, by: string) {
  return reloadAnswer(await link.reload(by));
}

const Status = Type.Object({
  connected: Flag('It reaches the rule service'),
  error: TextOrNull('Why it does not'),
  sources: Type.Array(SourceHealthSchema),
});

function statusOf(link: Link) {
  return {
    connected: link.error === undefined,
    error: link.error ?? null,
    sources: Object.entries(link.queries.health).map(([name, health]) => {
      const reader = link.readerOf(name);
      return { name, error: null, ...health, ...(reader && { state: 'elsewhere', reader }) };
    }),
  };
}

async function control(
  link: Link,
  { headers, caller }: Pick<FastifyRequest, 'headers' | 'caller'>,
  action: 'stop' | 'start',
) {
  const header = headers['query-id'];
  if (typeof header !== 'string' || !header) throw new HttpError(400, 'name the source in the header Query-Id');
  // Node reads headers as latin1, and curl sends UTF-8.
  const name = Buffer.from(header, 'latin1').toString();
  return { name, state: 'waiting', lag: 0, ...(await assigned(link).control(name, action, caller.name)) };
}

/** The rule service carries out the commands among these, and so it is the one that audits them. */
export function addControlRoutes(server: HttpServer, link: Link): void {
  const method = GET_OR_POST;
  server.route({
    method,
    url: '/control-plane/reload-config',
    config: { role: 'admin' },
    schema: QUERY_SCHEMAS.reload,
    handler: ({ caller }) => reload(link, caller.name),
  });
  server.route({
    method,
    url: '/control-plane/list-queries',
    config: { role: 'read' },
    schema: QUERY_SCHEMAS.list,
    handler: async () => assigned(link).running,
  });
  server.route({
    method,
    url: '/control-plane/status',
    config: { role: 'read' },
    schema: { tags: ['Sources'], summary: "Get the ingest service's view of each source", response: { 200: Status } },
    handler: async () => statusOf(link),
  });
  const commands = [
    ['stop', 'terminate-query', QUERY_SCHEMAS.stop.summary],
    ['start', 'start-query', 'Read a source on from its position'],
  ] as const;
  for (const [action, path, summary] of commands) {
    server.route({
      method,
      url: `/control-plane/${path}`,
      config: { role: 'admin' },
      schema: { ...QUERY_SCHEMAS.stop, summary, headers: Type.Object({ 'Query-Id': Text("The source's name") }) },
      // A missing header is left to the handler, whose message is clearer than the schema's.
      attachValidation: true,
      handler: (request) => control(link, request, action),
    });
  }
}
