// What the suites of one run share: its size, its logs, and the measurements that several of them need.
import { Lab } from '../../tests/support/lab.mjs';
import { onPath } from '../../tests/support/programs.mjs';
import { Log } from '../logs/log.mjs';
import { median, yardstick } from './measure.mjs';

const FULL_LINES = 5_000_000;
const QUICK_LINES = 50_000;
const LONG_RUN_MILLIS = 4000;

/** Thrown by a workload that cannot run here. Its message says what is missing. */
export class Skip extends Error {}

/** Where a program is. Without it, the workload is skipped. */
export function need(name, from = `the Debian package ${name}`) {
  if (!onPath(name)) throw new Skip(`${name} is not on PATH. It comes from ${from}`);
  return onPath(name);
}

export class Bench {
  /** Holds the files that outlive a workload. */
  shared = new Lab();
  #results = new Map();
  #lines;
  #runs;

  constructor({ quick, lines = quick ? QUICK_LINES : FULL_LINES, runs = quick ? 1 : undefined, seed }) {
    Object.assign(this, { quick, seed, isFullSize: lines >= FULL_LINES });
    this.#lines = lines;
    this.#runs = runs;
  }

  /** A size at this run's scale, given as it is in a full run. */
  scaled(full = FULL_LINES) {
    return Math.ceil((full * this.#lines) / FULL_LINES);
  }

  /** How many runs to make, where a workload would make `usual`. */
  runs(usual) {
    return this.#runs ?? usual;
  }

  once(key, make) {
    if (!this.#results.has(key)) this.#results.set(key, make());
    return this.#results.get(key);
  }

  /** The usual log as JSON, which is written once for each size. */
  jsonLog(lines) {
    return this.once(`log ${lines}`, () => this.log(lines).write(this.shared.path(`${lines}.json`)));
  }

  log(lines, options) {
    return new Log(lines, { seed: this.seed, ...options });
  }

  /** The yardstick's CPU seconds on a JSON log, read so many `times`. */
  async yardstick({ file }, times = 1) {
    const measured = () => this.median(() => ({ cpu: yardstick(file, times) }));
    return (await this.once(`yardstick ${file} ${times}`, measured)).cpu;
  }

  /** Calls `run` several times, and returns the result whose `figure` is the median. */
  async median(run, figure = 'cpu') {
    const start = performance.now();
    const results = [await run()];
    const runs = this.runs(performance.now() - start > LONG_RUN_MILLIS ? 1 : 3);
    while (results.length < runs) results.push(await run());
    return median(results, (result) => result[figure]);
  }

  close() {
    return this.shared.close();
  }
}
