import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { compileSource, loadConfigAndImports } from '../../config/src/index.ts';
import { Replay } from '../../engine/src/index.ts';
import { readSample } from '../../parse/src/index.ts';

export const T0 = Date.UTC(2026, 2, 1);

/** A rule for the test source. */
export const rule = (title, detection, more = {}) => ({ title, logsource: { product: 'test' }, detection, ...more });

/** Loads a config whose one source runs the files in `rules/`. A list of documents is one such file. */
export async function load(files, sigma = {}, logFormat = { logType: 'JSON' }) {
  const dir = mkdtempSync(join(tmpdir(), 'logbuddy-sigma-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const source = { path: 'a.log', logFormat, sigma: { rules: 'rules', logsource: { product: 'test' }, ...sigma } };
  const all = {
    'ds.conf': JSON.stringify({ dataSources: { s: source } }),
    'rule.conf': 'rules: {}',
    ...(Array.isArray(files) ? { 'rules/a.yml': files.map((one) => JSON.stringify(one)).join('\n---\n') } : files),
  };
  for (const [name, content] of Object.entries(all)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  const config = await loadConfigAndImports(dir, { env: {}, sends: true });
  return { ...config, source: config.sources.get('s') };
}

/** The entries of events that are each a second after the one before, unless they have `at`. */
export function entriesOf({ source }, events) {
  const { spec, job } = compileSource(source, {});
  const lines = events.map(({ at, ...event }, i) => JSON.stringify({ ts: new Date(T0 + 1000 * (at ?? i)), ...event }));
  return { spec, entries: readSample(source.logFormat, Buffer.from(lines.join('\n')), job.plan.fields) };
}

/** The notifications, each with its second as `at`. */
export function run(config, events) {
  const { spec, entries } = entriesOf(config, events);
  const replay = new Replay(spec);
  const epoch = { entries, firstTime: entries[0].time, newestTime: entries.at(-1).time };
  return [...replay.judge(epoch), ...replay.finish()].map((one) => ({
    ...one,
    at: (Date.parse(one.timestamp) - T0) / 1000,
  }));
}
