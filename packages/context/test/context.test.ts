import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Bell } from '@logbuddy/base';
import { alertFaults, Engine, planOf, Replay } from '@logbuddy/engine';
import { withDefaults } from '@logbuddy/parse';
import { contextOf, contextRequestOf, ORIGIN } from '@logbuddy/protocol';
import { openFiles } from '@logbuddy/sources';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { feed, loaded, spec, T0 } from '../../engine/test/support.ts';
import { Reader } from '../../reader/src/index.ts';
import { findLive, KeptChunks, plainFilesOf, withContext } from '../src/index.ts';

const JSON_LINES = withDefaults({ logType: 'JSON' });
const BOOM = { check: { field: 'plainText', contains: ['boom'] } };
const range = (length) => Array.from({ length }, (_, i) => i);
const text = (rows) => `${rows.join('\n')}\n`;
const json = (seconds, fields) => JSON.stringify({ time: new Date(T0 + 1000 * seconds).toISOString(), ...fields });

function write(content) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'logbuddy-context-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(join(folder, 'app.log'), content);
  return join(folder, 'app.log');
}

/** The firings on a file, with its log in both forms: as a file, and as kept chunks. */
async function fire(
  path,
  context,
  { logFormat = JSON_LINES, batchBytes = 4096, keptBytes = 1 << 24, alert = {} } = {},
) {
  const engineSpec = spec({ a: { requiredRules: [BOOM], context, ...alert } });
  const job = { logFormat, maxOutOfOrderMillis: 2000, schedule: { intervalsMillis: [] }, plan: planOf(engineSpec) };
  const [source, chunks] = [await openFiles([path], { finite: true, wake() {} }), new KeptChunks(keptBytes)];
  const read = source.read;
  source.read = async (part, most) => {
    const chunk = await read(part, most);
    if (chunk?.bytes.length) chunks.add(part, chunk);
    return chunk;
  };
  const reader = await Reader.open(source, job as never, {}, { finite: true, bell: new Bell(), batchBytes });
  const [replay, firings, { signal }] = [new Replay(engineSpec), [], new AbortController()];
  for (let epoch = await reader.next(signal); epoch; epoch = await reader.next(signal))
    firings.push(...replay.judge(epoch));
  firings.push(...replay.finish());
  const logs = {
    file: { ...job, chunks: [], files: async () => [path] },
    kept: { ...job, chunks, files: async () => [] },
  };
  return { firings, logs };
}

const linesIn = async (firings, log) =>
  (await withContext(firings, () => log)).map((one) => one.context?.flatMap(({ logs }) => logs));

describe('before and after', () => {
  const FORMATS = {
    lines: { logFormat: withDefaults({ logType: 'TEXT' }), record: (word) => word },
    multiline: {
      logFormat: withDefaults({ logType: 'TEXT', logEntryStartRegex: '^\\S' }),
      record: (word) => `${word}\n  at one\n  at two`,
    },
    table: {
      logFormat: withDefaults({ logType: 'TABLE' }),
      header: 'level,message\n',
      record: (word) => `info,${word}`,
    },
    'utf-16': {
      logFormat: withDefaults({ logType: 'TEXT', encoding: 'utf-16le' }),
      encoding: 'utf16le',
      record: (word) => word,
    },
  };

  test.each(Object.keys(FORMATS))('are the neighbours of each firing, among lines that repeat: %s', async (name) => {
    const { logFormat, header = '', encoding, record } = FORMATS[name];
    const word = fc.oneof(
      fc.constant('boom'),
      fc.nat(999).map((n) => `é${n}`),
      fc.nat(3).map((n) => 'x'.repeat(1 + 2000 * n)),
    );
    const words = fc.array(word, { minLength: 1, maxLength: 80, size: 'max' });
    await fc.assert(
      fc.asyncProperty(words, fc.nat(20), fc.integer({ min: 1, max: 20 }), async (all, before, after) => {
        const records = all.map(record);
        const { firings, logs } = await fire(
          write(Buffer.from(header + text(records), encoding)),
          { before, after },
          { logFormat },
        );
        const expected = all.flatMap((one, i) =>
          one === 'boom' ? [records.slice(Math.max(0, i - before), i + after + 1)] : [],
        );
        expect(await linesIn(firings, logs.file)).toEqual(expected);
        if (!header) expect(await linesIn(firings, logs.kept)).toEqual(expected);
      }),
      { numRuns: cases(8) },
    );
  });

  const rows = range(200).map((i) => json(i, { message: i === 100 ? 'boom' : 'fine', i }));

  test('are 50 lines at most, each cut like other lines', async () => {
    const long = rows.with(99, json(99, { message: 'y'.repeat(20_000) }));
    const { firings, logs } = await fire(write(text(long)), { before: 80, after: 3 });
    expect(await linesIn(firings, logs.file)).toEqual([long.slice(54, 104).map((line) => line.slice(0, 8192))]);
  });

  test('are found in a file that has been rotated since, and in no file that the source lacks', async () => {
    const path = write(text(rows));
    const { firings, logs } = await fire(path, { before: 1 });
    expect(await linesIn(firings, { ...logs.file, files: async () => [] })).toEqual([undefined]);
    fs.renameSync(path, `${path}.1`);
    const files = () => plainFilesOf({ platform: 'FILE_TEXT', location: path, options: { exclude: [] } });
    expect(await linesIn(firings, { ...logs.file, files })).toEqual([rows.slice(99, 101)]);
    fs.writeFileSync(path, text(rows.map((line) => line.replace('boom', 'fine'))));
    expect(await linesIn(firings, logs.file)).toEqual([rows.slice(99, 101)]);
  });

  test('are left out where the chunk is no longer kept', async () => {
    const { firings, logs } = await fire(write(text(rows)), { before: 1 }, { keptBytes: 1000 });
    expect(await linesIn(firings, logs.kept)).toEqual([undefined]);
  });

  test.each([
    { type: 'metric', timeWindowMillis: 1000, metric: { fn: 'count', gt: 0 } },
    { type: 'follow_up', timeWindowMillis: 5000, requiredRules: [BOOM, { check: { level: 'FATAL' } }] },
    { type: 'absence', timeWindowMillis: 5000, groupBy: ['message'] },
  ])('go with the firing of a $type, and not with its resolve', async (alert) => {
    const { firings, logs } = await fire(write(text(rows)), { before: 1, after: 1 }, { alert });
    expect((await linesIn(firings, logs.file)).filter(Boolean)).toEqual([rows.slice(99, 102)]);
  });

  test('a live search waits for a whole line after, and answers the other requests first', async () => {
    const first = [json(0, { message: 'boom' }), json(1, { message: 'boom' })];
    const path = write(text(first));
    const { firings, logs } = await fire(path, { after: 1 });
    const next = json(2, { message: 'next' });
    fs.appendFileSync(path, next.slice(0, 9));
    const answers = [];
    const answer = (_, { around }) => answers.push(around) === 1 && fs.appendFileSync(path, `${next.slice(9)}\n`);
    const waits = { mostMillis: 60_000, pollMillis: 1, settleMillis: 0 };
    await findLive(
      firings.map(contextRequestOf).reverse(),
      { logs: () => logs.file, answer, onError: expect.unreachable },
      waits,
    );
    expect(answers).toEqual([first, [first[1], next]]);
  });
});

