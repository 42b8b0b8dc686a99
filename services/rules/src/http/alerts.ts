import { Dictionary, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { SEVERITIES } from '@logbuddy/protocol';
import { Count, Flag, HttpError, type HttpServer, Text, Time } from '@logbuddy/server';
import type { Dispatcher } from '../delivery/dispatcher.ts';
import { ENDINGS } from '../store/outbox.ts';
import type { Store } from '../store/store.ts';
import { Covering, coveringOf } from './covering.ts';
import { ById, paging, timeOf } from './parameters.ts';
import { CountedPageOf, Counts, NotificationSchema, timeAxis, UNKNOWN_ID, WaitReasonSchema } from './schemas.ts';

const MINUTE = 60_000;
/** For each range: the minutes in a step, and the number of steps. */
const RANGES = { '1h': [1, 60], '6h': [5, 72], '24h': [30, 48], '7d': [180, 56], '30d': [720, 60] } as const;
export type TimelineRange = keyof typeof RANGES | 'all';
/** The minutes in a step of any other period. Longer steps are whole days. */
const STEPS = [1, 2, 5, 15, 30, 60, 180, 360, 720];
const MOST_STEPS = 90;

/** The list and the timeline take the same filters, so that their counts agree. */
const filters = (range: TimelineRange) => ({
  source: Type.Optional(Type.String()),
  alertName: Type.Optional(Type.String()),
  status: Type.Optional(OneOf(['firing', 'resolved', 'report'])),
  severity: Type.Optional(OneOf(SEVERITIES)),
  active: Type.Optional(Type.Boolean({ description: 'Only those that are firing now' })),
  from: Type.Optional(Type.String({ description: 'The earliest event time, in ISO 8601' })),
  to: Type.Optional(Type.String({ description: 'The event time before which to end' })),
  range: OneOf([...Object.keys(RANGES), 'all'] as TimelineRange[], {
    default: range,
    description: 'How far back it reaches, where neither `from` nor `to` is given',
  }),
});

const Query = Strict({ ...filters('all'), ...paging });
const TimelineQuery = Strict(filters('24h'));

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
  ...Covering.properties,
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

/** The event times that a query covers. Only a `range` comes with a step. */
function periodOf(
  query: Static<typeof TimelineQuery>,
): Record<'from' | 'to', number | undefined> & { stepMillis?: number } {
  const [from, to] = [timeOf(query.from, 'from'), timeOf(query.to, 'to')];
  if (from !== undefined || to !== undefined || query.range === 'all') return { from, to };
  const [minutes, steps] = RANGES[query.range];
  const stepMillis = minutes * MINUTE;
  const end = (Math.floor(Date.now() / stepMillis) + 1) * stepMillis;
  return { from: end - steps * stepMillis, to: end, stepMillis };
}

function stepFor(millis: number): number {
  const least = millis / MOST_STEPS / MINUTE;
  return (STEPS.find((minutes) => minutes >= least) ?? Math.ceil(least / 1440) * 1440) * MINUTE;
}

async function timelineOf({ history }: Store, query: Static<typeof TimelineQuery>): Promise<Timeline> {
  const period = periodOf(query);
  const [span, now] = [await history.span(), Date.now()];
  const to = period.to ?? Math.max(span?.to ?? now, now, period.from ?? now);
  const from = period.from ?? Math.min(span?.from ?? to, to - 60 * MINUTE);
  const stepMillis = period.stepMillis ?? stepFor(to - from);
  const first = Math.floor(from / stepMillis) * stepMillis;
  const steps = Math.max(1, Math.ceil((to - first) / stepMillis));
  const counts = Object.fromEntries([...SEVERITIES, 'resolved', 'report'].map((name) => [name, Array(steps).fill(0)]));
  for (const { start, status, severity, count } of await history.timelineCounts({ ...query, from, to, stepMillis }))
    counts[status === 'firing' ? severity : status]![(start - first) / stepMillis] += count;
  return { from: new Date(first).toISOString(), stepMillis, counts };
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
        response: { 200: CountedPageOf(Type.Intersect([NotificationSchema, Covering])) },
      },
    },
    async ({ query }) => {
      const timed = { ...query, ...periodOf(query) };
      const [page, total] = await Promise.all([store.history.page(timed), store.history.count(timed)]);
      const covering = coveringOf(dispatcher.silences);
      return { ...page, items: page.items.map((item) => ({ ...item, ...covering(item) })), total };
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
      return { ...detail, ...coveringOf(dispatcher.silences)(detail.notification) };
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
