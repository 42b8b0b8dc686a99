import { Strict, Type } from '@logbuddy/base';
import { KEY } from '@logbuddy/protocol/grpc';
import { HttpError, type HttpServer } from '@logbuddy/server';
import type { Link } from '../link.ts';
import { assigned } from './control.ts';

/** The bytes are not masked, since rules see the original values. So only a rule service gets them, and masks what it shows. */
export function addRecentRoute(server: HttpServer, link: Link): void {
  const schema = {
    summary: "Get a source's latest bytes, as the rule service does for a back-test",
    querystring: Strict({ source: Type.String() }),
  };
  server.get<{ Querystring: { source: string } }>('/recent', { schema }, async (request, reply) => {
    const { query } = request;
    if (!link.knowsKey(String(request.headers[KEY]))) {
      throw new HttpError(403, 'these lines are not masked, so only the rule service gets them: use /api/v1/backtest');
    }
    const relayed = link.relay(query.source, request, reply);
    if (relayed) return relayed;
    const recent = assigned(link).queries.find(query.source)?.recent;
    if (!recent)
      throw new HttpError(409, `${query.source} is stopped, so it has no recent lines: start it, or give lines`);
    if (recent.isPartial)
      throw new HttpError(409, `of the table ${query.source}, only what today's rules need is read: give lines`);
    return recent.chunks();
  });
}
