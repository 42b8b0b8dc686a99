// A dispatcher on a real store, with a clock that the test moves and endpoints that it answers for.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { loadConfig } from '@logbuddy/config';
import { onTestFinished, vi } from 'vitest';
import { Dispatcher } from '../src/delivery/dispatcher.ts';
import { viewOf } from '../src/delivery/incidents/view.ts';
import { Database } from '../src/store/database.ts';
import { SqlStore } from '../src/store/sql-store.ts';

export const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
/** A Monday. */
export const START = Date.UTC(2030, 0, 7, 12);
export const SENT = { result: 'sent', answer: 'HTTP 200' };
export const BUSY = { result: 'retry', reason: 'HTTP 503' };
export const REFUSED = { result: 'failed', reason: 'HTTP 400' };
export const range = (length) => Array.from({ length }, (_, i) => i);

const url = 'http://127.0.0.1:1/';
export const webhook = (more) => ({ type: 'webhook', url, ...more });
export const slack = (more) => ({ type: 'slack', url, ...more });
export const pagerduty = (more) => ({ type: 'pagerduty', url, routingKey: 'k'.repeat(32), ...more });
export const alertmanager = (more) => ({ type: 'alertmanager', url, ...more });

let serial = 0;

/** A firing of a `count` alert. Its one log line is its id. */
export function fired(host = 'h', more = {}) {
  const { alertName = 'a', id = `n${++serial}` } = more;
  const timestamp = new Date().toISOString();
  const data = [{ ruleName: 'r', timestamp, count: 1, logs: [id] }];
  const base = { status: 'firing', type: 'count', dataSource: 's', severity: 'error', summary: 'Wrong', labels: {} };
  return {
    ...base,
    id,
    key: `${alertName}/${host}`,
    alertName,
    group: { host },
    timestamp,
    suppressed: 0,
    data,
    ...more,
  };
}

/** A `metric` alert's firing and resolve. */
export const raised = (host, more) => fired(host, { type: 'metric', ...more });
export const cleared = (host, more) => raised(host, { status: 'resolved', ...more });

export class Rig {
  dir = mkdtempSync(join(tmpdir(), 'logbuddy-delivery-'));
  /** Every attempt: `{to, config, message, at, outcome}`, with `at` in milliseconds from the start. */
  calls = [];
  reminders = [];
  logged = [];
  /** Gives an outcome, or nothing to leave the call hanging until it is cut off. */
  answer = (_call) => SENT;
  backfilling = false;
  /** While this is set, the store takes no writes from senders. */
  diskFull = false;
  log = Object.fromEntries([
    ...['info', 'warn', 'error'].map((level) => [level, (...parts) => this.logged.push(parts.at(-1))]),
    ['child', () => this.log],
  ]);

