import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { freePort, ROOT } from '../../tests/support/lab.mjs';
import { asSyslog } from '../logs/formats.mjs';
import { ERRORS } from '../logs/loads.mjs';
import { appearing, timeFeeding } from '../support/feeding.mjs';
import { perMillion } from '../support/runs.mjs';
import { bulkBodies, grpcRequests, lokiBodies, otlpBodies, post, pushOverGrpc, sendUdp } from '../support/senders.mjs';

const LINES = 2_000_000;

const grpc = (size) => async (lab, log) => {
  const requests = await grpcRequests(log, size);
  return { pathInfo: { platform: 'GRPC' }, send: () => pushOverGrpc(lab.ports.grpc, requests) };
};

/** The bodies are made before the clock starts. */
const posted = (route, type, expected, bodiesOf) => (lab, log) => {
  const bodies = bodiesOf(log).values();
  const options = { headers: { 'content-type': `application/${type}` }, expected };
  return { pathInfo: { platform: 'HTTP' }, send: () => post(lab.ports.ingest, `/ingest/app${route}`, bodies, options) };
};

const otlp = (type) => posted('/v1/logs', type, 200, (log) => otlpBodies(log, type));
const loki = (type, labels) => posted('/loki/api/v1/push', type, 204, (log) => lokiBodies(log, type, labels));
const bulk = (hasIds) => posted('/_bulk', 'x-ndjson', 200, (log) => bulkBodies(log, hasIds));

async function gzip(lab, log) {
  const file = lab.path('app.log.gz');
  if (!fs.existsSync(file)) {
    await pipeline(fs.createReadStream(log.file), createGzip({ level: 1 }), fs.createWriteStream(file));
  }
  return appearing(lab, file, 'app.log.gz');
}

async function socket(_, log) {
  const server = net.createServer();
  const connection = once(server, 'connection');
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    pathInfo: { platform: 'SOCKET', location: `127.0.0.1:${server.address().port}` },
    send: async () => pipeline(fs.createReadStream(log.file), (await connection)[0], { end: false }),
    close: () => server.close(),
  };
}

async function udp(_, log) {
  const port = await freePort();
  return {
    pathInfo: { platform: 'SYSLOG', location: `udp://127.0.0.1:${port}` },
    logType: 'SYSLOG',
    ...ERRORS,
    send: () => sendUdp(port, log, asSyslog),
  };
}

/** It has no end, so its figure is for the rows that it made while it was watched. */
const rate = (_, log) => ({
  pathInfo: { platform: 'RATE', options: { rowsPerSecond: Math.ceil(log.lines / 4) } },
  logType: 'TABLE',
  check: { field: 'value', matches: '99$' },
  matchesIn: (read) => Math.floor(read / 100),
});

async function pulsar(_, log) {
  const broker = await (await import('../../tests/support/brokers/pulsar.mjs')).startPulsar();
  const topic = Object.assign(broker.create('logs'), { held: true });
  for (const rows of log.batches(100)) topic.add(...rows.map((row) => JSON.stringify(row)));
  return {
    pathInfo: broker.pathInfo({ topic: 'logs', startingOffsets: 'earliest' }),
    send() {
      topic.held = false;
      for (const reader of topic.readers) reader.wake();
    },
    close: broker.close,
  };
}

async function kinesis(_, log) {
  const stream = await (await import('../../tests/support/brokers/kinesis.mjs')).startKinesis();
  await stream.change('createStream', { ShardCount: 2 });
  for (const rows of log.batches(500)) await stream.put(rows.map((row) => JSON.stringify(row)));
  let isOpen = false;
  stream.intercept = (operation) =>
    operation === 'GetRecords' && !isOpen ? [400, { __type: 'ProvisionedThroughputExceededException' }] : undefined;
  return {
    pathInfo: stream.pathInfo({ 'kinesis.startingPosition': 'TRIM_HORIZON' }),
    send() {
      isOpen = true;
    },
    close: stream.close,
  };
}

/** Each makes a source, and has a share of the lines that is smaller where its sender or server is slow. */
const WORKLOADS = {
  file: [1, (lab, log) => appearing(lab, log.file, 'app.log')],
  gzip: [1, gzip],
  socket: [1, socket],
  udp: [1 / 4, udp],
  grpc: [1 / 4, grpc(1000)],
  'grpc-each': [1 / 20, grpc(1)],
  'otlp-json': [1 / 4, otlp('json')],
  'otlp-protobuf': [1 / 4, otlp('x-protobuf')],
  'loki-json': [1 / 4, loki('json')],
  'loki-protobuf': [1 / 4, loki('x-protobuf')],
  // The rule's level is in a label here, which the raw text does not show.
  'loki-level-label': [1 / 4, loki('x-protobuf', ['level'])],
  bulk: [1 / 4, bulk(false)],
  'bulk-ids': [1 / 4, bulk(true)],
  rate: [1, rate],
  pulsar: [1 / 10, pulsar],
  kinesis: [1 / 20, kinesis],
};

/** Node's `dgram` alone, under the load of `udp`. */
async function bareUdp(_, log) {
  const port = await freePort();
  const listener = fork(`${ROOT}/bench/baselines/bare-datagrams.mjs`, [port, log.lines]);
  try {
    await once(listener, 'message');
    const [[seconds]] = await Promise.all([once(listener, 'message'), sendUdp(port, log, asSyslog)]);
    return { cpu: perMillion(seconds, log.lines) };
  } finally {
    listener.kill();
  }
}

const feeding = (make) => async (lab, log) => timeFeeding(lab, log, await make(lab, log));

const rowOf = (share, time) => async (bench, lab) => {
  const whole = bench.jsonLog(bench.scaled(LINES));
  const log = share === 1 ? whole : bench.log(Math.ceil(whole.lines * share));
  const { cpu, megabytes } = await bench.median(() => time(lab, log));
  return [log.lines, cpu, cpu / perMillion(await bench.yardstick(whole), whole.lines), megabytes];
};

export default {
  about: '`up` on each source, from its first record to its last commit. See also tables, network and kafka',
  columns: { records: 0, 'CPU s per million': 2, '× yardstick': 2, 'peak MB': 0 },
  workloads: {
    ...Object.fromEntries(
      Object.entries(WORKLOADS).map(([name, [share, make]]) => [name, rowOf(share, feeding(make))]),
    ),
    'udp-bare': rowOf(WORKLOADS.udp[0], bareUdp),
  },
};
