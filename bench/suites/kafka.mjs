// kcat writes keyed lines into librdkafka's mock cluster. Start-up is left out of LogBuddy's figure and of its peer's.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { startKafka } from '../../tests/support/brokers/kafka.mjs';
import { ROOT, range } from '../../tests/support/lab.mjs';
import { isSelected } from '../logs/web-log.mjs';
import { need } from '../support/bench.mjs';
import { upOn } from '../support/feeding.mjs';
import { cpuSecondsOf, megabytesOf, percentOfCore } from '../support/measure.mjs';
import { perMillion, untilSeldom } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';

const MESSAGES = 1_000_000;
const GOAL = 1.3;

/** The bare consumer has no Snappy or LZ4. The Java producer's batches are 16 KB, and librdkafka's 1 MB. */
const WORKLOADS = {
  none: { bare: true, idles: true },
  gzip: { codec: 'gzip', bare: true },
  'none-16KB': { settings: { 'batch.size': 16_384 }, bare: true },
  snappy: { codec: 'snappy' },
  lz4: { codec: 'lz4' },
  zstd: { codec: 'zstd', bare: true },
  'zstd-16KB': { codec: 'zstd', settings: { 'batch.size': 16_384 }, bare: true },
};

/** With five minutes of rows, none comes twice in one batch, where it would pack too well. */
const logOf = (bench) =>
  bench.once('kafka log', () => bench.log(bench.scaled(MESSAGES), { minutes: 5 }).write(bench.shared.path('kafka')));

/** The mock cluster keeps 5 MB of a partition, and gives a topic four. Returns the number of partitions. */
async function produce(kafka, log, options) {
  const partitions = 4 * Math.ceil(log.lines / 64_000);
  const lines = fs.readFileSync(log.file, 'utf8').trimEnd().split('\n');
  for (const part of range(partitions)) {
    const messages = lines.filter((_, i) => i % partitions === part).map((line, i) => `key-${i % 1000}=${line}`);
    await kafka.produce(`logs-${part >> 2}`, messages, { ...options, partition: part % 4, keyed: true });
  }
  return partitions;
}

/** All three services, from when they answer to the last commit. */
async function logbuddy(lab, log, servers) {
  const options = { subscribePattern: 'logs-.*', startingOffsets: 'earliest' };
  const pathInfo = { platform: 'KAFKA', location: servers, options };
  const run = await upOn(lab, { pathInfo, schedule: { delayAfterStartUpMillis: 3000 }, count: 500 });
  const { pid } = run.child;
  assert.equal((await lab.status()).read, 0, 'reading began before the measurement');
  const before = cpuSecondsOf(pid);
  await untilSeldom(run, `${log.lines} messages`, async () => (await lab.status()).read >= log.lines);
  const result = { run, cpu: cpuSecondsOf(pid) - before, megabytes: megabytesOf(pid) };
  const { rules, late } = await lab.status();
  assert.deepEqual({ matches: rules.r.matches, late }, { matches: log.count(isSelected), late: 0 });
  return result;
}

async function idlePercent(bench, { child: { pid } }) {
  const [settling, seconds] = bench.quick ? [1, 1] : [3, 10];
  await sleep(settling * 1000);
  return percentOfCore(pid, () => sleep(seconds * 1000));
}

async function bareConsumer(log, servers) {
  const args = [`${ROOT}/bench/baselines/bare-consumer.mjs`, servers, 'logs-.*', log.lines];
  return Number((await promisify(execFile)(process.execPath, args)).stdout);
}

const rowOf =
  ({ bare, idles, ...producing }) =>
  async (bench, lab) => {
    need('kcat');
    const log = logOf(bench);
    const kafka = await startKafka();
    try {
      const partitions = await produce(kafka, log, producing);
      const { run, cpu, megabytes } = await logbuddy(lab, log, kafka.servers);
      const idle = idles && (await idlePercent(bench, run));
      await run.stop();
      const peer = bare && (await bareConsumer(log, kafka.servers));
      const beside = [peer && perMillion(peer, log.lines), peer && atMost(GOAL, cpu / peer)];
      return [partitions, perMillion(cpu, log.lines), ...beside, megabytes, idle];
    } finally {
      kafka.close();
    }
  };

export default {
  about: '`up` on Kafka with each codec, beside a kafkajs consumer that only counts. One run each',
  columns: {
    ...{ partitions: 0, 'CPU s per million': 2, 'bare kafkajs': 2, '× bare (goal)': 2 },
    ...{ 'peak MB': 0, 'idle, % of a core': 1 },
  },
  workloads: Object.fromEntries(Object.entries(WORKLOADS).map(([name, workload]) => [name, rowOf(workload)])),
};
