// Each workload has an alert on the log's 40 hosts, and works out in the plainest way what that must raise.
import assert from 'node:assert/strict';
import { START } from '../logs/log.mjs';
import { perMillion, timeReplay } from '../support/runs.mjs';

const LINES = 1_000_000;
const WINDOW = 10_000;
const rules = { error: { check: { level: 'ERROR' } }, warning: { check: { level: 'WARN' } } };

/** Fires once for a host, with the value of its first window: the threshold always holds. */
const metric = (settings, valueFor) => ({
  alert: { type: 'metric', timeWindowMillis: WINDOW, everyMillis: WINDOW, metric: { gte: 0, ...settings } },
  figure: ({ value }) => Number(value.toPrecision(3)),
  raised: (rows) => [Number(valueFor(rows.filter(({ at }) => at < WINDOW)).toPrecision(3))],
});

const errorsOf = (rows) => rows.filter(({ level }) => level === 'ERROR');
const timeOf = ({ timestamp }) => Date.parse(timestamp) - START;

/** `raised(rows, end)` gives a `figure`, by default the time, of each notification that one host's rows raise. */
const WORKLOADS = {
  count: {
    alert: { requiredRules: [{ rule: 'error', count: 10 }], timeWindowMillis: '1d' },
    raised: (rows) => errorsOf(rows).flatMap(({ at }, i) => (i % 10 === 9 ? at : [])),
  },
  'count-ordered': {
    alert: { requiredRules: [{ rule: 'error', count: 10 }, 'warning'], ordered: true, timeWindowMillis: '1d' },
    raised(rows) {
      let errors = 0;
      return rows.flatMap(({ level, at }) => {
        if (level === 'ERROR') errors++;
        if (level !== 'WARN' || errors < 10) return [];
        errors = 0;
        return at;
      });
    },
  },
  'metric-count': metric({ fn: 'count' }, (rows) => rows.length),
  'metric-ratio': metric({ fn: 'ratio', of: 'error' }, (rows) => errorsOf(rows).length / rows.length),
  'metric-p95': metric(
    { fn: 'p95', field: 'durationMs' },
    (rows) => rows.map((row) => row.durationMs).sort((a, b) => a - b)[Math.ceil(0.95 * rows.length) - 1],
  ),
  'metric-distinct': metric({ fn: 'distinct', field: 'user' }, (rows) => new Set(rows.map((row) => row.user)).size),
  absence: {
    alert: { type: 'absence', requiredRules: ['error'], timeWindowMillis: WINDOW },
    raised: (rows, end) =>
      errorsOf(rows).flatMap(({ at }, i, errors) => {
        const next = errors[i + 1]?.at;
        if ((next ?? end) - at <= WINDOW) return [];
        return next === undefined ? at + WINDOW : [at + WINDOW, next];
      }),
  },
  follow_up: {
    alert: { type: 'follow_up', requiredRules: ['error', 'warning'], timeWindowMillis: 3000 },
    raised(rows, end) {
      const missed = [];
      let deadline;
      for (const { level, at } of [...rows, { at: end }]) {
        if (at > deadline) missed.push(deadline);
        if (at > deadline || level === 'WARN') deadline = undefined;
        if (level === 'ERROR') deadline ??= at + 3000;
      }
      return missed;
    },
  },
  new_value: {
    alert: { type: 'new_value', field: 'logger', learnMillis: 0 },
    figure: ({ value }) => value,
    raised: (rows) => [...new Set(rows.map((row) => row.logger))],
  },
  change: {
    alert: { type: 'change', requiredRules: ['error'], field: 'logger' },
    raised: (rows) =>
      errorsOf(rows).flatMap(({ logger, at }, i, errors) => (i > 0 && logger !== errors[i - 1].logger ? at : [])),
  },
  report: {
    alert: { type: 'report', timeWindowMillis: WINDOW, columns: { slowest: { fn: 'max', field: 'durationMs' } } },
    figure: ({ count, slowest }) => [count, slowest],
    raised: (rows) =>
      [...grouped(rows, ({ at }) => Math.floor(at / WINDOW)).values()].map((inWindow) => [
        inWindow.length,
        Math.max(...inWindow.map((row) => row.durationMs)),
      ]),
  },
};

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

function rowsByHost(log) {
  const rows = [];
  log.each(({ source, level, logger, user, durationMs }, at) =>
    rows.push({ source, level, logger, user, durationMs, at }),
  );
  return grouped(rows, ({ source }) => source);
}

const rowOf =
  ({ alert, figure = timeOf, raised }) =>
  async (bench, lab) => {
    const log = bench.jsonLog(Math.max(3 * WINDOW, bench.scaled(LINES)));
    await lab.configure({ rules, alerts: { a: { ...alert, groupBy: ['source'] } }, source: { path: log.file } });
    const { cpu, megabytes, notifications } = await bench.median(() => timeReplay(lab));
    const items = notifications.flatMap((notification) => notification.rows ?? notification);
    const got = grouped(items, ({ group }) => group.source);
    for (const [host, rows] of rowsByHost(log)) {
      assert.deepEqual(got.get(host)?.map(figure) ?? [], raised(rows, log.lines - 1));
    }
    return [notifications.length, perMillion(cpu, log.lines), cpu / (await bench.yardstick(log)), megabytes];
  };

export default {
  about: '`replay` with each type of alert, by host. metric, new_value and report take every line',
  columns: { notifications: 0, 'CPU s per million': 2, '× yardstick': 2, 'peak MB': 0 },
  workloads: Object.fromEntries(Object.entries(WORKLOADS).map(([name, workload]) => [name, rowOf(workload)])),
};
