import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { DeltaTable } from '../../src/tables/delta/table.ts';
import { TableSource } from '../../src/tables/source.ts';
import { localStorage } from '../../src/tables/storage/local.ts';
import { cut, DeltaWriter, deltaSchema, folder, following, IDS, put, withIds } from './support.ts';

function begin(columns = IDS, settings = {}) {
  const root = folder();
  return { root, table: new DeltaWriter(root, columns, settings), reader: following('DELTA', root) };
}

test.each(['classic', 'parts', 'parquet', 'json'])('a %s checkpoint stands for the commits before it', async (kind) => {
  const { root, table, reader } = begin();
  table.append([withIds(1)]);
  table.rewrite(withIds(2));
  table.append([withIds(3)]);
  const part = table.checkpoint(kind);
  table.append([withIds(4)]);
  const mend = cut(part);
  expect(await following('DELTA', root).ids()).toEqual([2, 3, 4]);
  for (const version of [0, 1, 2]) fs.rmSync(table.logFile(version));
  await expect(reader.ids()).rejects.toThrow(`${part} is damaged`);
  mend();
  expect(await reader.ids()).toEqual([2, 3, 4]);
});

test('partition columns have their types', async () => {
  const types = { s: 'string', n: 'long', b: 'boolean', d: 'decimal(38,2)', t: 'timestamp', none: 'integer' };
  const { table, reader } = begin({ ...IDS, ...types }, { partitionColumns: Object.keys(types) });
  const partitionValues = { s: 'a=b', n: '-7', b: 'true', d: '1.50', t: '2026-03-01 10:00:00', none: null };
  table.append([withIds(1)], { columns: IDS, partitionValues });
  expect(await reader.rows()).toEqual([
    { id: 1, s: 'a=b', n: -7, b: true, d: 1.5, t: '2026-03-01T10:00:00', none: null },
  ]);
});

test.each(['name', 'id'])('columns are mapped by %s, at any depth', async (mode) => {
  const ids = { part: 1, list: 2, inner: 3, added: 4 };
  const metadata = (name) => ({
    'delta.columnMapping.physicalName': `col-${name}`,
    'delta.columnMapping.id': ids[name],
  });
  const { table, reader } = begin(IDS, {
    protocol: { minReaderVersion: 2 },
    schemaString: JSON.stringify(deltaSchema({ part: 'string', list: [{ inner: 'long' }], added: 'long' }, metadata)),
    partitionColumns: ['part'],
    configuration: { 'delta.columnMapping.mode': mode },
  });
  const [list, inner] = mode === 'name' ? ['col-list', 'col-inner'] : ['x', 'y'];
  table.append([[{ [list]: [{ [inner]: 5, dropped: 6 }], added: 7 }]], {
    columns: { [list]: [{ [inner]: 'long', dropped: 'long' }], added: 'long' },
    ids: { x: 2, y: 3, added: 8, dropped: 9 },
    partitionValues: { 'col-part': 'p' },
  });
  expect(await reader.rows()).toEqual([{ part: 'p', list: [{ inner: 5 }], added: null }]);
});

test('a deletion vector in the log is applied to a snapshot, and its commit repeats nothing', async () => {
  const { root, table, reader } = begin();
  const all = Array.from({ length: 30 }, (_, id) => id);
  table.append([withIds(...all)]);
  await reader.ids();
  const [add] = table.adds;
  // The example in Delta's protocol.
  const pathOrInlineDv = 'wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L';
  table.commit([
    { add: { ...add, deletionVector: { storageType: 'i', pathOrInlineDv, sizeInBytes: 40, cardinality: 6 } } },
    { remove: add },
  ]);
  expect(await reader.ids()).toEqual([]);
  expect(await following('DELTA', root).ids()).toEqual(all.filter((id) => ![3, 4, 7, 11, 18, 29].includes(id)));
});

