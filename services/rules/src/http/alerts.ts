import { OneOf, parseInstant, type Static, Strict, Type } from '@logbuddy/base';
import { HttpError, type HttpServer } from '@logbuddy/server';
import type { Store } from '../store/store.ts';

export const paging = {
  limit: Type.Integer({ minimum: 1, maximum: 1000, default: 100 }),
  cursor: Type.Optional(Type.Integer({ description: 'The `next` of the page before' })),
};

const Query = Strict({
  source: Type.Optional(Type.String()),
  alertName: Type.Optional(Type.String()),
  status: Type.Optional(OneOf(['firing', 'resolved', 'report'])),
  from: Type.Optional(Type.String({ description: 'The earliest event time, in ISO 8601' })),
  to: Type.Optional(Type.String({ description: 'The event time before which to end' })),
  active: Type.Optional(Type.Boolean({ description: 'Only those that are firing now' })),
  ...paging,
});

export function timeOf(text: string | undefined, key: string): number | undefined {
  if (text === undefined) return undefined;
  // An offset's plus sign, unless escaped, reaches us as a space.
  const time = parseInstant(text.replace(/(?<=T.*) (?=\d\d:?\d\d$)/, '+'));
  if (time === undefined) throw new HttpError(400, `"${key}" takes an ISO 8601 time, such as 2026-03-01T10:00:00Z`);
  return time;
}

export function addAlertsRoute(server: HttpServer, store: Store): void {
  server.get<{ Querystring: Static<typeof Query> }>('/api/v1/alerts', { schema: { querystring: Query } }, ({ query }) =>
    store.history.page({ ...query, from: timeOf(query.from, 'from'), to: timeOf(query.to, 'to') }),
  );
}
