import { Queue } from '@logbuddy/base';
import type { Log } from '@logbuddy/context';
import type { SourceHealth } from '@logbuddy/protocol';
import type { Assignment } from '@logbuddy/protocol/grpc';
import { HttpError } from '@logbuddy/server';
import type { Query } from './query.ts';

/** A query for each source that the rule service assigns, less those that an operator has stopped. */
export class Queries {
  #create: (name: string) => Query;
  #assignment: Assignment | undefined;
  #running = new Map<string, Query>();
  #changes = new Queue();
  #closed = false;

  constructor(create: (name: string) => Query) {
    this.#create = create;
  }

  get assigned(): boolean {
    return this.#assignment !== undefined;
  }

  get running(): string[] {
    return this.#names().filter((name) => this.#running.has(name));
  }

  /** Each source's health and field report. A field report quotes the log, so only the rule service gets it, and masks it. */
  get report(): Record<string, SourceHealth> {
    const withFields = ([name, health]: [string, SourceHealth]) => [
      name,
      { ...health, fields: this.#running.get(name)?.fields },
    ];
    return Object.fromEntries(Object.entries(this.health).map(withFields));
  }

  get health(): Record<string, SourceHealth> {
    const stopped: SourceHealth = { state: 'stopped', lag: 0 };
    return Object.fromEntries(this.#names().map((name) => [name, this.#running.get(name)?.health ?? stopped]));
  }

  /** The same assignment twice changes nothing. In a cluster, `here` names the sources that this service reads. */
  assign(next: Assignment, here?: string[]): Promise<void> {
    return this.#changes.run(async () => {
      const before = new Map(Object.entries(this.#assignment?.revisions ?? {}));
      this.#assignment = next;
      const kept = here ?? this.#names().filter((name) => !next.stopped?.includes(name));
      for (const [name, revision] of Object.entries(next.revisions)) {
        if (revision !== before.get(name)) this.#running.get(name)?.reopen();
        if (kept.includes(name)) this.#start(name);
      }
      await Promise.all([...this.#running.keys()].flatMap((name) => (kept.includes(name) ? [] : this.#stop(name))));
    });
  }

  /** Undefined where the source is stopped. */
  find(name: string): Query | undefined {
    return this.#running.get(this.#known(name));
  }

  /** Where the source's lines can be found again; undefined where this service does not read it. */
  logOf(name: string): Log | undefined {
    return this.#running.get(name)?.log;
  }

  start(name: string): Promise<void> {
    return this.#changes.run(async () => this.#start(this.#known(name)));
  }

  stop(name: string): Promise<void> {
    return this.#changes.run(async () => this.#stop(this.#known(name)));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#changes.run(() => Promise.all([...this.#running.keys()].map((name) => this.#stop(name))));
  }

  #names(): string[] {
    return Object.keys(this.#assignment?.revisions ?? {});
  }

  #known(name: string): string {
    if (this.#names().includes(name)) return name;
    throw new HttpError(404, `no source is named "${name}"`);
  }

  #start(name: string): void {
    if (!this.#closed && !this.#running.has(name)) this.#running.set(name, this.#create(name));
  }

  async #stop(name: string): Promise<void> {
    await this.#running.get(name)?.stop();
    this.#running.delete(name);
  }
}