test('a deletion vector in a file may hold runs, bitmaps and lists, and is checked', async () => {
  const { root, table, reader } = begin();
  const words = (...numbers) => Buffer.from(new Uint16Array(numbers).buffer);
  const vector = Buffer.concat([
    Buffer.from(new Uint32Array([1681511377, 1, 0, 0]).buffer),
    ...[words(12347, 2), Buffer.from([1]), words(0, 65_533, 1, 65_534, 2, 1)],
    ...[words(2, 0, 4, 7, 65_528), Buffer.alloc(8192, 255).fill(0xfd, 0, 1), words(0, 2)],
  ]);
  const bigEndian = (number) => Buffer.from(new Uint32Array([number]).buffer).reverse();
  const framed = Buffer.concat([Buffer.from([1]), bigEndian(vector.length), vector, bigEndian(crc32(vector))]);
  const file = `${root}/ab/deletion_vector_00000000-0000-0000-0000-000000000001.bin`;
  const deletionVector = {
    storageType: 'u',
    pathOrInlineDv: `ab${'1'.padStart(20, '0')}`,
    offset: 1,
    sizeInBytes: vector.length,
    cardinality: 131_071,
  };
  table.commit([{ add: { ...table.file(Array.from({ length: 131_075 }, (_, id) => ({ id }))), deletionVector } }]);
  await expect(reader.ids()).rejects.toThrow(`${file} is missing`);
  put(file, Buffer.from(framed).fill(0, 100, 101));
  await expect(reader.ids()).rejects.toThrow(`${file} is damaged`);
  put(file, framed);
  expect(await reader.ids()).toEqual([5, 6, 65_537, 131_073]);
});

test("a merge's inserted rows are told apart by the change data feed, and a restore repeats nothing", async () => {
  const { table, reader } = begin();
  table.append([withIds(1)]);
  await reader.ids();
  const [add] = table.adds;
  const changes = [
    { id: 1, _change_type: 'delete' },
    { id: 2, _change_type: 'insert' },
  ];
  const cdc = table.file(changes, { columns: { ...IDS, _change_type: 'string' } });
  table.commit([{ remove: add }, { add: table.file(withIds(2)) }, { cdc }], 'MERGE');
  table.commit([{ add }], 'RESTORE');
  expect(await reader.rows()).toEqual([{ id: 2 }]);
  expect(reader.total('skippedCommits')).toBe(1);
});

test('startingVersion names the first commit, which need not exist yet', async () => {
  const { root, table } = begin();
  const reader = following('DELTA', root, { startingVersion: '2' });
  expect(await reader.ids()).toEqual([]);
  for (const id of [1, 2, 3]) table.append([withIds(id)]);
  expect(await reader.ids()).toEqual([2, 3]);
});

test('commits that were cleaned from the log are reported as lost, or fail the source', async () => {
  const { root, table, reader } = begin();
  await reader.ids();
  for (const id of [1, 2, 3]) table.append([withIds(id)]);
  table.checkpoint('classic');
  table.append([withIds(4)]);
  for (const version of [0, 1, 2]) fs.rmSync(table.logFile(version));
  const strict = Object.assign(following('DELTA', root, { failOnDataLoss: true }), { positions: reader.positions });
  await expect(strict.ids()).rejects.toThrow('failOnDataLoss');
  expect(await reader.ids()).toEqual([3, 4]);
  expect(reader.lost()).toEqual([`version 1 of ${root} has been cleaned from its log`]);
});

test('a commit that is damaged or missing in the middle of the log is named', async () => {
  const { table, reader } = begin();
  await reader.ids();
  for (const id of [1, 2]) table.append([withIds(id)]);
  cut(table.logFile(1));
  await expect(reader.ids()).rejects.toThrow(`${table.logFile(1)} is damaged`);
  fs.rmSync(table.logFile(1));
  await expect(reader.ids()).rejects.toThrow(`${table.logFile(1)} is missing`);
});

