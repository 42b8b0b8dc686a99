import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { PLATFORMS } from '../../src/index.ts';
import { cut, folder, following, IcebergWriter, IDS, put, withIds } from './support.ts';

function begin(columns = IDS, settings = {}) {
  const root = folder();
  return { root, table: new IcebergWriter(root, columns, settings), reader: following('ICEBERG', root) };
}

test.each([{ format: 1 }, { format: 2, catalog: true }])('a table of %j is followed', async (settings) => {
  const { table, reader } = begin(IDS, settings);
  table.append([withIds(1)]);
  expect(await reader.ids()).toEqual([1]);
  for (let id = 2; id < 12; id++) table.append([withIds(id)]);
  put(table.lastCommit.replace('.metadata', '.gz.metadata'), gzipSync(fs.readFileSync(table.lastCommit)));
  fs.rmSync(table.lastCommit);
  expect(await reader.ids()).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
});

test('columns are found by id through renames, drops and additions', async () => {
  const { table, reader } = begin({ a: 'integer', gone: 'string', s: { x: 'string' } });
  table.append([[{ a: 1, gone: 'old', s: { x: 'y' } }]]);
  Object.assign(table.ids, { b: table.ids.a, z: table.ids.x, gone: 50 });
  table.evolve({ s: { z: 'string' }, b: 'long', gone: 'string' });
  expect(await reader.rows()).toEqual([{ s: { z: 'y' }, b: 1, gone: null }]);
});

test('an imported file is read through the name mapping and its partition', async () => {
  const properties = { 'schema.name-mapping.default': JSON.stringify([{ 'field-id': 1, names: ['legacy'] }]) };
  const { table, reader } = begin({ id: 'long', day: 'date' }, { properties });
  table.append([[{ legacy: 7 }]], { columns: { legacy: 'long' }, ids: {}, day: 20_513 });
  expect(await reader.rows()).toEqual([{ id: 7, day: '2026-03-01' }]);
});

test('deletes apply to older files of their partition', async () => {
  const { root, table } = begin({ id: 'long', user: { name: 'string' }, day: 'date' });
  const snapshot = async () => (await following('ICEBERG', root).ids()).sort();
  const equal = (rows, day, columns = IDS, id = table.ids.id) =>
    table.file(rows, { columns, content: 2, equality_ids: [id], day });
  const named = (...ids) => ids.map((id) => ({ id, user: id === 4 ? null : { name: `n${id}` } }));
  const first = table.file(named(1, 2, 3, 4), { day: 1 });
  const positions = [
    { file_path: first.file_path, pos: 0 },
    { file_path: 'another', pos: 1 },
  ];
  const byPosition = table.file(positions, { columns: { file_path: 'string', pos: 'long' }, content: 1, day: 1 });
  table.commit('overwrite', [first, table.file(named(5, 6, 7), { day: 2 }), byPosition, equal(withIds(2), 1)]);
  expect(await snapshot()).toEqual([2, 3, 4, 5, 6, 7]);
  table.commit('delete', [equal(withIds(3, 5), 1)]);
  expect(await snapshot()).toEqual([2, 4, 5, 6, 7]);
  const byName = equal(
    [{ user: { name: 'n6' } }, { user: { name: null } }],
    undefined,
    { user: { name: 'string' } },
    table.ids.name,
  );
  table.commit('delete', [byName], { spec: 1 });
  table.append([named(3)], { day: 1 });
  table.evolve({ id: 'long', day: 'date' });
  expect(await snapshot()).toEqual([2, 3, 5, 7]);
});

test('an overwrite that deletes nothing is an append', async () => {
  const { table, reader } = begin();
  await reader.ids();
  table.commit('overwrite', [table.file(withIds(1))]);
  table.commit('overwrite', [table.file(withIds(1)), table.file(withIds(1), { content: 2, equality_ids: [1] })]);
  expect([await reader.ids(), reader.total('skippedCommits')]).toEqual([[1], 1]);
});

test('stream-from-timestamp starts at the first snapshot from then', async () => {
  const { root, table } = begin();
  const reader = following('ICEBERG', root, { 'stream-from-timestamp': 2000 });
  table.append([withIds(1)]);
  expect(await reader.ids()).toEqual([]);
  for (const id of [2, 3]) table.append([withIds(id)]);
  expect(await reader.ids()).toEqual([2, 3]);
});

test('a rollback repeats nothing, and only snapshots that expired unread are lost', async () => {
  const { table, reader } = begin();
  const first = table.append([withIds(1)]);
  table.append([withIds(2)]);
  await reader.ids();
  table.metadata['current-snapshot-id'] = first;
  table.save();
  expect(await reader.ids()).toEqual([]);
  table.append([withIds(3)]);
  expect(await reader.ids()).toEqual([3]);
  for (const added of [[4], [5, 6]]) {
    expect(reader.lost()).toEqual([]);
    for (const id of added) table.append([withIds(id)]);
    table.metadata.snapshots = table.metadata.snapshots.slice(-1);
    table.save();
    expect(await reader.ids()).toEqual(added.slice(-1));
  }
  expect(reader.lost()).toEqual([expect.stringMatching('expired before they were read')]);
});

