import { parseDuration, Type } from '@logbuddy/base';
import {
  GET_OR_POST,
  HEALTH_SCHEMA,
  HttpError,
  type HttpServer,
  OPEN,
  RELOAD_RESPONSE,
  reloadAnswer,
  Text,
} from '@logbuddy/server';
import type { RuleService } from '../rule-service.ts';
import { sleepStatus, statusOf } from './status.ts';
import { SleepSchema, StatusSchema } from './status-schema.ts';

const LONGEST_SLEEP_MILLIS = 365 * 86_400_000;

/** How long a sleep lasts, from the query or the body. Another key is refused, as a mistyped "for" would mean no end. */
function sleepMillisOf(query: unknown, body: unknown): number | undefined {
  const { for: given, ...rest } = Object.assign({}, body, query) as Record<string, unknown>;
  if (Object.keys(rest).length > 0) throw new HttpError(400, 'sleep takes only "for", as in ?for=30m');
  if (given === undefined) return undefined;
  const millis = parseDuration(String(given));
  if (millis && millis <= LONGEST_SLEEP_MILLIS) return millis;
  throw new HttpError(400, '"for" takes a duration of up to a year, such as 30m or 2h');
}

export function addControlRoutes(server: HttpServer, service: RuleService): void {
  const method = GET_OR_POST;
  const tags = ['Control'];
  for (const url of ['/health', '/api/control-panel/health']) {
    server.route({
      method,
      url,
      ...OPEN,
      schema: HEALTH_SCHEMA,
      async handler() {
        if (service.failure) throw new HttpError(503, `cannot commit: ${service.failure}`);
        return { status: 'ok' as const };
      },
    });
  }

  for (const place of [
    { method: 'GET', url: '/api/v1/status' },
    { method, url: '/api/control-panel/status' },
  ]) {
    server.route({
      ...place,
      config: { role: 'read' },
      schema: { tags: ['Sources'], summary: "Get each source's health and counts", response: { 200: StatusSchema } },
      handler: () => statusOf(service),
    });
  }

  server.route({
    method,
    url: '/api/control-panel/sleep',
    config: { role: 'admin', action: 'sleep' },
    schema: {
      tags,
      summary: 'Count and ignore all entries from now on',
      description: 'No absence builds up meanwhile. A sleep lasts through a restart.',
      querystring: Type.Object({ for: Type.Optional(Text('Wake after this long, such as `30m`; a year at most')) }),
      response: { 200: SleepSchema },
    },
    async handler({ query, body }) {
      await service.sleep.begin(sleepMillisOf(query, body));
      await service.deployment.commands.spread();
      return sleepStatus(service);
    },
  });

  server.route({
    method,
    url: '/api/control-panel/wake',
    config: { role: 'admin', action: 'wake' },
    schema: { tags, summary: 'End a sleep', response: { 200: SleepSchema } },
    async handler() {
      await service.sleep.end();
      await service.deployment.commands.spread();
      return sleepStatus(service);
    },
  });

  server.route({
    method,
    url: '/api/control-panel/restart',
    config: { role: 'admin', action: 'restart' },
    schema: {
      tags,
      summary: 'Reload the config, and restart every engine from its last commit',
      response: RELOAD_RESPONSE,
    },
    handler: async () => reloadAnswer(await service.reload(true)),
  });
}
