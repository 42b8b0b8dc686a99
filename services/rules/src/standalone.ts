import { messageOf, Queue } from '@logbuddy/base';
import type { Logger } from '@logbuddy/server';
import { EVERY_ROLE } from './delivery/role.ts';
import type { Commands, Deployment, LocalService, ReloadResult } from './deployment.ts';
import { SingleReaderFleet } from './fleet.ts';
import { watchHealth } from './health/watch.ts';
import { respondHere } from './respond.ts';

/** A rule service that has its store to itself. It judges every source, sends everything and raises the health alerts. */
export class Standalone implements Deployment {
  readonly role = EVERY_ROLE;
  readonly fleet = new SingleReaderFleet();
  readonly commands: Commands = {
    reload: (restart) => this.#changes.run(() => this.#reload(restart)),
    setStopped: (source, isStopped) => this.#changes.run(() => this.#setStopped(source, isStopped)),
    spread: async () => {},
    respond: (response) => respondHere(this.#service, response),
    retry: (filter) => this.#service.dispatcher.retry(filter),
    purge: (filter) => this.#service.dispatcher.purge(filter),
  };
  #log: Logger;
  #service!: LocalService;
  /** Reloads, and stops and starts of sources, in the order that they were asked for. */
  #changes = new Queue();
  #stopWatching = async () => {};

  constructor(log: Logger) {
    this.#log = log;
  }

  placeOf() {
    return {};
  }

  forward(): undefined {}

  async attach(service: LocalService): Promise<void> {
    this.#service = service;
    this.fleet.assign({ stopped: ((await service.store.setting('stopped')) ?? []) as string[] });
    this.#stopWatching = await watchHealth(service, this.#log);
  }

  async join(): Promise<void> {}

  async stop(stopService: () => Promise<void>): Promise<void> {
    await this.#stopWatching();
    await this.#changes.run(stopService);
  }

  get #stopped(): string[] {
    return this.fleet.assignment.stopped ?? [];
  }

  async #reload(restart: boolean): Promise<ReloadResult> {
    const result = await this.#service.reloadHere(restart);
    if (result.faults.length > 0) return result;
    await this.#saveStopped([]).catch((error) =>
      this.#log.error({ reason: messageOf(error) }, 'stopped sources stay so'),
    );
    return result;
  }

  #setStopped(source: string, isStopped: boolean): Promise<void> {
    const { name } = this.#service.session(source);
    return this.#saveStopped([...this.#stopped.filter((other) => other !== name), ...(isStopped ? [name] : [])]);
  }

  async #saveStopped(stopped: string[]): Promise<void> {
    if (stopped.length + this.#stopped.length === 0) return;
    await this.#service.store.setSetting('stopped', stopped);
    this.fleet.assign({ stopped });
  }
}
