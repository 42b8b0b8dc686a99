// A source under the real reader, in this process, with its commits kept in memory.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Bell } from '../../../packages/base/src/index.ts';
import { compileSource, loadTree } from '../../../packages/config/src/index.ts';
import { Reader, sourcePositions } from '../../../packages/reader/src/index.ts';
import { PLATFORMS } from '../../../packages/sources/src/index.ts';
import { until } from '../lab.mjs';

const FIELDS = ['plainText', '_topic', '_partition', '_key', '_loggroup', '_logstream'];

export function load(pathInfo) {
  const dataSources = { app: { pathInfo: structuredClone(pathInfo), logFormat: { logType: 'JSON' } } };
  return loadTree({ app: {}, ds: { dataSources }, rule: {} }, '/');
}

export const faultsOf = (pathInfo) => load(pathInfo).faults.map(({ message }) => message);

/** A record that says its own time, in seconds. */
export const dated = (seconds) => JSON.stringify({ timestamp: new Date(1.7e12 + seconds * 1000).toISOString() });

export class Follower {
  /** Each with the fields above. */
  entries = [];
  epochs = [];
  positions;
  /** Reading waits for this after each epoch, as it does for a slow commit. */
  committing;
  #run;

  /** `context` is a test's: the follower stops with it. */
  constructor({ onTestFinished }, pathInfo) {
    this.pathInfo = pathInfo;
    onTestFinished(() => this.stop());
  }

  get texts() {
    return this.entries.map(({ plainText }) => plainText);
  }

  get poll() {
    return this.#run?.reader?.poll ?? {};
  }

  get losses() {
    return this.epochs.flatMap(({ lost }) => lost ?? []);
  }

  /** Resolves after the first commit, or with `finite` at the end. */
  async start({ finite = false, platform = PLATFORMS[this.pathInfo.platform] } = {}) {
    const { sources, faults } = load(this.pathInfo);
    if (faults.length > 0) throw new Error(faults[0].message);
    const { job } = compileSource(sources.get('app'), {});
    job.plan = { fields: FIELDS, checks: [{ field: 'plainText', exists: true }], ticks: true };
    const [bell, stopping] = [new Bell(), new AbortController()];
    const context = { finite, wake: () => bell.ring(), name: 'app', stopping: stopping.signal };
    const source = await platform.open(job.pathInfo, context);
    const run = { source, stopping };
    this.#run = run;
    run.reader = await Reader.open(source, job, finite ? {} : this.positions, { finite, bell });
    const step = async () => {
      const epoch = await run.reader.next(stopping.signal);
      if (epoch) this.#commit(epoch);
      if (epoch && !finite) source.committed(sourcePositions(epoch));
      return epoch;
    };
    await step();
    run.reading = (async () => {
      while (await step()) await this.committing;
    })();
    if (finite) await run.reading;
    return this;
  }

  async stop() {
    const { source, stopping, reading } = this.#run ?? {};
    this.#run = undefined;
    stopping?.abort();
    await reading;
    await source?.close();
  }

  /** Waits for so many records, and then for the source to be at its end. */
  async got(count) {
    await until(`${count} records`, () => this.entries.length >= count);
    await until('the end', () => this.epochs.at(-1).caughtUpAt !== undefined);
    return this.texts;
  }

  error() {
    return until('an error', () => this.poll.error);
  }

  #commit(epoch) {
    this.epochs.push(epoch);
    const positions = Object.entries({ ...this.positions, ...epoch.positions }).filter(([, position]) => position);
    this.positions = JSON.parse(JSON.stringify(Object.fromEntries(positions)));
    for (const { values } of epoch.entries)
      this.entries.push(Object.fromEntries(FIELDS.map((name, i) => [name, values[i]])));
  }
}

/** A self-signed certificate, as `key` and `cert` and in `file`. */
export function certify(lab, name, altName = 'IP:127.0.0.1') {
  const [keyFile, file] = [lab.path(`${name}.key`), lab.path(`${name}.pem`)];
  const made = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -addext subjectAltName=${altName}`;
  execFileSync('openssl', [...made.split(' '), '-keyout', keyFile, '-out', file], { stdio: 'ignore' });
  return { key: readFileSync(keyFile, 'utf8'), cert: readFileSync(file, 'utf8'), file, keyFile };
}
