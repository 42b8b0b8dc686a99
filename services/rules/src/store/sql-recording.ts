// The statements that add notifications to history, with their deliveries and their incidents.
import type { Incident } from '../delivery/incidents/incident.ts';
import type { Outgoing } from './history.ts';
import { NEWEST_SEQ, type Parameter, type Sql, type Statement } from './sql.ts';
import { ACTIVE_INCIDENT } from './sql-catalogue.ts';
import { DESCRIBED, describe } from './sql-outbox.ts';
import { inBatches, type Row } from './sql-rows.ts';
import { addingKinds, addingTallies, KIND, kindOf } from './sql-tallies.ts';

/** The values of the column `notifications.muted`. */
export const MUTED = { silenced: 1, inhibited: 2 };

/** The seq of a notification of this transaction, from the number of notifications that come after it. */
const ADDED_SEQ = `${NEWEST_SEQ} - ?`;

const addingNotifications = inBatches(
  '?, ?, ?',
  (rows) => `INSERT INTO notifications (kind, created_at, muted, endpoints, id, time, body)
    SELECT ${KIND}, ?, ?, ?, own.* FROM (VALUES ${rows}) AS own`,
);
const addingDeliveries = inBatches(
  '?, ?, ?',
  (rows) => `INSERT INTO deliveries (endpoint, created_at, group_key, ${DESCRIBED}, notification)
    SELECT ?, ?, ?, column1, column2, ?, ?, ?, ?, ?, ${NEWEST_SEQ} - column3 FROM (VALUES ${rows}) AS own`,
);
const addingReceipts = inBatches(
  ADDED_SEQ,
  (rows) => `INSERT INTO receipts (endpoint, outcome, at, attempts, notification)
    SELECT ?, ?, ?, 0, column1 FROM (VALUES ${rows}) AS own`,
);

/** The columns of `incidents` that change other than by a further firing. */
export const STANDING = 'state, current, held, sent_at, due_at, group_keys, body';

/** What has a column of its own, in `incidents` or in the row of the newest firing. All else is in `body`. */
type InColumns =
  | 'seq'
  | 'id'
  | 'key'
  | 'source'
  | 'alert'
  | 'lasting'
  | 'count'
  | 'firedAt'
  | 'muted'
  | 'addressees'
  | 'state'
  | 'current'
  | 'sentAt'
  | 'dueAt'
  | 'groupKeys';
type InBody = Exclude<keyof Incident, InColumns>;

/** The values of `STANDING`. */
export function standingOf(incident: Incident): Parameter[] {
  const { state, current, sentAt = null, dueAt = null, groupKeys } = incident;
  const { held, alsoTold, escalated, nextEscalation, hashes, timeline } = incident;
  const body = { held, alsoTold, escalated, nextEscalation, hashes, timeline } satisfies Record<InBody, unknown>;
  const isHeld = Number(held !== undefined);
  return [state, Number(current), isHeld, sentAt, dueAt, groupKeys?.join() ?? null, JSON.stringify(body)];
}

const addingIncidents = inBatches(
  `${ADDED_SEQ}, ?, ?, ?, ?, ?, ${ADDED_SEQ}, ?, ?, ?, ?, ?, ?, ?, ?, ?`,
  (rows) => `INSERT INTO incidents (first, id, key, source, alert, lasting, notification, count, fired_at, ${STANDING})
    VALUES ${rows}`,
);
const countingFirings = inBatches(
  `?, ${ADDED_SEQ}, ?, ?`,
  (rows) => `UPDATE incidents SET notification = news.column2, count = news.column3, fired_at = news.column4
    FROM (VALUES ${rows}) AS news WHERE first = news.column1`,
);

export function changingStanding(incident: Incident): Statement {
  return [
    `UPDATE incidents SET (${STANDING}) = (?, ?, ?, ?, ?, ?, ?) WHERE first = ?`,
    ...standingOf(incident),
    incident.seq!,
  ];
}

