// What all three formats do alike.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PLATFORMS } from '../../src/index.ts';
import { cut, folder, following, IDS, T0, tableJob, WRITERS, withIds } from './support.ts';

const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);

describe.each(Object.keys(WRITERS))('%s', (platform) => {
  function begin(options, columns = IDS) {
    const root = folder();
    return { root, table: new WRITERS[platform](root, columns), reader: following(platform, root, options) };
  }

  test('gives the snapshot, then each later row once, and nothing for a compaction', async () => {
    const { table, reader } = begin();
    const rows = withIds(1, 2, 3, 4, 5);
    table.append([rows.slice(0, 1), rows.slice(1, 2)]);
    table.compact(rows.slice(0, 2));
    expect(await reader.ids()).toEqual([1, 2]);
    table.append([rows.slice(2, 4)]);
    table.compact(rows.slice(0, 4));
    table.append([[], rows.slice(4)]);
    expect(await reader.ids()).toEqual([3, 4, 5]);
    expect(await reader.ids()).toEqual([]);
    expect([reader.total('read'), reader.total('skippedCommits'), reader.poll.lag]).toEqual([5, 0, 0]);
  });

  test('gives every commit to a table that was empty', async () => {
    const { table, reader } = begin();
    expect(await reader.ids()).toEqual([]);
    table.append([withIds(1)]);
    table.append([withIds(2)]);
    expect(await reader.ids()).toEqual([1, 2]);
  });

  test('starts at the end with latest, but at the beginning of a table that appears later', async () => {
    const { table, reader } = begin({ startingOffsets: 'latest' });
    table.append([withIds(1)]);
    expect(await reader.ids()).toEqual([]);
    table.append([withIds(2)]);
    expect(await reader.ids()).toEqual([2]);

    const root = `${folder()}/later`;
    const early = following(platform, root, { startingOffsets: 'latest' });
    expect(await early.ids()).toEqual([]);
    expect(early.poll.waiting).toMatch(`table at ${root}`);
    new WRITERS[platform](root, IDS).append([withIds(3)]);
    expect(await early.ids()).toEqual([3]);
  });

  test('waits for a half-written commit, in a snapshot and after one', async () => {
    const { table, reader } = begin();
    table.append([withIds(1)]);
    for (const [id, length] of [
      [2, undefined],
      [3, 0],
    ]) {
      table.append([withIds(id)]);
      const mend = cut(table.lastCommit, length);
      expect(await reader.ids()).toEqual(id === 2 ? [1] : []);
      expect(reader.poll).toMatchObject({ lag: 0, unfinished: ['table'], error: undefined });
      mend();
      expect(await reader.ids()).toEqual([id]);
    }
  });

  test.each([
    ['missing', (file) => fs.rmSync(file), 'is missing'],
    ['cut short', cut, 'is damaged'],
    ['overwritten', (file) => fs.writeFileSync(file, fs.readFileSync(file).fill(255, 4, 400)), 'is damaged'],
  ])('names a data file that is %s, and skips no row', async (_, harm, verdict) => {
    const { table, reader } = begin();
    expect(await reader.ids()).toEqual([]);
    table.append([withIds(1), withIds(...range(2, 300))]);
    const whole = fs.readFileSync(table.lastData);
    harm(table.lastData);
    await expect(reader.ids()).rejects.toThrow(`${table.lastData} ${verdict}`);
    await expect(reader.ids()).rejects.toThrow(table.lastData);
    fs.writeFileSync(table.lastData, whole);
    await reader.ids();
    const ids = reader.epochs.flatMap(({ entries }) => entries.map(({ values }) => JSON.parse(values[0]).id));
    expect(ids).toEqual(range(1, 300));
  });

  test('goes on in the middle of a snapshot under a new plan, however the table has grown', async () => {
    const { table, reader } = begin({}, { id: 'long', ts: 'timestamp', level: 'string' });
    const rows = range(0, 3000).map((id) => ({ id, ts: T0 + id, level: id % 10 ? 'INFO' : 'ERROR' }));
    table.append([rows.slice(1000, 2000), rows.slice(0, 1000)], { rowGroupSize: 300 });
    const jobs = [
      tableJob({ fields: ['id', 'plainText'] }),
      tableJob({ fields: ['id', 'level'], checks: [{ level: 'ERROR' }] }),
    ];
    for (let turn = 0; !reader.ended; turn++) {
      const from = reader.total('read');
      const entries = await reader.entries(jobs[turn % 2], { epochs: 1 + (turn % 3), step: 50 });
      const expected = range(from, reader.total('read')).filter((id) => turn % 2 === 0 || id % 10 === 0);
      expect(entries.map(({ values }) => Number(values[0]))).toEqual(expected);
      if (turn !== 3) continue;
      expect(reader.total('read')).toBeLessThan(2000);
      table.append([rows.slice(2000)]);
      table.compact(rows);
    }
    expect(reader.total('read')).toBe(3000);
  });

  test('reads the snapshot of another table that takes its place', async () => {
    const { root, table, reader } = begin();
    for (const id of [1, 2, 3]) table.append([withIds(id)]);
    await reader.ids();
    fs.rmSync(root, { recursive: true });
    await expect(reader.ids()).rejects.toThrow(`table at ${root}`);
    new WRITERS[platform](root, IDS, platform === 'HUDI' ? { properties: { 'table.name': 'other' } } : {}).append([
      withIds(4),
    ]);
    expect(await reader.ids()).toEqual([4]);
  });

  test('takes a folder or a bucket, and refuses by name an option that would change what is read', () => {
    const prepared = (location, options = {}) => {
      const info = { platform, location, options };
      const faults = PLATFORMS[platform].prepare(info, '/config');
      return faults.map(({ message }) => message).join() || info.location;
    };
    expect(prepared('logs/')).toBe('/config/logs');
    expect(prepared(undefined, { path: 's3a://bucket/logs/', maxFilesPerTrigger: '5' })).toBe('s3://bucket/logs');
    expect(prepared('file:///logs', { path: '/logs', ignoreMissingFiles: 'False' })).toBe('/logs');
    expect(prepared('gs://bucket/logs')).toMatch('a local folder or s3://');
    expect(prepared('a', { path: 'b' })).toMatch('differ');
    expect(prepared()).toMatch("needs the table's folder");
    expect(prepared('a', { ignoreCorruptFiles: true })).toMatch('ignoreCorruptFiles is not supported');
  });
});

