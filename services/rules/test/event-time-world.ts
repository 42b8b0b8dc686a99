// The real reader, watermark, engine and ledger on injected clocks, with files in memory and a store that is a few variables.
import { Bell } from '@logbuddy/base';
import { Engine, planOf } from '@logbuddy/engine';
import { spec as specOf } from '../../../packages/engine/test/support.ts';
import { Reader } from '../../../packages/reader/src/index.ts';
import { jobOf } from '../../../packages/reader/test/support.ts';
import { Ledger } from '../src/ledger.ts';

export const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
export const START = Date.UTC(2026, 2, 1, 12);
const POLL_MILLIS = 500;
const copy = (value) => JSON.parse(JSON.stringify(value));

export class World {
  /** The true time. LogBuddy's wall clock is `wallError` off it. */
  now = START;
  wallError = 0;
  asleep = false;
  sent = [];
  ledger;
  #files = new Map();
  #fileTimes = new Map();
  #writes = [];
  #store = { saved: undefined, positions: undefined };
  #reader;
  #committedAt = 0;
  #options;

  /** `pushed` makes it a source that cannot be read again. */
  constructor(alerts, rules = {}, options = {}) {
    this.#options = options;
    this.spec = specOf(alerts, rules);
    this.job = { ...jobOf({ idleMillis: options.idleMillis ?? 0 }), plan: planOf(this.spec) };
  }

  /** A line with the time `ts` will be written to `file` at the true time `at`. */
  write(at, file, ts, fields = {}) {
    const text = ts === undefined ? `${fields}\n` : `${JSON.stringify({ ts, ...fields })}\n`;
    this.#writes.push({ at, file, text, serial: this.#all.length });
    this.#isSorted = false;
    this.#all.push({ ts, fields, text });
  }
  #isSorted = true;
  #all = [];

  /** Makes an empty file now, or changes nothing of a file but the time of its last write. */
  touch(file) {
    this.#deliver();
    this.#files.set(file, this.#files.get(file) ?? []);
    this.#fileTimes.set(file, { createdAt: this.now, ...this.#fileTimes.get(file), writtenAt: this.now });
  }

  async runUntil(end) {
    const { signal } = new AbortController();
    while (this.now < end) {
      this.#deliver();
      if (!this.#reader) await this.#start();
      const epoch = await this.#reader.next(signal);
      if (epoch.opened && this.#options.pushed) epoch.gap = true;
      this.ledger.judge(epoch, this.job, this.asleep);
      if (this.ledger.isUrgent || this.#options.pushed || this.now - this.#committedAt >= 2000) await this.#commit();
    }
    return this;
  }

  /** Loses all that is not committed. With `clean`, it commits a snapshot first. */
  async stop(downMillis, clean = false) {
    if (clean) this.ledger.compact();
    if (clean) await this.#commit();
    this.#reader = undefined;
    this.now += downMillis;
  }

  /** What an engine sends for all the lines in order of their own times, up to the time `until`. */
  replay(until) {
    const engine = new Engine(this.spec);
    const { fields } = this.job.plan;
    const entries = this.#all
      .filter(({ ts }) => ts !== undefined)
      .sort((a, b) => a.ts - b.ts)
      .map(({ ts, fields: own, text }) => ({
        time: ts,
        values: fields.map((name) => (name === 'plainText' ? text.trimEnd() : own[name]?.toString())),
      }));
    return [...engine.judge(entries, { firstTime: entries[0].time }), ...engine.finish(until)];
  }

  #deliver() {
    if (!this.#isSorted) this.#writes.sort((a, b) => b.at - a.at || b.serial - a.serial);
    this.#isSorted = true;
    while (this.#writes.at(-1)?.at <= this.now) {
      const { file, text, at } = this.#writes.pop();
      this.#fileTimes.set(file, { createdAt: at, ...this.#fileTimes.get(file), writtenAt: at });
      this.#files.set(file, this.#files.get(file) ?? []);
      this.#files.get(file).push(text);
    }
  }

  async #start() {
    const { saved, positions } = this.#store;
    this.ledger = await Ledger.recover(
      saved && { ...saved, progress: copy(saved.progress) },
      this.spec,
      async () => ({}),
      this.#options.limits,
    );
    const startedAt = this.now;
    const clocks = { wall: () => this.now + this.wallError, monotonic: () => this.now - startedAt };
    const rest = () => {
      this.now += POLL_MILLIS;
      this.#deliver();
    };
    this.#reader = await Reader.open(this.#source(), this.job, positions && copy(positions), {
      finite: false,
      bell: new Bell(),
      clocks,
      rest,
    });
  }

  /** A part is a file, whose name may end with `#` and a number to stand for a rotation. A position is a count of lines. */
  #source() {
    let read = new Map();
    const isBehind = (name) => (read.get(name) ?? -1) < this.#files.get(name).length;
    return {
      partialLineMillis: 0,
      drain: this.#options.pushed ? async () => {} : undefined,
      seek: async (committed) => {
        read = new Map(committed ?? (this.#options.pushed ? [] : [...this.#files.keys()].map((name) => [name, 0])));
        return read;
      },
      tail: async (name) => {
        const bytes = Buffer.from(this.#files.get(name).slice(-100).join(''));
        return this.#options.pushed ? undefined : { top: '', bytes, fields: {}, ...this.#fileTimes.get(name) };
      },
      poll: async () => ({ parts: [...this.#files.keys()].filter(isBehind), lag: 0, ...this.poll }),
      read: async (name) => {
        if (!isBehind(name)) return undefined;
        const from = read.get(name);
        const lines = from === undefined ? [] : this.#files.get(name).slice(from, from + 500);
        read.set(name, (from ?? 0) + lines.length);
        const fields = this.#options.pushed ? {} : { _file: name.split('#')[0] };
        return { bytes: Buffer.from(lines.join('')), position: read.get(name), fields };
      },
    };
  }
  /** Added to each poll. */
  poll = {};

  async #commit() {
    const { ledger } = this;
    do {
      if (ledger.engine.isBehind) ledger.catchUp();
      const { notifications, build } = await ledger.take('s');
      const { progress, positions, snapshot, journal } = build(notifications.map(() => ({})));
      const before = this.#store.saved;
      const kept = snapshot ? { snapshot, journal: [] } : before;
      this.#store.saved = {
        ...kept,
        progress: copy(progress),
        journal: journal ? [...kept.journal, journal] : kept.journal,
      };
      this.#store.positions = { ...this.#store.positions, ...copy(positions) };
      this.sent.push(...notifications.map((one) => ({ ...one, sentAt: this.now })));
    } while (ledger.engine.isBehind);
    this.#committedAt = this.now;
  }
}

/** Notifications as `alert firing 12 h1`, with seconds from `START`, in an order that does not depend on when they were sent. */
export const brief = (notifications) =>
  notifications
    .map((n) => [n.alertName, n.status, (Date.parse(n.timestamp) - START) / 1000, ...Object.values(n.group)].join(' '))
    .sort();
