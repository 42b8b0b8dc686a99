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

/** The values of `STANDING`. */
export function standingOf(incident: Incident): Parameter[] {
  const { seq, id, key, source, alert, lasting, count, firedAt, muted, addressees, ...changing } = incident;
  const { state, current, sentAt = null, dueAt = null, groupKeys, ...body } = changing;
  const held = Number(body.held !== undefined);
  return [state, Number(current), held, sentAt, dueAt, groupKeys?.join() ?? null, JSON.stringify(body)];
}

const addingIncidents = inBatches(
  `${ADDED_SEQ}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ${ADDED_SEQ}, ?, ?`,
  (rows) => `INSERT INTO incidents (first, id, key, source, alert, lasting, ${STANDING}, notification, count, fired_at)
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

/** One write for each incident, however many of `outgoing` belong to it. */
function* writingIncidents(outgoing: Outgoing[]): Generator<Statement> {
  type Touched = { incident: Incident; isChanged: boolean; first: number; newestFiring?: number };
  const rows = new Map<number | string, Touched>();
  for (const [i, { message, incidents = [] }] of outgoing.entries()) {
    const later = outgoing.length - 1 - i;
    for (const [j, { incident, isChanged }] of incidents.entries()) {
      const name = incident.seq ?? incident.id;
      const row = rows.get(name) ?? { incident, isChanged, first: later };
      row.incident = incident;
      row.isChanged ||= isChanged;
      if (message.status === 'firing' && j === incidents.length - 1) row.newestFiring = later;
      rows.set(name, row);
    }
  }
  const added: Row[] = [];
  const counted: Row[] = [];
  for (const { incident, isChanged, first, newestFiring } of rows.values()) {
    const { seq, id, key, source, alert, lasting, count, firedAt } = incident;
    if (seq === undefined) {
      const identity = [first, id, key, source, alert, Number(lasting)];
      added.push([[], [...identity, ...standingOf(incident), newestFiring!, count, firedAt]]);
      continue;
    }
    if (isChanged) yield changingStanding(incident);
    if (newestFiring !== undefined) counted.push([[], [seq, newestFiring, count, firedAt]]);
  }
  yield* countingFirings(counted);
  yield* addingIncidents(added);
  if ([...rows.values()].some(({ incident, newestFiring }) => incident.lasting && newestFiring !== undefined)) {
    const sql = `UPDATE incidents SET (kind, time) = (SELECT kind, time FROM notifications WHERE seq = notification)
      WHERE notification > ${ADDED_SEQ} AND ${ACTIVE_INCIDENT}`;
    yield [sql, outgoing.length];
  }
}

/** For the transaction that commits the lines behind these notifications. */
export function* recording({ dialect }: Sql, outgoing: Outgoing[], now: number): Generator<Statement> {
  if (outgoing.length === 0) return;
  const messages = outgoing.map(({ message }) => message);
  const notifications: Row[] = [];
  const deliveries = new Map<string, Row[]>();
  const receipts: Row[] = [];
  for (const [i, one] of outgoing.entries()) {
    const { message, endpoints, withheldFrom, groupKeys, skipped = [] } = one;
    const later = outgoing.length - 1 - i;
    const muted = one.silenced ? MUTED.silenced : one.inhibited ? MUTED.inhibited : 0;
    notifications.push([
      [...kindOf(message), now, muted, JSON.stringify(withheldFrom ?? endpoints)],
      [message.id, Date.parse(message.timestamp), JSON.stringify(message)],
    ]);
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
  yield* addingNotifications(notifications);
  for (const rows of deliveries.values()) yield* addingDeliveries(rows);
  yield* addingReceipts(receipts);
  yield* writingIncidents(outgoing);
  yield* addingTallies(messages);
}
