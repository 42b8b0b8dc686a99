import { HttpError } from '@logbuddy/server';
import type { Response } from '../delivery/incidents/tracker.ts';
import type { Role } from '../delivery/role.ts';
import type { Commands, LocalService, ReloadResult } from '../deployment.ts';
import { respondHere } from '../respond.ts';
import type { DeliveryFilter } from '../store/outbox.ts';
import { CommandBus } from './command-bus.ts';
import type { Registry, View } from './registry.ts';

/** What an operator asks of any one rule service, done for the whole cluster before it is answered. */
export class ClusterCommands implements Commands {
  /** The sources that an operator has stopped. */
  stopped: string[] = [];
  #service: () => LocalService;
  #bus;

  constructor(registry: Registry, cluster: { role: Role; renew(): Promise<void> }, service: () => LocalService) {
    this.#service = service;
    const asSender = (action: 'retry' | 'purge') => async (filter: DeliveryFilter) =>
      cluster.role.sends() ? service().dispatcher[action](filter) : null;
    this.#bus = new CommandBus(registry, {
      // The renewal that brings a command has loaded the settings already.
      catchUp: async (_: null) => null,
      check: async (_: null) => service().faults(),
      async reload(restart: boolean) {
        const result = await service().reloadHere(restart);
        await cluster.renew();
        return result;
      },
      respond: (response: Response) => respondHere(service(), response),
      retry: asSender('retry'),
      purge: asSender('purge'),
    });
  }

  run(commands: View['commands']): void {
    this.#bus.run(commands);
  }

  async loadSettings(): Promise<void> {
    const { store, sleep, dispatcher } = this.#service();
    const [stopped] = await Promise.all([store.setting('stopped'), sleep.refresh(), dispatcher.silences.load()]);
    this.stopped = (stopped ?? []) as string[];
  }

  async spread(): Promise<void> {
    await this.#bus.ask('catchUp', null);
  }

  /** Each member loads its own files. If any finds a fault, none changes. */
  async reload(restart: boolean): Promise<ReloadResult> {
    const faults = gathered(await this.#bus.ask('check', null), (found) => found);
    if (faults.length > 0) return { faults, warnings: [] };
    await this.#service().store.setSetting('stopped', []);
    const results = await this.#bus.ask('reload', restart);
    return {
      faults: gathered(results, ({ faults }) => faults),
      warnings: gathered(results, ({ warnings }) => warnings),
    };
  }

  async setStopped(source: string, isStopped: boolean): Promise<void> {
    const { name } = this.#service().session(source);
    await this.#service().store.changeSetting('stopped', (stopped) => {
      const others = ((stopped ?? []) as string[]).filter((other) => other !== name);
      return isStopped ? [...others, name] : others;
    });
    await this.spread();
  }

  /** Only the member that judges an incident's source may change it. This one is tried first, which may spare a command. */
  async respond(response: Response): Promise<string[]> {
    const done = await respondHere(this.#service(), response);
    const ids = response.ids.filter((id) => !done.includes(id));
    const answers = ids.length > 0 ? await this.#bus.ask('respond', { ...response, ids }) : [];
    return [...done, ...answers.flatMap(({ result }) => result)];
  }

  retry(filter: DeliveryFilter): Promise<number> {
    return this.#askSender('retry', filter);
  }

  purge(filter: DeliveryFilter): Promise<number> {
    return this.#askSender('purge', filter);
  }

  async #askSender(action: 'retry' | 'purge', filter: DeliveryFilter): Promise<number> {
    const answer = (await this.#bus.ask(action, filter)).find(({ result }) => result !== null);
    if (!answer) throw new HttpError(503, 'delivery is moving to another rule service: try again in a few seconds');
    return answer.result!;
  }
}

/** All members' lines, each once. A line that only some members gave is marked with their addresses. */
function gathered<Result>(answers: { address: string; result: Result }[], linesOf: (result: Result) => string[]) {
  const isCommon = (line: string) => answers.every(({ result }) => linesOf(result).includes(line));
  const lines = answers.flatMap(({ address, result }) =>
    linesOf(result).map((line) => (isCommon(line) ? line : `${line} (at the rule service ${address})`)),
  );
  return [...new Set(lines)];
}
