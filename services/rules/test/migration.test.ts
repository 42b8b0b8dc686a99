import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Connection from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { STORE_FILE } from '../src/store/database.ts';
import { MIGRATIONS } from '../src/store/migrations.ts';
import { cleared, Rig, raised, SECOND, START, webhook } from './delivery-rig.ts';

test('what was firing in format version 1 is an incident: it is released, escalates and resolves', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'logbuddy-version-1-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const [loud, silenced] = [raised('loud'), raised('silenced')];
  const old = new Connection(join(dir, STORE_FILE));
  old.exec(`PRAGMA application_id = ${0x4c424459}; ${MIGRATIONS[0]}; PRAGMA user_version = 1;
    INSERT INTO kinds VALUES (1, 's', 'a', 'firing', 'error')`);
  for (const [i, message] of [loud, silenced].entries()) {
    old.exec(`INSERT INTO notifications VALUES (${i + 1}, '${message.id}', 1, 0, ${START}, ${i}, '["out"]', '${JSON.stringify(message)}');
      INSERT INTO firing VALUES ('${message.key}', ${i + 1}, ${i}, 1, 0)`);
  }
  old.close();

  const alerts = { a: { alertEndpoints: 'out', escalate: [{ afterMillis: '5s', endpoints: 'second' }] } };
  const rig = await Rig.start({ out: webhook(), second: webhook() }, { alerts }, dir);
  await rig.respond('acknowledge', silenced.id);
  await rig.pass(10 * SECOND);
  expect(await rig.incidents()).toMatchObject([
    { id: loud.id, state: 'firing', endpoints: ['out', 'second'], openedAt: new Date(START).toISOString() },
    { id: silenced.id, state: 'acknowledged', endpoints: ['out'] },
  ]);
  const resolve = cleared('loud');
  await rig.commit([resolve]);
  expect(rig.got()).toEqual([silenced, resolve]);
  expect(rig.got('second')).toMatchObject([loud, resolve]);
});
