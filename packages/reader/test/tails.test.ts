import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Bell } from '@logbuddy/base';
import { openFiles } from '@logbuddy/sources/files';
import { expect, onTestFinished, test } from 'vitest';
import { Reader } from '../src/index.ts';
import { jobOf } from './support.ts';

const HOUR = 3_600_000;
const json = (times) => times.map((ts) => `${JSON.stringify({ ts, level: 'ERROR' })}\n`).join('');
const csv = (times) =>
  `level,timestamp\r\n${times.map((time) => `ERROR,${new Date(time).toISOString()}\r\n`).join('')}`;

/** The offsets of the entries of a file whose last line is `ahead` of its writing. */
async function offsetsIn(write, format, ahead) {
  const folder = mkdtempSync(join(tmpdir(), 'logbuddy-'));
  const path = join(folder, 'app.log');
  const end = Date.now() + ahead;
  writeFileSync(path, write(Array.from({ length: 2000 }, (_, i) => end - (1999 - i) * 5000)));
  const source = await openFiles([path], { finite: false, wake() {} });
  onTestFinished(async () => {
    await source.close();
    rmSync(folder, { recursive: true });
  });
  const reader = await Reader.open(source, jobOf({ format }), undefined, { finite: false, bell: new Bell() });
  const entries = [];
  while (entries.length < 2000) entries.push(...(await reader.next(new AbortController().signal)).entries);
  return [...new Set(entries.map(({ offset }) => offset))];
}

test.each([
  ['JSON', json, {}],
  ['CSV with a header', csv, { logType: 'TABLE', delimiter: ',', header: true }],
  ['UTF-16', (times) => Buffer.from(`\ufeff${json(times)}`, 'utf16le'), { encoding: 'utf-16le' }],
])('a backlog in %s that ends in the future has its offset from the first line', async (_, write, format) => {
  expect(await offsetsIn(write, format, 2 * HOUR)).toEqual([-2 * HOUR]);
});

test('one last line from the future gives the others no offset', async () => {
  expect(await offsetsIn((times) => json(times.with(-1, times.at(-1) + HOUR)), {}, 0)).toEqual([0]);
});