describe('sameField', () => {
  const context = { sameField: 'id', sources: ['s', 'web', 'gone'], withinMillis: 60_000 };

  test.each(['file', 'kept'])('gives the lines with that value in time order, from a %s log', async (form) => {
    const own = [json(5000.2, { id: 'r7' }), json(5000.3, { id: 'r70' }), json(5000.4, { id: 'r7', message: 'boom' })];
    const web = range(10_000).map((i) => json(i, { id: `r${i % 100 === 0 || i === 5001 ? 7 : 8}`, note: 'r7' }));
    const [{ firings, logs }, other] = [await fire(write(text(own)), context), await fire(write(text(web)), context)];
    const [got] = await withContext(firings, (name) => ({ s: logs[form], web: other.logs[form] })[name]);
    expect(got.context).toEqual([
      { source: 'web', logs: [web[5000]] },
      { source: 's', logs: [own[0], own[2]] },
      { source: 'web', logs: [web[5001]] },
    ]);
  });

  test('keeps the 50 lines that are nearest in time, less the neighbours', async () => {
    const own = range(1000).map((i) => json(i / 100, { id: 1, message: i === 600 ? 'boom' : 'fine' }));
    const { firings, logs } = await fire(write(text(own)), { sameField: 'id', before: 2 });
    expect(await linesIn(firings, logs.file)).toEqual([
      [...own.slice(598, 601), ...own.slice(576, 598), ...own.slice(601, 626)],
    ]);
  });

  test('a source that cannot be read costs a live search only its own lines', async () => {
    const own = [json(0, { id: 1, message: 'boom' })];
    const { firings, logs } = await fire(write(text(own)), context);
    const broken = { ...logs.file, files: () => Promise.reject(new Error('denied')) };
    const [got, errors] = [[], []];
    const search = {
      logs: (name) => ({ s: logs.file, web: broken })[name],
      answer: (request, found) => got.push(contextOf(request, [found])),
      onError: ({ message }) => errors.push(message),
    };
    await findLive(firings.map(contextRequestOf), search, { mostMillis: 60_000, pollMillis: 1, settleMillis: 0 });
    expect([got, errors]).toEqual([[[{ source: 's', logs: own }]], ['denied']]);
  });
});

test("a waiting match keeps its origin through a restart, and the request is in no notification's JSON", () => {
  const alert = { type: 'absence', timeWindowMillis: 5000, groupBy: ['id'], includeLogs: true, context: { before: 1 } };
  const engine = new Engine(spec({ a: alert }));
  feed(engine, [[0, { id: 'a', [ORIGIN]: '["part","/a/file",90,40]2' }]]);
  const [firing] = Engine.restore([...engine.snapshot()], []).finish(T0 + 60_000);
  expect(contextRequestOf(firing).around.origin).toEqual({
    part: 'part',
    file: '/a/file',
    end: 90,
    length: 40,
    ordinal: 2,
  });
  expect(JSON.stringify(firing)).not.toContain('/a/file');
});

test.each([
  [{ context: {} }, /needs "before"/],
  [{ context: { before: 1, sources: ['a'] } }, /goes with "sameField"/],
  [{ context: { before: 1 }, includeLogs: false }, /includeLogs/],
  [{ context: { before: 50 } }, /50 nearest/],
])('faults %j', (alert, message) => {
  expect(alertFaults(loaded({ requiredRules: [BOOM], ...alert }), {}, [])).toMatchObject([
    { message: expect.stringMatching(message) },
  ]);
});
