// Runs the suites in turn, and ends with what was skipped, what failed and which goals were missed. See --help.
//
// A suite is `{about, columns, workloads}`. `columns` gives each title its decimals, and a workload is
// `(bench, lab) => row`, which throws where its result is wrong.
import { Lab } from '../tests/support/lab.mjs';
import across from './suites/across.mjs';
import alerts from './suites/alerts.mjs';
import cluster from './suites/cluster.mjs';
import commands from './suites/commands.mjs';
import context from './suites/context.mjs';
import delivery from './suites/delivery.mjs';
import engine from './suites/engine.mjs';
import formats from './suites/formats.mjs';
import idle from './suites/idle.mjs';
import jobs from './suites/jobs.mjs';
import kafka from './suites/kafka.mjs';
import latency from './suites/latency.mjs';
import loki from './suites/loki.mjs';
import lookups from './suites/lookups.mjs';
import network from './suites/network.mjs';
import peers from './suites/peers.mjs';
import postgres from './suites/postgres.mjs';
import posts from './suites/posts.mjs';
import presets from './suites/presets.mjs';
import scaling from './suites/scaling.mjs';
import sigma from './suites/sigma.mjs';
import sources from './suites/sources.mjs';
import tables from './suites/tables.mjs';
import throughput from './suites/throughput.mjs';
import trickle from './suites/trickle.mjs';
import { Bench, Skip } from './support/bench.mjs';
import { choose, readOptions } from './support/options.mjs';
import { Table } from './support/table.mjs';

const SUITES = {
  ...{ throughput, trickle, peers, scaling, formats, presets, alerts, sources, network, posts, kafka, tables },
  ...{ lookups, loki, sigma, across, context },
  ...{ commands, jobs, idle, latency, delivery, engine, postgres, cluster },
};

const OPTIONS = {
  quick: [false, 'a smoke run: --lines 50000 --runs 1, and short waits'],
  lines: [undefined, 'the size of the largest log, 5000000. Every other size is a share of it'],
  runs: [undefined, 'the median of so many runs. By default 3, or 1 where a run takes over 4 s'],
  seed: [1, 'for the made-up logs'],
};

const about = ([name, suite]) =>
  `  ${name.padEnd(14)}${suite.about}\n${' '.repeat(18)}${Object.keys(suite.workloads).join(' ')}`;

const USAGE = `npm run bench -- [SUITE [WORKLOAD…]]… [OPTION…]

With no names, every suite runs. A workload with no suite before it runs in each suite that has it.
The yardstick is a Node loop that only reads the same lines as JSON and calls JSON.parse on each.
It exits with 1 if a result is wrong or, without --quick, a goal is missed.

${Object.entries(SUITES).map(about).join('\n')}

syslog-ng and fluent-bit are looked for on PATH. SYSLOG_NG may name a folder with Debian's syslog-ng-core unpacked.

Long trials are commands of their own:
  node bench/trials/chaos.mjs     kills and cuts, and then the alerts beside a replay's
  node bench/trials/soak.mjs      memory, disk and delay through 15 minutes of load
  node bench/trials/history.mjs   the API and the console with a million notifications
  node bench/trials/cluster.mjs   takeover times in a cluster`;

const { names, ...options } = readOptions(USAGE, OPTIONS, { takesNames: true });
const chosen = choose(SUITES, names);
const bench = new Bench(options);
const [skipped, failed, missed] = [[], [], []];
let lab;

async function cleanUp() {
  await lab?.close();
  await bench.close();
}
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cleanUp().finally(() => process.exit(1)));

/** `work` returns the goals that it missed. */
async function attempt(name, work) {
  lab = new Lab();
  try {
    missed.push(...(await work()).map((miss) => `${name}: ${miss}`));
  } catch (error) {
    const isSkip = error instanceof Skip;
    (isSkip ? skipped : failed).push(`${name}: ${error.message.split('\n')[0]}`);
    console.log(isSkip ? `${name} is skipped: ${error.message}` : `${name} FAILED: ${error.stack}`);
  } finally {
    await lab.close();
  }
}

const secondsSince = (start) => Math.round((performance.now() - start) / 1000);

for (const [name, workloads] of chosen) {
  const [suite, start] = [SUITES[name], performance.now()];
  console.log(`${name}: ${suite.about}`);
  const table = new Table(suite.columns, workloads);
  for (const workload of workloads) {
    await attempt(`${name} ${workload}`, async () =>
      table.print(workload, await suite.workloads[workload](bench, lab)),
    );
  }
  console.log(`(${secondsSince(start)} s)\n`);
}
await cleanUp();

console.log(`It took ${secondsSince(0)} s.`);
if (!bench.isFullSize) console.log('The goals are set for the full size. At this one, start-up weighs more.');
for (const [title, list] of Object.entries({ Skipped: skipped, Failed: failed, 'Goals missed': missed })) {
  console.log(`${title}:${list.map((item) => `\n  ${item}`).join('') || ' none'}`);
}
process.exitCode = failed.length > 0 || (missed.length > 0 && !options.quick) ? 1 : 0;
