// What following costs in system calls and events. These tests use real events.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { FSWatcher } from 'chokidar';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Disk } from '../src/files/disk.ts';
import { LOCAL } from '../src/files/system.ts';
import { Watcher } from '../src/files/watcher.ts';
import { World } from './support/world.ts';

const ALL_COVERED = { watch: () => true, close() {} };

/** Counts the system calls by name. */
function spyOnCalls() {
  const names = Object.keys(LOCAL).filter((name) => typeof LOCAL[name] === 'function');
  const spies = names.map((name) => [name, vi.spyOn(LOCAL, name)]);
  onTestFinished(() => vi.restoreAllMocks());
  return () =>
    Object.fromEntries(spies.flatMap(([name, { mock }]) => (mock.calls.length ? [[name, mock.calls.length]] : [])));
}

test('a busy file costs one read for each poll, and a quiet one a stat each second', async () => {
  const w = new World('*.log', { watcher: ALL_COVERED });
  w.write('busy.log', 'line\n'.repeat(500));
  w.write('quiet.log', '');
  await w.start();
  await w.drain();
  w.append('busy.log', 'line\n');
  await w.step();
  const calls = spyOnCalls();
  for (let i = 0; i < 20; i++) {
    w.now += 57;
    w.append('busy.log', 'line\n');
    await w.step();
  }
  expect(w.lines).toHaveLength(521);
  expect(calls()).toEqual({ read: 20, stat: 1 });
});

test('a write that gives no event is found within a second', async () => {
  const w = new World('app.log', { watcher: ALL_COVERED });
  w.write('app.log', 'a\n');
  await w.start();
  await w.pass(6000);
  w.append('app.log', 'b\n');
  await w.pass(1000);
  expect(w.lines).toEqual(['a', 'b']);
});

test('a busy file gives no events, while a quiet one beside it and a new name still do, as it does after a lull', async () => {
  const w = new World();
  const files = new Map(['busy.log', 'quiet.log'].map((name) => [w.path(name), name]));
  for (const path of files.keys()) fs.writeFileSync(path, '');
  const watch = vi.spyOn(FSWatcher.prototype, 'emit');
  const heard = [];
  let isBusy = true;
  const watcher = new Watcher((path) => heard.push(path) > 0 && isBusy);
  onTestFinished(() => watcher.close());
  expect(watcher.watch([new Disk().folder(w.folder)], files)).toBe(true);
  const eventsOf = (name) => watch.mock.calls.filter(([kind, , path]) => kind === 'raw' && path === name).length;
  /** Writes a few times, and returns how many events that gave. */
  async function write(name) {
    const before = eventsOf(name);
    for (let i = 0; i < 4; i++) {
      w.append(name, 'a\n');
      await sleep(5);
    }
    return eventsOf(name) - before;
  }
  await vi.waitFor(async () => expect(await write('busy.log')).toBeGreaterThan(0));
  await vi.waitFor(async () => expect(await write('busy.log')).toBe(0));

  await vi.waitFor(async () => expect(await write('quiet.log')).toBeGreaterThan(0));
  expect(heard).toContain(w.path('quiet.log'));
  heard.length = 0;
  w.write('new.log', '');
  await vi.waitFor(() => expect(heard).toContain(undefined));
  isBusy = false;
  await vi.waitFor(async () => expect(await write('busy.log')).toBeGreaterThan(0), { interval: 1200 });
});
