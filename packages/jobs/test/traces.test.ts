import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { Assembler, addSpans } from '../src/traces/index.ts';

/** The tests' times are in units of so many milliseconds, which lets spans wait long enough to be serialized. */
const UNIT = 500;
const iso = (time) => new Date(time * UNIT).toISOString();
const spanOf = ({ trace = 't', service = 's', caller, id, startTime = 0, endTime = 0 }) => {
  return { trace, id, caller, service, start: iso(startTime), end: iso(endTime), startTime, endTime };
};

function add(assembler, row) {
  const { trace, id, caller, service, start, end, endTime } = spanOf(row);
  const line = `${start} ${end} ${trace} ${service} ${caller}->${id}`;
  const entries = [{ time: endTime * UNIT, values: [line, start, end, trace, service, caller, id] }];
  addSpans({ entries, counts: { undated: 0 } }, assembler);
}

function assemble(spans, { wait, orphanAfter }, compacts = () => false, pretty = false) {
  const out = [];
  let step = 0;
  const assembler = new Assembler({ wait: wait * UNIT, orphanAfter: orphanAfter * UNIT, pretty }, (json) =>
    out.push([step, json]),
  );
  for (const span of spans) {
    add(assembler, span);
    if (compacts(step++)) assembler.compact();
  }
  assembler.finish();
  return { out, totals: assembler.totals };
}

/** Looks at every open trace after every span, and builds trees by recursion. No two spans have one id. */
function model(spans, { wait, orphanAfter }, indent) {
  const totals = { traces: 0, spans: 0, depths: 0, orphans: spans.length, duplicates: 0, waiting: 0 };
  const out = [];
  const open = new Map();
  let clock = -Infinity;
  const rootOf = (held) => held.spans.find(({ caller }) => caller === 'null');
  const depthOf = ({ calls = [] }) => 1 + Math.max(0, ...calls.map(depthOf));
  function tree({ service, start, end, id }, all) {
    totals.spans++;
    totals.orphans--;
    const calls = all.filter(({ caller }) => caller === id).sort((a, b) => a.startTime - b.startTime);
    return { service, start, end, calls: calls.length > 0 ? calls.map((call) => tree(call, all)) : undefined };
  }
  function release(step, time) {
    const due = [...open.values()].map(rootOf).filter((root) => root && root.endTime + wait <= time);
    for (const span of due.sort((a, b) => a.endTime - b.endTime || a.step - b.step)) {
      const root = tree(span, open.get(span.trace).spans);
      out.push([step, JSON.stringify({ id: span.trace, root }, null, indent)]);
      totals.traces++;
      totals.depths += depthOf(root);
      open.delete(span.trace);
    }
    for (const [id, held] of open) if (!rootOf(held) && held.heardAt + orphanAfter <= time) open.delete(id);
  }
  spans.forEach((span, step) => {
    clock = Math.max(clock, span.endTime);
    open.set(span.trace, {
      heardAt: clock,
      spans: [...(open.get(span.trace)?.spans ?? []), { ...spanOf(span), step }],
    });
    release(step, clock);
  });
  release(spans.length, Infinity);
  return { out, totals };
}

const logs = fc
  .array(
    fc.record({
      trace: fc.constantFrom('a', 'a', 'b', 'a-trace-with-a-"long"-name'),
      service: fc.constantFrom('web', 'a\\b', 'café'),
      offset: fc.integer({ min: -4, max: 4 }),
      isRoot: fc.nat(4).map((n) => n === 0),
      startTime: fc.nat(5),
      delay: fc.nat(8),
    }),
    { maxLength: 60, size: 'max' },
  )
  .map((rows) =>
    rows.map((row, i) => ({
      ...row,
      id: `${i}`,
      caller: row.isRoot ? 'null' : `${i + row.offset}`,
      endTime: i - row.delay,
    })),
  );

test('gives the traces of a plain model, at the same lines, wherever the batches end', () => {
  const patiences = fc.record({ wait: fc.nat(20), orphanAfter: fc.nat(20) });
  fc.assert(
    fc.property(logs, patiences, fc.integer({ min: 1, max: 9 }), fc.boolean(), (spans, patience, batch, pretty) => {
      const found = assemble(spans, patience, (step) => step % batch === 0, pretty);
      expect(found).toEqual(model(spans, patience, pretty ? 2 : 0));
    }),
    { numRuns: cases(1000) },
  );
});

const PATIENT = { wait: 5, orphanAfter: 100 };
const linked = (links) => links.map((link) => ({ caller: link.split('>')[0], id: link.split('>')[1] }));

test.each([
  ['a repeated line', ['null>a', 'a>b', 'a>b', 'null>a'], { spans: 2, duplicates: 2, orphans: 0 }],
  ['a cycle through the root', ['null>a', 'a>b', 'b>a', 'a>a'], { spans: 4, depths: 3, orphans: 0 }],
  ['a cycle apart from it', ['null>a', 'p>q', 'q>p'], { spans: 1, orphans: 2 }],
  ['a second root', ['null>a', 'null>b', 'b>c'], { traces: 1, spans: 1, orphans: 2 }],
  ['a span named null', ['null>null', 'null>b'], { spans: 1, orphans: 1 }],
])('counts %s', (_, links, totals) => {
  expect(assemble(linked(links), PATIENT).totals).toMatchObject(totals);
});

test('a small trace and a large one are linked alike, with repeated and reused ids', () => {
  // The long ids differ only where their marks do not look.
  const id = fc.constantFrom('a', 'b', 'null', 'x1234', 'x4231', 'x3214');
  const rows = fc.array(fc.record({ id, caller: id, startTime: fc.nat(2) }), { maxLength: 20, size: 'max' });
  const strays = linked(Array.from({ length: 50 }, (_, i) => `lost>s${i}`));
  fc.assert(
    fc.property(rows, (spans) => {
      const [small, large] = [spans, [...spans, ...strays]].map((all) => assemble(all, PATIENT));
      expect(large.out.map(([, text]) => text)).toEqual(small.out.map(([, text]) => text));
      expect(assemble(spans, PATIENT, (step) => step % 3 === 0)).toEqual(small);
      expect(large.totals).toEqual({ ...small.totals, orphans: small.totals.orphans + strays.length });
    }),
    { numRuns: cases(500) },
  );
});

test('writes a trace 100,000 deep or wide, and indents it in linear space', () => {
  for (const callerOf of [(i) => i - 1, () => 0]) {
    const links = Array.from({ length: 100_000 }, (_, i) => `${i === 0 ? 'null' : callerOf(i)}>${i}`);
    const [[, text]] = assemble(linked(links.reverse()), PATIENT, undefined, true).out;
    expect(text.match(/"service"/g)).toHaveLength(100_000);
    expect(text.length).toBeLessThan(100_000 * 2000);
  }
});

test('holds only the traces that are open', () => {
  const assembler = new Assembler({ wait: 5 * UNIT, orphanAfter: 100 * UNIT }, () => {});
  let most = 0;
  for (let i = 0; i < 10_000; i++) {
    add(assembler, { trace: `t${i}`, caller: i % 2 ? 'null' : 'lost', id: 'a', endTime: i });
    if (i % 10 === 0) assembler.compact();
    most = Math.max(most, assembler.openTraces);
  }
  expect(most).toBeLessThan(80);
});