test('of two metadata files with one number, neither is read until one goes', async () => {
  const { table, reader } = begin(IDS, { catalog: true });
  await reader.ids();
  table.append([withIds(1)]);
  const rival = put(table.lastCommit.replace(/-[^/]*$/, '-rival.metadata.json'), fs.readFileSync(table.lastCommit));
  expect(await reader.ids()).toEqual([]);
  fs.rmSync(rival);
  expect(await reader.ids()).toEqual([1]);
});

test.each([0, 3])(
  "a table that Nessie's catalog writes is refused by name, after %i numbered commits",
  async (count) => {
    const { table, reader } = begin(IDS, { catalog: true });
    for (let id = 0; id < count; id++) table.append([withIds(id)]);
    await reader.ids();
    for (const id of [8, 9]) {
      table.version = -1;
      table.append([withIds(id)]);
    }
    await expect(reader.ids()).rejects.toThrow("all numbered 00000, as Nessie's catalog writes them");
  },
);

test('an idle table wakes its reader when the next check is due, and that check finds the commit', async () => {
  const { root, table } = begin();
  const bell = { wake: () => {} };
  const info = { platform: 'ICEBERG', location: root, options: { pollMillis: 60 } };
  const source = await PLATFORMS.ICEBERG.open(info, { finite: false, wake: () => bell.wake() });
  onTestFinished(() => source.close());
  await source.seek(new Map());
  while ((await source.poll()).parts.length > 0) await source.read();
  table.append([withIds(1)]);
  await new Promise((resolve) => (bell.wake = resolve));
  expect((await source.poll()).parts).toEqual(['table']);
});

test('a manifest or its list is named wherever it is cut', async () => {
  const { table, reader } = begin();
  table.append([withIds(1)]);
  table.append([withIds(2), withIds(3)]);
  for (const file of [table.lastManifest, table.lastAvro]) {
    const whole = fs.readFileSync(file);
    const afterHeader = whole.indexOf(Buffer.alloc(16, 7)) + 16;
    for (const length of [0, 100, afterHeader, whole.length - 1]) {
      const mend = cut(file, length);
      await expect(reader.ids()).rejects.toThrow(`${file} is damaged`);
      mend();
    }
  }
  expect(await reader.ids()).toEqual([1, 2, 3]);
});

test('a later format, and files that are not Parquet, are refused by name', async () => {
  await expect(begin(IDS, { format: 3 }).reader.ids()).rejects.toThrow('uses Iceberg format version 3');
  const { table, reader } = begin();
  table.commit('append', [{ ...table.file(withIds(1)), file_format: 'ORC' }]);
  await expect(reader.ids()).rejects.toThrow('uses the ORC file format');
});

test('a manifest list that ends between two blocks is named, and wrong totals alone are no damage', async () => {
  const { table, reader } = begin();
  for (const id of [1, 2, 3]) table.append([withIds(id)]);
  const sync = Buffer.alloc(16, 7);
  const mend = cut(table.lastAvro, fs.readFileSync(table.lastAvro).lastIndexOf(sync, -17) + 16);
  await expect(reader.ids()).rejects.toThrow(`${table.lastAvro} is damaged`);
  mend();
  table.metadata.snapshots.at(-1).summary['total-data-files'] = '9';
  table.save();
  expect(await reader.ids()).toEqual([1, 2, 3]);
});

test.each([0, 1])('an overwrite is skipped whichever snapshot its deletions name (new status %i)', async (status) => {
  const { table, reader } = begin();
  const first = table.append([withIds(1, 2)]);
  await reader.ids();
  const mark = (entry) => (entry.status === 2 ? { ...entry, snapshot_id: first } : { ...entry, status });
  table.commit('overwrite', [table.file(withIds(1))], { replacing: true, mark });
  expect([await reader.ids(), reader.total('skippedCommits')]).toEqual([[], 1]);
});

test('a table that is made among the files of a dropped one is followed', async () => {
  const { root, table: dropped, reader } = begin(IDS, { catalog: true });
  for (const id of [1, 2, 3]) dropped.append([withIds(id)]);
  await reader.ids();
  const table = new IcebergWriter(root, IDS, { catalog: true });
  for (const id of [4, 5, 6, 7, 8]) {
    table.append([withIds(id)]);
    const mend = cut(table.lastCommit);
    expect(await reader.ids()).toEqual([]);
    mend();
    expect(await reader.ids()).toEqual([id]);
  }
});
