// A throwaway PostgreSQL server in a temp folder, on loopback, from Debian's package.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import pg from 'pg';
import { freePort, until } from './lab.mjs';

export const PASSWORD = 'open/sesame';
const VERSIONS = '/usr/lib/postgresql';

/** The folder of the server's programs. Without it, its tests skip and say so. */
export function findPostgres() {
  const folders = (fs.existsSync(VERSIONS) ? fs.readdirSync(VERSIONS) : []).map((name) => `${VERSIONS}/${name}/bin`);
  const found = folders.findLast((folder) => fs.existsSync(`${folder}/initdb`));
  if (!found) console.warn('Skipping the tests that need PostgreSQL, from the Debian package postgresql.');
  return found;
}

/** Runs SQL on a connection of its own, and returns the last statement's rows. */
export async function query(url, sql) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    return [await client.query(sql)].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

/** A temp folder, and the options that run a server in it. PostgreSQL and PgBouncer refuse to run as root. */
function serverFolder() {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'logbuddy-postgres-'));
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const as = { cwd: dir, ...(process.getuid() === 0 && { uid: idOf('-u'), gid: idOf('-g') }) };
  if (as.uid) fs.chownSync(dir, as.uid, as.gid);
  return { dir, as };
}

/** PgBouncer in front of the database at `url`. `settings` are further lines of its config. */
export async function startPgBouncer(program, url, settings) {
  const { dir, as } = serverFolder();
  const pooled = new URL(url);
  pooled.port = await freePort();
  const config = `[databases]
* = host=127.0.0.1 port=${new URL(url).port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${pooled.port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
${settings.join('\n')}
`;
  fs.writeFileSync(`${dir}/config`, config, { mode: 0o644 });
  fs.writeFileSync(`${dir}/users`, `"logbuddy" "${PASSWORD}"\n`, { mode: 0o644 });
  const child = spawn(program, ['config'], { ...as, stdio: 'ignore' });
  await until('PgBouncer', () => query(pooled.href, 'SELECT').catch(() => false));
  return {
    url: pooled.href,
    close() {
      child.kill('SIGKILL');
      fs.rmSync(dir, { recursive: true, force: true });
    },
  };
}

export async function startPostgres() {
  const bin = findPostgres();
  const { dir, as } = serverFolder();
  fs.writeFileSync(`${dir}/password`, PASSWORD, { mode: 0o644 });
  const flags = '-D data -U logbuddy --pwfile=password -A scram-sha-256 -E UTF8 --no-locale --no-sync';
  execFileSync(`${bin}/initdb`, flags.split(' '), as);
  const port = await freePort();
  const urlOf = (name) => `postgres://logbuddy:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/${name}`;
  let databases = 0;

  const server = {
    port,
    async start() {
      const args = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', ''];
      server.child = spawn(`${bin}/postgres`, args, { ...as, stdio: 'ignore' });
      await until('PostgreSQL', () => query(urlOf('postgres'), 'SELECT').catch(() => false));
    },
    /** As in a crash: nothing is finished, and the next start recovers from the log. */
    async crash() {
      const { child } = server;
      if (child.exitCode === null && child.kill('SIGQUIT')) await once(child, 'exit');
    },
    /** The URL of a new, empty database. */
    async database(options = '') {
      const name = `store${++databases}`;
      await query(urlOf('postgres'), `CREATE DATABASE ${name} ${options}`);
      return urlOf(name);
    },
    async close() {
      await server.crash();
      fs.rmSync(dir, { recursive: true, force: true });
    },
  };
  await server.start();
  return server;
}
