// What a Kafka message costs `logbuddy up`, beside a kafkajs consumer that only counts. It needs Debian's kcat.
// Usage: node bench/kafka.mjs [MESSAGES] [WORKLOAD…]
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { startKafka } from '../tests/support/brokers/kafka.mjs';
import { Lab, ROOT, range } from '../tests/support/lab.mjs';
import { cpuSecondsOf, megabytesOf } from './support/measure.mjs';
import { SELECTIVE, writeWebLog } from './support/web-log.mjs';

const MESSAGES = Number(process.argv[2] ?? 1_000_000);
/** The mock cluster keeps 5 MB of a partition, and gives a topic four. */
const PARTITIONS = 4 * Math.ceil(MESSAGES / 64_000);
const IDLE_SECONDS = 10;
const GOAL = 1.3;

/** The bare consumer has no Snappy or LZ4. The Java producer's batches are 16 KB, and librdkafka's 1 MB. */
const WORKLOADS = {
  none: { bare: true },
  gzip: { codec: 'gzip', bare: true },
  'none-16KB': { settings: { 'batch.size': 16_384 }, bare: true },
  snappy: { codec: 'snappy' },
  lz4: { codec: 'lz4' },
  zstd: { codec: 'zstd', bare: true },
  'zstd-16KB': { codec: 'zstd', settings: { 'batch.size': 16_384 }, bare: true },
};

const data = new Lab();
const matches = writeWebLog(data.path('web.log'), MESSAGES);
const lines = fs.readFileSync(data.path('web.log'), 'utf8').trimEnd().split('\n');
await data.close();

/** All three services, from when they answer to the last commit. */
async function logbuddy(servers, withIdle) {
  const lab = new Lab();
  try {
    const alert = { requiredRules: ['r'], timeWindowMillis: '1m', alertEndpoints: [(await lab.hook()).url] };
    const options = { subscribePattern: 'logs-.*', startingOffsets: 'earliest' };
    await lab.configure({
      rules: { r: { check: SELECTIVE, logTargetCount: 500 } },
      alerts: { alert },
      source: {
        path: undefined,
        pathInfo: { platform: 'KAFKA', location: servers, options },
        schedule: { delayAfterStartUpMillis: 3000 },
      },
    });
    const { pid } = (await lab.up()).child;
    if ((await lab.status()).read > 0) throw new Error('reading began before the measurement');
    const before = cpuSecondsOf(pid);
    while ((await lab.status()).read < MESSAGES) await sleep(250);
    const result = { cpu: cpuSecondsOf(pid) - before, megabytes: megabytesOf(pid) };
    const { rules, late } = await lab.status();
    if (rules.r.matches !== matches || late > 0)
      throw new Error(`${rules.r.matches} of ${matches} matches, ${late} late`);
    if (!withIdle) return result;
    await sleep(3000);
    const quietFrom = cpuSecondsOf(pid);
    await sleep(IDLE_SECONDS * 1000);
    return { ...result, idle: (cpuSecondsOf(pid) - quietFrom) / IDLE_SECONDS };
  } finally {
    await lab.close();
  }
}

async function bareConsumer(servers) {
  const args = [`${ROOT}/bench/support/bare-consumer.mjs`, servers, 'logs-.*', MESSAGES];
  return Number((await promisify(execFile)(process.execPath, args)).stdout);
}

const perMillion = (seconds) => Number(((seconds * 1e6) / MESSAGES).toFixed(2));
const rows = {};
for (const name of process.argv.length > 3 ? process.argv.slice(3) : Object.keys(WORKLOADS)) {
  const { bare, ...producing } = WORKLOADS[name];
  const kafka = await startKafka();
  try {
    for (const part of range(PARTITIONS)) {
      const messages = lines.filter((_, i) => i % PARTITIONS === part).map((line, i) => `key-${i % 1000}=${line}`);
      await kafka.produce(`logs-${part >> 2}`, messages, { ...producing, partition: part % 4, keyed: true });
    }
    const { cpu, megabytes, idle } = await logbuddy(kafka.servers, name === 'none');
    const peer = bare && (await bareConsumer(kafka.servers));
    rows[name] = {
      'CPU s per million': perMillion(cpu),
      MB: Math.round(megabytes),
      ...(bare && { 'bare kafkajs': perMillion(peer), ratio: Number((cpu / peer).toFixed(2)) }),
      ...(idle !== undefined && { 'idle, % of a core': Number((idle * 100).toFixed(1)) }),
    };
    if (bare && cpu > GOAL * peer) process.exitCode = 1;
  } finally {
    kafka.close();
  }
}
console.log(`${MESSAGES} messages in ${PARTITIONS} partitions. The goal is a ratio of at most ${GOAL}.`);
console.table(rows);
