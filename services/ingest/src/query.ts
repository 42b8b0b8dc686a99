import { Bell, backOff, messageOf, pause } from '@logbuddy/base';
import type { Log } from '@logbuddy/context';
import type { FieldReport, Job, Share, SourceHealth } from '@logbuddy/protocol';
import { Reader, sourcePositions } from '@logbuddy/reader';
import type { Logger, ServiceContext } from '@logbuddy/server';
import type { Source } from '@logbuddy/sources';
import { EpochSender } from './epoch-sender.ts';
import { OpenSource, type Place } from './open-source.ts';
import { Recent } from './recent.ts';
import type { Opened, ReaderCalls } from './rules-client.ts';
import { RulesError } from './rules-error.ts';
import { EpochTelemetry } from './telemetry.ts';

/** How long a stop waits for its last commit. What is cut off is read again later. */
const GRACE_MILLIS = 1500;
/** How long a stop first waits for the commit of received records, which cannot be read again. */
const DRAIN_MILLIS = 2500;
const SHARE_POLL_MILLIS = 50;

/** Keeps one source read, through any failure, until it is stopped. */
export class Query {
  readonly name: string;
  readonly recent = new Recent();
  #client: ReaderCalls;
  #log: Logger;
  #telemetry: EpochTelemetry;
  #privateNetwork: boolean;
  #job: Job | undefined;
  #share: Share | undefined;
  #stopping = new AbortController();
  #cut = new AbortController();
  #bell = new Bell();
  #open: OpenSource | undefined;
  #reader: Reader | undefined;
  #reading: AbortController | undefined;
  #error: string | undefined;
  #failures = 0;
  #running: Promise<void>;

  constructor(name: string, client: ReaderCalls, { log, access, metrics, tracer }: ServiceContext) {
    this.name = name;
    this.#client = client;
    this.#log = log.child({ source: name });
    this.#telemetry = new EpochTelemetry({ metrics, tracer });
    this.#privateNetwork = access.privateNetwork;
    this.#running = this.#run();
  }

  get platform(): string | undefined {
    return this.#job?.pathInfo.platform;
  }

  get source(): Source | undefined {
    return this.#open?.source;
  }

  get log(): Log | undefined {
    const job = this.#job;
    const files = async () => (await import('@logbuddy/context')).plainFilesOf(job!.pathInfo);
    return job && { ...job, chunks: this.recent.kept, files };
  }

  get health(): SourceHealth {
    const poll = this.#reader?.poll;
    const lag = poll?.lag ?? 0;
    const error = this.#error ?? poll?.error ?? this.source?.membership?.error;
    if (error) return { state: 'failing', error, lag };
    return poll && !poll.waiting
      ? { state: 'running', lag, warning: poll.warning }
      : { state: 'waiting', error: poll?.waiting, lag };
  }

  get fields(): FieldReport | undefined {
    return this.#reader?.fields;
  }

  /** Ends the current reader, so that the source is opened again with its latest job. */
  reopen(): void {
    this.#reading?.abort();
  }

