// The traffic job as one would first write it: readline, split and Maps. It prints a line of JSON for each result.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

const [DISORDER, EVERY, WINDOW, THRESHOLD] = [10, 10, 120, 10];
const perSecond = new Map();
const tables = new Map();
let [clock, newest, inWindow, high] = [undefined, 0, 0, false];

function report(from) {
  const rows = [...(tables.get(from)?.values() ?? [])].sort((a, b) => b.count - a.count);
  if (tables.delete(from)) console.log(JSON.stringify({ from: new Date(from * 1000), rows }));
}

function advance(to) {
  while (clock < to) {
    inWindow += (perSecond.get(clock) ?? 0) - (perSecond.get(clock - WINDOW) ?? 0);
    perSecond.delete(clock++ - WINDOW);
    if (clock % EVERY === 0) report(clock - EVERY);
    if (inWindow > THRESHOLD * WINDOW === high) continue;
    high = !high;
    console.log(JSON.stringify({ status: high ? 'firing' : 'resolved', timestamp: new Date(clock * 1000) }));
  }
}

for await (const line of createInterface({ input: createReadStream(process.argv[2]), crlfDelay: Infinity })) {
  const cells = line.split(',').map((cell) => cell.replace(/^"|"$/g, ''));
  const time = Number(cells[3]);
  if (cells.length !== 7 || Number.isNaN(time)) continue;
  const section = /^\S+ (\/[^/?\s]*)/.exec(cells[4])?.[1] ?? '';
  const from = time - (time % EVERY);
  if (!tables.has(from)) tables.set(from, new Map());
  const table = tables.get(from);
  if (!table.has(section)) table.set(section, { section, count: 0, errors: 0, bytes: 0 });
  const row = table.get(section);
  row.count++;
  row.errors += Number(cells[5]) >= 400 ? 1 : 0;
  row.bytes += Number(cells[6]);
  perSecond.set(time, (perSecond.get(time) ?? 0) + 1);
  clock ??= time - DISORDER;
  newest = Math.max(newest, time);
  advance(newest - DISORDER);
}
advance(newest);
for (const from of tables.keys()) report(from);
