import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Bell, pause, Strict, Type } from '@logbuddy/base';
import { type Access, HttpError, type HttpServer, Media, Text } from '@logbuddy/server';
import type { RuleService } from '../rule-service.ts';

const PAGE = 100;
/** Proxies close a connection that stays quiet for long. */
const KEEP_ALIVE_MILLIS = 25_000;
const SAMPLE_MILLIS = 1000;

const Query = Strict({
  sample: Type.Boolean({ default: false, description: 'Only the newest notification, and at most one a second' }),
});

/** Reads history at the client's own pace, so a slow one costs no memory and misses nothing. */
async function* eventsOf(service: RuleService, start: number, sample: boolean, gone: AbortSignal) {
  const { store, dispatcher } = service;
  const bell = new Bell();
  dispatcher.listeners.add(bell);
  try {
    // An id with no data tells the client where to resume, even if no notification comes before the connection ends.
    yield `retry: 2000\nid: ${start}\n\n`;
    for (let place = start; !gone.aborted; ) {
      if (sample) place = Math.max(place, (await store.history.end()) - 1);
      const page = await store.history.after(place, sample ? 1 : PAGE);
      if (page.length === 0) {
        const quietFrom = performance.now();
        await bell.wait(KEEP_ALIVE_MILLIS, gone);
        if (performance.now() - quietFrom >= KEEP_ALIVE_MILLIS / 2) yield ':\n\n';
        continue;
      }
      place = page.at(-1)!.place;
      yield page
        .map((one) => `id: ${one.place}\nevent: notification\ndata: ${JSON.stringify(one.notification)}\n\n`)
        .join('');
      await (sample ? pause(SAMPLE_MILLIS, gone) : nextTurn());
    }
  } finally {
    dispatcher.listeners.delete(bell);
  }
}

export function addEventsRoute(server: HttpServer, service: RuleService, access: Access): void {
  server.get(
    '/api/v1/events',
    {
      config: { role: 'read' },
      schema: {
        tags: ['Alerts'],
        summary: 'Stream notifications as server-sent events',
        description: 'Each event is named `notification`, and its data is a `Notification`.',
        querystring: Query,
        headers: Type.Object({ 'Last-Event-ID': Type.Optional(Text('Go on after the event with this id')) }),
        response: { 200: Media('text/event-stream') },
      },
    },
    async ({ query, headers }, reply) => {
      const gone = new AbortController();
      const unwatch = access.watch(headers.authorization, 'read', () => gone.abort());
      reply.raw.on('close', () => gone.abort()).on('close', unwatch);
      const last = headers['last-event-id'] || undefined;
      if (last && !/^\d{1,15}$/.test(String(last))) throw new HttpError(400, 'Last-Event-ID takes the id of an event');
      // An id from another data folder may lie ahead of this one's.
      const start = Math.min(Number(last ?? Infinity), await service.store.history.end());
      return reply
        .headers({ 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' })
        .send(Readable.from(eventsOf(service, start, query.sample, gone.signal), { objectMode: false }));
    },
  );
}
