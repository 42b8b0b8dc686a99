import { Strict, Type } from '@logbuddy/base';
import { KEY } from '@logbuddy/protocol/grpc';
import { failures, HttpError, type HttpServer, Text } from '@logbuddy/server';
import type { Link } from '../link.ts';
import { assigned } from './control.ts';

/** The bytes are not masked, since rules see the original values. So only a rule service gets them, and masks what it shows. */
export function addRecentRoute(server: HttpServer, link: Link): void {
  const schema = {
    tags: ['Rules'],
    summary: "Get a source's latest bytes, as the rule service does for the workbench",
    querystring: Strict({
      source: Type.String(),
      bytes: Type.Integer({ minimum: 1, maximum: 4 << 20, default: 4 << 20 }),
    }),
    response: {
      200: Type.Object({ chunks: Type.Array(Type.Object({ part: Text(), bytes: Text('In base64') })) }),
      ...failures({
        403: 'The caller is not a rule service',
        409: 'The source is stopped, or is a table that is read in part',
      }),
    },
  };
  server.get<{ Reply: unknown; Querystring: { source: string; bytes: number } }>(
    '/recent',
    { config: { role: 'admin' }, schema },
    async (request, reply) => {
      const { query } = request;
      if (!link.knowsKey(String(request.headers[KEY]))) {
        throw new HttpError(
          403,
          'these lines are not masked, so only the rule service gets them: use /api/v1/backtest',
        );
      }
      const relayed = link.relay(query.source, request, reply);
      if (relayed) return relayed;
      const recent = assigned(link).queries.find(query.source)?.recent;
      if (!recent)
        throw new HttpError(
          409,
          `${query.source} is stopped, so it has no recent lines: start it, or paste lines into the workbench`,
        );
      if (recent.isPartial)
        throw new HttpError(
          409,
          `of the table ${query.source}, only what today's rules need is read: paste lines into the workbench`,
        );
      return recent.log(query.bytes);
    },
  );
}
