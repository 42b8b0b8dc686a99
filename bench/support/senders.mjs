// Clients that send the web log's rows to `up` on loopback, over gRPC, HTTP, TCP or UDP.
import assert from 'node:assert/strict';
import dgram from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, lines, ROOT, range } from '../../tests/support/lab.mjs';
import { lokiProtobuf, OtlpRequest } from '../../tests/support/push-bodies.mjs';

async function grpcService() {
  const [grpc, { loadSync }] = await Promise.all([import('@grpc/grpc-js'), import('@grpc/proto-loader')]);
  return { grpc, IngestService: grpc.loadPackageDefinition(loadSync(`${ROOT}/proto/ingest.proto`)).IngestService };
}

/** The log as `IngestRequest`s of so many entries. */
export async function grpcRequests(log, size) {
  const { requestSerialize } = (await grpcService()).IngestService.service.ingest;
  const entryOf = (row) => {
    const { timestamp, level, message, source, logger, ...customFields } = row;
    for (const key in customFields) customFields[key] = String(customFields[key]);
    return { plainText: JSON.stringify(row), timestamp, level, message, source, logger, customFields };
  };
  return Array.from(log.batches(size), (rows) => requestSerialize({ dsName: 'app', logEntries: rows.map(entryOf) }));
}

/** All in one stream. */
export async function pushOverGrpc(port, requests) {
  const { grpc, IngestService } = await grpcService();
  const client = new IngestService(`127.0.0.1:${port}`, grpc.credentials.createInsecure(), {
    'grpc.enable_http_proxy': 0,
  });
  const asItIs = (bytes) => bytes;
  let stream;
  const answer = new Promise((resolve, reject) => {
    stream = client.makeClientStreamRequest(IngestService.service.ingest.path, asItIs, asItIs, (error) =>
      error ? reject(error) : resolve(),
    );
  });
  const write = async () => {
    for (const request of requests) if (!stream.write(request)) await once(stream, 'drain');
    stream.end();
  };
  await Promise.all([answer, write()]).finally(() => client.close());
}

const SEVERITY = { DEBUG: 5, INFO: 9, WARN: 13, ERROR: 17 };
/** As the OpenTelemetry Collector sends them. */
const OTLP_BATCH = 8192;

const attributesOf = (values) =>
  Object.entries(values).map(([key, value]) => ({
    key,
    value: typeof value === 'number' ? { intValue: String(value) } : { stringValue: value },
  }));

/** The log as requests of `type`, which is json or x-protobuf. */
export function otlpBodies(log, type) {
  return Array.from(log.batches(OTLP_BATCH), (rows) => {
    const logRecords = rows.map(({ timestamp, level, message, logger, ...more }) => ({
      timeUnixNano: `${Date.parse(timestamp)}000000`,
      severityNumber: SEVERITY[level],
      severityText: level,
      body: { stringValue: message },
      attributes: attributesOf(more),
    }));
    const resource = { attributes: attributesOf({ 'service.name': 'shop' }) };
    const request = { resourceLogs: [{ resource, scopeLogs: [{ scope: { name: 'app' }, logRecords }] }] };
    return Buffer.from(type === 'json' ? JSON.stringify(request) : OtlpRequest.encode(request).finish());
  });
}

/** About 1 MB, as Alloy and Beats send. */
const PUSH_BATCH = 4000;

/** The log as Loki pushes of `type`, with a stream for each logger and each value of the further `labels`. */
export function lokiBodies(log, type, labels = []) {
  return Array.from(log.batches(PUSH_BATCH), (rows) => {
    const byLabels = new Map();
    for (const row of rows) {
      const stream = { job: 'shop', app: row.logger, ...Object.fromEntries(labels.map((name) => [name, row[name]])) };
      const key = JSON.stringify(stream);
      if (!byLabels.has(key)) byLabels.set(key, { stream, values: [] });
      byLabels.get(key).values.push([`${Date.parse(row.timestamp)}000000`, JSON.stringify(row)]);
    }
    const streams = [...byLabels.values()];
    return type === 'json' ? Buffer.from(JSON.stringify({ streams })) : lokiProtobuf(streams);
  });
}

/** With `hasIds`, no action is like the one before it. */
export function bulkBodies(log, hasIds) {
  const actionOf = (row) => ({ create: { _index: 'shop', ...(hasIds && { _id: row.traceId }) } });
  return Array.from(log.batches(PUSH_BATCH), (rows) => Buffer.from(lines(rows.flatMap((row) => [actionOf(row), row]))));
}

/** The senders share the bodies, and each waits for its answer. */
export async function post(port, path, bodies, { senders = 4, headers, pack = (body) => body, expected = 204 }) {
  const agent = new http.Agent({ keepAlive: true });
  const sender = async () => {
    for (const body of bodies) {
      const { status, text } = await call(port, path, { method: 'POST', headers, agent, body: pack(body) });
      assert.equal(status, expected, text);
    }
  };
  await Promise.all(range(senders).map(sender)).finally(() => agent.destroy());
}

/** A file as whole lines, up to `size` bytes at a time. */
export function* bodiesOf(file, size = 1 << 20) {
  const fd = fs.openSync(file);
  for (let position = 0; ; ) {
    const buffer = Buffer.allocUnsafe(size);
    const length = buffer.subarray(0, fs.readSync(fd, buffer, 0, size, position)).lastIndexOf(10) + 1;
    if (length === 0) return fs.closeSync(fd);
    position += length;
    yield buffer.subarray(0, length);
  }
}

export const streamTcp = (log, port) => pipeline(fs.createReadStream(log.file), net.connect(port, '127.0.0.1'));

/** As a program does that logs straight to the socket. */
export async function writeEach(log, port) {
  const socket = net.connect({ port, host: '127.0.0.1', noDelay: true });
  await once(socket, 'connect');
  for (const body of bodiesOf(log.file)) {
    for (const line of body.toString().split(/^/m)) if (!socket.write(line)) await once(socket, 'drain');
  }
  await once(socket.end(), 'finish');
}

/** In bursts that fit the kernel's smallest usual buffer, each once the last has been read, so that none is dropped. */
export async function sendUdp(port, log, lineOf) {
  const socket = dgram.createSocket('udp4');
  socket.connect(port, '127.0.0.1');
  await once(socket, 'connect');
  const unread = new RegExp(`: 0100007F:${port.toString(16).padStart(4, '0')} \\S+ \\S+ \\w+:0*[1-9a-f]`, 'i');
  for (const rows of log.batches(100)) {
    await Promise.all(rows.map((row) => new Promise((sent) => socket.send(lineOf(row), sent))));
    while (unread.test(fs.readFileSync('/proc/net/udp', 'latin1'))) await sleep(1);
  }
  socket.close();
}
