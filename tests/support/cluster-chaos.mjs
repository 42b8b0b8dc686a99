// Mistreats a cluster under load, and then compares what the webhook got with a replay of the same records.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { alertsTo, comparable, randomRow, rowMaker, START, startWriter } from './chaos.mjs';
import { Cluster } from './cluster.mjs';
import { jsonLines, lines, range, seeded, until } from './lab.mjs';
import { pagedAlert, startResponder } from './responder.mjs';
import { startUnevenWriters, UNEVEN, unevenSource } from './uneven-writers.mjs';

const DISORDER = 4000;
const PARTITIONS = 4;
const SOURCES = ['topic', 'app'];

/** Each host's records go to one partition, as with a key. A file gets a copy of all, for the replay. */
function startProducer(lab, servers, random, linesPerSecond) {
  const producer = { written: 0 };
  const row = rowMaker(random, producer);
  const children = range(PARTITIONS).map((partition) =>
    spawn('kcat', ['-P', '-b', servers, '-t', 'logs', '-p', String(partition)], {
      stdio: ['pipe', 'ignore', 'ignore'],
    }),
  );
  const exits = children.map((child) => once(child, 'exit'));
  const send = (rows) => {
    lab.append('produced.log', lines(rows));
    for (const [partition, { stdin }] of children.entries())
      stdin.write(lines(rows.filter(({ host }) => Number(host.slice(1)) % PARTITIONS === partition)));
  };
  const timer = setInterval(() => send(range(linesPerSecond / 20).map(row)), 50);
  producer.stop = () => {
    clearInterval(timer);
    for (const { stdin } of children) stdin.end();
    return Promise.all(exits);
  };
  return producer;
}

/**
 * Which of its window's lines a `metric` shows depends on the order in which the partitions were fetched. So each of
 * those lines is replaced by whether it is a match in that window.
 */
function withAnyLinesOfWindow(notification) {
  if (notification.dataSource !== 'topic' || notification.type !== 'metric') return notification;
  const end = Date.parse(notification.timestamp);
  const isMatch = ({ level, timestamp }) => level === 'WARN' && timestamp >= end - 3000 && timestamp < end;
  const data = notification.data.map((one) => ({ ...one, logs: one.logs.map((line) => isMatch(JSON.parse(line))) }));
  return { ...notification, data };
}

/** Each strikes, waits with `recovered` until every source's clock has moved on, and leaves two of each service. */
export const BLOWS = {
  async 'kill the sender'({ cluster, recovered }) {
    (await cluster.sender()).signal('SIGKILL');
    await recovered();
    await cluster.add('rules');
  },
  async 'kill and restart a rule service'({ recovered, pick }) {
    const victim = pick('rules');
    victim.signal('SIGKILL');
    await victim.run.exit;
    await victim.start();
    await recovered();
  },
  async 'kill an ingest service'({ cluster, recovered }) {
    cluster.at((await cluster.source('app')).readers[0]).signal('SIGKILL');
    await recovered();
    await cluster.add('ingest');
  },
  async 'freeze a rule service'({ cluster, recovered }) {
    const victim = cluster.at((await cluster.source('topic')).ruleService);
    victim.signal('SIGSTOP');
    await recovered();
    victim.signal('SIGCONT');
  },
  async 'freeze an ingest service'({ recovered, pick }) {
    const victim = pick('ingest');
    victim.signal('SIGSTOP');
    await recovered();
    victim.signal('SIGCONT');
  },
  async 'restart PostgreSQL'({ postgres, recovered }) {
    await postgres.crash();
    await postgres.start();
    await recovered();
  },
  async 'add two, and stop two'({ cluster, recovered, pick, strike }) {
    await Promise.all([cluster.add('rules'), cluster.add('ingest')]);
    await recovered();
    await cluster.formed();
    const recoveredAgain = strike();
    for (const victim of [pick('rules'), pick('ingest')]) {
      victim.signal('SIGTERM');
      if ((await victim.run.exit) !== 0) throw new Error(`a stop failed: ${victim.run.err}`);
    }
    await recoveredAgain();
  },
};

