import { Engine, planOf, specOf } from '../src/index.ts';

export const T0 = Date.UTC(2026, 2, 1, 10);
export const WALL = Date.UTC(2030, 0, 1);
export const is = (message, more = {}) => ({ check: { field: 'message', equals: message }, ...more });

const COMMON = {
  type: 'count',
  requiredRules: [],
  groupBy: [],
  cooldownMillis: 0,
  severity: 'error',
  labels: {},
  alertEndpoints: [],
  includeLogs: true,
  aiOverviewEnabled: false,
  maxGroups: 1_000_000,
};
const OWN = {
  count: { ordered: false },
  metric: { everyMillis: 1000, forMillis: 0, keepFiringMillis: 0 },
  new_value: { learnMillis: 3_600_000 },
  report: { columns: {} },
};

/** An alert and rules with their defaults, as the config package loads them. */
export const loaded = (alert) => ({ ...COMMON, ...OWN[alert.type ?? 'count'], ...alert });
export const loadedRules = (rules) =>
  Object.fromEntries(
    Object.entries(rules).map(([name, rule]) => [name, { logTargetCount: 1, maxCompletionsPerAlert: 1, ...rule }]),
  );

export function spec(alerts, rules = {}, maxOutOfOrderMillis = 2000) {
  const alertData = Object.fromEntries(Object.entries(alerts).map(([key, alert]) => [key, loaded(alert)]));
  return specOf({ name: 's', alertData, requiredRules: [], maxOutOfOrderMillis }, loadedRules(rules));
}

/** Rows are `[seconds, message or fields]`. A row's line is `message@seconds`. */
export function epochOf(engine, rows, more = {}) {
  const { fields } = planOf(engine.spec);
  const entries = rows.map(([seconds, given = {}]) => {
    const record = typeof given === 'string' ? { message: given } : given;
    const all = new Map([['plainText', `${record.message ?? ''}@${seconds}`], ...Object.entries(record)]);
    return { time: T0 + Math.round(seconds * 1000), values: fields.map((name) => all.get(name)?.toString()) };
  });
  return { entries, step: stepOf(engine, entries, more) };
}

/** A step whose watermark follows the newest entry, and then runs on for `idleMillis`. */
export function stepOf(engine, entries, { idleMillis = 0, ...more } = {}) {
  const disorderMillis = engine.spec.maxOutOfOrderMillis;
  const newestTime = more.newestTime ?? entries.reduce((newest, { time }) => Math.max(newest, time), -Infinity);
  const watermark = Math.max(engine.stats().clock ?? -Infinity, newestTime - disorderMillis) + idleMillis;
  return JSON.parse(
    JSON.stringify({ firstTime: entries[0]?.time, newestTime, watermark, disorderMillis, tick: true, ...more }),
    (_, value) => value ?? undefined,
  );
}

export function feed(engine, rows, more?, options?) {
  const { entries, step } = epochOf(engine, rows, more);
  return engine.judge(entries, step, options);
}

export function journalOf(engine, rows) {
  const records = [];
  feed(engine, rows, {}, { save: (record) => records.push(record) });
  return records;
}

export function replay(alert, rules, rows, until?) {
  const engine = new Engine(spec({ a: alert }, rules));
  return [...feed(engine, rows), ...engine.finish(until === undefined ? undefined : T0 + until * 1000)];
}

/** Notifications as `firing 12 h1`: status, seconds and group. */
export const brief = (notifications) =>
  notifications.map((n) => [n.status, (Date.parse(n.timestamp) - T0) / 1000, ...Object.values(n.group)].join(' '));
