import { randomUUID } from 'node:crypto';
import { type Json, messageOf, Queue } from '@logbuddy/base';
import {
  type DerivedSource,
  type Engine,
  type EngineSpec,
  type EngineStats,
  type StreamHead,
  withDerived,
} from '@logbuddy/engine';
import type { Job, ReadEpoch, SentEpoch } from '@logbuddy/protocol';
import type { Logger } from '@logbuddy/server';
import { capabilitiesOf } from '@logbuddy/sources';
import { MINUTE, SECOND } from '@logbuddy/time';
import type { Activity } from './activity.ts';
import type { Committer } from './committer.ts';
import { type BlockedAlert, StreamReader } from './derived/stream-reader.ts';
import { Ledger } from './ledger.ts';
import type { Observer } from './observer.ts';
import { PushTiming } from './push-timing.ts';
import { Refusal, unknownSource } from './refusal.ts';
import type { Progress, Store } from './store/store.ts';

/**
 * How often a quiet source's times are committed, from which a later start learns how long LogBuddy was down. That must
 * be exact where a downtime is a `gap` that extends open waits. Elsewhere it only decides what is `backfill`.
 */
const HEARTBEAT_MILLIS = { gap: 5 * SECOND, backfill: 5 * MINUTE };
/** A derived source sees what a source exports only once that is committed, so it waits no longer than this. */
const EXPORT_MILLIS = 400;

/** What the config says of one source. One that was removed from the config has no `job`, and keeps its positions. */
export interface Setup {
  spec: EngineSpec;
  job?: Job;
  /** A derived source has this in place of a job. */
  derived?: DerivedSource;
}

/** What a reader is given when it opens a source. `token` must come with each of its epochs. */
export interface Opened {
  token: string;
  job: Job;
  positions: Record<string, Json> | undefined;
  cluster?: string;
}

/** How one epoch is to be answered. */
export interface Receipt {
  /** Of each reader's epochs, only the latest is answered when several are committed together. */
  reader: string;
  /** The size of its entries. */
  bytes: number;
  commitNow: boolean;
  /** The epoch is committed or, with an error, never will be. */
  answer(error?: unknown): void;
  /** Is told the engine's headroom once the epoch is judged. */
  noteHeadroom?(entries: number): void;
}

/** What takes a source's epochs. It resolves once the epoch is judged. */
export interface EpochJudge {
  judge(token: string, epoch: SentEpoch, receipt: Receipt): Promise<void>;
}

/** What is committed of a source, and its watermark as it is now. */
export interface SourceStatus {
  progress: Progress;
  stats: EngineStats;
  isBackfilling: boolean;
  blocked?: BlockedAlert[];
  /** For a source that exports to derived sources. */
  head?: StreamHead;
}

export interface SessionContext {
  /** The session does nothing until `resume` is called. */
  startsSuspended?: boolean;
  store: Pick<Store, 'load' | 'positions' | 'confirmLease' | 'streams'>;
  committer: Pick<Committer, 'commit' | 'later'>;
  activity: Pick<Activity, 'note'>;
  observer?: Observer;
  log: Logger;
  /** Masks the secrets in log text. */
  redact(text: string): string;
  isAsleep(): boolean;
  /** The sessions of a source's alerts that are judged as derived sources. */
  derivedOf?(source: string): Session[];
  /** The source has a new `head`. */
  onExport?(): void;
}

function rethrowUnlessMoved(error: unknown): void {
  if (!(error instanceof Refusal && error.kind === 'elsewhere')) throw error;
}

/**
 * One source in the rule service. Its epochs, commits, reloads and stop go through one queue, and each is called a turn.
 * An epoch is judged at once. It is committed at once if it raises a notification or a sender waits for it, and
 * otherwise within seconds.
 */
