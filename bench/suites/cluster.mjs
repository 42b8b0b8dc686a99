import { startKafka } from '../../tests/support/brokers/kafka.mjs';
import { Cluster } from '../../tests/support/cluster.mjs';
import { range } from '../../tests/support/lab.mjs';
import { START } from '../logs/log.mjs';
import { webRows } from '../logs/web-log.mjs';
import { need } from '../support/bench.mjs';
import { cpuSecondsOf } from '../support/measure.mjs';
import { committed, LINES, LOADS, serverSeconds, withPostgres } from '../support/on-postgres.mjs';
import { perMillion } from '../support/runs.mjs';

/** The mock keeps little of each partition, so the lines are spread over many topics. Returns those. */
async function produce(kafka, lines, seed) {
  const topics = range(Math.ceil(lines / 150_000)).map((i) => `web${i}`);
  const partitions = 4 * topics.length;
  const each = Math.ceil(lines / partitions);
  const rowAt = webRows(seed);
  for (const [t, topic] of topics.entries()) {
    for (const partition of range(4)) {
      const rows = range(each).map((i) => JSON.stringify(rowAt(START + partitions * i + 4 * t + partition)));
      await kafka.produce(topic, rows, { partition, codec: 'lz4' });
    }
  }
  return topics;
}

async function share(lab, { postgres, kafka, topics, lines, alerts, readers }) {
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
    ingest: ingests.reduce((sum, { run }) => sum + cpuSecondsOf(run.child.pid), 0),
    rules: cpuSecondsOf(rules.run.child.pid),
    server: serverSeconds(postgres),
  });
  await cluster.configure({ alerts, source: sourceOn(topics.join()) });
  const before = seconds();
  await ingests[0].api('/control-plane/reload-config');
  await committed(() => cluster.source(), lines);
  const costs = Object.entries(seconds()).map(([part, now]) => perMillion(now - before[part], lines));
  return [...costs, (await cluster.source()).late];
}

const rowOf = (alerts, readers) => (bench, lab) => {
  need('kcat');
  return withPostgres(lab, async (postgres) => {
    const [kafka, lines] = [await startKafka(), bench.scaled(LINES)];
    try {
      const topics = await produce(kafka, lines, bench.seed);
      return await share(lab, { postgres, kafka, topics, lines, alerts, readers });
    } finally {
      kafka.close();
    }
  });
};

export default {
  about: 'CPU s per million records in each service, where one or two readers share a Kafka source. One run each',
  columns: { 'ingest services': 2, 'rule service': 2, PostgreSQL: 2, late: 0 },
  workloads: Object.fromEntries(
    Object.entries(LOADS).flatMap(([name, alerts]) =>
      [1, 2].map((readers) => [`${name}-${readers}`, rowOf(alerts, readers)]),
    ),
  ),
};
