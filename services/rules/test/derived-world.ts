// Real sessions for several sources and their derived sources, on an injected wall clock and a store in memory.
import { compileSource, loadTree } from '@logbuddy/config';
import { emptyEpoch } from '@logbuddy/protocol';
import { Session } from '../src/session.ts';

export const START = Date.UTC(2026, 2, 1, 12);
const copy = (value) => JSON.parse(JSON.stringify(value));

/** `alerts` has each source's `alertData`. */
export function configOf(alerts) {
  const source = (alertData) => ({ path: 'any.log', logFormat: { logType: 'JSON' }, alertData });
  const dataSources = Object.fromEntries(Object.entries(alerts).map(([name, own]) => [name, source(own)]));
  const { faults, ...config } = loadTree(copy({ app: {}, ds: { dataSources }, rule: {} }), '.');
  const errors = faults.filter(({ warning }) => !warning);
  if (errors.length > 0) throw new Error(JSON.stringify(errors));
  return config;
}

class MemoryStore {
  saved = new Map();
  read = new Map();
  batches = [];
  sent = [];
  streams = {
    read: async (source, stream, after, upTo, limit) =>
      this.batches
        .filter((one) => one.source === source && one.stream === stream && one.seq > after && one.seq <= upTo)
        .slice(0, limit),
  };

  async load(name) {
    const saved = this.saved.get(name);
    return saved && { ...saved, progress: copy(saved.progress) };
  }

  async positions(name) {
    return { log: this.read.get(name) ?? 0 };
  }

  async confirmLease() {}

  commit({ notifications, build }) {
    const { source, progress, positions, snapshot, journal, streams } = build(notifications.map(() => ({})));
    const kept = snapshot ? { snapshot, journal: [] } : this.saved.get(source);
    this.saved.set(source, {
      ...kept,
      progress: copy(progress),
      journal: [...kept.journal, ...(journal ? [journal] : [])],
    });
    if (positions.log !== undefined) this.read.set(source, positions.log);
    const isDeleted = (one) =>
      (one.source === source && streams?.kept?.includes(one.stream) === false) ||
      streams?.spent.some((spent) => spent.source === one.source && spent.seqs.includes(one.seq));
    const written = streams?.written.map((one) => ({ ...one, source })) ?? [];
    this.batches = [...this.batches.filter((one) => !isDeleted(one)), ...written];
    this.sent.push(...notifications);
  }
}

export class DerivedWorld {
  /** The true time, in seconds from `START`. LogBuddy's wall clock is `wallError` milliseconds off it. */
  now = 0;
  wallError = 0;
  asleep = false;
  store = new MemoryStore();
  sessions = new Map();
  #config;
  /** By source: `[seconds, fields, the true time at which it is written]`, in the order of writing. */
  #logs;
  #readers = new Map();
  #lazy = new Set();

  constructor(alerts, logs) {
    this.#config = configOf(alerts);
    this.#logs = logs;
  }

  /** Starts from the store, and so loses all that is not committed. */
  async start() {
    this.sessions = new Map();
    this.#lazy.clear();
    await this.#apply();
    return this;
  }

  async reload(alerts) {
    this.#config = configOf(alerts);
    await this.#apply();
  }

  /** One epoch with what has been written to a source. */
  async read(source, report = {}) {
    const reader = this.#readers.get(source);
    const rows = (this.#logs[source] ?? [])
      .slice(reader.position)
      .filter(([at, , written = at]) => written <= this.now);
    const entries = rows.map(([at, fields]) => {
      const record = { plainText: `${source} ${at} ${Object.values(fields).join(' ')}`, ...fields };
      return { time: START + at * 1000, values: reader.job.plan.fields.map((name) => record[name]) };
    });
    const wallTime = START + this.now * 1000 + this.wallError;
    const epoch = { ...emptyEpoch(wallTime), entries, caughtUpAt: wallTime, opened: reader.isNew, ...report };
    if (rows.length > 0) {
      const times = entries.map(({ time }) => time);
      Object.assign(epoch, { firstTime: times[0], newestTime: Math.max(...times) });
      epoch.positions.log = reader.position += rows.length;
      epoch.counts.read = rows.length;
    }
    reader.isNew = undefined;
    await this.sessions.get(source).judge(reader.token, epoch, { reader: '', bytes: 0, commitNow: false, answer() {} });
  }

  async judgeDerived() {
    for (const session of this.sessions.values()) {
      while (await session.judgeStreams((name) => this.sessions.get(name)?.ownStatus));
    }
  }

  /** Makes the lazy commits. */
  async flush() {
    for (const save of [...this.#lazy]) if (this.#lazy.delete(save)) await save();
  }

  /** Every second, reads these sources, commits and judges. */
  async runUntil(end, sources = [...this.#config.sources.keys()]) {
    while (this.now < end) {
      this.now++;
      for (const source of sources) await this.read(source);
      await this.flush();
      await this.judgeDerived();
    }
    await this.flush();
    return this.store.sent;
  }

  async #apply() {
    const { sources, rules } = this.#config;
    const setups = new Map(
      [...this.sessions.keys()].map((name) => [
        name,
        { spec: { source: name, maxOutOfOrderMillis: 0, alerts: [], counted: [] } },
      ]),
    );
    for (const source of sources.values()) {
      setups.set(source.name, compileSource(source, rules));
      for (const derived of source.derived ?? []) setups.set(derived.name, { spec: derived.spec, derived });
    }
    const context = {
      store: this.store,
      committer: { commit: async (request) => this.store.commit(request), later: (save) => this.#lazy.add(save) },
      activity: { note() {} },
      log: console,
      redact: (text) => text,
      isAsleep: () => this.asleep,
    };
    for (const [name, setup] of setups) {
      if (!this.sessions.has(name)) this.sessions.set(name, new Session(name, setup, context));
      await this.sessions.get(name).configure(setup);
      if (!setup.job) continue;
      const { token, job } = await this.sessions.get(name).open();
      this.#readers.set(name, { token, job, position: this.store.read.get(name) ?? 0, isNew: true });
    }
  }
}

/** An alert's notifications as `firing 12 h1`, with seconds from `START`. */
export const brief = (notifications, name) =>
  notifications
    .filter(({ alertName }) => alertName === name)
    .map((one) => [one.status, (Date.parse(one.timestamp) - START) / 1000, ...Object.values(one.group)].join(' '));
