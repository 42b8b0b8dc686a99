import { formatDuration } from '@logbuddy/base';
import { type Endpoint, fingerprint, type Message } from '@logbuddy/notify';
import type { Change, NotificationLogEntry } from '../../store/outbox.ts';
import { repeatWindow } from './folds.ts';

/** Alertmanager gets a resolve again for this long, in case it restarted before it had passed the resolve on. */
const RESOLVED_RESEND_MILLIS = 300_000;

/** What one endpoint has been told of each key, for as long as that matters. Each change goes to `write`. */
export class NotificationLog {
  /** No entry needs a review before this. */
  dueAt = 0;
  #endpoint: Endpoint;
  #entries: Map<string, NotificationLogEntry>;
  #write: (change: Change) => void;

  constructor(endpoint: Endpoint, saved: NotificationLogEntry[], write: (change: Change) => void) {
    this.#endpoint = endpoint;
    this.#entries = new Map(saved.map((logEntry) => [logEntry.key, logEntry]));
    this.#write = write;
    if (endpoint.audience !== 'pager') for (const logEntry of saved) logEntry.openIn = undefined;
  }

  get(key: string): NotificationLogEntry | undefined {
    return this.#entries.get(key);
  }

  keys(): string[] {
    return [...this.#entries.keys()];
  }

  /** Called before an attempt, because one that seems to fail may still open a page. */
  trying(message: Message, isGroup: boolean, now: number): void {
    if (this.#endpoint.audience !== 'pager' || message.status === 'resolved' || message.acknowledged) return;
    this.#update(message, { openIn: this.#endpoint.scope, touchedAt: now, isGroup }, message);
  }

  delivered(message: Message, now: number): void {
    if (message.acknowledged) return;
    const isLogged = this.#endpoint.audience === 'pager' || this.#endpoint.repeatMillis > 0;
    if (message.status === 'resolved') this.#close(message, now);
    else if (isLogged) this.#update(message, { firedAt: now, touchedAt: now, isFiring: true });
  }

  /** The message has become a dead letter. If it was `refused` at its first attempt, it has opened no page. */
  buried(message: Message, now: number, refused: boolean): void {
    if (message.status === 'resolved') this.#close(message, now);
    else if (refused && !message.acknowledged && this.get(message.key)?.firedAt === 0) this.#forget(message.key);
  }

  /** Makes a key's page due for closing, however recent its last message. */
  makeQuiet(key: string): void {
    const logEntry = this.get(key);
    if (logEntry?.openIn === undefined) return;
    logEntry.touchedAt = 0;
    this.dueAt = 0;
  }

  /** Forgets the entries that no longer matter, and returns those of open pages that have been quiet for long enough. */
  review(now: number, isWaiting: (logEntry: NotificationLogEntry) => boolean): NotificationLogEntry[] {
    const quiet: NotificationLogEntry[] = [];
    let earliest = Infinity;
    for (const logEntry of this.#entries.values()) {
      const due = this.#dueAt(logEntry);
      if (due <= now && !isWaiting(logEntry)) {
        if (logEntry.openIn === undefined) this.#forget(logEntry.key);
        else quiet.push(logEntry);
      }
      if (this.#entries.has(logEntry.key)) earliest = Math.min(earliest, due);
    }
    this.dueAt = Math.max(earliest, now + 1000);
    return quiet;
  }

  /** The resolve that closes the page whose last message was `last`. */
  closing(last: Message, wallTime: number): Message {
    const { digest, aiOverview, escalated, ...rest } = last;
    return {
      ...rest,
      id: fingerprint(`closed ${last.id}`),
      status: 'resolved',
      summary: `Closed after ${formatDuration(this.#endpoint.resolveAfterMillis)} of quiet: ${last.summary}`,
      timestamp: new Date(wallTime).toISOString(),
    };
  }

  #dueAt({ openIn, touchedAt, firedAt }: NotificationLogEntry): number {
    const endpoint = this.#endpoint;
    if (openIn !== undefined) return touchedAt + endpoint.resolveAfterMillis;
    return Math.max(firedAt + repeatWindow(endpoint), endpoint.forgets ? touchedAt + RESOLVED_RESEND_MILLIS : 0);
  }

  #close(message: Message, now: number): void {
    const { openIn, isFiring } = this.get(message.key) ?? {};
    if (openIn !== undefined) this.#update(message, { openIn: undefined, isFiring: false, touchedAt: now }, message);
    else if (isFiring) this.#update(message, { isFiring: false });
  }

  #update({ key, dataSource, alertName }: Message, news: Partial<NotificationLogEntry>, message?: Message): void {
    const logEntry = { key, source: dataSource, alert: alertName, firedAt: 0, touchedAt: 0, ...this.get(key), ...news };
    this.#entries.set(key, logEntry);
    this.dueAt = Math.min(this.dueAt, this.#dueAt(logEntry));
    this.#write({ kind: 'logEntry', logEntry, message });
  }

  #forget(key: string): void {
    this.#entries.delete(key);
    this.#write({ kind: 'forget', key });
  }
}
