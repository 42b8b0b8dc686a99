import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { PLATFORMS } from '../../packages/sources/src/index.ts';
import { Driver, tempFolder } from '../../packages/sources/test/support/drive.ts';
import { findProgram } from '../support/programs.mjs';

const LOGROTATE = findProgram('logrotate');

/** Writes numbered lines without a break, reopens its log on SIGHUP, and prints their count on SIGTERM. */
const WRITER = `
  const fs = require('node:fs');
  const open = () => fs.openSync(process.argv[1], 'a');
  let fd = open(), count = 0;
  process.on('SIGHUP', () => { fs.closeSync(fd); fd = open(); });
  process.on('SIGTERM', () => { fs.writeSync(1, String(count)); process.exit(); });
  setInterval(() => { for (let i = 0; i < 5; i++) fs.writeSync(fd, 'line ' + count++ + '\\n'); }, 1);`;

const MODES = [
  'create',
  'nocreate',
  'create, compress',
  'create, compress, delaycompress',
  'create, dateext, dateformat -%Y%m%d-%s',
  'create, extension .log',
  'create, olddir old',
  'renamecopy, olddir old',
  'copytruncate',
  'copytruncate, compress',
  'copytruncate, compress, olddir old',
];
const cases = MODES.flatMap((mode) => ['app.log', 'app*'].map((location) => [mode, location]));

function linesOnDisk(folder) {
  const paths = fs.readdirSync(folder, { recursive: true }).filter((name) => name.includes('app'));
  return paths.flatMap((name) => {
    const bytes = fs.readFileSync(join(folder, name));
    return (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().split('\n').filter(Boolean);
  });
}

test.skipIf(!LOGROTATE).concurrent.for(cases)('logrotate with %s, following %s', async ([mode, location], context) => {
  const folder = tempFolder(context.onTestFinished);
  const log = join(folder, 'app.log');
  fs.mkdirSync(join(folder, 'old'));
  const writer = spawn(process.execPath, ['-e', WRITER, log]);
  context.onTestFinished(() => writer.kill('SIGKILL'));
  const script = mode.includes('copytruncate') ? [] : ['postrotate', `kill -HUP ${writer.pid}`, 'endscript'];
  const config = [`${log} {`, 'rotate 20', ...mode.split(', '), ...script, '}', ''].join('\n');
  fs.writeFileSync(join(folder, 'conf'), config, { mode: 0o644 });
  const isWriting = () => vi.waitFor(() => expect(fs.statSync(log).size).toBeGreaterThan(0), { timeout: 30_000 });
  async function rotate() {
    await isWriting();
    await sleep(mode.includes('dateext') ? 1000 : 150);
    await promisify(execFile)(LOGROTATE, ['--force', '--state', join(folder, 'state'), join(folder, 'conf')]);
  }

  const driver = new Driver();
  context.onTestFinished(() => driver.source.close());
  async function whileFollowing(action) {
    const info = { location: join(folder, location), options: { partialLineMillis: 5000 } };
    await driver.seek(await PLATFORMS.FILE_TEXT.open(info, { finite: false, wake() {} }));
    let done = false;
    const reading = async () => {
      while (!done) {
        await driver.step();
        await sleep(5);
      }
    };
    await Promise.all([reading(), action().finally(() => (done = true))]);
    await driver.source.close();
  }

  await isWriting();
  await whileFollowing(async () => {
    for (let i = 0; i < 3; i++) await rotate();
  });
  for (let i = 0; i < 2; i++) await rotate();
  await whileFollowing(async () => {
    await rotate();
    await isWriting();
    writer.kill('SIGTERM');
    const written = Number(await once(writer.stdout, 'data'));
    // logrotate itself drops what is written between a copy and the truncation or deletion that follows it.
    const kept = linesOnDisk(folder);
    if (!/copy|, compress$/.test(mode)) expect(kept).toHaveLength(written);
    await vi.waitFor(
      () => {
        const read = new Set(driver.lines);
        expect(kept.filter((line) => !read.has(line))).toEqual([]);
      },
      { timeout: 30_000, interval: 200 },
    );
    // A copy that is mistaken for a new file shows after its second of waiting.
    await sleep(1500);
    expect(driver.lines).toHaveLength(new Set(driver.lines).size);
    expect(driver.poll.error).toBeUndefined();
  });
});
