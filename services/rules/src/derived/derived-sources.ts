import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Bell } from '@logbuddy/base';
import type { Config } from '@logbuddy/config';
import type { Logger } from '@logbuddy/server';
import { Refusal } from '../refusal.ts';
import { repeatedly } from '../repeatedly.ts';
import type { Session } from '../session.ts';

/** With no news from any input, a derived source is still looked at this often, for its late matches. */
const IDLE_MILLIS = 1000;

/**
 * Runs the sessions of the derived sources: the composites, and the alerts with rules of several sources. Such a session
 * has no reader in an ingest service. It reads its inputs' streams from the store whenever one of them has moved on.
 */
export class DerivedSources {
  readonly #sessions: ReadonlyMap<string, Session>;
  readonly #judges: (name: string) => boolean;
  readonly #bell = new Bell();
  /** By the source that their alerts belong to. */
  #bySource = new Map<string, Session[]>();
  #stop = async () => {};

  /** `sessions` are all of the service's, and `judges` says which of them this member of a cluster works on. */
  constructor(sessions: ReadonlyMap<string, Session>, judges: (name: string) => boolean) {
    this.#sessions = sessions;
    this.#judges = judges;
  }

  /** The config's derived sources must have their sessions. */
  configure({ sources }: Config): void {
    const homes = [...sources.values()].filter(({ derived }) => derived);
    this.#bySource = new Map(
      homes.map(({ name, derived }) => [name, derived!.map((one) => this.#sessions.get(one.name)!)]),
    );
    this.wake();
  }

  of(source: string): Session[] {
    return this.#bySource.get(source) ?? [];
  }

  wake(): void {
    this.#bell.ring();
  }

  start(log: Logger): void {
    const millis = () => (this.#bySource.size > 0 ? IDLE_MILLIS : Infinity);
    this.#stop = repeatedly('judge alerts across sources', millis, log, () => this.#judgeAll(), this.#bell);
  }

  stop(): Promise<void> {
    return this.#stop();
  }

  async #judgeAll(): Promise<void> {
    // SQLite answers at once, so a long backlog would otherwise leave no turn for the listeners.
    await nextTurn();
    const statusOf = (source: string) => this.#sessions.get(source)?.ownStatus;
    const own = [...this.#bySource].flatMap(([source, sessions]) => (this.#judges(source) ? sessions : []));
    const outcomes = await Promise.allSettled(own.map((session) => session.judgeStreams(statusOf)));
    if (outcomes.some((one) => one.status === 'fulfilled' && one.value)) this.wake();
    const failed = outcomes.find((one) => one.status === 'rejected' && !(one.reason instanceof Refusal));
    // A session that recovers rings the bell, and must not be tried again without a pause.
    if (failed) await sleep(IDLE_MILLIS);
  }
}
