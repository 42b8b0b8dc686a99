// What a line costs on PostgreSQL beside the embedded store, and in each service of a cluster that shares a Kafka
// source: node bench/cluster-costs.mjs [stores|kafka|both] [LINES] [RUNS]
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startKafka } from '../tests/support/brokers/kafka.mjs';
import { Cluster } from '../tests/support/cluster.mjs';
import { Lab, range, until } from '../tests/support/lab.mjs';
import { startPostgres } from '../tests/support/postgres.mjs';
import { Log } from './support/log.mjs';
import { median } from './support/measure.mjs';
import { SELECTIVE, webRows } from './support/web-log.mjs';

const only = process.argv[2];
const [lines = 1_200_000, runs = 3] = process.argv.slice(3).map(Number);
const MOST_RATIO = 1.3;
const LOADS = {
  '1.7% match': {
    a: { requiredRules: [{ check: SELECTIVE, count: 30 }], groupBy: ['source'], timeWindowMillis: '1m' },
  },
  'all match, 100,000 groups': {
    a: {
      ...{ type: 'metric', requiredRules: [{ check: { field: 'user', exists: true } }], groupBy: ['user'] },
      ...{ timeWindowMillis: '1m', metric: { fn: 'count', gt: 50 } },
    },
  },
};
const round = (number) => Number(number.toFixed(2));

function statOf(pid) {
  try {
    return fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  } catch {
    return [];
  }
}

/** The CPU seconds of a running process, with those of its children that have ended. */
const secondsOf = (pid) =>
  statOf(pid)
    .slice(11, 15)
    .reduce((sum, ticks) => sum + ticks / 100, 0);

function serverSeconds({ child: { pid } }) {
  const children = fs.readdirSync('/proc').filter((other) => /^\d+$/.test(other) && Number(statOf(other)[1]) === pid);
  return [pid, ...children].reduce((sum, one) => sum + secondsOf(one), 0);
}

/** Asks seldom, since status costs the service something too. */
const committed = (source, count) =>
  until('the commit', async () => (await sleep(250).then(source))?.read >= count, 180_000);

async function inLab(work) {
  const lab = new Lab();
  try {
    return await work(lab);
  } finally {
    await lab.close();
  }
}

async function compareStores(postgres, scratch) {
  const table = {};
  new Log(lines, { seed: 1, minutes: Infinity }).write(scratch.path('web.log'));
  for (const [name, alerts] of Object.entries(LOADS)) {
    const cost = (store) =>
      inLab(async (lab) => {
        await lab.configure({ alerts, app: { store } });
        fs.mkdirSync(lab.path('logs'));
        const { child } = await lab.up();
        const before = [secondsOf(child.pid), serverSeconds(postgres)];
        fs.linkSync(scratch.path('web.log'), lab.path('logs/app.log'));
        await committed(() => lab.status(), lines);
        const [own, server] = [secondsOf(child.pid) - before[0], serverSeconds(postgres) - before[1]];
        return { own: (own * 1e6) / lines, server: (server * 1e6) / lines };
      });
    const pairs = [];
    for (const _ of range(runs)) pairs.push([await cost(undefined), await cost(await postgres.database())]);
    const ratioOf = ([embedded, { own, server }]) => (own + server) / embedded.own;
    const pair = median(pairs, ratioOf);
    const figures = {
      embedded: pair[0].own,
      'on PostgreSQL': pair[1].own,
      'the server': pair[1].server,
      ratio: ratioOf(pair),
    };
    table[name] = Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, round(value)]));
    if (figures.ratio > MOST_RATIO) process.exitCode = 1;
  }
  console.log('CPU seconds per million lines');
  console.table(table);
}

/** The mock keeps little of each partition, so the lines are spread over many topics. */
async function shareKafka(postgres, kafka) {
  const topics = range(Math.ceil(lines / 150_000)).map((i) => `web${i}`);
  const partitions = 4 * topics.length;
  const each = Math.ceil(lines / partitions);
  const rowAt = webRows(1);
  for (const [t, topic] of topics.entries()) {
    for (const partition of range(4)) {
      const rows = range(each).map((i) =>
        JSON.stringify(rowAt(Date.UTC(2026, 0, 1) + partitions * i + 4 * t + partition)),
      );
      await kafka.produce(topic, rows, { partition, codec: 'lz4' });
    }
  }
  const table = {};
  for (const [name, alerts] of Object.entries(LOADS)) {
    for (const readers of [1, 2]) {
      table[`${name}, ${readers} reading`] = await inLab(async (lab) => {
        const cluster = new Cluster(lab, await postgres.database());
        const sourceOn = (subscribe) => ({
          pathInfo: { platform: 'KAFKA', location: kafka.servers, options: { subscribe, startingOffsets: 'earliest' } },
        });
        await kafka.produce('quiet', []);
        await cluster.configure({ alerts, source: sourceOn('quiet') });
        const rules = await cluster.add('rules');
        const ingests = await Promise.all(range(readers).map(() => cluster.add('ingest')));
        await cluster.formed();
        const seconds = () => ({
          ingest: ingests.reduce((sum, { run }) => sum + secondsOf(run.child.pid), 0),
          rules: secondsOf(rules.run.child.pid),
          server: serverSeconds(postgres),
        });
        await cluster.configure({ alerts, source: sourceOn(topics.join()) });
        const before = seconds();
        await ingests[0].api('/control-plane/reload-config');
        await committed(() => cluster.source(), lines);
        const costs = Object.entries(seconds()).map(([part, now]) => [
          part,
          round(((now - before[part]) * 1e6) / lines),
        ]);
        return { ...Object.fromEntries(costs), late: (await cluster.source()).late };
      });
    }
  }
  console.log('CPU seconds per million records');
  console.table(table);
}

const [postgres, kafka] = await Promise.all([startPostgres(), startKafka()]);
try {
  if (only !== 'kafka') await inLab((scratch) => compareStores(postgres, scratch));
  if (only !== 'stores') await shareKafka(postgres, kafka);
} finally {
  kafka.close();
  await postgres.close();
}
