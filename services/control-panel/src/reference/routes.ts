import { describeRoutes, HttpError, type HttpServer, OPEN } from '@logbuddy/server';
import type { OpenApi } from '@logbuddy/server/openapi';
import type { Upstream } from '../upstream.ts';

/** Serves the reference of all three services, which is put together when it is first asked for. */
export function addReference(server: HttpServer, upstreams: Upstream[]): void {
  async function assemble(): Promise<OpenApi> {
    const notes = await import('./notes.ts');
    const behind = upstreams.map(async (one) => ({ origin: one.origin, api: await one.get<OpenApi>('/openapi.json') }));
    const [parts, own] = await Promise.all([Promise.all(behind), describeRoutes(server, async () => notes)]);
    return notes.merge(own, parts);
  }

  let whole: Promise<OpenApi> | undefined;
  const describe = () => {
    whole ??= assemble().catch((error) => {
      whole = undefined;
      throw error;
    });
    return whole;
  };

  server.get('/openapi.json', describe);
  // A browser cannot send a token for a page. So this one is open like the console's files, and names no address.
  server.get('/docs', OPEN, async (_, reply) => {
    const { pageOf, POLICY } = await import('./page.ts');
    const api = await describe().catch(() => {
      throw new HttpError(502, 'the reference comes from all three services, and one is down: /openapi.json names it');
    });
    return reply.type('text/html; charset=utf-8').header('content-security-policy', POLICY).send(pageOf(api));
  });
}
