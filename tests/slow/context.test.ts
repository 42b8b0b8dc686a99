import { describe, expect, onTestFinished } from 'vitest';
import { startKafka } from '../support/brokers/kafka.mjs';
import { Cluster } from '../support/cluster.mjs';
import { findProgram, lines, test, until } from '../support/index.ts';
import { findPostgres, startPostgres } from '../support/postgres.mjs';

const entry = (message, more?) => ({ timestamp: new Date().toISOString(), level: 'INFO', message, ...more });
const messagesOf = ({ context }) => context?.flatMap(({ logs }) => logs.map((line) => JSON.parse(line).message));
const ERRORS = { check: { level: 'ERROR' } };

test('a wait that opened before a kill fires with the lines around its opening', async ({ lab }) => {
  const hook = await lab.hook();
  const wait = { type: 'follow_up', requiredRules: [ERRORS, { check: { level: 'FATAL' } }], timeWindowMillis: '1h' };
  await lab.configure({
    alerts: { a: { ...wait, context: { before: 1, after: 1 }, alertEndpoints: [hook.url] } },
    source: { idleMillis: '1d' },
  });
  const timestamp = new Date(Date.now() - 3_630_000).toISOString();
  lab.log(
    entry('before', { timestamp }),
    entry('opened', { timestamp, level: 'ERROR' }),
    entry('after', { timestamp }),
  );
  const run = await lab.up();
  await lab.committed(3);
  await run.kill();
  expect(hook.notifications).toEqual([]);
  lab.log(entry('now'), entry('now'));
  await lab.up();
  expect((await hook.received(1)).map(messagesOf)).toEqual([['before', 'opened', 'after']]);
});

test('a notification that waits for its context at a kill still goes out, under one id', async ({ lab }) => {
  const hook = await lab.hook();
  // No line follows, so the wait takes its full time.
  await lab.configure({
    alerts: { a: { requiredRules: [ERRORS], context: { after: 1 }, alertEndpoints: [hook.url] } },
  });
  lab.log(entry('boom', { level: 'ERROR' }));
  const run = await lab.up();
  await lab.committed(1);
  await run.kill();
  lab.log(entry('next', { level: 'ERROR' }), entry('last'));
  await lab.up();
  const shown = () => new Map(hook.notifications.map(({ id, data }) => [id, JSON.parse(data[0].logs[0]).message]));
  await until('both notifications', () => shown().size >= 2);
  expect([...shown().values()].sort()).toEqual(['boom', 'next']);
});

test.skipIf(!findProgram('kcat'))("a Kafka message's neighbours are those of its own partition", async ({ lab }) => {
  const [hook, kafka] = [await lab.hook(), await startKafka()];
  onTestFinished(() => void kafka.close());
  const produce = (partition, ...rows) =>
    kafka.produce(
      'logs',
      rows.map((row) => JSON.stringify(row)),
      { partition },
    );
  await produce(0, entry('first'), entry('before'));
  const pathInfo = {
    platform: 'KAFKA',
    location: kafka.servers,
    options: { subscribe: 'logs', startingOffsets: 'earliest' },
  };
  const alerts = { a: { requiredRules: [ERRORS], context: { before: 1, after: 1 }, alertEndpoints: [hook.url] } };
  await lab.configure({ alerts, source: { path: undefined, pathInfo } });
  await lab.up();
  await produce(1, entry('other'));
  await lab.committed(3);
  await produce(0, entry('boom', { level: 'ERROR' }), entry('after'));
  expect((await hook.received(1)).map(messagesOf)).toEqual([['before', 'boom', 'after']]);
});

describe.skipIf(!findPostgres())('on PostgreSQL', () => {
  test('context comes from whichever members read the sources, whichever member sends', async ({ lab }) => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.close());
    const [hook, cluster, names] = [
      await lab.hook(),
      new Cluster(lab, await postgres.database()),
      ['app', 'b', 'c', 'd'],
    ];
    const alerts = {
      a: { requiredRules: [ERRORS], context: { sameField: 'id', sources: names }, alertEndpoints: [hook.url] },
    };
    const sourceOf = (name) => ({
      path: lab.write(`logs/${name}.log`, ''),
      logFormat: { logType: 'JSON' },
      alertData: alerts,
    });
    await cluster.configure({ sources: Object.fromEntries(names.map((name) => [name, sourceOf(name)])) });
    for (const kind of ['rules', 'rules', 'ingest', 'ingest']) await cluster.add(kind);
    await cluster.formed();
    for (const name of names)
      lab.append(`logs/${name}.log`, lines([entry(name, { id: 1 }), entry('other', { id: 2 })]));
    for (const name of names) lab.append(`logs/${name}.log`, lines([entry('boom', { id: 1, level: 'ERROR' })]));
    const got = (await hook.received(4)).map((one) => messagesOf(one)?.sort());
    expect(got).toEqual(names.map(() => ['app', 'b', 'boom', 'boom', 'boom', 'boom', 'c', 'd']));
  });
});
