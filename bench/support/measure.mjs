// CPU time and memory of whole commands, start-up included, read from Linux's /proc.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The same memory, give or take when the garbage is collected. */
export const SAME_MEMORY = 1.25;

/** A process's parent, its own CPU seconds so far, and those of its children that have ended. */
export function statOf(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').map(Number);
  return { parent: fields[1], own: (fields[11] + fields[12]) / 100, ended: (fields[13] + fields[14]) / 100 };
}

const endedChildSeconds = () => statOf('self').ended;
export const cpuSecondsOf = (pid) => statOf(pid).own;

/** The share of a core that a running process takes during `work`, in percent. */
export async function percentOfCore(pid, work) {
  const [cpu, wall] = [cpuSecondsOf(pid), performance.now()];
  await work();
  return (1e5 * (cpuSecondsOf(pid) - cpu)) / (performance.now() - wall);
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
    fileURLToPath(new URL('../baselines/yardstick.mjs', import.meta.url)),
    ...Array(times).fill(file),
  ]);
  return endedChildSeconds() - before;
}

export function median(items, valueFor = (item) => item) {
  return items.toSorted((a, b) => valueFor(a) - valueFor(b))[items.length >> 1];
}
