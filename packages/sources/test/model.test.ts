import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { World } from './support/world.ts';

/** A program that writes numbered lines through one descriptor, and the rotation of its log. */
class Log {
  written = [];
  #rest = '';
  #generations = 0;
  #rotatedAway = false;

  constructor(world, name, banner) {
    this.world = world;
    this.name = name;
    this.banner = banner;
    this.reopen();
  }

  write(lines, cut) {
    let text = this.#rest;
    for (let i = 0; i < lines; i++) {
      if (this.banner && !text && fs.fstatSync(this.fd).size === 0) text = `${this.banner}\n`;
      const line = `${this.name} ${this.written.length} ${'x'.repeat((this.written.length * 37) % 300)}`;
      this.written.push(line);
      text += `${line}\n`;
    }
    const end = Math.max(text.length - cut, 0);
    this.#rest = text.slice(end);
    if (end > 0) this.world.append(this.fd, text.slice(0, end));
  }

  reopen() {
    if (this.fd) this.close();
    this.fd = fs.openSync(this.world.path(this.name), 'a');
    if (fs.fstatSync(this.fd).size === 0) this.world.touch(this.fd);
    this.#rotatedAway = false;
  }

  close() {
    this.write(0, 0);
    fs.closeSync(this.fd);
  }

  /** Makes room for a new `.1`. */
  shift() {
    this.write(0, 0);
    if (this.#rotatedAway) this.reopen();
    for (let n = this.#generations++; n > 0; n--) {
      for (const gz of ['', '.gz']) {
        const from = `${this.name}.${n}${gz}`;
        if (this.world.exists(from)) this.world.rename(from, `${this.name}.${n + 1}${gz}`);
      }
    }
  }

  rename() {
    this.shift();
    this.world.rename(this.name, `${this.name}.1`);
    this.world.write(this.name, '');
    this.#rotatedAway = true;
  }

  compress(n) {
    if (n === 1 && this.#rotatedAway) this.reopen();
    if (this.world.exists(`${this.name}.${n}`)) this.world.gzip(`${this.name}.${n}`);
  }

  /** Deletes the rotated files from `.n` on. */
  purge(n) {
    if (this.#rotatedAway) this.reopen();
    for (; n <= this.#generations; n++) {
      for (const name of [`${this.name}.${n}`, `${this.name}.${n}.gz`])
        if (this.world.exists(name)) this.world.remove(name);
    }
  }
}

const step = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), log: fc.nat(1), ...fields });
const steps = fc.oneof(
  { weight: 6, arbitrary: step('write', { lines: fc.integer({ min: 1, max: 12 }), cut: fc.constantFrom(0, 0, 3) }) },
  {
    weight: 5,
    arbitrary: step('read', { millis: fc.constantFrom(0, 100, 1100, 5500), bytes: fc.constantFrom(50, 4096) }),
  },
  { weight: 2, arbitrary: step('rename') },
  { weight: 2, arbitrary: step('copytruncate', { readBetween: fc.boolean() }) },
  { weight: 2, arbitrary: step('compress', { n: fc.integer({ min: 1, max: 3 }) }) },
  { weight: 2, arbitrary: step('commit', { picks: fc.array(fc.nat(9), { minLength: 1, maxLength: 4 }) }) },
  { weight: 2, arbitrary: step('crash') },
  { weight: 1, arbitrary: step('reopen') },
  { weight: 1, arbitrary: step('purge', { n: fc.integer({ min: 1, max: 3 }) }) },
);

const scenario = fc.record({
  location: fc.constantFrom('*.log', '*.log*'),
  banner: fc.constantFrom(0, 20, 1500),
  script: fc.array(steps, { maxLength: 50, size: 'max' }),
});

test('every line is read once, whatever the order of writes, rotations, commits and crashes', async () => {
  await fc.assert(
    fc.asyncProperty(scenario, async ({ location, banner, script }) => {
      const w = new World(location);
      w.commitsEachStep = false;
      const logs = ['a.log', 'b.log'].map((name) => new Log(w, name, '#'.repeat(banner)));
      await w.start();
      let running = true;
      const resume = async () => {
        if (!running) await w.start();
        running = true;
      };

      for (const { kind, log: index, ...step } of script) {
        const log = logs[index];
        if (kind === 'write') log.write(step.lines, step.cut);
        if (kind === 'rename') log.rename();
        if (kind === 'reopen') log.reopen();
        if (kind === 'compress') log.compress(step.n);
        if (kind === 'copytruncate') {
          log.shift();
          w.copy(log.name, `${log.name}.1`);
          w.now += 100;
          if (running && step.readBetween) await w.step();
          w.write(log.name, '');
        }
        if (kind === 'read') {
          // A half line in a rotated file goes out as it is after a quiet while.
          for (const each of logs) if (step.millis > 100) each.write(0, 0);
          await resume();
          w.maxBytes = step.bytes;
          w.now += step.millis;
          await w.step();
        }
        if (kind === 'commit' && running) {
          let part = 0;
          w.commit((count) => Math.max(count - 1 - step.picks[part++ % step.picks.length], 0));
        }
        if (kind === 'crash') {
          await w.stop();
          running = false;
        }
        if (kind === 'purge') {
          for (const each of logs) each.write(0, 0);
          await resume();
          await w.pass(8000, 2000);
          w.commit();
          log.purge(step.n);
        }
      }

      for (const log of logs) log.close();
      await resume();
      w.maxBytes = 4096;
      const lines = (await w.settle()).filter((line) => !line.startsWith('#'));
      await w.stop();
      const short = (line) => line.replace(/x+$/, (run) => `x${run.length}`);
      expect(lines.map(short)).toEqual(
        logs
          .flatMap((log) => log.written)
          .sort()
          .map(short),
      );
      expect(w.poll).toMatchObject({ lag: 0, error: undefined });
    }),
  );
});
