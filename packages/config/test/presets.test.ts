import { compileCheck, fieldsOf } from '@logbuddy/checks';
import { ALL_FIELDS, CompiledPlan, PartDecoder } from '@logbuddy/parse';
import { describe, expect, test, vi } from 'vitest';
import { loadTree, presetNames, readPreset } from '../src/index.ts';

// A pattern that needs the linear-time engine is safe, but reads lines many times more slowly.
vi.mock('../../checks/src/regex/linear.ts', () => ({
  compileLinear({ raw }) {
    throw new Error(`this pattern can backtrack too much for the fast regex engine: ${raw}`);
  },
}));

const NOW = Date.parse('2026-06-15T12:00:00Z');
const EVERY = { field: 'plainText', exists: true };

function load(logFormat, rules = {}) {
  const tree = { app: {}, ds: { dataSources: { s: { path: '/a.log', logFormat } } }, rule: { rules } };
  const { sources, faults } = loadTree(tree, '/');
  return {
    format: sources.get('s').logFormat,
    faults: faults.map(({ path, message }) => `${path.at(-1)}: ${message}`),
  };
}

/** The entries that match `check`, found as the services find them. */
function decode(format, text, fields, check) {
  const plan = new CompiledPlan({ format, fields, checks: [check] });
  const { items, counts } = new PartDecoder(plan).decode(Buffer.from(text), {
    fields: {},
    now: NOW,
    live: false,
    flush: true,
  });
  return { entries: items.filter(({ wanted }) => wanted), counts };
}

describe.for(presetNames())('the preset %s', (name) => {
  const { description, failure, recognize, samples, groupBy = [] } = readPreset(name);
  const { format, faults } = load({ preset: name }, { failure: { check: failure }, recognize: { check: recognize } });

  test('is valid', () => {
    expect(faults).toEqual([]);
    expect(description).toMatch(/^.{10,90}$/);
    expect(samples.flatMap(({ entries }) => entries).some((entry) => entry.failure)).toBe(true);
  });

  test('reads its samples', () => {
    for (const { lines, entries: expected } of samples) {
      const named = expected.flatMap(Object.keys).filter((field) => field !== 'failure');
      const fields = [...new Set(['plainText', 'parseError', ...named, ...groupBy, ...fieldsOf(failure)])];
      const fails = compileCheck(failure, fields);
      const got = decode(format, lines, fields, EVERY).entries.map((entry) => ({
        ...Object.fromEntries(fields.map((field, i) => [field, entry.values[i]])),
        failure: String(fails(entry)),
      }));
      const asText = (entry) => Object.fromEntries(Object.entries(entry).map(([key, value]) => [key, String(value)]));
      expect(got).toMatchObject(
        expected.map((entry) => ({ parseError: undefined, failure: 'false', ...asText(entry) })),
      );
    }
  });

  test('reads long entries on the fast regex engine', () => {
    const fields = [ALL_FIELDS, 'plainText', 'level', 'message'];
    for (const { lines } of samples) {
      expect(() => decode(format, lines.replaceAll('\n', `${' x'.repeat(10_000)}\n`), fields, EVERY)).not.toThrow();
    }
  });

  test('finds every failure through the raw-text filter, which skips the other entries', () => {
    for (const check of [failure, { minLevel: 'ERROR' }]) {
      const fields = [...new Set(['plainText', 'level', ...fieldsOf(check)])];
      const matches = compileCheck(check, fields);
      for (const { lines } of samples) {
        const all = decode(format, lines.repeat(10), fields, EVERY).entries;
        expect(decode(format, lines.repeat(10), fields, check).entries).toEqual(all.filter(matches));
        const usual = all.findLast((entry) => entry.values[1] !== 'ERROR' && !matches(entry))?.values[0] ?? '';
        expect(decode(format, lines + `${usual}\n`.repeat(200), fields, check).counts.parsed).toBeLessThan(30);
      }
    }
  });
});

test("a key beside the preset overrides the preset's, and a table is merged with its table", () => {
  const { format, faults } = load({ preset: 'windows', fieldsUnder: 'data', levels: { 3: 'ERROR' } });
  expect(faults).toEqual([]);
  expect(format).toMatchObject({ logType: 'JSON', fieldsUnder: ['data'], levels: { 2: 'ERROR', 3: 'ERROR' } });
});

test('an unknown preset, or a format with no type, is one fault', () => {
  expect(load({ preset: 'window' }).faults).toEqual([expect.stringMatching(/no preset is named "window".*"windows"/)]);
  expect(load({ preset: '../config/app' }).faults).toEqual([expect.stringContaining('no preset is named')]);
  expect(load({}).faults).toEqual(['logFormat: needs "logType" or "preset"']);
});