/** What a transaction's notifications do to one incident. Their seqs are given as for `ADDED_SEQ`. */
type Touched = { incident: Incident; isChanged: boolean; first: number; newestFiring: number | undefined };

function touchedBy(outgoing: Outgoing[]): Touched[] {
  const rows = new Map<number | string, Touched>();
  outgoing.forEach(({ message, incidents = [] }, i) => {
    const later = outgoing.length - 1 - i;
    incidents.forEach(({ incident, isChanged }, j) => {
      const name = incident.seq ?? incident.id;
      const row = rows.get(name) ?? { incident, isChanged, first: later, newestFiring: undefined };
      row.incident = incident;
      row.isChanged ||= isChanged;
      if (message.status === 'firing' && j === incidents.length - 1) row.newestFiring = later;
      rows.set(name, row);
    });
  });
  return [...rows.values()];
}

function* newIncidentRows(touched: Touched[]): Generator<Row> {
  for (const { incident, first, newestFiring } of touched) {
    const { seq, id, key, source, alert, lasting, count, firedAt } = incident;
    if (seq !== undefined) continue;
    yield [
      [],
      [first, id, key, source, alert, Number(lasting), newestFiring!, count, firedAt, ...standingOf(incident)],
    ];
  }
}

/** One write for each incident, however many of `outgoing` belong to it. */
function* writingIncidents(outgoing: Outgoing[]): Generator<Statement> {
  const touched = touchedBy(outgoing);
  const counted: Row[] = [];
  for (const { incident, isChanged, newestFiring } of touched) {
    const { seq, count, firedAt } = incident;
    if (seq === undefined) continue;
    if (isChanged) yield changingStanding(incident);
    if (newestFiring !== undefined) counted.push([[], [seq, newestFiring, count, firedAt]]);
  }
  yield* countingFirings(counted);
  yield* addingIncidents(newIncidentRows(touched));
  if (touched.some(({ incident, newestFiring }) => incident.lasting && newestFiring !== undefined)) {
    const sql = `UPDATE incidents SET (kind, time) = (SELECT kind, time FROM notifications WHERE seq = notification)
      WHERE notification > ${ADDED_SEQ} AND ${ACTIVE_INCIDENT}`;
    yield [sql, outgoing.length];
  }
}

function* notificationRows(outgoing: Outgoing[], now: number): Generator<Row> {
  for (const { message, endpoints, withheldFrom, silenced, inhibited } of outgoing) {
    const muted = silenced ? MUTED.silenced : inhibited ? MUTED.inhibited : 0;
    yield [
      [...kindOf(message), now, muted, JSON.stringify(withheldFrom ?? endpoints)],
      [message.id, Date.parse(message.timestamp), JSON.stringify(message)],
    ];
  }
}

/** For the transaction that commits the lines behind these notifications. */
export function* recording({ dialect }: Sql, outgoing: Outgoing[], now: number): Generator<Statement> {
  if (outgoing.length === 0) return;
  const messages = outgoing.map(({ message }) => message);
  const deliveries = new Map<string, Row[]>();
  const receipts: Row[] = [];
  for (const [i, { message, endpoints, groupKeys, skipped = [] }] of outgoing.entries()) {
    const later = outgoing.length - 1 - i;
    const [id, key, ...kind] = describe(message);
    for (const endpoint of endpoints) {
      if (!deliveries.has(endpoint)) deliveries.set(endpoint, []);
      deliveries.get(endpoint)!.push([
        [endpoint, now, groupKeys?.get(endpoint) ?? null, ...kind],
        [id!, key!, later],
      ]);
    }
    for (const { endpoint, reason } of skipped) receipts.push([[endpoint, reason, now], [later]]);
  }
  yield* dialect.inOrder;
  yield* addingKinds(messages);
  yield* addingNotifications(notificationRows(outgoing, now));
  for (const rows of deliveries.values()) yield* addingDeliveries(rows);
  yield* addingReceipts(receipts);
  yield* writingIncidents(outgoing);
  yield* addingTallies(messages);
}
