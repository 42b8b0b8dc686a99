// The traces job as one would first write it: readline, a regex, a Map and JSON.stringify.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

const LINE = /^(\S+ \S+) (\S+ \S+) (\S+) (\S+) (\S+)->(\S+)$/;
const [WAIT, ORPHAN_AFTER] = [5000, 600_000];
const open = new Map();
const rooted = [];
let [clock, sweptAt] = [0, 0];

function tree({ service, start, end, id }, spans) {
  const calls = spans.filter(({ caller }) => caller === id).sort((a, b) => a.startTime - b.startTime);
  return { service, start, end, calls: calls.length > 0 ? calls.map((call) => tree(call, spans)) : undefined };
}

function release(time) {
  while (rooted.length > 0 && rooted[0].endTime + WAIT <= time) {
    const root = rooted.shift();
    console.log(JSON.stringify({ id: root.trace, root: tree(root, open.get(root.trace).spans) }));
    open.delete(root.trace);
  }
}

for await (const line of createInterface({ input: createReadStream(process.argv[2]), crlfDelay: Infinity })) {
  const match = LINE.exec(line);
  if (!match) continue;
  const [, start, end, trace, service, caller, id] = match;
  const [startTime, endTime] = [Date.parse(`${start}Z`), Date.parse(`${end}Z`)];
  if (Number.isNaN(startTime + endTime)) continue;
  const span = { start, end, trace, service, caller, id, startTime, endTime };
  clock = Math.max(clock, endTime);
  if (!open.has(trace)) open.set(trace, { spans: [] });
  const held = open.get(trace);
  held.heardAt = clock;
  (caller === 'null' ? rooted : held.spans).push(span);
  release(clock);
  if (clock - sweptAt < ORPHAN_AFTER) continue;
  sweptAt = clock;
  for (const [key, { heardAt }] of open) if (clock - heardAt >= ORPHAN_AFTER) open.delete(key);
}
release(Infinity);
