import fs from 'node:fs';
import os from 'node:os';
import { Bell } from '@logbuddy/base';
import { onTestFinished } from 'vitest';
import { Reader } from '../../../reader/src/index.ts';
import { jobOf, steppingClocks } from '../../../reader/test/support.ts';
import { PLATFORMS } from '../../src/index.ts';

export * from '../../../../tests/support/tables/index.mjs';

export const T0 = Date.UTC(2026, 2, 1);
export const IDS = { id: 'long' };
export const withIds = (...ids) => ids.map((id) => ({ id }));

export function folder() {
  const dir = fs.mkdtempSync(`${os.tmpdir()}/logbuddy-table-`);
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Cuts a file short, and returns a function that mends it. */
export function cut(file, length = fs.statSync(file).size >> 1) {
  const whole = fs.readFileSync(file);
  fs.truncateSync(file, length);
  return () => fs.writeFileSync(file, whole);
}

export const tableJob = ({ format, ...more } = {}) =>
  jobOf({
    checks: [{ field: 'plainText', exists: true }],
    fields: ['plainText'],
    ...more,
    format: { logType: 'TABLE', ...format },
  });

/** A table, read as the ingest service reads it. Each `read` is a new process that goes on from what was committed. */
export function following(platform, location, options = {}) {
  const info = { platform, location, options: { pollMillis: 0, ...options } };
  const state = {
    positions: undefined,
    epochs: [],
    /** Reads to the end or, with `epochs`, crashes after so many. Returns the entries. */
    async entries(job = tableJob(), { epochs = Infinity, step = 0, plain, source: given } = {}) {
      const source = given ?? (await PLATFORMS[platform].open(info, { finite: true, wake() {} }));
      const settings = { finite: true, bell: new Bell(), plain, clocks: steppingClocks(step) };
      const entries = [];
      const reader = await Reader.open(source, job, state.positions, settings);
      for (let left = epochs; left > 0; left--) {
        const epoch = await reader.next(new AbortController().signal);
        state.poll = reader.poll;
        state.ended = !epoch;
        if (!epoch) break;
        state.positions = JSON.parse(JSON.stringify({ ...state.positions, ...epoch.positions }));
        state.epochs.push(epoch);
        entries.push(...epoch.entries);
      }
      return entries;
    },
    rows: async (how) => (await state.entries(tableJob(), how)).map(({ values }) => JSON.parse(values[0])),
    ids: async (how) => (await state.rows(how)).map(({ id }) => id),
    total: (name) => state.epochs.reduce((sum, { counts }) => sum + (counts[name] ?? 0), 0),
    lost: () => state.epochs.flatMap(({ lost }) => lost ?? []),
  };
  return state;
}