export class Session implements EpochJudge {
  readonly name: string;
  /** Why the last commit failed, until one succeeds. */
  #failure: string | undefined;
  readonly #context: SessionContext;
  readonly #queue = new Queue();
  #setup: Setup;
  /** Undefined at the start and after a failed commit. The next turn then recovers it from the store. */
  #ledger: Ledger | undefined;
  /** The fencing token of the source's one reader. */
  #token: string | undefined;
  #isActive: boolean;
  /** By reader: the latest epoch that has been judged and is not committed. */
  readonly #receipts = new Map<string, Receipt>();
  #pushTiming: PushTiming | undefined;
  /** A derived source's reader. It is opened again whenever the ledger is recovered. */
  #streamReader: StreamReader | undefined;
  /** Since the last epoch this service has been down or unable to commit, so pushes over gRPC have been refused. */
  #wasAway = true;
  #committed: SourceStatus | undefined;
  /** By `performance.now()`. */
  #committedAt = 0;

  constructor(name: string, setup: Setup, context: SessionContext) {
    this.name = name;
    this.#setup = setup;
    this.#context = context;
    this.#isActive = !context.startsSuspended;
  }

  /** Why it, or one of its derived sources, cannot commit. */
  get failure(): string | undefined {
    return this.#failure ?? this.#context.derivedOf?.(this.name).find(({ failure }) => failure)?.failure;
  }

  /** Includes those of its alerts that are judged as derived sources. */
  get status(): SourceStatus | undefined {
    const own = this.ownStatus;
    const derived = this.#context.derivedOf?.(this.name).flatMap(({ ownStatus }) => ownStatus ?? []) ?? [];
    if (!own || derived.length === 0) return own;
    const stats = withDerived(
      own.stats,
      derived.map((one) => one.stats),
    );
    const blocked = derived.flatMap((one) => one.blocked ?? []);
    return { ...own, stats, blocked, isBackfilling: [own, ...derived].some(({ isBackfilling }) => isBackfilling) };
  }

  get ownStatus(): SourceStatus | undefined {
    if (this.#committed && this.#ledger) this.#committed.stats.clock = this.#ledger.watermark;
    return this.#committed;
  }

  /** With `restart`, the engine starts again from the store. */
  configure(setup: Setup, restart = false): Promise<void> {
    return this.#queue.run(async () => {
      if (restart || JSON.stringify(setup.job) !== JSON.stringify(this.#setup.job)) this.#token = undefined;
      if (restart && this.#ledger) await this.#attempt((ledger) => this.#save(ledger)).catch(() => {});
      if (restart) this.#ledger = undefined;
      this.#setup = setup;
      await this.#attempt(async (ledger) => {
        ledger.reconfigure(setup.spec);
        await this.#save(ledger);
      }).catch(rethrowUnlessMoved);
    });
  }

