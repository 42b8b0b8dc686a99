// This service's part of the API reference. A route's own schema gives its parameters and its body.
import { OneOf, Type } from '@logbuddy/base';
import { Named, QUERY_NOTES, type Reference } from '@logbuddy/server/openapi';
import { HANDSHAKE } from './push/elasticsearch.ts';

const Reason = (description: string) => Type.Unsafe({ type: ['string', 'null'], description });

const SourceHealth = Type.Object({
  name: Type.String(),
  state: OneOf(['waiting', 'running', 'failing', 'stopped', 'elsewhere'], {
    description: '`elsewhere`: another ingest service of the cluster reads it',
  }),
  error: Type.Optional(Reason('Why it is waiting or failing')),
  reader: Type.Optional(Type.String({ description: 'With `elsewhere`: the address of that service' })),
  lag: Type.Number({ description: "What is still to read, in the platform's unit: bytes, for files" }),
});

const named = {
  headers: Type.Object({ 'Query-Id': Type.String({ description: "The source's name" }) }),
  errors: { 400: 'The header is missing', ...QUERY_NOTES.stop.errors },
};

const pushing = {
  tag: 'Sending logs',
  description: 'The answer comes once the records are committed. `LOGBUDDY_INGEST_TOKEN` is enough.',
  errors: {
    404: 'No source of the platform HTTP has this name',
    413: 'The body is too large',
    429: 'Too much waits to be committed: send it again after `Retry-After`',
    503: 'The source is stopped or cannot commit: send it again after `Retry-After`',
  },
};

const bulk = {
  ...pushing,
  summary: "Send documents to an HTTP source, as to Elasticsearch's _bulk",
  takes: ['application/x-ndjson'],
};

export const reference: Reference = {
  schemas: { SourceHealth },
  notes: {
    '/control-plane/reload-config': QUERY_NOTES.reload,
    '/control-plane/list-queries': QUERY_NOTES.list,
    '/control-plane/terminate-query': { ...QUERY_NOTES.stop, ...named },
    '/control-plane/start-query': { ...QUERY_NOTES.stop, ...named, summary: 'Read a source on from its position' },
    '/control-plane/status': {
      tag: 'Sources',
      summary: "Get the ingest service's view of each source",
      answer: Type.Object({
        connected: Type.Boolean({ description: 'It reaches the rule service' }),
        error: Reason('Why it does not'),
        sources: Type.Array(Named('SourceHealth')),
      }),
    },
    '/recent': {
      tag: 'Rules',
      answer: Type.Array(Type.Object({ part: Type.String(), bytes: Type.String({ description: 'In base64' }) })),
      errors: {
        403: 'The caller is not a rule service',
        409: 'The source is stopped, or is a table that is read in part',
      },
    },
    'POST /ingest/:source': {
      ...pushing,
      summary: 'Send lines to an HTTP source',
      takes: ['text/plain', 'application/x-ndjson', 'application/json', 'application/msgpack'],
      status: 204,
    },
    '/ingest/:source/v1/logs': {
      ...pushing,
      summary: 'Send OpenTelemetry logs to an HTTP source',
      takes: ['application/x-protobuf', 'application/json'],
    },
    '/ingest/:source/loki/api/v1/push': {
      ...pushing,
      summary: "Send streams to an HTTP source, in Loki's push protocol",
      takes: ['application/x-protobuf', 'application/json'],
      status: 204,
    },
    '/ingest/:source/ready': {
      tag: pushing.tag,
      summary: 'Check that an HTTP source takes logs',
      answer: 'text/plain',
      errors: { 404: pushing.errors[404], 503: 'The source is stopped or cannot commit' },
    },
    '/ingest/:source/_bulk': bulk,
    '/ingest/:source/:index/_bulk': bulk,
    // What Elasticsearch's clients ask before they send is no API of LogBuddy's.
    ...Object.fromEntries(Object.keys(HANDSHAKE).map((path) => [`/ingest/:source${path}`, null])),
  },
};
