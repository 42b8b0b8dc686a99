import { OneOf, Strict, Type } from '@logbuddy/base';
import { Count, HttpError, type HttpServer, Text, TextOrNull, Time } from '@logbuddy/server';
import type { RuleService } from '../rule-service.ts';
import { ById, paging } from './parameters.ts';
import { CountedPageOf, NotificationSchema, UNKNOWN_ID, WaitReasonSchema } from './schemas.ts';

const STATES = ['pending', 'dead'] as const;
const endpoint = Type.Optional(Type.String({ description: "Only this endpoint's" }));
const ListQuery = Strict({ state: Type.Optional(OneOf(STATES)), endpoint, ...paging });
const PurgeQuery = Strict({ state: OneOf(STATES, { default: 'dead' }), endpoint });
const RetryQuery = Strict({ endpoint });

const DeliverySchema = Type.Object(
  {
    id: Text(),
    state: OneOf(['pending', 'dead']),
    endpoint: Text('Its name, or a hash for a bare URL'),
    createdAt: Time(),
    attempts: Count(),
    reason: TextOrNull('Why the last attempt failed'),
    waiting: Type.Optional(WaitReasonSchema),
    notification: NotificationSchema,
  },
  { $id: 'Delivery' },
);

const Purged = Type.Object({ purged: Count() });
const Retried = Type.Object({ retried: Count() });

/** Acts on one delivery. */
async function one(id: string, what: string, act: (filter: { id: number }) => Promise<number>): Promise<number> {
  const count = /^\d{1,15}$/.test(id) ? await act({ id: Number(id) }) : 0;
  if (count === 0) throw new HttpError(404, `there is no ${what} with this id`);
  return count;
}

export function addDeliveryRoutes(
  server: HttpServer,
  { store: { outbox }, dispatcher, deployment }: RuleService,
): void {
  const sender = deployment.commands;
  const url = '/api/v1/deliveries';
  const tags = ['Deliveries'];
  const purging = { role: 'admin', action: 'delivery.purge' } as const;
  const retrying = { role: 'respond', action: 'delivery.retry' } as const;
  server.get(
    url,
    {
      config: { role: 'read' },
      schema: {
        tags,
        summary: 'List pending deliveries and dead letters, newest first',
        querystring: ListQuery,
        response: { 200: CountedPageOf(DeliverySchema) },
      },
    },
    async ({ query }) => {
      const { state, endpoint } = query;
      const [page, total] = await Promise.all([outbox.page(query), outbox.count({ state, endpoint })]);
      await dispatcher.explainWaits(page.items);
      return { ...page, total };
    },
  );
  server.delete(
    url,
    {
      config: purging,
      schema: {
        tags,
        summary: 'Purge dead letters, or pending deliveries',
        querystring: PurgeQuery,
        response: { 200: Purged },
      },
    },
    async ({ query }) => ({ purged: await sender.purge(query) }),
  );
  server.post(
    `${url}/retry`,
    {
      config: retrying,
      schema: { tags, summary: 'Send dead letters again', querystring: RetryQuery, response: { 200: Retried } },
    },
    async ({ query }) => ({ retried: await sender.retry(query) }),
  );
  server.delete(
    `${url}/:id`,
    {
      config: purging,
      schema: { tags, summary: 'Purge one delivery', params: ById, response: { 200: Purged, ...UNKNOWN_ID } },
    },
    async ({ params }) => ({ purged: await one(params.id, 'delivery', (filter) => sender.purge(filter)) }),
  );
  server.post(
    `${url}/:id/retry`,
    {
      config: retrying,
      schema: { tags, summary: 'Send one dead letter again', params: ById, response: { 200: Retried, ...UNKNOWN_ID } },
    },
    async ({ params }) => ({ retried: await one(params.id, 'dead letter', (filter) => sender.retry(filter)) }),
  );
}
