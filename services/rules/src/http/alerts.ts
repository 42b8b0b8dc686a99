import { OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { SEVERITIES } from '@logbuddy/protocol';
import { HttpError, type HttpServer } from '@logbuddy/server';
import type { Store } from '../store/store.ts';
import { paging, timeOf } from './parameters.ts';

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

export interface Timeline {
  from: string;
  stepMillis: number;
  /** Firings by severity, `resolved` and `report`: a count for each step. */
  counts: Record<string, number[]>;
}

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

export function addAlertRoutes(server: HttpServer, store: Store): void {
  server.get<{ Querystring: Static<typeof Query> }>(
    '/api/v1/alerts',
    { schema: { summary: 'List notifications, newest first', querystring: Query } },
    ({ query }) => store.history.page({ ...query, from: timeOf(query.from, 'from'), to: timeOf(query.to, 'to') }),
  );
  server.get<{ Params: { id: string } }>(
    '/api/v1/alerts/:id',
    { schema: { summary: 'Get one notification, with its deliveries', params: Strict({ id: Type.String() }) } },
    async ({ params }) => {
      const detail = await store.history.find(params.id);
      if (!detail) throw new HttpError(404, 'history has no notification with this id');
      return detail;
    },
  );
  server.get<{ Querystring: Static<typeof TimelineQuery> }>(
    '/api/v1/timeline',
    { schema: { summary: 'Count notifications over time', querystring: TimelineQuery } },
    ({ query }) => timelineOf(store, query),
  );
}
