import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@logbuddy/base';
import { Database, MOVED, STORE_FILE } from '../database.ts';
import type { Parameter, Statement } from '../sql.ts';
import { Postgres } from './postgres.ts';

/** Copies a data folder's store into an empty PostgreSQL one, in one transaction. Returns the rows of each table. */
export async function moveStore(
  dataDir: string,
  url: string,
): Promise<{ title: string; rows: Record<string, number> }> {
  if (!existsSync(join(dataDir, STORE_FILE))) throw new UserError(`the data folder ${dataDir} has no store`, 1);
  const from = new Database(dataDir);
  try {
    const to = await Postgres.open(url);
    const moved = await copy(from, to).finally(() => to.close());
    await from.write([['INSERT OR REPLACE INTO settings VALUES (?, ?)', MOVED, JSON.stringify(moved.title)]]);
    return moved;
  } finally {
    await from.close();
  }
}

async function copy(from: Database, to: Postgres) {
  const { title } = to.connections;
  const tables = await from.all<{ name: string }>(
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
  );
  const used = [...tables.map(({ name }) => name), 'members WHERE expires_at > now()'];
  const isUsed = used.map((rows) => `EXISTS (SELECT FROM ${rows})`).join(' OR ');
  const refusal = `the store in ${title} is not empty, or a rule service is using it`;
  if ((await to.all(`SELECT WHERE ${isUsed}`)).length > 0) throw new UserError(refusal, 1);
  const identities = await to.all<{ name: string; id: string }>(
    `SELECT table_name AS name, column_name AS id FROM information_schema.columns
     WHERE table_schema = 'logbuddy' AND is_identity = 'YES'`,
  );

  const rows: Record<string, number> = {};
  function* statements(): Generator<Statement> {
    // No rule service can join meanwhile, and none has since the look above.
    yield ['LOCK members'];
    yield [`DO $$ BEGIN IF ${isUsed} THEN RAISE 'it is no longer empty'; END IF; END $$`];
    for (const { name } of tables) {
      rows[name] = 0;
      for (const row of from.rows<Record<string, Parameter | ArrayBuffer>>(`SELECT * FROM ${name}`)) {
        const values = Object.values(row).map((value) => (value instanceof ArrayBuffer ? Buffer.from(value) : value));
        yield [`INSERT INTO ${name} VALUES (${values.map(() => '?')})`, ...values];
        rows[name]++;
      }
    }
    for (const { name, id } of identities)
      yield [`SELECT setval(pg_get_serial_sequence(?, ?), max(${id})) FROM ${name}`, name, id];
  }
  await to.write(statements()).catch((error) => {
    throw new UserError(`nothing was moved: ${error.message}`, 1);
  });
  return { title, rows };
}
