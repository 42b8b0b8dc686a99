// Mistreats the three services under load, and then compares what the webhook got with a replay of the same lines.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { jsonLines, lines, range, seeded, until } from './lab.mjs';
import { proxyTo } from './proxy.mjs';
import { pagedAlert, startResponder } from './responder.mjs';
import { startUnevenWriters, UNEVEN, unevenSource } from './uneven-writers.mjs';

export const START = Date.UTC(2026, 0, 1);
const is = (level) => ({ check: { level } });
const ALERTS = {
  burst: {
    requiredRules: [{ ...is('ERROR'), count: 5 }],
    groupBy: ['host'],
    timeWindowMillis: '30s',
    cooldownMillis: '2s',
  },
  rate: { type: 'metric', requiredRules: [is('WARN')], timeWindowMillis: '3s', metric: { fn: 'count', gt: 32 } },
  quiet: { type: 'absence', requiredRules: [is('ERROR')], groupBy: ['host'], timeWindowMillis: '2s' },
  unfinished: {
    type: 'follow_up',
    requiredRules: [is('FATAL'), is('ERROR')],
    groupBy: ['host'],
    timeWindowMillis: '500ms',
  },
};

export const alertsTo = ({ url }) =>
  Object.fromEntries(Object.entries(ALERTS).map(([name, alert]) => [name, { ...alert, alertEndpoints: [url] }]));

/** Notifications in one order, and with no ids. */
export const comparable = (list) => list.map(({ id, incident, backfill, ...rest }) => JSON.stringify(rest)).sort();

export const randomRow = (random) => (timestamp) => {
  const dice = random();
  const level = dice < 0.01 ? 'ERROR' : dice < 0.02 ? 'WARN' : dice < 0.021 ? 'FATAL' : 'INFO';
  return { timestamp, level, host: `h${Math.floor(random() * 7)}`, message: `é ${timestamp - START}` };
};

/** Makes rows a millisecond of event time apart, and counts them in `writer.written`. */
export const rowMaker = (random, writer) => () => randomRow(random)(START + writer.written++);

/** Writes lines in pieces that end anywhere, and rotates now and then. */
export function startWriter(lab, random, linesPerSecond) {
  const writer = { written: 0, rotations: 0 };
  let rest = '';
  const row = rowMaker(random, writer);
  const timer = setInterval(() => {
    const text = rest + lines(range(linesPerSecond / 20).map(row));
    const rotates = random() < 0.03;
    const end = rotates ? text.length : text.length - Math.floor(random() * 40);
    lab.append('logs/app.log', text.slice(0, end));
    rest = text.slice(end);
    if (rotates) fs.renameSync(lab.path('logs/app.log'), lab.path(`logs/app.log.${++writer.rotations}`));
  }, 50);
  writer.stop = () => {
    clearInterval(timer);
    lab.append('logs/app.log', rest);
    rest = '';
  };
  return writer;
}

/** Returns what happened, with the `delivered` and the `replayed` notifications in one order and with no ids. */
export async function chaos(lab, { seed, kills, hangs = 0, linesPerSecond = 4000 }) {
  const random = seeded(seed);
  const done = { kills: 0, cuts: 0, reloads: 0, hangs: 0 };
  let rough = true;
  const hook = await lab.hook(() => {
    if (!rough || random() > 0.02) return 200;
    if (done.hangs >= hangs || random() > 0.2) return 503;
    done.hangs++;
    return undefined;
  });
  const second = await lab.hook();
  const alerts = { ...alertsTo(hook), paged: pagedAlert(hook, second) };
  // The event times are long past, so the clock must not run on while the writer draws breath.
  const source = { path: lab.path('logs/app.log*'), idleMillis: '1h' };
  // Each reload changes the plan, and leaves the alerts above as they are.
  const configure = () =>
    lab.configure({
      source,
      sources: { [UNEVEN]: unevenSource(lab, alertsTo(hook)) },
      alerts: { other: { requiredRules: [{ check: { field: `f${done.reloads}`, exists: true } }] }, ...alerts },
    });
  await configure();
  lab.write('logs/uneven.log', '');
  const link = await proxyTo(lab.ports.grpc);
  lab.write(
    'linked/app.conf',
    JSON.stringify({ serverPort: lab.ports.ingest, grpcSettings: { serverPort: link.port } }),
  );
  const start = (name) => lab.start([name, ...(name === 'ingest' ? ['--config', 'linked'] : [])]);
  const running = Object.fromEntries(['rules', 'ingest', 'control-panel'].map((name) => [name, start(name)]));
  await lab.ready(...Object.values(running));

  const uneven = await startUnevenWriters(lab, randomRow(seeded(seed + 3)), () => lab.status(UNEVEN));
  const writer = startWriter(lab, seeded(seed + 1), linesPerSecond);
  const responder = startResponder((...call) => lab.api(...call), hook, second, seeded(seed + 2));
  try {
    while (done.kills < kills) {
      // Mostly the next blow waits until work goes on again. Sometimes it falls in the middle of recovery.
      const before = (await lab.status())?.read ?? 0;
      if (random() < 0.75) await until('reading to go on', async () => (await lab.status())?.read > before);
      await sleep(random() * 400);
      const dice = random();
      if (dice < 0.2) {
        link.cut();
        done.cuts++;
      } else if (dice < 0.4) {
        done.reloads++;
        await configure();
        await lab.api('/spark/reload-settings');
      } else {
        const name = dice < 0.7 ? 'ingest' : 'rules';
        if (running[name].code !== undefined) throw new Error(`${name} ended by itself: ${running[name].err}`);
        await running[name].kill();
        running[name] = start(name);
        done.kills++;
      }
    }
    writer.stop();
    uneven.stop();
    rough = false;

    lab.log({ timestamp: START + writer.written + 60_000, level: 'INFO' });
    const more = await uneven.outcome();
    await lab.settled(writer.written + 1);
    const { read, late, parseFailures } = await lab.status();
    const replay = await lab.run(['replay', '--json', '--source', 'app']);
    return {
      ...done,
      ...(await responder.outcome()),
      ...{ written: writer.written + 1 + more.written, read: read + more.read },
      ...{ rotations: writer.rotations, late, parseFailures, unevenNotifications: more.replayed.length },
      repeats: hook.calls.filter(({ status }) => status === 200).length - hook.notifications.length,
      delivered: comparable(hook.notifications.filter(more.isCompared)),
      replayed: comparable([...jsonLines(replay.out), ...more.replayed]),
    };
  } catch (cause) {
    const services = Object.entries(running).map(
      ([name, { code, err }]) => `${name} (${code ?? 'up'}): ${err.slice(-1000)}`,
    );
    throw new Error([`after ${JSON.stringify(done)}`, JSON.stringify(await lab.status()), ...services].join('\n'), {
      cause,
    });
  } finally {
    writer.stop();
    uneven.stop();
    responder.stop();
    link.close();
  }
}
