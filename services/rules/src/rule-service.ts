import { randomUUID } from 'node:crypto';
import { messageOf, Queue } from '@logbuddy/base';
import { type Config, ConfigError, compileSource, contextSources, listenerSettings } from '@logbuddy/config';
import { homeOf, specOf } from '@logbuddy/engine';
import { fingerprint } from '@logbuddy/notify';
import type { SourceHealth } from '@logbuddy/protocol';
import type { Logger } from '@logbuddy/server';
import { Activity } from './activity.ts';
import { Committer } from './committer.ts';
import { Dispatcher } from './delivery/dispatcher.ts';
import type { Deployment, ReloadResult } from './deployment.ts';
import { DerivedSources } from './derived/derived-sources.ts';
import type { Fleet } from './fleet.ts';
import type { Observer } from './observer.ts';
import { unknownSource } from './refusal.ts';
import { type EpochJudge, Session, type Setup } from './session.ts';
import { Sleep } from './sleep.ts';
import type { Store } from './store/store.ts';

export interface RuleServiceOptions {
  config: Config;
  /** Throws a `ConfigError`. */
  loadConfig(): Config | Promise<Config>;
  observer?: Observer;
  store: Store;
  log: Logger;
  deployment: Deployment;
}

/** The owner of the config and the store, and of a session for each source. It has no listeners of its own. */
export class RuleService {
  readonly store: Store;
  readonly sleep: Sleep;
  readonly deployment: Deployment;
  readonly fleet: Fleet;
  readonly dispatcher: Dispatcher;
  readonly committer: Committer;
  readonly activity: Activity;
  readonly derived: DerivedSources;
  /** The secret that an ingest service requires for its unmasked recent lines. It learns only the digest, which is public. */
  readonly key = randomUUID();
  config: Config;
  /** Set from a reload that fails until one succeeds. */
  reloadFailure: { at: string; faults: string[] } | undefined;
  #options: RuleServiceOptions;
  #sessions = new Map<string, Session>();
  #reloads = new Queue();

  private constructor(options: RuleServiceOptions, sleep: Sleep) {
    this.#options = options;
    this.store = options.store;
    this.config = options.config;
    this.sleep = sleep;
    this.activity = new Activity(options.store);
    this.deployment = options.deployment;
    this.fleet = options.deployment.fleet;
    const { role } = options.deployment;
    this.dispatcher = new Dispatcher({
      transport: options.observer?.transport,
      ...options,
      role,
      isBackfilling: (name) => this.#sessions.get(name)?.status?.isBackfilling ?? true,
    });
    this.committer = new Committer(options.store, this.dispatcher);
    this.derived = new DerivedSources(this.#sessions, role.judges);
  }

  static async start(options: RuleServiceOptions): Promise<RuleService> {
    const service = new RuleService(options, await Sleep.load(options.store));
    await service.activity.load();
    await service.dispatcher.start(options.config);
    const outcomes = await service.#apply(options.config, await options.store.sourceNames());
    const refused = outcomes.find((outcome) => outcome.status === 'rejected');
    if (refused) {
      await service.dispatcher.stop();
      throw refused.reason;
    }
    for (const warning of options.config.warnings) options.log.warn(warning);
    service.derived.start(options.log);
    await options.deployment.attach(service);
    return service;
  }

  /** Why it cannot commit, if so. */
  get failure(): string | undefined {
    const own = [...this.config.sources.keys()].filter(this.deployment.role.judges);
    return this.deployment.failure ?? own.map((name) => this.#sessions.get(name)?.failure).find(Boolean);
  }

  /** Every session, including those of derived sources and of sources that the config no longer has. */
  get sessions(): Session[] {
    return [...this.#sessions.values()];
  }

  session(name: string): Session {
    if (!this.config.sources.has(name)) throw unknownSource(name);
    return this.#sessions.get(name)!;
  }

  judgeOf(source: string): EpochJudge {
    return this.fleet.judgeOf(this.session(source));
  }

  /** What its reader reports, unless its epochs cannot be committed. */
  healthOf(source: string): SourceHealth {
    const { failure } = this.session(source);
    const health = this.fleet.healthOf(source);
    return failure ? { ...health, state: 'failing', error: `cannot commit: ${failure}` } : health;
  }

  /** Undefined while the store is away, which is when the rest of status and the metrics matters most. */
  async deliveryCounts(): Promise<{ pending: number; dead: number } | undefined> {
    return this.deployment.outage ? undefined : this.store.outbox.counts().catch(() => undefined);
  }

  /** Load, validate, swap. With `restart`, every engine also starts again from its last commit. */
  async reload(restart = false): Promise<ReloadResult> {
    try {
      const result = await this.deployment.commands.reload(restart);
      // These may be faults that another rule service found in its own files.
      if (result.faults.length > 0) this.#noteReloadFailure(result.faults);
      return result;
    } catch (error) {
      this.#noteReloadFailure([messageOf(error)]);
      throw error;
    }
  }

  /** What a reload would find wrong. */
  async faults(): Promise<string[]> {
    const config = await this.#load();
    return config instanceof ConfigError ? config.faults : [];
  }

  /** This process's part of a reload. */
  reloadHere(restart: boolean): Promise<ReloadResult> {
    const { log, config: started } = this.#options;
    return this.#reloads.run(async () => {
      const config = await this.#load();
      if (config instanceof ConfigError) return { faults: config.faults, warnings: [] };
      const fixed = (Object.keys(listenerSettings) as (keyof typeof listenerSettings)[])
        .filter((key) => JSON.stringify(config.app[key]) !== JSON.stringify(started.app[key]))
        .map((key) => `app.conf: ${key} changes only when the services are started again`);
      await this.dispatcher.configure(config);
      // A session that cannot commit now shows in health, and takes the new config with its next commit.
      await this.#apply(config, [...this.#sessions.keys()], restart);
      const warnings = [...config.warnings, ...fixed];
      for (const warning of warnings) log.warn(warning);
      this.reloadFailure = undefined;
      log.info('the config was reloaded');
      return { faults: [], warnings };
    });
  }

  stop(): Promise<void> {
    return this.deployment.stop(() => this.#close());
  }

  async #close(): Promise<void> {
    await this.derived.stop();
    await this.#reloads.run(() => Promise.allSettled([...this.#sessions.values()].map((session) => session.close())));
    await this.dispatcher.stop();
    await this.activity.save([...this.config.sources.keys()], Date.now());
  }

  #noteReloadFailure(faults: string[]): void {
    this.reloadFailure = { at: new Date().toISOString(), faults };
  }

