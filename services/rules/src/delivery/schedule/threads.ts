import { formatDuration } from '@logbuddy/base';
import { type Endpoint, fingerprint, type Message } from '@logbuddy/notify';
import type { Change, Thread } from '../../store/outbox.ts';
import { repeatWindow } from './folds.ts';

/** An endpoint that forgets is reminded of a resolve for this long, in case it restarted before it passed it on. */
const RESOLVED_RESEND_MILLIS = 300_000;

/** What one endpoint has been told of each key, for as long as that matters. Each change goes to `write`. */
export class Threads {
  /** No thread is due before this. */
  dueAt = 0;
  #endpoint: Endpoint;
  #threads: Map<string, Thread>;
  #write: (change: Change) => void;

  constructor(endpoint: Endpoint, saved: Thread[], write: (change: Change) => void) {
    this.#endpoint = endpoint;
    this.#threads = new Map(saved.map((thread) => [thread.key, thread]));
    this.#write = write;
    if (endpoint.audience !== 'pager') for (const thread of saved) thread.openIn = undefined;
  }

  get(key: string): Thread | undefined {
    return this.#threads.get(key);
  }

  keys(): string[] {
    return [...this.#threads.keys()];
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

  /** Forgets the threads that no longer matter, and returns the open ones that have been quiet for long enough. */
  review(now: number, isWaiting: (thread: Thread) => boolean): Thread[] {
    const quiet: Thread[] = [];
    let earliest = Infinity;
    for (const thread of this.#threads.values()) {
      const due = this.#dueAt(thread);
      if (due <= now && !isWaiting(thread)) {
        if (thread.openIn === undefined) this.#forget(thread.key);
        else quiet.push(thread);
      }
      if (this.#threads.has(thread.key)) earliest = Math.min(earliest, due);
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

  #dueAt({ openIn, touchedAt, firedAt }: Thread): number {
    const endpoint = this.#endpoint;
    if (openIn !== undefined) return touchedAt + endpoint.resolveAfterMillis;
    return Math.max(firedAt + repeatWindow(endpoint), endpoint.forgets ? touchedAt + RESOLVED_RESEND_MILLIS : 0);
  }

  #close(message: Message, now: number): void {
    if (this.get(message.key)?.openIn !== undefined)
      this.#update(message, { openIn: undefined, touchedAt: now }, message);
  }

  #update({ key, dataSource, alertName }: Message, news: Partial<Thread>, message?: Message): void {
    const thread = { key, source: dataSource, alert: alertName, firedAt: 0, touchedAt: 0, ...this.get(key), ...news };
    this.#threads.set(key, thread);
    this.dueAt = Math.min(this.dueAt, this.#dueAt(thread));
    this.#write({ kind: 'thread', thread, message });
  }

  #forget(key: string): void {
    this.#threads.delete(key);
    this.#write({ kind: 'forget', key });
  }
}
