import { ALL_FIELDS, CompiledPlan, MAPPED_FIELDS, PartDecoder, tableOf, withDefaults } from '../src/index.ts';

export const NOW = Date.parse('2026-06-15T12:00:00Z');
export const TEN = '2026-03-01T10:00:00.000Z';
export const EVERY = { field: 'plainText', exists: true };

export const compiledPlanOf = (format, fields, checks = [EVERY], plain = false) =>
  new CompiledPlan({ format: withDefaults(format), fields, checks, plain });

export const tableFrom = (csv, key) => tableOf(new Uint8Array(Buffer.from(csv)).buffer, key);

export const info = (flush) => ({ fields: { _file: 'a.log' }, now: NOW, live: false, flush });

/** Decodes a log cut at `cuts`, with a restart from the saved state at each. */
export function decode(compiledPlan, content, cuts = []) {
  const bytes = Buffer.from(content);
  const bounds = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  const total = { entries: [], records: 0, parsed: 0, parseFailures: 0, undated: 0, misfits: 0 };
  let saved: object | undefined;
  for (let i = 1; i < bounds.length; i++) {
    const decoder = new PartDecoder(compiledPlan, saved);
    const { items, records, counts } = decoder.decode(
      bytes.subarray(bounds[i - 1], bounds[i]),
      info(i === bounds.length - 1),
    );
    for (const { wanted, time, values } of items) if (wanted) total.entries.push({ time, values });
    total.records += records;
    for (const name of Object.keys(counts)) total[name] += counts[name];
    saved = JSON.parse(JSON.stringify(decoder.save()));
  }
  return total;
}

const FIELDS = [...MAPPED_FIELDS, 'plainText', 'parseError', '_shape'];

/** A log's entries, as `logbuddy parse` prints them. */
export function read(format, content) {
  const text = Array.isArray(content) ? content.join('\n') : content;
  return decode(compiledPlanOf(format, [ALL_FIELDS, ...FIELDS]), text).entries.map(({ values: [all, ...values] }) => {
    const { _file, ...fields } = JSON.parse(all);
    return { ...Object.fromEntries(FIELDS.map((name, i) => [name, values[i]])), fields };
  });
}
