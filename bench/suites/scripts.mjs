// The suites that are scripts of their own, with their own tables. Each throws on a wrong result, and exits with 1
// on a missed goal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT } from '../../tests/support/lab.mjs';
import { findPostgres } from '../../tests/support/postgres.mjs';
import { need, Skip } from '../support/bench.mjs';
import { syslogNgRoot } from '../support/peers.mjs';

/** Returns the goals missed. */
async function script(name, args, env) {
  const options = { stdio: ['ignore', 'inherit', 'pipe'], env: { ...process.env, ...env } };
  const child = spawn(process.execPath, [`${ROOT}/bench/${name}.mjs`, ...args], options);
  const [chunks, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  const errors = Buffer.concat(chunks).toString();
  process.stderr.write(errors);
  if (code === 0) return [];
  // Node signs off with its version after an uncaught error.
  if (code === 1 && !errors.includes(`Node.js ${process.version}`)) return ['see the ratios in its table'];
  throw new Error(/^\w*Error.*/m.exec(errors)?.[0] ?? `it ended with ${code ?? child.signalCode}`);
}

export default {
  network: {
    about: 'HTTP and syslog over TCP, beside a file and syslog-ng. bench/network.mjs names its workloads',
    async run(bench, workloads) {
      const misses = await script('network', [bench.scaled(2_000_000), ...workloads], {
        SYSLOG_NG: syslogNgRoot() || '',
      });
      if (!syslogNgRoot()) throw new Skip('its syslog-ng rows need the Debian package syslog-ng-core');
      return misses;
    },
  },
  kafka: {
    about: 'each codec, beside a consumer that only counts. bench/kafka.mjs names its workloads',
    run(bench, workloads) {
      need('kcat');
      return script('kafka', [bench.scaled(1_000_000), ...workloads]);
    },
  },
  jobs: {
    about: 'traffic, traces and connections, beside mawk and plain scripts. bench/jobs.mjs names its workloads',
    run(bench, workloads) {
      need('mawk');
      if (!bench.isFullSize) throw new Skip('it runs only at the full size');
      return script('jobs', workloads);
    },
  },
  'cluster-costs': {
    about: 'a line on PostgreSQL, and in each service of a cluster. It takes "stores" for the first alone',
    run(bench, [part = 'both']) {
      need('kcat');
      if (!findPostgres()) throw new Skip('initdb is missing. It comes from the Debian package postgresql');
      return script('cluster-costs', [part, bench.scaled(900_000), 1]);
    },
  },
};