  async #load(): Promise<Config | ConfigError> {
    try {
      return await this.#options.loadConfig();
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      this.#options.log.error({ faults: error.faults }, 'the config was not reloaded, and the old one runs on');
      this.#noteReloadFailure(error.faults);
      return error;
    }
  }

  /** `known` names the sources that have state. Those that `config` lacks get an empty setup, which resolves their alerts. */
  async #apply(config: Config, known: string[], restart = false): Promise<PromiseSettledResult<void>[]> {
    const context = {
      ...this.#options,
      committer: this.committer,
      redact: (text: string) => this.dispatcher.redact(text),
      activity: this.activity,
      isAsleep: () => this.sleep.period !== undefined,
      derivedOf: (source: string) => this.derived.of(source),
      onExport: () => this.derived.wake(),
    };
    const derived = [...config.sources.values()].flatMap((source) => source.derived?.map(({ name }) => name) ?? []);
    const setups = [...new Set([...config.sources.keys(), ...derived, ...known])].map(
      (name) => [name, setupOf(name, config)] as const,
    );
    const givingContext = contextSources(config.sources.values());
    for (const [name, { job }] of setups) if (job && givingContext.has(name)) job.givesContext = true;
    this.config = config;
    const outcomes = await Promise.allSettled(
      setups.map(([name, setup]) => {
        // A reload may add a derived source to a source whose lease this service has already.
        const startsSuspended = !this.deployment.role.judges(name);
        if (!this.#sessions.has(name))
          this.#sessions.set(name, new Session(name, setup, { ...context, startsSuspended }));
        return this.#sessions.get(name)!.configure(setup, restart);
      }),
    );
    this.derived.configure(config);
    const revisions = setups.flatMap(([name, { job }]) => (job ? [[name, fingerprint(JSON.stringify(job))]] : []));
    this.fleet.assign({ revisions: Object.fromEntries(revisions) });
    return outcomes;
  }
}

function setupOf(name: string, { sources, rules }: Config): Setup {
  const source = sources.get(name);
  if (source) return compileSource(source, rules);
  const derived = sources.get(homeOf(name))?.derived?.find((one) => one.name === name);
  if (derived) return { spec: derived.spec, derived };
  return { spec: specOf({ name, alertData: {}, requiredRules: [], maxOutOfOrderMillis: 0 }, {}) };
}
