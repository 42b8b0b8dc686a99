// The suites that are scripts of their own, with their own tables. Each throws on a wrong result, and exits with 1
// on a missed goal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT } from '../../tests/support/lab.mjs';
import { findPostgres } from '../../tests/support/postgres.mjs';
import { need, Skip } from '../support/bench.mjs';

/** Returns the goals missed. */
async function script(name, args) {
  const options = { stdio: ['ignore', 'inherit', 'pipe'] };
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
  'cluster-costs': {
    about: 'a line on PostgreSQL, and in each service of a cluster. It takes "stores" for the first alone',
    run(bench, [part = 'both']) {
      need('kcat');
      if (!findPostgres()) throw new Skip('initdb is missing. It comes from the Debian package postgresql');
      return script('cluster-costs', [part, bench.scaled(900_000), 1]);
    },
  },
};