  /** Starts from the store. No other process may be judging the source. */
  resume(): Promise<void> {
    return this.#queue.run(() => {
      this.#reset(true);
      return this.#attempt((ledger) => this.#save(ledger));
    });
  }

  /** Commits what it can, and then refuses all work. */
  suspend(): Promise<void> {
    return this.#queue.run(async () => {
      if (this.#ledger) await this.#attempt((ledger) => this.#save(ledger)).catch(() => {});
      this.#reset(false);
    });
  }

  /** While it is suspended, it shows what another process reports of the source. */
  mirror({ failure, status }: Pick<Session, 'failure' | 'status'>): void {
    if (this.#isActive) return;
    this.#failure = failure;
    if (status) this.#show(status);
  }

  /** Makes the caller the one reader. Any earlier one is refused from now on. */
  open(): Promise<Opened> {
    return this.#turn(async (ledger) => {
      const job = this.#job();
      await this.#save(ledger);
      const isSamePlatform = ledger.progress.platform === job.pathInfo.platform;
      const positions = isSamePlatform ? await this.#context.store.positions(this.name) : undefined;
      this.#token = randomUUID();
      return { token: this.#token, job, positions };
    });
  }

  judge(token: string, epoch: SentEpoch, receipt: Receipt): Promise<void> {
    return this.#observedTurn(epoch, async (ledger) => {
      const { pathInfo, plan } = this.#job();
      if (token !== this.#token) throw new Refusal('stale', 'the source has a new reader or plan');
      if (ledger.progress.platform !== pathInfo.platform) ledger.changePlatform(pathInfo.platform);
      if (capabilitiesOf(pathInfo.platform).receivesAt === 'rules') this.#timingOfPushes().noteReaderEpoch(epoch);
      this.#judge(ledger, epoch);
      const hasGaps = plan.ticks && !capabilitiesOf(pathInfo.platform).rereadable;
      if (performance.now() - this.#committedAt >= HEARTBEAT_MILLIS[hasGaps ? 'gap' : 'backfill'])
        ledger.isDirty = true;
      const hasBackfillChanged = ledger.isBackfilling !== this.#committed!.isBackfilling;
      const isDue = receipt.commitNow || hasBackfillChanged || this.#isDue(ledger);
      ledger.isDirty ||= isDue;
      if (ledger.isDirty) this.#receipts.set(receipt.reader, receipt);
      if (plan.urgent && receipt.bytes > 0) receipt.noteHeadroom?.(ledger.engine.headroom());
      await this.#saveIf(isDue, ledger);
    });
  }

  /** For a derived source: judges what its inputs have exported. True where more is to be read at once. */
  judgeStreams(statusOf: (source: string) => SourceStatus | undefined): Promise<boolean> {
    return this.#turn(async (ledger) => {
      const { derived } = this.#setup;
      if (!derived) return false;
      if (this.#streamReader?.derived !== derived) {
        await this.#save(ledger);
        this.#streamReader = await StreamReader.open(derived, ledger, this.#context.store.streams, performance.now());
      }
      const hasMore = await this.#streamReader.judge(statusOf, performance.now());
      const isDue = this.#isDue(ledger) || this.#streamReader.isBackfilling !== this.#committed!.isBackfilling;
      ledger.isDirty ||= isDue;
      await this.#saveIf(isDue, ledger);
      this.#committed!.blocked = this.#streamReader.blocked;
      return hasMore;
    });
  }

  /** Judges and commits entries that a gRPC client pushed. `read` parses them within the turn, under the current plan. */
  commitPushed(read: (job: Job, now: number) => ReadEpoch): Promise<void> {
    return this.#observedTurn(undefined, async (ledger) => {
      const timing = this.#timingOfPushes();
      this.#judge(ledger, timing.observe(read(this.#job(), timing.now())));
      await this.#save(ledger);
    });
  }

  /** Looks at the engine between two epochs or, while the session is suspended, at its last commit. */
  async inspect<T>(look: (engine: Engine) => T): Promise<T> {
    if (!this.#isActive) return look((await this.#recover()).engine);
    return this.#turn(async (ledger) => {
      ledger.catchUp();
      return look(ledger.engine);
    });
  }

  /** Whether this session judges the alert, and the alert has a cooldown. */
  hasCooldown(source: string, alertName: string): boolean {
    const { spec } = this.#setup;
    return spec.source === source && spec.alerts.some((one) => one.alertName === alertName && one.cooldownMillis > 0);
  }

  /** Commits the end of these groups' cooldowns, and runs `next` before a further firing can start one again. */
  endCooldowns<T>(notificationKeys: ReadonlySet<string>, next: () => Promise<T>): Promise<T> {
    return this.#turn(async (ledger) => {
      ledger.endCooldowns(notificationKeys);
      await this.#save(ledger);
      return next();
    });
  }

  /** Leaves a snapshot, so that the next start has no journal to replay. */
  close(): Promise<void> {
    return this.#turn(async (ledger) => {
      ledger.compact();
      ledger.isDirty ||= this.#token !== undefined;
      await this.#save(ledger);
      this.#setup = { spec: this.#setup.spec };
    }).catch(rethrowUnlessMoved);
  }

  #job(): Job {
    if (!this.#setup.job) throw unknownSource(this.name);
    return this.#setup.job;
  }

  #timingOfPushes(): PushTiming {
    this.#pushTiming ??= new PushTiming(this.#job().maxOutOfOrderMillis);
    return this.#pushTiming;
  }

  #judge(ledger: Ledger, epoch: SentEpoch): void {
    const job = this.#job();
    for (const [kind, text] of Object.entries(epoch.examples)) {
      Object.assign(ledger.progress.examples, { [kind]: this.#context.redact(text) });
    }
    if (capabilitiesOf(job.pathInfo.platform).receivesAt === 'rules') {
      epoch.gap ||= this.#wasAway;
      epoch.pushed = true;
    }
    this.#wasAway = false;
    ledger.judge(epoch, job, this.#context.isAsleep());
  }

  #isDue(ledger: Ledger): boolean {
    const isAwaited = ledger.streams.hasUnsaved && performance.now() - this.#committedAt >= EXPORT_MILLIS;
    return ledger.isUrgent || isAwaited || this.#failure !== undefined;
  }

  async #saveIf(isDue: boolean, ledger: Ledger): Promise<void> {
    if (isDue) return this.#save(ledger);
    if (ledger.isDirty) this.#context.committer.later(this.#saveInTurn);
    const { head } = ledger.streams;
    if (!head || head.watermark === this.#committed!.head?.watermark) return;
    this.#committed!.head = head;
    this.#context.onExport?.();
  }

  readonly #saveInTurn = () =>
    this.#queue.run(async () => this.#ledger && this.#attempt((ledger) => this.#save(ledger)));

  /** Commits all that the ledger holds, and any further slices of what is due. */
  async #save(ledger: Ledger): Promise<void> {
    const { committer, observer, log } = this.#context;
    while (ledger.isDirty) {
      const request = await ledger.take(this.name);
      observer?.raised(this.name, request.notifications);
      await committer.commit(request);
      if (this.#failure) log.info({ source: this.name }, 'commits work again');
      this.#failure = undefined;
      this.#committedAt = performance.now();
      this.#publish(ledger);
      this.#answerAll();
      if (ledger.engine.isBehind) ledger.catchUp();
    }
  }

  #answerAll(error?: unknown): void {
    for (const { answer } of this.#receipts.values()) answer(error);
    this.#receipts.clear();
  }

  #publish(ledger: Ledger): void {
    const { progress, engine, streams } = ledger;
    const isBackfilling = this.#setup.derived ? (this.#streamReader?.isBackfilling ?? true) : ledger.isBackfilling;
    this.#show({
      progress: JSON.parse(JSON.stringify(progress)),
      stats: engine.stats(),
      isBackfilling,
      blocked: this.#streamReader?.blocked,
      head: streams.head,
    });
  }

  #show(status: SourceStatus): void {
    this.#committed = status;
    if (status.head) this.#context.onExport?.();
    const { rules, inlineChecks } = status.stats;
    const totals = { read: status.progress.counts.read, rules, inlineChecks };
    this.#context.activity.note(this.name, totals, Date.now());
  }

  #reset(isActive: boolean): void {
    this.#isActive = isActive;
    this.#ledger = this.#token = this.#failure = undefined;
    this.#wasAway = true;
  }

  async #recover(): Promise<Ledger> {
    const { store } = this.#context;
    const ledger = await Ledger.recover(await store.load(this.name), this.#setup.spec, () =>
      store.positions(this.name),
    );
    ledger.reconfigure(this.#setup.spec);
    return ledger;
  }

  #observedTurn(epoch: SentEpoch | undefined, work: (ledger: Ledger) => Promise<void>): Promise<void> {
    return this.#turn((ledger) => this.#context.observer?.commit(this.name, epoch, () => work(ledger)) ?? work(ledger));
  }

  #turn<T>(work: (ledger: Ledger) => Promise<T>): Promise<T> {
    return this.#queue.run(() => this.#attempt(work));
  }

  /** Within a turn: does `work` on the ledger, which is recovered first if need be, and dropped if the work fails. */
  async #attempt<T>(work: (ledger: Ledger) => Promise<T>): Promise<T> {
    if (!this.#isActive) throw new Refusal('elsewhere', `"${this.name}" is moving to another rule service`);
    try {
      if (!this.#ledger) {
        const ledger = await this.#recover();
        // If another process has taken the source over, the state just loaded is that process's, and must not be used.
        await this.#context.store.confirmLease(this.name);
        this.#ledger = ledger;
        this.#streamReader = undefined;
        this.#publish(ledger);
      }
      return await work(this.#ledger);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      // The engine has judged what the store did not take. Both it and the reader start again from the store.
      this.#ledger = this.#token = undefined;
      this.#wasAway = true;
      this.#answerAll(error);
      if (!this.#failure) this.#context.log.error({ source: this.name, reason: messageOf(error) }, 'cannot commit');
      this.#failure = messageOf(error);
      throw error;
    }
  }
}
