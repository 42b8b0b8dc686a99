import {
  type ContextAnswer,
  type ContextQuestion,
  type ContextRequest,
  contextOf,
  type FoundContext,
  type Notification,
} from '@logbuddy/protocol';

/** How long answers are waited for. With the write that follows, a notification waits 2 s at most. */
export const CONTEXT_MILLIS = 1800;

/** Sends questions to one ingest service. */
type Ask = (questions: ContextQuestion[]) => void;

interface Open {
  silent: Set<Ask>;
  answers: FoundContext[];
  end(): void;
}

/**
 * Asks the ingest services for the context of firings. Every one is asked, and answers for the sources and partitions
 * that it reads, so it does not matter where a cluster has put those.
 */
export class ContextFetcher {
  /** Each with the name of its ingest service, which may have two calls open. */
  readonly #readers = new Map<Ask, unknown>();
  readonly #open = new Map<number, Open>();
  #unsent: ContextQuestion[] = [];
  #serial = 0;

  /** An ingest service has connected. */
  join(ask: Ask, name: unknown = ask): { hear(answers: ContextAnswer[]): void; leave(): void } {
    this.#readers.set(ask, name);
    const hear = (answers: ContextAnswer[]) => {
      for (const { id, found } of answers) {
        const open = this.#open.get(id);
        if (!open?.silent.delete(ask)) continue;
        open.answers.push(found);
        if (open.silent.size === 0) open.end();
      }
    };
    const leave = () => {
      this.#readers.delete(ask);
      hear([...this.#open.keys()].map((id) => ({ id, found: {} })));
    };
    return { hear, leave };
  }

  /** Gives what has been found when all have answered or the time is up. The lines are not masked. */
  async fetch(request: ContextRequest): Promise<Notification['context']> {
    if (this.#readers.size === 0) return undefined;
    const id = this.#serial++;
    const answers: FoundContext[] = [];
    // The requests of one commit travel together, so that each log is read once for all of them.
    if (this.#unsent.push({ id, request }) === 1) queueMicrotask(() => this.#send());
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((end) => {
      this.#open.set(id, { silent: this.#newestCalls(), answers, end });
      timer = setTimeout(end, CONTEXT_MILLIS);
    });
    clearTimeout(timer);
    this.#open.delete(id);
    return contextOf(request, answers);
  }

  /** Waits for no more answers. */
  stop(): void {
    this.#readers.clear();
    for (const { end } of this.#open.values()) end();
  }

  #send(): void {
    const questions = this.#unsent;
    this.#unsent = [];
    for (const ask of this.#newestCalls()) ask(questions);
  }

  #newestCalls(): Set<Ask> {
    return new Set(new Map([...this.#readers].map(([ask, name]) => [name, ask])).values());
  }
}