test('a commit that stays half written makes the source unhealthy', async () => {
  const { root, table, reader } = begin();
  await reader.ids();
  table.append([withIds(1)]);
  cut(table.lastCommit);
  let now = 0;
  const source = new TableSource(new DeltaTable(localStorage, root), localStorage, { pollMillis: 0, now: () => now });
  await source.seek(new Map([['table', reader.positions.table.at]]));
  expect((await source.poll()).error).toBeUndefined();
  now += 600_000;
  expect((await source.poll()).error).toBe(`${table.lastCommit} is half written`);
});

test.each([
  [[{ protocol: { minReaderVersion: 4 } }], 'Delta reader version 4'],
  [
    [{ protocol: { minReaderVersion: 3, readerFeatures: ['v2Checkpoint', 'catalogManaged'] } }],
    'the Delta feature catalogManaged,',
  ],
  [[{ add: { path: 's3://bucket/other.parquet' } }], 'a file in another store'],
])('a commit that needs what is not implemented is refused: %j', async (actions, feature) => {
  const { table, reader } = begin();
  await reader.ids();
  table.commit(actions);
  await expect(reader.ids()).rejects.toThrow(`uses ${feature}`);
});

const cutToLines = (file, count) => cut(file, fs.readFileSync(file, 'latin1').split('\n', count).join('\n').length + 1);

test.each(['snapshot', 'commit'])('the rest of a %s that ended at a line end is read when it comes', async (kind) => {
  const { table, reader } = begin();
  if (kind === 'commit') await reader.ids();
  table.append([withIds(1), withIds(2), withIds(3)]);
  let mend = cutToLines(table.lastCommit, 2);
  expect(await reader.ids()).toEqual([1]);
  mend();
  mend = cutToLines(table.lastCommit, 3);
  // The same process goes on from here, and a new one from the step before.
  const source = new TableSource(new DeltaTable(localStorage, table.root), localStorage, { finite: true });
  expect(await reader.ids({ source })).toEqual([2]);
  mend();
  table.append([withIds(4)]);
  expect([await reader.ids({ source }), await reader.ids(), reader.lost()]).toEqual([[3, 4], [], []]);
});

test('an append that has fewer files and rows than it says is waited for, and then named', async () => {
  const { table, reader } = begin();
  const append = (ids, numFiles) =>
    table.commit(
      ids.map((id) => ({ add: { ...table.file(withIds(id)), stats: '{"numRecords":1}' } })),
      'WRITE',
      { isBlindAppend: true, operationMetrics: { numFiles, numOutputRows: `${ids.length}` } },
    );
  // An empty file is counted, and not added.
  append([1], '2');
  append([2, 3], '2');
  const mend = cutToLines(table.lastCommit, 2);
  expect(await reader.ids()).toEqual([1]);
  append([4], '1');
  await expect(reader.ids()).rejects.toThrow(`${table.logFile(2)} is damaged`);
  mend();
  expect(await reader.ids()).toEqual([2, 3, 4]);
});

test('a log that loses its newest commits repeats nothing, and those that take their place are read', async () => {
  const { table, reader } = begin();
  for (const id of [1, 2, 3]) table.append([withIds(id)]);
  await reader.ids();
  for (const version of [2, 3]) fs.rmSync(table.logFile(version));
  await expect(reader.ids()).rejects.toThrow(`${table.logFile(2)} is missing`);
  table.version = 1;
  for (const id of [4, 5, 6]) table.append([withIds(id)]);
  expect([await reader.ids(), await reader.ids()]).toEqual([[4, 5, 6], []]);
});

test('an update whose removals are not written yet repeats nothing, and is counted once', async () => {
  const { table, reader } = begin();
  table.append([withIds(1)]);
  await reader.ids();
  table.commit([{ add: table.file(withIds(1)) }, { remove: table.adds[0] }], 'UPDATE');
  const mend = cutToLines(table.lastCommit, 2);
  expect(await reader.ids()).toEqual([]);
  mend();
  expect([await reader.ids(), reader.total('skippedCommits')]).toEqual([[], 1]);
});