  /** The alerts `a` and `b` go to every endpoint, unless `alerts` says otherwise. */
  static async start(endpoints, more, dataDir = undefined) {
    vi.useFakeTimers({ now: START, toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
    const rig = new Rig();
    onTestFinished(() => rig.close());
    rig.store = new SqlStore(new Database(dataDir ?? rig.dir));
    rig.#load(endpoints, more);
    await rig.#boot();
    return rig;
  }

  async reload(endpoints, more) {
    this.#load(endpoints, more);
    await this.finish(this.dispatcher.configure(this.config));
  }

  /** As after `kill -9`: nothing more is stored, and a new dispatcher starts from the store. */
  async crash(endpoints, more) {
    await this.#kill();
    if (endpoints) this.#load(endpoints, more);
    await this.#boot();
  }

  async commit(notifications) {
    await this.dispatcher.accept(notifications, (outgoing) => this.store.history.record(outgoing, Date.now()));
    await this.pass(0);
  }

  async pass(millis) {
    await nextTurn();
    await vi.advanceTimersByTimeAsync(millis);
  }

  /** Moves the clock for as long as `promise` needs. */
  async finish(promise) {
    let done = false;
    promise.finally(() => (done = true));
    for (await this.pass(0); !done; ) await this.pass(500);
    return promise;
  }

  /** The messages that an endpoint accepted. */
  accepted(to = 'out') {
    return this.calls.filter((call) => call.to === to && call.outcome?.result === 'sent').map(({ message }) => message);
  }

  /** The same without `incident`, so that they compare equal to the notifications that were committed. */
  got(to) {
    return this.accepted(to).map(({ incident, ...message }) => message);
  }

  /** As the API shows them, oldest first. */
  async incidents(filter) {
    return (await this.store.incidents.page({ ...filter, limit: 1_000_000 })).items.map(viewOf).reverse();
  }

  /** Ann acknowledges or resolves these incidents. */
  async respond(type, ...ids) {
    await this.dispatcher.incidents.respond({ type, ids, by: 'ann' });
    await this.pass(0);
  }

  /** For ten minutes, unless `more` says otherwise. */
  silence(more) {
    const times = { startsAt: new Date().toISOString(), endsAt: new Date(Date.now() + 10 * MINUTE).toISOString() };
    return this.dispatcher.silences.add({ ...times, ...more }, Date.now());
  }

  /** Sends every dead letter again. */
  async retry() {
    const count = await this.finish(this.dispatcher.retry({}));
    await this.pass(0);
    return count;
  }

  async deliveries(state) {
    return (await this.store.outbox.page({ state, limit: 1_000_000 })).items;
  }

  async history() {
    return (await this.store.history.page({ limit: 1_000_000 })).items.reverse();
  }

  async close() {
    if (this.closed) return;
    this.closed = true;
    await this.#kill();
    await this.store.close();
    vi.useRealTimers();
    rmSync(this.dir, { recursive: true });
  }

  #load(endpoints, { alerts, app } = {}) {
    const all = { alertEndpoints: Object.keys(endpoints) };
    const alertData = Object.entries(alerts ?? { a: all, b: all }).map(([name, alert]) => [
      name,
      { requiredRules: ['r'], ...alert },
    ]);
    const source = { path: 'app.log', logFormat: { logType: 'JSON' }, alertData: Object.fromEntries(alertData) };
    const files = {
      app: { endpoints, ...app },
      ds: { dataSources: { s: source } },
      rule: { rules: { r: { check: { level: 'ERROR' } } } },
    };
    for (const [name, value] of Object.entries(files))
      writeFileSync(join(this.dir, `${name}.conf`), JSON.stringify(value));
    this.config = loadConfig(this.dir, { env: {}, sends: true });
  }

  async #boot() {
    const life = { over: false };
    this.life = life;
    const outbox = new Proxy(this.store.outbox, {
      get:
        (target, name) =>
        async (...args) => {
          if (name === 'change' && life.over) return;
          if (name === 'change' && this.diskFull) throw new Error('database or disk is full');
          return target[name](...args);
        },
    });
    const transport = {
      send: async ({ id, config }, message, signal) => {
        if (life.over) return BUSY;
        const call = { to: id, config, message, at: Date.now() - START };
        call.outcome = this.answer(call);
        this.calls.push(call);
        return call.outcome ?? new Promise((resolve) => signal.addEventListener('abort', () => resolve(BUSY)));
      },
      resend: async (_, messages) => {
        this.reminders.push({ at: Date.now() - START, messages });
        return SENT;
      },
    };
    const { store } = this;
    this.dispatcher = new Dispatcher({
      store: {
        outbox,
        history: store.history,
        incidents: store.incidents,
        setting: store.setting.bind(store),
        changeSetting: store.changeSetting.bind(store),
      },
      log: this.log,
      isBackfilling: () => this.backfilling,
      transport,
    });
    await this.dispatcher.start(this.config);
    await this.pass(0);
  }

  async #kill() {
    this.life.over = true;
    await this.finish(this.dispatcher.stop());
  }
}
