import { addCommand, HttpError, type HttpServer, reloadAnswer } from '@logbuddy/server';
import type { FastifyRequest } from 'fastify';
import type { Link } from '../link.ts';

/** Throws until a rule service has named the sources. */
export function assigned(link: Link): Link {
  if (!link.queries.assigned) throw new HttpError(502, `the sources are not known yet: ${link.error}`);
  return link;
}

export async function reload(link: Link): Promise<object> {
  return reloadAnswer(await link.reload());
}

function statusOf(link: Link): object {
  return {
    connected: link.error === undefined,
    error: link.error ?? null,
    sources: Object.entries(link.queries.health).map(([name, health]) => {
      const reader = link.readerOf(name);
      return { name, error: null, ...health, ...(reader && { state: 'elsewhere', reader }) };
    }),
  };
}

async function control(link: Link, { headers }: FastifyRequest, action: 'stop' | 'start'): Promise<object> {
  const header = headers['query-id'];
  if (typeof header !== 'string' || !header) throw new HttpError(400, 'name the source in the header Query-Id');
  // Node reads headers as latin1, and curl sends UTF-8.
  const name = Buffer.from(header, 'latin1').toString();
  return { name, ...(await assigned(link).control(name, action)) };
}

export function addControlRoutes(server: HttpServer, link: Link): void {
  addCommand(server, '/control-plane/reload-config', () => reload(link));
  addCommand(server, '/control-plane/list-queries', async () => assigned(link).running);
  addCommand(server, '/control-plane/status', async () => statusOf(link));
  addCommand(server, '/control-plane/terminate-query', (request) => control(link, request, 'stop'));
  addCommand(server, '/control-plane/start-query', (request) => control(link, request, 'start'));
}
