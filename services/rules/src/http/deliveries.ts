import { OneOf, type Static, Strict, type TSchema, Type } from '@logbuddy/base';
import { HttpError, type HttpServer } from '@logbuddy/server';
import type { Dispatcher } from '../delivery/dispatcher.ts';
import type { Outbox } from '../store/outbox.ts';
import { paging } from './parameters.ts';

const STATES = ['pending', 'dead'] as const;
const endpoint = Type.Optional(Type.String({ description: "Only this endpoint's" }));
const ListQuery = Strict({ state: Type.Optional(OneOf(STATES)), endpoint, ...paging });
const PurgeQuery = Strict({ state: OneOf(STATES, { default: 'dead' }), endpoint });
const RetryQuery = Strict({ endpoint });

const taking = (querystring: TSchema) => ({ schema: { querystring } });

/** Acts on one delivery. */
async function one(id: string, what: string, act: (filter: { id: number }) => Promise<number>): Promise<number> {
  const count = /^\d{1,15}$/.test(id) ? await act({ id: Number(id) }) : 0;
  if (count === 0) throw new HttpError(404, `there is no ${what} with this id`);
  return count;
}

export function addDeliveryRoutes(
  server: HttpServer,
  outbox: Outbox,
  dispatcher: Pick<Dispatcher, 'retry' | 'purge'>,
): void {
  const url = '/api/v1/deliveries';
  server.get<{ Querystring: Static<typeof ListQuery> }>(url, taking(ListQuery), ({ query }) => outbox.page(query));
  server.delete<{ Querystring: Static<typeof PurgeQuery> }>(url, taking(PurgeQuery), async ({ query }) => ({
    purged: await dispatcher.purge(query),
  }));
  server.post<{ Querystring: Static<typeof RetryQuery> }>(`${url}/retry`, taking(RetryQuery), async ({ query }) => ({
    retried: await dispatcher.retry(query),
  }));
  server.delete<{ Params: { id: string } }>(`${url}/:id`, async ({ params }) => ({
    purged: await one(params.id, 'delivery', (filter) => dispatcher.purge(filter)),
  }));
  server.post<{ Params: { id: string } }>(`${url}/:id/retry`, async ({ params }) => ({
    retried: await one(params.id, 'dead letter', (filter) => dispatcher.retry(filter)),
  }));
}
