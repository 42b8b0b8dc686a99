import { expect, test } from 'vitest';
import { inBatches } from '../src/store/sql-rows.ts';
import { range } from './delivery-rig.ts';

const adding = inBatches('?', (rows) => `INSERT ${rows}`);

test('neighbours with the same shared values go into one statement, and all rows keep their order', () => {
  const rows = range(100).map((i) => [[i === 33 ? 'b' : 'a'], [i]]);
  const statements = [...adding(rows)];
  expect(statements.map(([sql]) => sql.split('?').length - 1)).toEqual([32, 1, 1, 32, 32, 1, 1]);
  expect(statements.flatMap(([, shared, ...own]) => own.map((value) => [[shared], [value]]))).toEqual(rows);
});

test('no row is made before the statement that needs it', () => {
  let made = 0;
  function* rows() {
    while (made < 1000) yield [[], [made++]];
  }
  adding(rows()).next();
  expect(made).toBe(32);
});
