import { Type } from '@logbuddy/base';
import type { HttpServer } from '@logbuddy/server';
import { type Pushing, type PushRoute, pushOptions, UNLISTED } from './route.ts';

/** Clients choose their dialect by this version. From 8 on, they send no `_type`. */
const NODE = {
  name: 'logbuddy',
  cluster_name: 'logbuddy',
  cluster_uuid: 'logbuddy',
  version: { number: '8.19.0', build_flavor: 'default' },
  tagline: 'You Know, for Search',
};
const LICENSE = { uid: 'logbuddy', type: 'basic', mode: 'basic', status: 'active' };
const ACKNOWLEDGED = { acknowledged: true };

/**
 * By path, the answers to what shippers ask before they send. Every template, policy and pipeline is said to exist, and
 * one that is put is ignored, since a shipper sends nothing until its set-up succeeds.
 */
const HANDSHAKE: Record<string, object> = {
  '': NODE,
  '/': NODE,
  '/_license': { license: LICENSE },
  '/_xpack': { license: LICENSE, features: { ilm: { available: true, enabled: true } } },
  '/_cluster/health': { cluster_name: NODE.cluster_name, status: 'green' },
  '/_cat/health': [{ cluster: NODE.cluster_name, status: 'green' }],
  '/_template/:name': ACKNOWLEDGED,
  '/_index_template/:name': ACKNOWLEDGED,
  '/_component_template/:name': ACKNOWLEDGED,
  '/_data_stream/:name': ACKNOWLEDGED,
  '/_ilm/policy/:name': ACKNOWLEDGED,
  '/_ingest/pipeline/:name': ACKNOWLEDGED,
};

/** Elasticsearch's `_bulk`, and the handshake of the shippers that use it. */
export function addElasticsearchRoutes(server: HttpServer, { receive, checkReady }: Pushing): void {
  // Elastic's clients refuse a server without this header. It is set here for relayed answers too.
  server.addHook('onRequest', async (_, reply) => void reply.header('x-elastic-product', 'Elasticsearch'));

  for (const path of ['/_bulk', '/:index/_bulk']) {
    server.route<PushRoute>({
      ...pushOptions("Send documents to an HTTP source, as to Elasticsearch's _bulk", ['application/x-ndjson'], {
        200: Type.Object({ errors: Type.Boolean(), items: Type.Array(Type.Object({})) }),
      }),
      method: ['POST', 'PUT'],
      url: `/ingest/:source${path}`,
      handler: async (request, reply) => reply.type('application/json').send(await receive(request, reply, 'bulk')),
    });
  }

  const answer = (method: string[], path: string, body: object) =>
    server.route<PushRoute>({
      // The handshake routes only imitate Elasticsearch, so they are left out of the API's reference.
      ...UNLISTED,
      method,
      url: `/ingest/:source${path}`,
      handler: (request) => checkReady(request).then(() => body),
    });
  for (const [path, body] of Object.entries(HANDSHAKE)) {
    answer(body === ACKNOWLEDGED ? ['GET', 'HEAD', 'PUT'] : ['GET', 'HEAD'], path, body);
  }
  // Logstash asks whether its rollover alias exists.
  answer(['HEAD'], '/:index', {});
}
