import { setMaxListeners } from 'node:events';
import type { Config } from '@logbuddy/config';
import type { Notification } from '@logbuddy/engine';
import { type Endpoint, resolveEndpoint } from '@logbuddy/notify';
import type { Logger } from '@logbuddy/server';
import type { Outbox, Outgoing } from '../store/store.ts';
import { Lane } from './lane.ts';

/** How long a stop waits for answers that are on their way, which spares their receivers a repeat. */
const GRACE_MILLIS = 1500;

/** Decides where notifications go, and keeps a lane running for each endpoint. */
export class Dispatcher {
  #outbox: Outbox;
  #log: Logger;
  /** By id, and by source and alert. Both outlive a reload, so that an alert that it removes is resolved where it fired. */
  #endpoints = new Map<string, Endpoint>();
  #routes = new Map<string, string[]>();
  #lanes = new Map<string, [Lane, Promise<void>]>();
  #stopping = new AbortController();
  #cut = new AbortController();

  constructor(outbox: Outbox, log: Logger) {
    this.#outbox = outbox;
    this.#log = log;
    setMaxListeners(0, this.#stopping.signal, this.#cut.signal);
  }

  configure({ app, sources }: Config): void {
    const learn = (reference: string) => {
      const endpoint = resolveEndpoint(reference, app)!;
      this.#endpoints.set(endpoint.id, endpoint);
      return endpoint.id;
    };
    Object.keys(app.endpoints).forEach(learn);
    for (const source of sources.values()) {
      for (const [key, { alertName = key, alertEndpoints }] of Object.entries(source.alertData)) {
        this.#routes.set(JSON.stringify([source.name, alertName]), [...new Set(alertEndpoints.map(learn))]);
      }
    }
  }

  /** Takes up what an earlier run left waiting. */
  async start(): Promise<void> {
    for (const id of await this.#outbox.endpoints()) this.#laneOf(id);
  }

  /** What to commit for these notifications. */
  address(notifications: Notification[]): Outgoing[] {
    return notifications.map((notification) => ({
      notification,
      endpoints: this.#routes.get(JSON.stringify([notification.dataSource, notification.alertName])) ?? [],
    }));
  }

  committed(outgoing: Outgoing[]): void {
    for (const id of new Set(outgoing.flatMap(({ endpoints }) => endpoints))) this.#laneOf(id).wake();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    const timer = setTimeout(() => this.#cut.abort(), GRACE_MILLIS);
    await Promise.all([...this.#lanes.values()].map(([, running]) => running));
    clearTimeout(timer);
  }

  #laneOf(id: string): Lane {
    let entry = this.#lanes.get(id);
    if (!entry) {
      const lane = new Lane(id, () => this.#endpoints.get(id), this.#outbox, this.#log);
      entry = [lane, lane.run(this.#stopping.signal, this.#cut.signal)];
      this.#lanes.set(id, entry);
    }
    return entry[0];
  }
}