test.each(['DELTA', 'ICEBERG'])('%s skips and counts a commit that rewrites rows, and goes on', async (platform) => {
  const root = folder();
  const [table, reader] = [new WRITERS[platform](root, IDS), following(platform, root)];
  table.append([withIds(1, 2)]);
  await reader.ids();
  table.rewrite(withIds(1, 3));
  table.append([withIds(4)]);
  expect(await reader.ids()).toEqual([4]);
  expect(reader.total('skippedCommits')).toBe(1);
  expect(reader.epochs.flatMap(({ examples }) => examples.skippedCommits ?? [])).toEqual([
    expect.stringMatching(/\((UPDATE|overwrite)\) deleted or rewrote rows/),
  ]);
  expect(await following(platform, root).ids()).toEqual([1, 3, 4]);
});

test.each(['DELTA', 'ICEBERG'])('%s reports a missing file as lost once the table has dropped it', async (platform) => {
  const root = folder();
  const [table, reader] = [new WRITERS[platform](root, IDS), following(platform, root)];
  await reader.ids();
  table.append([withIds(1), withIds(2)]);
  const gone = table.lastData;
  fs.rmSync(gone);
  table.append([withIds(3)]);
  await expect(reader.ids()).rejects.toThrow(`${gone} is missing`);
  table.compact(withIds(1, 2, 3));
  const strict = Object.assign(following(platform, root, { failOnDataLoss: true }), { positions: reader.positions });
  await expect(strict.ids()).rejects.toThrow('failOnDataLoss');
  await reader.ids();
  const ids = reader.epochs.flatMap(({ entries }) => entries.map(({ values }) => JSON.parse(values[0]).id));
  expect([ids, reader.lost()]).toEqual([[1, 3], [`${gone} was cleaned from the table unread`]]);
  expect(reader.total('skippedCommits')).toBe(0);
});
