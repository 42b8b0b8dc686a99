import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

export function tempFolder(onFinished = onTestFinished) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'logbuddy-')));
  onFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * Uses a source as the reader does, and splits its chunks into lines. A part's state is what the reader commits: its
 * position, its half-read line, and how many lines it has given.
 */
export class Driver {
  /** Every line so far: `{part, index, text, fields}`. */
  records = [];
  /** How many bytes all chunks have held. */
  bytes = 0;
  maxBytes = 64 << 10;
  commitsEachStep = true;
  /** For each part its committed state, undefined if it has none, and every state since. */
  #history = new Map();

  get lines() {
    return this.records.map((record) => record.text);
  }

  /** The committed positions. */
  get positions() {
    const all = [...this.#history].map(([part, [state]]) => [part, state?.position]);
    return new Map(all.filter(([, position]) => position !== undefined));
  }

  /** Starts on `source` from what is committed, and takes back the lines that this does not cover. */
  async seek(source) {
    const committed = this.source && this.positions;
    this.source = source;
    for (const states of this.#history.values()) states.length = 1;
    this.records = this.records.filter(({ part, index }) => index < (this.#history.get(part)[0]?.count ?? 0));
    for (const [part, position] of await source.seek(committed)) {
      this.#history.set(part, [{ ...this.#history.get(part)?.[0], position: structuredClone(position) }]);
    }
    this.commit();
  }

  /** `choose` picks which of a part's states to commit, given how many there are. */
  commit(choose = (count) => count - 1) {
    for (const states of this.#history.values()) states.splice(0, choose(states.length));
    this.source.committed?.(this.positions);
  }

  /** One chunk from each part that a poll names. Returns whether there was any part. */
  async step() {
    this.poll = await this.source.poll();
    for (const part of this.poll.parts) {
      const chunk = await this.source.read(part, this.maxBytes);
      if (chunk) this.#take(part, chunk);
    }
    if (this.commitsEachStep) this.commit();
    return this.poll.parts.length > 0;
  }

  async drain() {
    while (await this.step()) await setImmediate();
  }

  #take(part, { bytes, position, last, preamble, fields }) {
    if (preamble) bytes = Buffer.alloc(0);
    this.bytes += bytes.length;
    if (!this.#history.has(part)) this.#history.set(part, [undefined]);
    const states = this.#history.get(part);
    if (!states.at(-1) && bytes.length > 0) throw new Error(`${part} began with bytes`);
    let { held = '', count = 0 } = states.at(-1) ?? {};
    const lines = (held + bytes.toString('latin1').replace(/\0+/g, '')).split('\n');
    held = last || position === undefined ? '' : lines.pop();
    for (const text of lines) if (text) this.records.push({ part, index: count++, text, fields });
    states.push({ held, count, position: position === undefined ? undefined : JSON.parse(JSON.stringify(position)) });
  }
}
