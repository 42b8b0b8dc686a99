import { Bell, backOff, messageOf, pause } from '@logbuddy/base';
import type { ReadEpoch, SourceHealth } from '@logbuddy/protocol';
import { Reader, sourcePositions } from '@logbuddy/reader';
import type { Logger } from '@logbuddy/server';
import { PLATFORMS, type Source } from '@logbuddy/sources';
import { type Opened, type RulesClient, RulesError } from './rules-client.ts';

/** How long a stop waits for the epoch that is being committed. One that is cut off is read again later. */
const GRACE_MILLIS = 1500;

/** Keeps one source read, through any failure, until it is stopped. */
export class Query {
  readonly name: string;
  #client: RulesClient;
  #log: Logger;
  #stopping = new AbortController();
  #cut = new AbortController();
  #bell = new Bell();
  /** It outlives its readers while its `pathInfo` stands, so that a new plan does not disturb the platform. */
  #source: { opened: Source; pathInfo: string } | undefined;
  #reader: Reader | undefined;
  #reading: AbortController | undefined;
  #error: string | undefined;
  #failures = 0;
  #running: Promise<void>;

  constructor(name: string, client: RulesClient, log: Logger) {
    this.name = name;
    this.#client = client;
    this.#log = log.child({ source: name });
    this.#running = this.#run();
  }

  get health(): SourceHealth {
    const poll = this.#reader?.poll;
    const lag = poll?.lag ?? 0;
    const error = this.#error ?? poll?.error;
    if (error) return { state: 'failing', error, lag };
    return poll && !poll.waiting ? { state: 'running', lag } : { state: 'waiting', error: poll?.waiting, lag };
  }

  /** Its job has changed. */
  reopen(): void {
    this.#reading?.abort();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#reading?.abort();
    const timer = setTimeout(() => this.#cut.abort(), GRACE_MILLIS);
    await this.#running;
    clearTimeout(timer);
  }

  async #run(): Promise<void> {
    const startedAt = Date.now();
    while (!this.#stopping.signal.aborted) {
      const reading = new AbortController();
      this.#reading = reading;
      try {
        const opened = await this.#client.open(this.name, this.#cut.signal);
        await pause(startedAt + opened.job.schedule.delayAfterStartUpMillis - Date.now(), reading.signal);
        if (!reading.signal.aborted) await this.#read(opened, reading);
      } catch (error) {
        // A refusal is the usual end of a reader after a reload. Two in a row mean that another service reads too.
        if (error instanceof RulesError && error.stale && this.#failures === 0) this.#failures++;
        else await this.#fail(error, this.#stopping.signal);
      }
    }
    await this.#closeSource();
  }

  /** Reads the next epoch while the one before is committed, and no further: that is the back-pressure. */
  async #read({ token, epoch: last, job, positions }: Opened, reading: AbortController): Promise<void> {
    const pathInfo = JSON.stringify(job.pathInfo);
    if (this.#source?.pathInfo !== pathInfo) {
      await this.#closeSource();
      const context = {
        finite: false,
        wake: () => this.#bell.ring(),
        name: this.name,
        stopping: this.#stopping.signal,
      };
      this.#source = { opened: await PLATFORMS[job.pathInfo.platform]!.open(job.pathInfo, context), pathInfo };
    }
    const source = this.#source.opened;
    const reader = await Reader.open(source, job, positions, { finite: false, bell: this.#bell });
    this.#reader = reader;
    let committing: Promise<void> = Promise.resolve();
    try {
      for (let number = last + 1; ; number++) {
        const epoch = await reader.next(reading.signal);
        await committing;
        if (!epoch) return;
        committing = this.#commit(token, number, epoch, reading.signal).then(() =>
          source.committed?.(sourcePositions(epoch)),
        );
        committing.catch(() => reading.abort());
      }
    } finally {
      await committing.catch(() => {});
    }
  }

  async #commit(token: string, number: number, epoch: ReadEpoch, signal: AbortSignal): Promise<void> {
    for (;;) {
      try {
        await this.#client.commit({ dsName: this.name, token, number }, epoch, this.#cut.signal);
        break;
      } catch (error) {
        if (!(error instanceof RulesError && error.passing) || signal.aborted) throw error;
        await this.#fail(error, signal);
      }
    }
    if (this.#error) this.#log.info('reading again');
    this.#error = undefined;
    this.#failures = 0;
  }

  async #fail(error: unknown, signal: AbortSignal): Promise<void> {
    if (this.#stopping.signal.aborted) return;
    const reason = messageOf(error);
    if (reason !== this.#error) this.#log.warn({ reason }, 'cannot read for now, and will keep trying');
    this.#error = reason;
    await pause(backOff(++this.#failures, 100, error instanceof RulesError ? 2000 : 30_000), signal);
  }

  async #closeSource(): Promise<void> {
    const source = this.#source?.opened;
    this.#source = undefined;
    await source
      ?.close()
      .catch((error) => this.#log.warn({ reason: messageOf(error) }, 'the source did not close cleanly'));
  }
}
