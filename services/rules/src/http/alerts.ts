import { Dictionary, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { SEVERITIES } from '@logbuddy/protocol';
import { Count, Flag, HttpError, type HttpServer, Text, Time } from '@logbuddy/server';
import type { Dispatcher } from '../delivery/dispatcher.ts';
import { ENDINGS } from '../store/outbox.ts';
import type { Store } from '../store/store.ts';
import { ById, paging, timeOf } from './parameters.ts';
import { CountedPageOf, Counts, NotificationSchema, timeAxis, UNKNOWN_ID, WaitReasonSchema } from './schemas.ts';

const filters = {
  source: Type.Optional(Type.String()),
  alertName: Type.Optional(Type.String()),
  status: Type.Optional(OneOf(['firing', 'resolved', 'report'])),
  severity: Type.Optional(OneOf(SEVERITIES)),
};

const Query = Strict({
  ...filters,
  from: Type.Optional(Type.String({ description: 'The earliest event time, in ISO 8601' })),
  to: Type.Optional(Type.String({ description: 'The event time before which to end' })),
  active: Type.Optional(Type.Boolean({ description: 'Only those that are firing now' })),
  ...paging,
});

/** The minutes in a step, and the number of steps. */
const TIMELINES = { '1h': [1, 60], '6h': [5, 72], '24h': [30, 48], '7d': [180, 56], '30d': [720, 60] } as const;
export type TimelineRange = keyof typeof TIMELINES;

const TimelineQuery = Strict({
  ...filters,
  range: OneOf(Object.keys(TIMELINES) as TimelineRange[], { default: '24h', description: 'How far back it reaches' }),
});

const Timeline = Type.Object({
  ...timeAxis,
  counts: Dictionary(Counts, { description: 'Firings by severity, `resolved` and `report`' }),
});
export type Timeline = Static<typeof Timeline>;

const deliveryState = {
  state: OneOf(['pending', 'dead', ...ENDINGS]),
  at: Time('When it ended or, in the outbox, when it was queued'),
  attempts: Count(),
  id: Type.Optional(Text('While it is in the outbox')),
  reason: Type.Optional(Text('Why the last attempt failed')),
  waiting: Type.Optional(WaitReasonSchema),
};

const Detail = Type.Object({
  notification: NotificationSchema,
  active: Flag('It is firing now'),
  recordedAt: Time(),
  deliveries: Type.Array(
    Type.Object({
      endpoint: Text(),
      ...deliveryState,
      digest: Type.Optional(
        Type.Object(
          { messageId: Text(), ...deliveryState },
          { description: 'What became of the digest that it is in' },
        ),
      ),
    }),
  ),
});

async function timelineOf(store: Store, { range, ...filter }: Static<typeof TimelineQuery>): Promise<Timeline> {
  const [minutes, steps] = TIMELINES[range];
  const stepMillis = minutes * 60_000;
  const to = (Math.floor(Date.now() / stepMillis) + 1) * stepMillis;
  const from = to - steps * stepMillis;
  const counts = Object.fromEntries([...SEVERITIES, 'resolved', 'report'].map((name) => [name, Array(steps).fill(0)]));
  for (const { start, status, severity, count } of await store.history.timelineCounts({
    ...filter,
    from,
    to,
    stepMillis,
  })) {
    counts[status === 'firing' ? severity : status]![(start - from) / stepMillis] += count;
  }
  return { from: new Date(from).toISOString(), stepMillis, counts };
}

export function addAlertRoutes(
  server: HttpServer,
  { store, dispatcher }: { store: Store; dispatcher: Dispatcher },
): void {
  server.get(
    '/api/v1/alerts',
    {
      config: { role: 'read' },
      schema: {
        tags: ['Alerts'],
        summary: 'List notifications, newest first',
        querystring: Query,
        response: { 200: CountedPageOf(NotificationSchema) },
      },
    },
    async ({ query }) => {
      const timed = { ...query, from: timeOf(query.from, 'from'), to: timeOf(query.to, 'to') };
      const [page, total] = await Promise.all([store.history.page(timed), store.history.count(timed)]);
      return { ...page, total };
    },
  );
  server.get(
    '/api/v1/alerts/:id',
    {
      config: { role: 'read' },
      schema: {
        tags: ['Alerts'],
        summary: 'Get one notification, with its deliveries',
        params: ById,
        response: { 200: Detail, ...UNKNOWN_ID },
      },
    },
    async ({ params }) => {
      const detail = await store.history.find(params.id);
      if (!detail) throw new HttpError(404, 'history has no notification with this id');
      await dispatcher.explainWaits(detail.deliveries.map((receipt) => receipt.digest ?? receipt));
      return detail;
    },
  );
  server.get(
    '/api/v1/timeline',
    {
      config: { role: 'read' },
      schema: {
        tags: ['Alerts'],
        summary: 'Count notifications over time',
        querystring: TimelineQuery,
        response: { 200: Timeline },
      },
    },
    ({ query }) => timelineOf(store, query),
  );
}
