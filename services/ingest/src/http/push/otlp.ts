import { sizedTag, varintTag } from '@logbuddy/base';
import { HttpError, type HttpServer, Media } from '@logbuddy/server';
import { mediaTypeOf, type Pushing, type PushRoute, pushOptions } from './route.ts';

const [JSON_TYPE, PROTOBUF_TYPE] = ['application/json', 'application/x-protobuf'];

/** By HTTP status, the `google.rpc.Code` of the same meaning. */
const CODES: Record<number, number> = { 400: 3, 401: 16, 403: 7, 404: 5, 413: 8, 415: 3, 429: 8, 503: 14 };
const UNKNOWN = 2;

/** OTLP/HTTP for logs. The specification wants each answer in the request's encoding, and a failure as a `Status`. */
export function addOtlpRoute(server: HttpServer, { receive }: Pushing): void {
  server.setErrorHandler(({ statusCode = 500, message }: HttpError, request, reply) => {
    const code = CODES[statusCode] ?? UNKNOWN;
    if (statusCode === 401) reply.header('www-authenticate', 'Bearer');
    reply.code(statusCode);
    if (mediaTypeOf(request) !== PROTOBUF_TYPE) return reply.send({ code, message });
    return reply.type(PROTOBUF_TYPE).send(statusOf(code, message));
  });

  const options = pushOptions('Send OpenTelemetry logs to an HTTP source', [PROTOBUF_TYPE, JSON_TYPE], {
    200: Media(PROTOBUF_TYPE),
  });
  server.post<PushRoute>('/ingest/:source/v1/logs', options, async (request, reply) => {
    const type = mediaTypeOf(request);
    if (type !== JSON_TYPE && type !== PROTOBUF_TYPE) {
      throw new HttpError(415, `OTLP takes the Content-Type ${JSON_TYPE} or ${PROTOBUF_TYPE}`);
    }
    await receive(request, reply, type === JSON_TYPE ? 'otlp-json' : 'otlp-protobuf');
    // An empty response message says that every record was taken.
    return reply.type(type).send(Buffer.from(type === JSON_TYPE ? '{}' : ''));
  });
}

/** A `google.rpc.Status` in protobuf. The message is cut so that its length fits a varint of two bytes. */
function statusOf(code: number, message: string): Buffer {
  const text = Buffer.from(message.slice(0, 4000));
  const length = text.length < 128 ? [text.length] : [128 | (text.length & 127), text.length >> 7];
  return Buffer.concat([Buffer.of(varintTag(1), code, sizedTag(2), ...length), text]);
}
