import type { Notification } from '@logbuddy/protocol';
import type { Dispatcher } from './delivery/dispatcher.ts';
import type { Outgoing } from './store/history.ts';
import type { SourceCommit, Store } from './store/store.ts';

/** What has been judged and has raised nothing is committed within this time. A crash only has it read again. */
const LAZY_MILLIS = 2000;

/** One source's part of a transaction. */
export interface CommitRequest {
  notifications: Notification[];
  /** Gives what to store, knowing what has become of each of the notifications. */
  build(outgoing: Outgoing[]): SourceCommit;
}

interface Waiting extends CommitRequest {
  resolve(): void;
  reject(error: unknown): void;
}

/** Makes one transaction of all the sources that ask for a commit in one turn of the event loop. */
export class Committer {
  readonly #store: Pick<Store, 'commit'>;
  readonly #dispatcher: Pick<Dispatcher, 'accept'>;
  #waiting: Waiting[] = [];
  readonly #lazy = new Set<() => Promise<unknown>>();
  #timer: NodeJS.Timeout | undefined;

  constructor(store: Pick<Store, 'commit'>, dispatcher: Pick<Dispatcher, 'accept'>) {
    this.#store = store;
    this.#dispatcher = dispatcher;
  }

  commit(request: CommitRequest): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ ...request, resolve, reject }) === 1) setImmediate(() => void this.#run());
    });
  }

  /** Has `save` called soon, together with all the others that ask. */
  later(save: () => Promise<unknown>): void {
    this.#lazy.add(save);
    this.#timer ??= setTimeout(() => void this.flush(), LAZY_MILLIS).unref();
  }

  /** Makes the lazy commits now. Each session reports its own failure. */
  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const saves = [...this.#lazy];
    this.#lazy.clear();
    await Promise.allSettled(saves.map((save) => save()));
  }

  async #run(): Promise<void> {
    const group = this.#waiting;
    this.#waiting = [];
    try {
      await this.#dispatcher.accept(
        group.flatMap(({ notifications }) => notifications),
        (outgoing) => {
          let end = 0;
          const sources = group.map(({ notifications: { length }, build }) => {
            end += length;
            return build(outgoing.slice(end - length, end));
          });
          return this.#store.commit({ sources, outgoing, now: Date.now() });
        },
      );
      for (const { resolve } of group) resolve();
    } catch (error) {
      for (const { reject } of group) reject(error);
    }
  }
}
