import { type Static, Strict, Type } from '@logbuddy/base';
import { type HttpServer, Text } from '@logbuddy/server';
import { RECORDS } from '../activity.ts';
import type { RuleService } from '../rule-service.ts';
import { addCatalogueRoutes, range } from './catalogue-routes.ts';
import { Counts, timeAxis } from './schemas.ts';

const Query = Strict({ range });

const Throughput = Type.Object({ ...timeAxis, sources: Type.Array(Type.Object({ name: Text(), counts: Counts })) });
export type Throughput = Static<typeof Throughput>;

/** The routes that count records and matches over time. */
export function addActivityRoutes(server: HttpServer, service: RuleService): void {
  addCatalogueRoutes(server, service);
  server.get(
    '/api/v1/throughput',
    {
      config: { role: 'read' },
      schema: {
        tags: ['Sources'],
        summary: "Count each source's records over time",
        querystring: Query,
        response: { 200: Throughput },
      },
    },
    async ({ query: { range } }) => {
      const { activity, config } = service;
      const now = Date.now();
      const countsOf = (name: string) => activity.series(name, range, now)(RECORDS);
      return {
        ...activity.axis(range, now),
        sources: [...config.sources.keys()].map((name) => ({ name, counts: countsOf(name) })),
      };
    },
  );
}
