import type { Incident } from '../delivery/incidents/incident.ts';
import type { Outgoing } from './history.ts';
import type { IncidentFilter, Incidents, IncidentUpdate, SaveOptions, StoredIncident } from './incidents.ts';
import { conditionsOf, manyRows, type Parameter, pageOf, type Sql, type Statement, valueIn } from './sql.ts';
import { DESCRIBED, describe } from './sql-outbox.ts';
import { changingStanding, recording } from './sql-recording.ts';

/** SQLite uses the partial index `incidents_open` only for a query that has exactly this text. */
const IS_OPEN = "state <> 'resolved'";
const STATES = {
  open: IS_OPEN,
  firing: `${IS_OPEN} AND state = 'firing'`,
  acknowledged: `${IS_OPEN} AND state = 'acknowledged'`,
  resolved: "state = 'resolved'",
};
const STATE_LISTS = {
  any: "state IN ('firing', 'acknowledged', 'resolved')",
  open: "state IN ('firing', 'acknowledged')",
  firing: "state = 'firing'",
  acknowledged: "state = 'acknowledged'",
  resolved: "state = 'resolved'",
};
const NAMES = { source: 'source = ?', alertName: 'alert = ?' };

function whereOf({ state, groupKey, ...names }: IncidentFilter): Statement {
  const [named, values] = conditionsOf(NAMES, names);
  const inState = state ? STATES[state] : 'TRUE';
  if (groupKey) return [`${IS_OPEN} AND ${inState} AND ${named} AND group_keys LIKE ?`, ...values, `%${groupKey}%`];
  if (values.length === 0) return [inState];
  // With a value or a list for each column of `incidents_by_alert`, SQLite reads only the newest entries of each.
  const other = names.source === undefined ? 'source' : 'alert';
  const others = `${other} IN (SELECT ${other} FROM kinds WHERE ${named})`;
  return [`${STATE_LISTS[state ?? 'any']} AND ${named} AND ${others}`, ...values, ...values];
}

const COLUMNS = `first, incidents.id, key, source, alert, lasting, state, current, sent_at, due_at, count, fired_at,
  muted, endpoints, group_keys, incidents.body`;
const WITH_FIRING = 'incidents JOIN notifications ON seq = notification';

interface Row extends Pick<Incident, 'id' | 'key' | 'source' | 'alert' | 'state' | 'count'> {
  first: number;
  lasting: number;
  current: number;
  sent_at: number | null;
  due_at: number | null;
  fired_at: number;
  muted: number;
  endpoints: string;
  group_keys: string | null;
  body: string;
}

/** The defaults are for an incident that was made from a `firing` row of format version 1, whose body is empty. */
function incidentOf(row: Row): StoredIncident['incident'] {
  const body: Partial<Incident> = JSON.parse(row.body);
  return {
    seq: row.first,
    id: row.id,
    key: row.key,
    source: row.source,
    alert: row.alert,
    lasting: row.lasting === 1,
    state: row.state,
    current: row.current === 1,
    count: row.count,
    firedAt: row.fired_at,
    sentAt: row.sent_at ?? undefined,
    dueAt: row.due_at ?? undefined,
    muted: row.muted !== 0,
    addressees: JSON.parse(row.endpoints),
    alsoTold: [],
    groupKeys: row.group_keys?.split(','),
    timeline: body.timeline ?? [{ at: row.fired_at, event: 'opened' }],
    ...body,
  };
}

function* updating({ incident, firing, unmuted, deliveries }: IncidentUpdate, now: number): Generator<Statement> {
  const newest = '(SELECT notification FROM incidents WHERE first = ?)';
  yield changingStanding(incident);
  if (unmuted) {
    const sql = `UPDATE notifications SET muted = 0, endpoints = ? WHERE seq = ${newest}`;
    yield [sql, JSON.stringify(incident.addressees), incident.seq];
  }
  for (const { endpoint, groupKey = null, message } of deliveries) {
    const sql = `INSERT INTO deliveries (endpoint, created_at, group_key, ${DESCRIBED}, body, notification)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ${newest})`;
    // An acknowledgement is no delivery of the firing, and must not replace the firing's receipt.
    const of = message?.acknowledged ? null : incident.seq;
    yield [sql, endpoint, now, groupKey, ...describe(message ?? firing), JSON.stringify(message) ?? null, of];
  }
}

