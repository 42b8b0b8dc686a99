import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compileSource, loadConfigAndImports } from '../../config/src/index.ts';
import { Engine } from '../../engine/src/index.ts';
import { stepOf } from '../../engine/test/support.ts';
import { CompiledPlan, PartDecoder } from '../../parse/src/index.ts';
import { signature } from './plain-logql.ts';

export const T0 = Date.UTC(2026, 2, 1);

/** Loads a source that runs one group of rules. With `labels` it is a file, and else it takes pushes. */
export async function load(rules, { interval = '10s', labels = undefined, file = undefined } = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'logbuddy-'));
  const place = labels ? { path: 'app.log' } : { pathInfo: { platform: 'HTTP' } };
  const lokiRules = { rules: ['loki.yml'], labels, alertEndpoints: ['http://localhost/hook'] };
  try {
    writeFileSync(join(dir, 'loki.yml'), file ?? JSON.stringify({ groups: [{ name: 'g', interval, rules }] }));
    writeFileSync(join(dir, 'rule.conf'), 'rules: {}');
    const dataSources = { s: { ...place, logFormat: { logType: 'TEXT' }, lokiRules } };
    writeFileSync(join(dir, 'ds.conf'), JSON.stringify({ dataSources }));
    const config = await loadConfigAndImports(dir, { env: {}, sends: false });
    const source = config.sources.get('s');
    return {
      ...compileSource(source, config.rules),
      source,
      leftOut: source.imported.leftOut,
      warnings: config.warnings,
    };
  } finally {
    rmSync(dir, { recursive: true });
  }
}

/** The entries that the reader sends for `{time, labels, text}`. Each text must start with its time, or have it as JSON. */
export function entriesOf({ logFormat, plan }, lines) {
  const compiled = new CompiledPlan({ format: logFormat, ...plan });
  const streams = new Map();
  for (const line of lines) streams.set(signature(line.labels), [...(streams.get(signature(line.labels)) ?? []), line]);
  const entries = [...streams.values()].flatMap((stream) => {
    const { labels, metadata, isBare } = stream[0];
    const fields = {
      _labels: JSON.stringify(labels),
      ...(metadata && { _metadata: JSON.stringify(metadata) }),
      _labelNames: JSON.stringify(Object.keys({ ...labels, ...metadata })),
    };
    const bytes = Buffer.from(stream.map(({ text }) => `${text}\n`).join(''));
    const info = { fields: isBare ? {} : fields, now: T0 + 1e10, live: false, flush: true };
    return new PartDecoder(compiled).decode(bytes, info).items.filter(({ wanted }) => wanted);
  });
  return entries.map(({ time, values }) => ({ time, values })).sort((a, b) => a.time - b.time);
}

/** The notifications from `T0` to `until` of an engine that has run for days. With `restarts`, it goes through snapshots. */
export function judge({ spec, job }, lines, until, restarts = 0) {
  const entries = entriesOf(job, lines);
  let engine = new Engine(spec);
  const start = T0 - 3 * 86_400_000;
  const sent = engine.judge([], stepOf(engine, [], { firstTime: start, newestTime: start }));
  for (let part = 0; part <= restarts; part++) {
    const some = entries.slice(...[part, part + 1].map((n) => Math.round((n * entries.length) / (restarts + 1))));
    if (some.length > 0) sent.push(...engine.judge(some, stepOf(engine, some)));
    if (restarts > 0) engine = Engine.restore([...engine.snapshot()], []);
  }
  return [...sent, ...engine.finish(until)].filter(({ timestamp }) => Date.parse(timestamp) >= T0);
}

/** Notifications, or what `plainRuler` gives, as sorted lines of text. */
export function briefly(sent) {
  const lines = sent.map(({ time, timestamp, status, group, value }) => {
    const shown = status === 'firing' && Number.isFinite(value) ? Number(value.toFixed(6)) : '';
    return `${(time ?? Date.parse(timestamp)) - T0} ${status} ${timestamp ? signature(group) : group} ${shown}`;
  });
  return lines.sort();
}
