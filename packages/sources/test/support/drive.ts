import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

export function tempFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'logbuddy-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * Uses a source as the reader does, and splits its chunks into lines. `parts` is what the reader commits: for each
 * part its position, its half-read line, and how many lines it has given.
 */
export class Driver {
  /** Every line so far: `{part, index, text, fields}`. */
  records = [];
  parts = new Map();
  /** Each state that each part has been in since the last `seek`. */
  history = new Map();
  maxBytes = 64 << 10;

  get lines() {
    return this.records.map((record) => record.text);
  }

  /** Starts on `source` from the given states, and takes back the lines that they do not cover. */
  async seek(source, states = this.source && this.parts) {
    this.source = source;
    const kept = [...(states ?? [])].filter(([, state]) => state.position !== undefined);
    const positions = await source.seek(states && new Map(kept.map(([part, state]) => [part, state.position])));
    this.records = this.records.filter(
      ({ part, index }) => !this.history.has(part) || index < (states?.get(part)?.count ?? 0),
    );
    this.parts = new Map([...positions].map(([part, position]) => [part, { held: '', count: 0, position }]));
    for (const [part, state] of kept) this.parts.set(part, state);
    this.history = new Map([...this.parts].map(([part, state]) => [part, [state]]));
    this.commit();
  }

  commit() {
    this.source.committed?.(new Map([...this.parts].map(([part, state]) => [part, state.position])));
  }

  /** One chunk from each part that a poll names. Returns whether there was any part. */
  async step() {
    this.poll = await this.source.poll();
    for (const part of this.poll.parts) {
      const chunk = await this.source.read(part, this.maxBytes);
      if (chunk) this.#take(part, chunk);
    }
    this.commit();
    return this.poll.parts.length > 0;
  }

  async drain() {
    while (await this.step()) await setImmediate();
  }

  #take(part, { bytes, position, last, fields }) {
    if (!this.parts.has(part) && bytes.length > 0) throw new Error(`${part} began with bytes`);
    if (!this.history.has(part)) this.history.set(part, [undefined]);
    let { held = '', count = 0 } = this.parts.get(part) ?? {};
    const lines = (held + bytes.toString('latin1').replace(/\0+/g, '')).split('\n');
    held = last || position === undefined ? '' : lines.pop();
    for (const text of lines) if (text) this.records.push({ part, index: count++, text, fields });
    const state = { held, count, position: position === undefined ? undefined : JSON.parse(JSON.stringify(position)) };
    this.history.get(part).push(state);
    if (position === undefined) this.parts.delete(part);
    else this.parts.set(part, state);
  }
}
