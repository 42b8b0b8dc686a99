import { randomUUID } from 'node:crypto';
import { type Json, messageOf, Queue } from '@logbuddy/base';
import { type Engine, type EngineSpec, planOf } from '@logbuddy/engine';
import type { Job } from '@logbuddy/protocol';
import { addCounts, type ReadEpoch, type SentEpoch } from '@logbuddy/protocol';
import type { Logger } from '@logbuddy/server';
import type { Activity } from './activity.ts';
import type { Cluster } from './cluster/cluster.ts';
import type { Dispatcher } from './delivery/dispatcher.ts';
import { advanceBacklog } from './delivery/intake/backfill.ts';
import { Ledger } from './ledger.ts';
import type { Observer } from './observer.ts';
import { Refusal, unknownSource } from './refusal.ts';
import type { Commit, Progress, Store } from './store/store.ts';

function unlessElsewhere(error: unknown): void {
  if (!(error instanceof Refusal && error.kind === 'elsewhere')) throw error;
}

/** One source under one config. A source that the config no longer has keeps its positions, and has no job. */
export interface Setup {
  spec: EngineSpec;
  job?: Job;
}

export interface Opened {
  token: string;
  epoch: number;
  job: Job;
  positions: Record<string, Json> | undefined;
  cluster?: string;
}

export interface SessionContext {
  /** In a cluster, a session does nothing until it is taken up. */
  needsLease?: boolean;
  cluster?: Pick<Cluster, 'heldForAnother'>;
  store: Store;
  dispatcher: Pick<Dispatcher, 'accept' | 'redact'>;
  activity: Pick<Activity, 'note'>;
  observer?: Observer;
  log: Logger;
  isAsleep(): boolean;
}

/** One source in the rule service. Its epochs, reloads and stop take turns, and each is one transaction. */
export class Session {
  readonly name: string;
  /** Why the last commit failed, until one succeeds. */
  failure: string | undefined;
  #context: SessionContext;
  #setup: Setup;
  #queue = new Queue();
  /** Undefined where memory may differ from the store. */
  #ledger: Ledger | undefined;
  #token: string | undefined;
  #isHere: boolean;
  /** When a plain client's entries last came. */
  #pushedAt = -Infinity;
  /** Since the last judged epoch this service has been down or unable to commit, and so has turned plain clients away. */
  #wasAway = true;
  #committed: { progress: Progress; stats: ReturnType<Engine['stats']> } | undefined;

  constructor(name: string, setup: Setup, context: SessionContext) {
    this.name = name;
    this.#setup = setup;
    this.#context = context;
    this.#isHere = !context.needsLease;
  }

  /** Only what is committed. */
  get status(): { progress: Progress; stats: ReturnType<Engine['stats']> } | undefined {
    return this.#committed;
  }

  /** With `restart`, the engine starts again from its last commit. */
  configure(setup: Setup, restart = false): Promise<void> {
    return this.#turn(
      async (ledger) => {
        await this.#reconfigure(ledger);
        if (ledger.urgent) await this.#save(ledger);
      },
      () => {
        if (restart) this.#ledger = undefined;
        if (restart || JSON.stringify(setup.job) !== JSON.stringify(this.#setup.job)) this.#token = undefined;
        this.#setup = setup;
      },
    ).catch(unlessElsewhere);
  }

  /** This rule service has the source's lease now, and starts from the store. */
  takeUp(): Promise<void> {
    const catchUp = async (ledger: Ledger) => (ledger.urgent ? this.#save(ledger) : undefined);
    return this.#turn(catchUp, () => this.#place(true));
  }

  letGo(): Promise<void> {
    return this.#queue.run(async () => this.#place(false));
  }

  /** Shows what the rule service that has the source reports. */
  mirror({ failure, status }: Pick<Session, 'failure' | 'status'>): void {
    if (this.#isHere) return;
    this.failure = failure;
    if (status) this.#show(status);
  }

  /** Makes the caller the one reader. Any earlier one is refused from now on. */
  open(): Promise<Opened> {
    return this.#turn(async ({ progress }) => {
      const job = this.#job();
      const positions =
        progress.platform === job.pathInfo.platform ? await this.#context.store.positions(this.name) : undefined;
      this.#token = randomUUID();
      return { token: this.#token, epoch: progress.epoch, job, positions };
    });
  }

  commitEpoch(token: string, number: number, epoch: SentEpoch): Promise<void> {
    return this.#observedTurn(epoch, async (ledger) => {
      const { progress } = ledger;
      const { pathInfo, idleMillis } = this.#job();
      const { platform } = pathInfo;
      if (token !== this.#token) throw new Refusal('stale', 'the source has a new reader or plan');
      // The answer to this one was lost on its way.
      if (number === progress.epoch) return;
      if (number !== progress.epoch + 1)
        throw new Refusal('stale', `epoch ${number} does not follow ${progress.epoch}`);
      const freshPositions = progress.platform !== platform;
      Object.assign(progress, { epoch: number, platform });
      // The reader does not see what plain clients send, and takes that time for silence.
      const quietMillis = Math.max(0, Date.now() - this.#pushedAt - idleMillis);
      const wasAway = this.#wasAway;
      this.#judge(ledger, { ...epoch, idleMillis: Math.min(epoch.idleMillis, quietMillis) });
      // An idle epoch that sends nothing changes nothing that anyone has seen, so it waits for the next commit.
      const isIdle = !freshPositions && epoch.counts.read === 0 && Object.keys(epoch.positions).length === 0;
      if (!isIdle || wasAway || ledger.urgent || this.failure)
        await this.#save(ledger, { positions: epoch.positions, freshPositions });
    });
  }

  /** Entries that no reader accounts for. `read` runs in turn, so that it sees the plan that they are judged under. */
  commitPushed(read: (job: Job) => ReadEpoch): Promise<void> {
    return this.#observedTurn(undefined, async (ledger) => {
      this.#judge(ledger, read(this.#job()));
      this.#pushedAt = Date.now();
      await this.#save(ledger);
    });
  }

