// CPU time and memory of whole commands, start-up included, read from Linux's /proc.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The same memory, give or take when the garbage is collected. */
export const SAME_MEMORY = 1.25;

/** The CPU seconds of every child process that has ended. */
function endedChildSeconds() {
  const fields = fs.readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/** The CPU seconds of a running process so far. */
export function cpuSecondsOf(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** `name` is VmHWM for the peak, or VmRSS for now. 0 once the process has ended. */
export function megabytesOf(pid, name = 'VmHWM') {
  try {
    return Number(new RegExp(`${name}:\\s*(\\d+)`).exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
  } catch {
    return 0;
  }
}

/** Measures the command that `start` returns. `finish` waits for its work and, where it would run on, stops it. */
export async function measure(start, finish = () => {}) {
  const [cpu, wall] = [endedChildSeconds(), performance.now()];
  const run = start();
  let megabytes = 0;
  const watch = setInterval(() => {
    megabytes = Math.max(megabytes, megabytesOf(run.child.pid));
  }, 50);
  try {
    await finish(run);
    if ((await run.exit) !== 0) throw new Error(`exited with ${run.code}: ${run.err}`);
  } finally {
    clearInterval(watch);
  }
  return { run, cpu: endedChildSeconds() - cpu, wall: (performance.now() - wall) / 1000, megabytes };
}

/** The CPU seconds that it takes only to read a file and call JSON.parse on each line, so many `times`. */
export function yardstick(file, times = 1) {
  const before = endedChildSeconds();
  execFileSync(process.execPath, [
    fileURLToPath(new URL('yardstick.mjs', import.meta.url)),
    ...Array(times).fill(file),
  ]);
  return endedChildSeconds() - before;
}

export function median(items, valueFor = (item) => item) {
  return items.toSorted((a, b) => valueFor(a) - valueFor(b))[items.length >> 1];
}