/** As `chaos`, on Kafka and on files. `takeovers` has the seconds from each blow until judging went on. */
export async function clusterChaos(lab, { postgres, kafka, seed, blows, linesPerSecond = 2000 }) {
  const random = seeded(seed);
  const [hook, second] = [await lab.hook(), await lab.hook()];
  const cluster = new Cluster(lab, await postgres.database());
  // The event times are long past, so the clock must not run on while a writer draws breath.
  const common = {
    idleMillis: '1h',
    maxOutOfOrderMillis: DISORDER,
    alertData: { ...alertsTo(hook), paged: pagedAlert(hook, second) },
  };
  const pathInfo = {
    platform: 'KAFKA',
    location: kafka.servers,
    options: { subscribe: 'logs', startingOffsets: 'earliest' },
  };
  await cluster.configure({
    source: { ...common, path: lab.path('logs/app.log*') },
    sources: {
      topic: { ...common, pathInfo, logFormat: { logType: 'JSON' } },
      [UNEVEN]: unevenSource(lab, alertsTo(hook)),
    },
  });
  lab.write('logs/uneven.log', '');
  const writers = {
    topic: startProducer(lab, kafka.servers, seeded(seed + 1), linesPerSecond),
    app: startWriter(lab, seeded(seed + 2), linesPerSecond),
  };
  const takeovers = [];
  let turn = 0;
  const anyMember = async (...call) => cluster.all('rules')[turn++ % cluster.all('rules').length]?.api(...call) ?? {};
  const responder = startResponder(anyMember, hook, second, seeded(seed + 3));
  try {
    await Promise.all([cluster.add('rules'), cluster.add('rules')]);
    await Promise.all(cluster.all('rules').map((rules) => cluster.add('ingest', { rules })));
    await cluster.formed();
    writers.uneven = await startUnevenWriters(lab, randomRow(seeded(seed + 4)), () => cluster.source(UNEVEN));
    const pick = (kind) => cluster.all(kind)[Math.floor(random() * cluster.all(kind).length)];
    for (const blow of blows) {
      await cluster.formed();
      await sleep(1000 + random() * 1000);
      const strike = () => {
        const struckAt = performance.now();
        // Past what may have been on its way at the blow.
        const goals = SOURCES.map((name) => START + writers[name].written + linesPerSecond / 4 - DISORDER);
        const isPast = async (name, i) => Date.parse((await cluster.source(name))?.clock) > goals[i];
        return async () => {
          await until(`recovery from "${blow}"`, async () => (await Promise.all(SOURCES.map(isPast))).every(Boolean));
          takeovers.push({ blow, seconds: (performance.now() - struckAt) / 1000 });
        };
      };
      await BLOWS[blow]({ cluster, postgres, recovered: strike(), pick, strike });
    }
    await cluster.formed();
  } finally {
    responder.stop();
    await Promise.all(Object.values(writers).map((writer) => writer.stop()));
  }

  // A record far ahead closes every window. It waits for the others, which would be late behind it.
  const last = (name) => JSON.stringify({ timestamp: START + writers[name].written++ + 60_000, level: 'INFO' });
  await cluster.settled(writers.topic.written, 'topic');
  const record = last('topic');
  lab.append('produced.log', lines([record]));
  await kafka.produce('logs', [record]);
  lab.log(last('app'));
  const env = { INGEST_PORT: 1, RULES_PORT: 2, GATEWAY_PORT: 3, GRPC_PORT: 4 };
  const { isCompared, ...uneven } = await writers.uneven.outcome(env);
  const result = { takeovers, late: 0, ...uneven, unevenNotifications: uneven.replayed.length };
  for (const name of SOURCES) {
    const { written } = writers[name];
    await until(
      'the last windows',
      async () => Date.parse((await cluster.source(name))?.clock) > START + written + 50_000,
    );
    await cluster.settled(written, name);
    const { read, late } = await cluster.source(name);
    Object.assign(result, { written: result.written + written, read: result.read + read, late: result.late + late });
    const replay = await lab.run(
      ['replay', '--json', '--source', name, ...(name === 'topic' ? ['produced.log'] : [])],
      { env },
    );
    if (replay.code !== 0) throw new Error(`the replay failed: ${replay.err}`);
    result.replayed.push(...jsonLines(replay.out));
  }
  return {
    ...result,
    ...(await responder.outcome()),
    repeats: hook.calls.length - hook.notifications.length,
    delivered: comparable(hook.notifications.filter(isCompared).map(withAnyLinesOfWindow)),
    replayed: comparable(result.replayed.map(withAnyLinesOfWindow)),
  };
}
