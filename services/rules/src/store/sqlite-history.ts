import { type Notification, resolves } from '@logbuddy/engine';
import type { Database } from './database.ts';
import type { HistoryQuery, Page } from './store.ts';

/** Within a transaction. Returns the notification's place in history. */
export function recordNotification(db: Database, notification: Notification, now: number): number {
  const { key, type, status, dataSource, alertName, timestamp } = notification;
  const { id: seq } = db.run(
    'INSERT INTO notifications (source, alert, status, time, created_at, body) VALUES (?, ?, ?, ?, ?, ?)',
    ...[dataSource, alertName, status, Date.parse(timestamp), now, JSON.stringify(notification)],
  );
  if (status === 'resolved') db.run('DELETE FROM firing WHERE key = ?', key);
  else if (resolves(type)) db.run('INSERT OR REPLACE INTO firing VALUES (?, ?)', key, seq);
  return seq;
}

const CONDITIONS = {
  source: 'source = ?',
  alertName: 'alert = ?',
  status: 'status = ?',
  from: 'time >= ?',
  to: 'time < ?',
  cursor: 'seq < ?',
};

export function readHistory(db: Database, query: HistoryQuery): Page<Notification> {
  const given = (Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]).filter((name) => query[name] !== undefined);
  const where = [
    query.active ? 'seq IN (SELECT notification FROM firing)' : '1',
    ...given.map((name) => CONDITIONS[name]),
  ];
  const rows = db.all<{ seq: number; body: string }>(
    `SELECT seq, body FROM notifications WHERE ${where.join(' AND ')} ORDER BY seq DESC LIMIT ?`,
    ...given.map((name) => query[name]!),
    query.limit + 1,
  );
  const page = rows.slice(0, query.limit);
  return {
    items: page.map(({ body }) => JSON.parse(body)),
    next: rows.length > page.length ? String(page.at(-1)!.seq) : null,
  };
}