  /** Looks at the engine between two epochs or, where another rule service has the source, at its last commit. */
  async inspect<T>(look: (engine: Engine) => T): Promise<T> {
    if (this.#isHere) return this.#turn(async ({ engine }) => look(engine));
    const ledger = new Ledger(await this.#context.store.load(this.name), this.#setup.spec);
    ledger.reconfigure(this.#setup.spec);
    return look(ledger.engine);
  }

  /** Leaves a snapshot, so that the next start has no journal to replay. */
  close(): Promise<void> {
    return this.#turn(async (ledger) => {
      ledger.compact();
      if (ledger.urgent) await this.#save(ledger);
      this.#setup = { spec: this.#setup.spec };
    }).catch(unlessElsewhere);
  }

  async #reconfigure(ledger: Ledger): Promise<void> {
    const { cluster, store } = this.#context;
    const { fields } = planOf(ledger.engine.spec);
    const held = cluster?.heldForAnother(await store.positions(this.name), this.#setup.job, fields);
    if (held) {
      if (!this.#context.isAsleep()) ledger.judge(held);
      await this.#save(ledger, { positions: held.positions });
    }
    ledger.reconfigure(this.#setup.spec);
  }

  #place(isHere: boolean): void {
    this.#isHere = isHere;
    this.#ledger = this.#token = this.failure = undefined;
    this.#wasAway = true;
  }

  #job(): Job {
    if (!this.#setup.job) throw unknownSource(this.name);
    return this.#setup.job;
  }

  #observedTurn(epoch: SentEpoch | undefined, work: (ledger: Ledger) => Promise<void>): Promise<void> {
    return this.#turn((ledger) => this.#context.observer?.commit(this.name, epoch, () => work(ledger)) ?? work(ledger));
  }

  #judge(ledger: Ledger, epoch: SentEpoch): void {
    const { progress } = ledger;
    addCounts(progress.counts, epoch.counts);
    for (const [kind, text] of Object.entries(epoch.examples))
      Object.assign(progress.examples, { [kind]: this.#context.dispatcher.redact(text) });
    if (epoch.lost) progress.lost = { reason: epoch.lost, at: epoch.wallTime };
    progress.backlog = advanceBacklog(progress.backlog, epoch);
    if (this.#wasAway && this.#job().pathInfo.platform === 'GRPC') progress.gap = true;
    this.#wasAway = false;
    if (this.#context.isAsleep()) {
      progress.counts.ignored += epoch.counts.read;
      progress.gap = true;
    } else ledger.judge(epoch);
  }

  async #save(ledger: Ledger, more: Pick<Commit, 'positions' | 'freshPositions'> = {}): Promise<void> {
    const { store, dispatcher, log } = this.#context;
    const { notifications, ...state } = ledger.take();
    this.#context.observer?.raised(this.name, notifications);
    const commit = { source: this.name, progress: ledger.progress, ...state, ...more };
    await dispatcher.accept(
      notifications,
      (outgoing) => store.commit({ ...commit, outgoing, now: Date.now() }),
      ledger.progress.backlog,
    );
    if (this.failure) log.info({ source: this.name }, 'commits work again');
    this.failure = undefined;
    this.#publish(ledger);
  }

  #publish({ progress, engine }: Ledger): void {
    this.#show({ progress: structuredClone(progress), stats: engine.stats() });
  }

  #show(status: NonNullable<Session['status']>): void {
    this.#committed = status;
    this.#context.activity.note(
      this.name,
      { read: status.progress.counts.read, rules: status.stats.rules },
      Date.now(),
    );
  }

  #turn<T>(work: (ledger: Ledger) => Promise<T>, first?: () => void): Promise<T> {
    return this.#queue.run(async () => {
      first?.();
      if (!this.#isHere) throw new Refusal('elsewhere', `"${this.name}" is moving to another rule service`);
      try {
        if (!this.#ledger) {
          const saved = await this.#context.store.load(this.name);
          // A successor's epochs must not be taken for this service's own, and acknowledged.
          await this.#context.store.confirmLease(this.name);
          this.#ledger = new Ledger(saved, this.#setup.spec);
          await this.#reconfigure(this.#ledger);
          this.#publish(this.#ledger);
        }
        return await work(this.#ledger);
      } catch (error) {
        if (error instanceof Refusal) throw error;
        // The engine may have judged what the store did not take. The next turn starts from the store.
        this.#ledger = undefined;
        this.#wasAway = true;
        if (!this.failure) this.#context.log.error({ source: this.name, reason: messageOf(error) }, 'cannot commit');
        this.failure = messageOf(error);
        throw error;
      }
    });
  }
}
