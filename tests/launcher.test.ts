import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { COMMAND } from './support/lab.mjs';

/** The built launcher, in a folder with a bundle of two small chunks. */
function install() {
  const dir = fs.mkdtempSync(join(tmpdir(), 'logbuddy-launcher-'));
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  const write = (name, text) => fs.writeFileSync(join(dir, name), text);
  fs.copyFileSync(COMMAND, join(dir, 'logbuddy.js'));
  write('package.json', '{ "type": "commonjs" }');
  write('word.js', "module.exports = 'one';");
  write(
    'main.js',
    `require('node:diagnostics_channel').channel('logbuddy:before-v8-flags').publish({});
    require('node:v8').setFlagsFromString('--no-parallel-scavenge');
    process.stdout.write(require('./word.js'));`,
  );
  const cache = join(dir, 'code-cache');
  const files = () => fs.readdirSync(cache).map((name) => join(cache, name));
  const run = () => execFileSync(process.execPath, [join(dir, 'logbuddy.js')], { encoding: 'utf8' });
  return { write, run, cache, files };
}

test('a second start takes the saved code of the chunks that load before and after a change of flags', () => {
  const { run, files } = install();
  expect(run()).toBe('one');
  expect(files()).toHaveLength(2);
  // Code that V8 refused would be saved again.
  for (const file of files()) fs.utimesSync(file, 0, 0);
  expect(run()).toBe('one');
  expect(files().map((file) => fs.statSync(file).mtimeMs)).toEqual([0, 0]);
});

test('code that is damaged, or of another source of the same length, is not run', () => {
  const { write, run, files } = install();
  run();
  write('word.js', "module.exports = 'two';");
  const main = files().find((file) => file.includes('main.'));
  const damaged = fs.readFileSync(main).fill(0xff, 64);
  fs.writeFileSync(main, damaged);
  expect(run()).toBe('two');
  expect(fs.readFileSync(main).equals(damaged)).toBe(false);
});

test('it starts where no code can be saved', () => {
  const { run, cache } = install();
  fs.writeFileSync(cache, '');
  expect(run()).toBe('one');
});
