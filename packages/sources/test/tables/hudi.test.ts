import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cut, folder, following, HudiWriter, logBlock, put, withIds } from './support.ts';

const COLUMNS = { id: 'long', rank: 'long' };
const DELTA = { action: 'deltacommit' };

describe.each([6, 9])('table version %i', (version) => {
  function begin(properties = {}, partition = '') {
    const root = folder();
    const table = new HudiWriter(root, COLUMNS, { version, properties, partition });
    const pairs = async (reader) => (await reader.rows()).map(({ id, rank }) => `${id}:${rank}`).sort();
    const write = (rows, time = table.begin()) => {
      table.complete(time, [table.base(time, 'g', rows)]);
      return time;
    };
    /** One write to the log of the group `g`. */
    const log = (base, blocksAt) => {
      const time = table.begin('deltacommit');
      table.complete(time, [table.log(time, 'g', base, blocksAt(time))], DELTA);
    };
    return {
      root,
      table,
      write,
      log,
      pairs,
      reader: following('HUDI', root),
      snapshot: () => pairs(following('HUDI', root)),
    };
  }

  test('an insert that rewrites a file gives only its own rows', async () => {
    const { write, reader, root } = begin();
    const rows = withIds(1, 2, 3);
    write(rows.slice(0, 1));
    expect(await reader.ids()).toEqual([1]);
    write(rows.slice(0, 2));
    write(rows);
    expect(await reader.ids()).toEqual([2, 3]);
    expect(await following('HUDI', root).ids()).toEqual([1, 2, 3]);
  });

  test('the position passes an unfinished compaction or clustering, and never an unfinished write', async () => {
    const { table, write, reader } = begin();
    table.begin('compaction');
    table.begin('replacecommit', 'CLUSTER');
    table.append([withIds(1)]);
    const slow = table.begin();
    table.base(slow, 'failed-task', withIds(9));
    table.append([withIds(3)]);
    expect(await reader.ids()).toEqual([1]);
    write(withIds(2), slow);
    const failed = table.begin('replacecommit');
    table.append([withIds(4)]);
    expect(await reader.ids()).toEqual([2, 3]);
    fs.rmSync(`${table.timeline}/${failed}.replacecommit.requested`);
    expect(await reader.ids()).toEqual([4]);
  });

  test('a write that first shows after later ones have been read is read too, once', async () => {
    const { table, write, reader } = begin();
    const unseen = () => {
      const time = table.begin();
      for (const name of fs.readdirSync(table.timeline))
        if (name.startsWith(time)) fs.rmSync(`${table.timeline}/${name}`);
      return time;
    };
    table.append([withIds(1)]);
    const inSnapshot = unseen();
    table.append([withIds(3)]);
    expect(await reader.ids()).toEqual([1, 3]);
    const later = unseen();
    table.append([withIds(5)]);
    expect(await reader.ids()).toEqual([5]);
    write(withIds(2), inSnapshot);
    table.complete(later, [table.base(later, 'h', withIds(4))]);
    table.append([withIds(6)]);
    expect([await reader.ids({ epochs: 1 }), await reader.ids(), await reader.ids()]).toEqual([[2], [4, 6], []]);
  });

  test.each(['cleaned', 'archived'])('writes that were %s meanwhile are found in the newer files', async (fate) => {
    const { table, write, reader } = begin();
    const rows = withIds(1, 2, 3);
    write(rows.slice(0, 1));
    await reader.ids();
    write(rows.slice(0, 2));
    fs.rmSync(table.lastData);
    const last = write(rows);
    if (fate === 'cleaned') put(`${table.timeline}/${last}9.clean`, '');
    else for (const name of fs.readdirSync(table.timeline)) if (name < last) fs.rmSync(`${table.timeline}/${name}`);
    expect([await reader.ids(), await reader.ids(), reader.lost()]).toEqual([[2, 3], [], []]);
  });

  test('an archived write counts, also after a savepoint and in a table that was empty', async () => {
    const { table, reader } = begin();
    await reader.ids();
    const [saved, archived] = [1, 2, 3].map((id) => table.append([withIds(id)]));
    put(`${table.timeline}/${saved}.savepoint`, '');
    put(`${table.timeline}/${version < 8 ? 'archived' : 'history'}/some`, '');
    for (const name of fs.readdirSync(table.timeline))
      if (name.startsWith(archived)) fs.rmSync(`${table.timeline}/${name}`);
    expect(await reader.ids()).toEqual([1, 2, 3]);
  });

  test.each([
    ['COMMIT_TIME_ORDERING', ['1:6', '2:4', '5:1', '6:0']],
    ['EVENT_TIME_ORDERING', ['1:7', '2:5', '4:5', '5:1', '6:0']],
  ])('log files are merged by %s', async (mode, expected) => {
    const { table, write, log, reader, pairs, snapshot } = begin({
      'record.merge.mode': mode,
      'table.precombine.field': 'rank',
    });
    const base = write([1, 2, 3, 4, 5].map((id) => ({ id, rank: 5 })));
    await reader.ids();
    log(base, (time) => [
      table.avroBlock(time, [
        { id: 1, rank: 7 },
        { id: 2, rank: 4 },
      ]),
      table.deleteBlock(time, { 3: 5, 4: 4, 5: 0 }),
    ]);
    log(base, (time) => [
      table.parquetBlock(time, [
        { id: 1, rank: 6 },
        { id: 5, rank: 1 },
        { id: 6, rank: 0 },
      ]),
    ]);
    expect(await snapshot()).toEqual(expected);
    expect(await pairs(reader)).toEqual(['1:6', '1:7', '2:4', '5:1', '6:0']);
  });

  test('what a failed writer left in a log is passed over, and damage to what was committed is named', async () => {
    const { table, write, log, snapshot } = begin();
    const base = write([{ id: 1, rank: 1 }]);
    const failed = table.begin('deltacommit');
    fs.rmSync(`${table.timeline}/${failed}.deltacommit.requested`);
    const block = table.avroBlock(failed, [{ id: 1, rank: 9 }]);
    table.log(failed, 'g', base, [
      block,
      block.subarray(0, 90),
      logBlock(0, { 0: `${failed}1`, 1: failed }),
      block.subarray(0, 3),
    ]);
    log(base, (time) => [table.avroBlock(time, [{ id: 2, rank: 2 }])]);
    expect(await snapshot()).toEqual(['1:1', '2:2']);
    for (const length of [undefined, 0]) {
      cut(table.lastData, length);
      await expect(snapshot()).rejects.toThrow(`${table.lastData} is damaged`);
    }
    fs.rmSync(table.lastData);
    await expect(snapshot()).rejects.toThrow(`${table.lastData} is missing`);
  });

  test('a compaction adds nothing, and takes the place of the logs before it', async () => {
    const { table, write, log, reader, snapshot } = begin();
    const base = write([{ id: 1, rank: 1 }]);
    log(base, (time) => [table.avroBlock(time, [{ id: 1, rank: 2 }])]);
    await reader.ids();
    const old = table.lastData;
    const time = table.begin('compaction');
    log(time, (later) => [table.avroBlock(later, [{ id: 2, rank: 2 }])]);
    expect(await snapshot()).toEqual(['1:2', '2:2']);
    table.complete(time, [table.base(time, 'g', [{ id: 1, rank: 2 }])], { operationType: 'COMPACT' });
    fs.rmSync(old);
    expect([await snapshot(), await reader.ids()]).toEqual([['1:2', '2:2'], [2]]);
  });

  test('a log file that ends between two blocks of one write is named', async () => {
    const { table, write, log, reader, snapshot } = begin();
    const base = write(withIds(1));
    await reader.ids();
    log(base, (time) => [table.avroBlock(time, withIds(2)), table.avroBlock(time, withIds(3))]);
    cut(table.lastData);
    await expect(reader.ids()).rejects.toThrow(`${table.lastData} is damaged`);
    await expect(snapshot()).rejects.toThrow(`${table.lastData} is damaged`);
  });

  test('half-written properties and a new name repeat nothing', async () => {
    const { root, table, reader } = begin();
    table.append([withIds(1)]);
    await reader.ids();
    table.append([withIds(2)]);
    put(`${root}/.hoodie/hoodie.properties`, `hoodie.table.version=${version}\n`);
    expect(await reader.ids()).toEqual([]);
    fs.appendFileSync(`${root}/.hoodie/hoodie.properties`, 'hoodie.table.name=renamed\n');
    expect([await reader.ids(), await reader.ids()]).toEqual([[2], []]);
  });

  test('a snapshot whose files are cleaned before it is done reports the loss and goes on', async () => {
    const { table, write, reader } = begin();
    write(withIds(1));
    const rows = withIds(2, 3);
    table.append([rows.slice(0, 1)]);
    while (reader.total('read') === 0) await reader.ids({ epochs: 2, step: 100 });
    fs.rmSync(table.lastData);
    const time = table.begin();
    table.complete(time, [table.base(time, table.groups[0], rows)]);
    put(`${table.timeline}/${time}9.clean`, '');
    expect([await reader.ids(), reader.lost().length]).toEqual([[3], 1]);
  });

  test('partition columns that the files leave out come from the folders', async () => {
    const { write, reader } = begin({ 'table.partition.fields': 'zone\\:SIMPLE,app' }, 'zone=eu/app=shop');
    write(withIds(1));
    expect(await reader.rows()).toMatchObject([{ id: 1, zone: 'eu', app: 'shop' }]);
  });

  test.each([
    [{ 'table.version': 5 }, {}, 'Hudi table version 5'],
    [{ 'table.version': 10 }, {}, 'Hudi table version 10'],
    [{ 'table.base.file.format': 'ORC' }, {}, 'ORC base files'],
    [{ 'populate.meta.fields': false }, {}, 'hoodie.populate.meta.fields=false'],
    [{ 'compaction.payload.class': 'com.example.SumPayload' }, {}, 'the merge mode SumPayload'],
    [{}, { 7: 'true' }, 'partial updates'],
  ])('%j with block headers %j is refused by name', async (properties, headers, feature) => {
    const { table, write, log, snapshot } = begin(properties);
    log(write(withIds(1)), (time) => [table.avroBlock(time, withIds(1), headers)]);
    await expect(snapshot()).rejects.toThrow(`uses ${feature},`);
  });
});
