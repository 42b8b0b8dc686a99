import { Bell, messageOf, UserError } from '@logbuddy/base';
import type { Job } from '@logbuddy/config';
import { addCounts, noCounts, type ReadEpoch } from '@logbuddy/protocol';
import { Reader } from '@logbuddy/reader';
import { openFiles, PLATFORMS } from '@logbuddy/sources';
import { counted, tell } from './output.ts';
import { stopSignal } from './signals.ts';

const PROGRESS_MILLIS = 500;

/** One command's reading of logs, and its totals. */
export class Reading {
  readonly counts = noCounts();
  #examples: ReadEpoch['examples'] = {};
  #job: Job;
  #follow: boolean;
  #shownAt = Date.now();

  constructor(job: Job, follow = false) {
    this.#job = { ...job, schedule: { delayAfterStartUpMillis: 0, intervalsMillis: [] } };
    this.#follow = follow;
  }

  /** The epochs of these files merged by time or, with none, of the source's own location from its start. */
  async *epochs(files: string[]): AsyncGenerator<ReadEpoch> {
    const { pathInfo } = this.#job;
    const bell = new Bell();
    const context = { finite: !this.#follow, wake: () => bell.ring() };
    const signal = this.#follow ? stopSignal() : new AbortController().signal;
    const source = await asUserError(() =>
      files.length > 0 ? openFiles(files, context) : PLATFORMS[pathInfo.platform]!.open(pathInfo, context),
    );
    try {
      // No positions at all, as opposed to a first start, puts every part at its beginning.
      const reader = await asUserError(() =>
        Reader.open(source, this.#job, this.#follow ? undefined : {}, { ...context, bell }),
      );
      for (;;) {
        const epoch = await asUserError(() => reader.next(signal));
        const trouble = reader.poll?.error ?? (this.counts.read === 0 && !epoch ? reader.poll?.waiting : undefined);
        if (trouble && !this.#follow) throw new UserError(trouble, 1);
        if (!epoch) return;
        addCounts(this.counts, epoch.counts);
        this.#examples = { ...epoch.examples, ...this.#examples };
        this.#clearProgress();
        yield epoch;
        this.#showProgress(reader.poll?.lag ?? 0);
      }
    } finally {
      this.#clearProgress();
      await source.close();
    }
  }

  /** Tells the totals, with `more` among them, and an example of each kind of trouble. */
  finish(...more: string[]): void {
    const { read, parsed, parseFailures, undated, misfits } = this.counts;
    const among = parsed < read ? ` of the ${counted(parsed, 'record')} that had to be parsed` : '';
    tell([counted(read, 'record'), ...more].join(', '));
    if (parseFailures > 0) tell(`${parseFailures}${among} did not parse, such as: ${this.#examples.parseFailures}`);
    if (undated > 0) tell(`${undated}${among} had no usable time, such as: ${this.#examples.undated}`);
    if (misfits > 0) tell(`${misfits}${among} had a value of the wrong type, such as: ${this.#examples.misfits}`);
  }

  #progress = '';

  #showProgress(lag: number): void {
    if (!process.stderr.isTTY || this.#follow) return;
    if (Date.now() - this.#shownAt >= PROGRESS_MILLIS) {
      this.#shownAt = Date.now();
      this.#progress = `${counted(this.counts.read, 'record')} read${lag > 0 ? `, ${Math.ceil(lag / 1e6)} MB to go` : ''}`;
    }
    process.stderr.write(this.#progress);
  }

  #clearProgress(): void {
    if (this.#progress) process.stderr.write('\r\x1b[K');
  }
}

/** What a source throws is about the user's files or servers. */
async function asUserError<T>(read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(messageOf(error), 1);
  }
}
