import { setMaxListeners } from 'node:events';
import { messageOf } from '@logbuddy/base';
import { type AiSettings, type Message, type Redactor, writeOverview } from '@logbuddy/notify';
import type { Logger } from '@logbuddy/server';
import type { History } from '../../store/history.ts';

/** Beyond this many at once, notifications go out with no overview, so that none waits in a queue for the model. */
const AT_ONCE = 8;

/** Has AI overviews written for notifications that are already committed. After a crash they go out without. */
export class Overviews {
  #history: History;
  #log: Logger;
  #awaited = new Set<string>();
  #writing = new Set<Promise<void>>();
  #stopping = new AbortController();

  constructor(history: History, log: Logger) {
    this.#history = history;
    this.#log = log;
    setMaxListeners(0, this.#stopping.signal);
  }

  isAwaited(id: string): boolean {
    return this.#awaited.has(id);
  }

  /** Makes senders wait for this message's overview. Call it before the commit. False if too many are awaited. */
  reserve({ id }: Message): boolean {
    return this.#awaited.size < AT_ONCE && !!this.#awaited.add(id);
  }

  cancel({ id }: Message): void {
    this.#awaited.delete(id);
  }

  /** Ends within the model's time-out, and never fails. */
  write(message: Message, ai: AiSettings, redactor: Redactor): Promise<void> {
    const writing = writeOverview(ai, message, this.#stopping.signal)
      .then((text) => this.#history.addOverview(message.id, redactor.text(text)))
      .catch((error) => this.#log.warn({ reason: messageOf(error) }, 'a notification goes out with no AI overview'))
      .finally(() => {
        this.cancel(message);
        this.#writing.delete(writing);
      });
    this.#writing.add(writing);
    return writing;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#writing);
  }
}
