import { describeRoutes, HttpError, type HttpServer, Media, OPEN, OPENAPI_OPTIONS } from '@logbuddy/server';
import type { OpenApi } from '@logbuddy/server/openapi';
import type { Upstream } from '../upstream.ts';

/** Adds a service's routes to `whole`. One that the control panel does not pass on gets its service's own address. */
function merge(whole: OpenApi, api: OpenApi, origin: string, isPassedOn: (path: string) => boolean): void {
  const servers = [{ url: origin, description: 'Only its own service has this route, on its own port.' }];
  Object.assign(whole.components.schemas, api.components.schemas);
  for (const [path, operations] of Object.entries(api.paths)) {
    if (!isPassedOn(path)) for (const operation of Object.values(operations)) operation.servers = servers;
    whole.paths[path] = { ...operations, ...whole.paths[path] };
  }
}

/** Serves the reference of all three services, which is put together when it is first asked for. */
export function addReference(server: HttpServer, upstreams: Upstream[], isPassedOn: (path: string) => boolean): void {
  async function assemble(): Promise<OpenApi> {
    const behind = await Promise.all(upstreams.map((one) => one.get<OpenApi>('/openapi.json')));
    const own = await describeRoutes(server);
    for (const [i, api] of behind.entries()) merge(own, api, upstreams[i]!.origin, isPassedOn);
    return own;
  }

  let whole: Promise<OpenApi> | undefined;
  const describe = () => {
    whole ??= assemble().catch((error) => {
      whole = undefined;
      throw error;
    });
    return whole;
  };

  server.get('/openapi.json', OPENAPI_OPTIONS, describe);
  const schema = { tags: ['Pages'], summary: 'Read this reference', response: { 200: Media('text/html') } };
  // A browser cannot send a token for a page. So this one is open like the console's files, and names no address.
  server.get('/docs', { ...OPEN, schema }, async (_, reply) => {
    const { pageOf, POLICY } = await import('./page.ts');
    const api = await describe().catch(() => {
      throw new HttpError(502, 'the reference comes from all three services, and one is down: /openapi.json names it');
    });
    return reply.type('text/html; charset=utf-8').header('content-security-policy', POLICY).send(pageOf(api));
  });
}
