import { formatDuration } from '@logbuddy/base';
import { type Endpoint, fingerprint, type Message } from '@logbuddy/notify';
import type { Change, NotificationLogEntry } from '../../store/outbox.ts';
import { repeatWindow } from './folds.ts';

/** An endpoint that forgets is reminded of a resolve for this long, in case it restarted before it passed it on. */
const RESOLVED_RESEND_MILLIS = 300_000;

/** What one endpoint has been told of each key, for as long as that matters. Each change goes to `write`. */
export class NotificationLog {
  /** No notification log entry is due before this. */
  dueAt = 0;
  #endpoint: Endpoint;
  #notificationLog: Map<string, NotificationLogEntry>;
  #write: (change: Change) => void;

  constructor(endpoint: Endpoint, saved: NotificationLogEntry[], write: (change: Change) => void) {
    this.#endpoint = endpoint;
    this.#notificationLog = new Map(saved.map((logEntry) => [logEntry.key, logEntry]));
    this.#write = write;
    if (endpoint.audience !== 'pager') for (const logEntry of saved) logEntry.openIn = undefined;
  }

  get(key: string): NotificationLogEntry | undefined {
    return this.#notificationLog.get(key);
  }

  keys(): string[] {
    return [...this.#notificationLog.keys()];
  }

  /** Before an attempt: one that seems to fail may still open a page. */
  trying(message: Message, now: number): void {
    if (this.#endpoint.audience !== 'pager' || message.status === 'resolved') return;
    this.#update(message, { openIn: this.#endpoint.scope, touchedAt: now }, message);
  }

  delivered(message: Message, now: number): void {
    const isPager = this.#endpoint.audience === 'pager';
    if (message.status === 'resolved') this.#close(message, now);
    else if (isPager || this.#endpoint.repeatMillis > 0) this.#update(message, { firedAt: now, touchedAt: now });
  }

  /** It is a dead letter. If it was `refused` as well as the first, no page is open. */
  buried(message: Message, now: number, refused: boolean): void {
    if (message.status === 'resolved') this.#close(message, now);
    else if (refused && this.get(message.key)?.firedAt === 0) this.#forget(message.key);
  }

  /** Forgets the notification log entries that no longer matter, and returns the open ones that have been quiet for long enough. */
  review(now: number, isWaiting: (logEntry: NotificationLogEntry) => boolean): NotificationLogEntry[] {
    const quiet: NotificationLogEntry[] = [];
    let earliest = Infinity;
    for (const logEntry of this.#notificationLog.values()) {
      const due = this.#dueAt(logEntry);
      if (due <= now && !isWaiting(logEntry)) {
        if (logEntry.openIn === undefined) this.#forget(logEntry.key);
        else quiet.push(logEntry);
      }
      if (this.#notificationLog.has(logEntry.key)) earliest = Math.min(earliest, due);
    }
    this.dueAt = Math.max(earliest, now + 1000);
    return quiet;
  }

  /** The resolve that closes the page which `last` opened. */
  closing(last: Message, now: number): Message {
    const { digest, aiOverview, ...rest } = last;
    return {
      ...rest,
      id: fingerprint(`closed ${last.id}`),
      status: 'resolved',
      summary: `Closed after ${formatDuration(this.#endpoint.resolveAfterMillis)} of quiet: ${last.summary}`,
      timestamp: new Date(now).toISOString(),
    };
  }

  #dueAt({ openIn, touchedAt, firedAt }: NotificationLogEntry): number {
    const endpoint = this.#endpoint;
    if (openIn !== undefined) return touchedAt + endpoint.resolveAfterMillis;
    return Math.max(firedAt + repeatWindow(endpoint), endpoint.forgets ? touchedAt + RESOLVED_RESEND_MILLIS : 0);
  }

  #close(message: Message, now: number): void {
    if (this.get(message.key)?.openIn !== undefined)
      this.#update(message, { openIn: undefined, touchedAt: now }, message);
  }

  #update({ key, dataSource, alertName }: Message, news: Partial<NotificationLogEntry>, message?: Message): void {
    const logEntry = { key, source: dataSource, alert: alertName, firedAt: 0, touchedAt: 0, ...this.get(key), ...news };
    this.#notificationLog.set(key, logEntry);
    this.dueAt = Math.min(this.dueAt, this.#dueAt(logEntry));
    this.#write({ kind: 'logEntry', logEntry, message });
  }

  #forget(key: string): void {
    this.#notificationLog.delete(key);
    this.#write({ kind: 'forget', key });
  }
}
