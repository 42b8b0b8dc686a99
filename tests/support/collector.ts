// An OTLP/HTTP trace collector that keeps what it gets.
import { once } from 'node:events';
import http from 'node:http';
import protobuf from 'protobufjs';
import { onTestFinished } from 'vitest';

// The fields of opentelemetry/proto/trace/v1/trace.proto that the tests look at.
const Request = protobuf
  .parse(`syntax = "proto3";
    message Request { repeated ResourceSpans resourceSpans = 1; }
    message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
    message Resource { repeated KeyValue attributes = 1; }
    message ScopeSpans { repeated Span spans = 2; }
    message Span {
      bytes traceId = 1; bytes spanId = 2; bytes parentSpanId = 4; string name = 5;
      repeated KeyValue attributes = 9; Status status = 15;
    }
    message Status { string message = 2; int32 code = 3; }
    message KeyValue { string key = 1; AnyValue value = 2; }
    message AnyValue { oneof value { string stringValue = 1; int64 intValue = 3; } }`)
  .root.lookupType('Request');

const plain = (attributes) => Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

export async function startCollector(status = 200) {
  const collector = { url: '', requests: [], spans: [] };
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const isJson = request.headers['content-type'] === 'application/json';
    const { resourceSpans } = isJson
      ? JSON.parse(body)
      : Request.toObject(Request.decode(body), { longs: Number, bytes: String });
    collector.requests.push({ url: request.url, headers: request.headers, text: `${body}` });
    for (const { resource, scopeSpans } of resourceSpans) {
      for (const span of scopeSpans.flatMap(({ spans }) => spans)) {
        collector.spans.push({ ...span, ...plain(resource.attributes), ...plain(span.attributes) });
      }
    }
    response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  collector.url = `http://127.0.0.1:${server.address().port}`;
  return collector;
}