/** The incidents table, on either database. */
export class SqlIncidents implements Incidents {
  #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async current(keys: string[]): Promise<Map<string, Incident>> {
    const sql = `SELECT ${COLUMNS} FROM ${WITH_FIRING} WHERE current = 1 AND key IN ?`;
    return new Map((await manyRows<Row>(this.#db, COLUMNS, sql, keys)).map((row) => [row.key, incidentOf(row)]));
  }

  find(ids: string[]): Promise<StoredIncident[]> {
    return this.#load('first IN (SELECT max(first) FROM incidents WHERE id IN ? GROUP BY id)', ids);
  }

  at(seqs: number[]): Promise<StoredIncident[]> {
    return this.#load('first IN ? ORDER BY first', seqs);
  }

  async seqs(which: Parameters<Incidents['seqs']>[0]): Promise<number[]> {
    const [where, ...parameters]: Statement =
      typeof which === 'object' ? ['due_at <= ?', which.dueBy] : [which === 'open' ? IS_OPEN : 'held = 1'];
    const sql = `SELECT ${this.#db.dialect.list('first')} FROM incidents WHERE ${where}`;
    return JSON.parse((await valueIn<string>(this.#db, sql, ...parameters))!);
  }

  async nextDue(time: number): Promise<number> {
    return (await valueIn<number>(this.#db, 'SELECT min(due_at) FROM incidents WHERE due_at > ?', time)) ?? Infinity;
  }

  ofAlert(source: string, alertName: string, limit: number, firedAfter?: number): Promise<StoredIncident[]> {
    const isOpen = STATE_LISTS.open;
    const [when, ...times]: Statement =
      firedAfter === undefined ? [isOpen] : [`(${isOpen} OR fired_at > ?)`, firedAfter];
    return this.#load(
      `alert = ? AND source = ? AND ${when} ORDER BY fired_at DESC LIMIT ?`,
      alertName,
      source,
      ...times,
      limit,
    );
  }

  async anyLasting(source: string, alertName: string): Promise<boolean> {
    const sql = `SELECT 1 FROM incidents
      WHERE alert = ? AND source = ? AND ${STATE_LISTS.open} AND lasting = 1 LIMIT 1`;
    return (await valueIn(this.#db, sql, alertName, source)) !== undefined;
  }

  async page({ cursor, limit, ...filter }: Parameters<Incidents['page']>[0]) {
    const [where, ...parameters] = whereOf(filter);
    const seqs = `SELECT first FROM incidents WHERE ${where} AND first < ? ORDER BY first DESC LIMIT ?`;
    const found = await this.#load(
      `first IN (${seqs}) ORDER BY first DESC`,
      ...[...parameters, cursor ?? Number.MAX_SAFE_INTEGER, limit + 1],
    );
    const rows = found.map((stored) => ({ id: stored.incident.seq, stored }));
    return { ...pageOf(rows, limit, ({ stored }) => stored), total: await this.#count(filter) };
  }

  save(updates: IncidentUpdate[], outgoing: Outgoing[], now: number, options: SaveOptions): Promise<void> {
    const db = this.#db;
    const statements = [
      ...(updates.some(({ deliveries }) => deliveries.length > 0) ? db.dialect.inOrder : []),
      ...updates.flatMap((update) => [...updating(update, now)]),
      ...recording(db, outgoing, now),
    ];
    return db.write(statements, options);
  }

  shift(sources: string[], millis: number): Promise<void> {
    const open = `UPDATE incidents SET sent_at = sent_at + ?, fired_at = fired_at + ? WHERE ${IS_OPEN} AND source IN ?`;
    return this.#db.write([
      [open, millis, millis, sources],
      ['UPDATE incidents SET due_at = due_at + ? WHERE due_at IS NOT NULL AND source IN ?', millis, sources],
    ]);
  }

  /** No index has all resolved incidents, so their number is that of all less that of the open ones. */
  async #count(filter: IncidentFilter): Promise<number> {
    if (filter.state === 'resolved' && filter.source === undefined && filter.alertName === undefined)
      return (await this.#count({ ...filter, state: undefined })) - (await this.#count({ ...filter, state: 'open' }));
    const [where, ...parameters] = whereOf(filter);
    return (await valueIn<number>(this.#db, `SELECT count(*) FROM incidents WHERE ${where}`, ...parameters))!;
  }

  async #load(where: string, ...parameters: Parameter[]): Promise<StoredIncident[]> {
    const sql = `SELECT ${COLUMNS}, notifications.body AS firing FROM ${WITH_FIRING} WHERE ${where}`;
    const rows = await this.#db.all<Row & { firing: string }>(sql, ...parameters);
    return rows.map((row) => ({ incident: incidentOf(row), firing: JSON.parse(row.firing) }));
  }
}