  async stop(): Promise<void> {
    if (this.source?.drain) {
      const draining = this.#open!.drain(() => this.reopen());
      if (this.#job!.schedule.intervalsMillis.length > 0) this.reopen();
      await Promise.race([draining, pause(DRAIN_MILLIS, this.#stopping.signal)]);
      if (this.#open?.state === 'draining') this.#log.warn('stopping before all that was received is committed');
    }
    this.#stopping.abort();
    this.#reading?.abort();
    const timer = setTimeout(() => this.#cut.abort(), GRACE_MILLIS);
    await this.#running;
    clearTimeout(timer);
  }

  async #run(): Promise<void> {
    const startedAt = performance.now();
    while (!this.#stopping.signal.aborted) {
      const reading = new AbortController();
      this.#reading = reading;
      try {
        this.#share = this.source?.membership?.share;
        const opened = await this.#client.open(this.name, this.#cut.signal, this.#share);
        this.#job = opened.job;
        this.recent.givesContext = opened.job.givesContext === true;
        await pause(startedAt + opened.job.schedule.delayAfterStartUpMillis - performance.now(), reading.signal);
        if (!reading.signal.aborted) await this.#read(opened, reading);
      } catch (error) {
        if (this.#share && reading.signal.aborted && !(error instanceof RulesError)) continue;
        // A refusal is the usual end of a reader after a reload. Two in a row mean that a second ingest service is running.
        if (error instanceof RulesError && error.isStale && this.#failures === 0) this.#failures++;
        else await this.#fail(error, this.#stopping.signal);
      }
    }
    await this.#closeSource();
  }

  /** Reads until `reading` is aborted or an epoch fails. While an answer is awaited, at most one more epoch is read. */
  async #read({ token, job, positions, cluster, feed }: Opened, reading: AbortController): Promise<void> {
    const openedAt = performance.now();
    const source = await this.#sourceFor({ pathInfo: job.pathInfo, cluster });
    const share = this.#share;
    if (cluster && !share) return this.#awaitShare(source, reading.signal);
    const schedule = this.#open!.state === 'open' ? job.schedule : { ...job.schedule, intervalsMillis: [] };
    const reader = await Reader.open(source, { ...job, schedule }, positions, {
      finite: false,
      survey: true,
      bell: this.#bell,
      columns: { maxEntries: this.#client.maxEntries, alone: share?.parts.length === share?.all.length },
      shared: share !== undefined,
    });
    this.#reader = reader;
    const sender = new EpochSender(feed, {
      ...{ source: this.name, token, isPushed: source.drain !== undefined, isShared: share !== undefined },
      telemetry: this.#telemetry,
      onCommit: (committed) => source.committed?.(sourcePositions({ positions: committed })),
      onAnswer: () => this.#noteWorking(),
      onFailure: () => reading.abort(),
    });
    sender.answeredAt = openedAt;
    try {
      for (;;) {
        const epoch = await reader.next(reading.signal, sender);
        if (sender.isBlocked) await sender.ready(reading.signal);
        if (!epoch || sender.isBlocked) break;
        const knownAt = reader.poll?.knownAt;
        if (knownAt !== undefined) epoch.knownAfterMillis = knownAt - sender.answeredAt;
        sender.send(epoch);
      }
      if (this.#stopping.signal.aborted) await sender.flush(this.#cut.signal);
    } finally {
      sender.close();
    }
  }

  async #awaitShare({ membership }: Source, signal: AbortSignal): Promise<void> {
    this.#reader = this.#error = undefined;
    while (!membership!.share && !signal.aborted) await pause(SHARE_POLL_MILLIS, signal);
  }

  async #sourceFor(place: Place): Promise<Source> {
    const old = this.#open;
    if (old?.serves(place)) return old.source;
    this.#share = undefined;
    if (old?.mustDrainFor(place)) {
      void old.drain(() => this.reopen());
      return old.source;
    }
    await this.#closeSource();
    const { pathInfo, cluster } = place;
    const share = () => ({ parts: this.#share!.parts, outdated: this.#reading!.signal });
    const open = await OpenSource.open(place, {
      finite: false,
      wake: () => this.#bell.ring(),
      name: this.name,
      team: cluster ? { cluster, share, changed: () => this.reopen() } : undefined,
      stopping: this.#stopping.signal,
      maxRecordBytes: () => this.#job!.logFormat.maxRecordBytes,
      encoding: () => this.#job!.logFormat.encoding,
      service: { privateNetwork: this.#privateNetwork, warn: (message) => this.#log.warn(message) },
    });
    this.recent.watch(open.source, pathInfo);
    this.#open = open;
    return open.source;
  }

  #noteWorking(): void {
    if (this.#error) this.#log.info('reading again');
    this.#error = undefined;
    this.#failures = 0;
  }

  async #fail(error: unknown, signal: AbortSignal): Promise<void> {
    if (this.#stopping.signal.aborted) return;
    const reason = messageOf(error);
    if (reason !== this.#error) this.#log.warn({ reason }, 'cannot read for now, and will keep trying');
    this.#error = reason;
    await pause(backOff(++this.#failures, 100, error instanceof RulesError || this.#share ? 2000 : 30_000), signal);
  }

  async #closeSource(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    await open?.close(this.#log);
  }
}
