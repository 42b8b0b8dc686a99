import { Bell, messageOf, UserError } from '@logbuddy/base';
import type { LogFormat } from '@logbuddy/parse';
import type { Job } from '@logbuddy/protocol';
import { addCounts, maskFieldReport, noCounts, type ReadEpoch } from '@logbuddy/protocol';
import { Reader, sourcePositions } from '@logbuddy/reader';
import type { Chunk, Narrow, Source } from '@logbuddy/sources';
import { openFiles } from '@logbuddy/sources/files';
import { counted, tell } from '../terminal/output.ts';
import { describeLag, type Lag, Progress } from '../terminal/progress.ts';
import { stopSignal } from '../terminal/signals.ts';
import { tuneV8 } from '../v8.ts';
import { type Decide, peek } from './peek.ts';

const TROUBLES = [
  ['parseFailures', 'did not parse'],
  ['undated', 'had no usable time'],
  ['misfits', 'had a value of the wrong type'],
] as const;
/** How often an empty log is looked at while its format is unknown. */
const PEEK_MILLIS = 250;
const EPOCH_SIZES = { epochBytes: 256 << 10, epochEntries: 400 };
const DENSE_BATCH_BYTES = 64 << 10;

export interface ReadingOptions {
  narrow?: Narrow;
  /** The command needs most records as entries, so the reader uses small batches. */
  dense?: boolean;
  /** Keep track of what the plan's checks cannot see, for `blindSpots`. */
  survey?: boolean;
  /** The source's name, where others are read too. If it has no log yet, the command says so, goes on, and exits with 1. */
  oneOfSeveral?: string;
  /** Follow the named files from their present end. */
  latest?: boolean;
  /** Chooses the format from the log's first bytes. */
  formatOf?: Decide<LogFormat>;
  /** Acknowledge each epoch to the broker or sender once the command has handled it. */
  acknowledge?: boolean;
  /** The command has no config, and takes the encoding as a flag. */
  encodingFlag?: boolean;
  /** Masks the secrets in the examples of records that gave trouble. */
  mask?(text: string): string;
  /** Sees each chunk as it is read. */
  onChunk?(part: string, chunk: Chunk): void;
  /** Text to show on the progress line in place of the count of records. */
  progress?(): string;
}

/** Reads logs for one command: yields their epochs, shows progress, and keeps the totals. */
export class Reading {
  readonly counts = noCounts();
  readonly progress = new Progress();
  examples: ReadEpoch['examples'] = {};
  #reader: Reader | undefined;
  #job: Job;
  #follow: boolean;
  #options: ReadingOptions;

  constructor(job: Job, follow = false, options: ReadingOptions = {}) {
    this.#options = options;
    this.#job = { ...job, schedule: { delayAfterStartUpMillis: 0, intervalsMillis: [] } };
    this.#follow = follow;
  }

  /** The epochs of these files merged by time or, with none, of the source's own location from its start. */
  async *epochs(files: string[] | Source): AsyncGenerator<ReadEpoch> {
    const { pathInfo } = this.#job;
    const { narrow, latest, formatOf, acknowledge, oneOfSeveral } = this.#options;
    const batchBytes = this.#options.dense ? DENSE_BATCH_BYTES : undefined;
    const bell = new Bell();
    const context = { finite: !this.#follow, wake: () => bell.ring(), narrow };
    const signal = this.#follow ? stopSignal() : new AbortController().signal;
    let source = await asUserError(async () => {
      if (!Array.isArray(files)) return files;
      return files.length > 0
        ? openFiles(files, context, latest ? { startingOffsets: 'latest' } : {})
        : (await import('@logbuddy/sources')).PLATFORMS[pathInfo.platform]!.open(pathInfo, context);
    });
    try {
      // An empty set of positions starts every part at its beginning. Undefined would mean a first start, which obeys
      // `startingOffsets`.
      const committed = this.#follow ? undefined : {};
      if (formatOf) {
        const more = async () => this.#follow && bell.wait(PEEK_MILLIS, signal).then(() => !signal.aborted);
        [source, this.#job.logFormat] = await asUserError(() => peek(source, committed && new Map(), formatOf, more));
      }
      if (this.#options.onChunk) watchChunks(source, this.#options.onChunk);
      const reader = await asUserError(() =>
        Reader.open(source, this.#job, committed, {
          ...context,
          bell,
          survey: this.#options.survey,
          batchBytes,
          ...EPOCH_SIZES,
        }),
      );
      this.#reader = reader;
      tuneV8('command');
      let told: string | undefined;
      for (;;) {
        const epoch = await asUserError(() => reader.next(signal));
        const trouble = reader.poll?.error ?? (this.counts.read === 0 && !epoch ? reader.poll?.waiting : undefined);
        if (trouble && !this.#follow) {
          if (reader.poll?.error || oneOfSeveral === undefined) throw new UserError(trouble, 1);
          tell(`source "${oneOfSeveral}" counts as empty: ${trouble}`);
          process.exitCode = 1;
        }
        if (!epoch) return;
        const state = this.#follow ? (trouble ?? reader.poll?.waiting) : undefined;
        if (state && state !== told) tell(state);
        told = state;
        yield* this.tally(epoch, reader.poll ?? { lag: 0 });
        // A source that holds the only copy of its records keeps them in memory until they are acknowledged.
        if (acknowledge || source.drain) source.committed?.(sourcePositions(epoch));
      }
    } catch (error) {
      if (this.#options.encodingFlag && error instanceof UserError) {
        error.message = error.message.replace(/set logFormat\.encoding to "(.*)"$/, 'give --encoding=$1');
      }
      throw error;
    } finally {
      this.progress.clear();
      await source.close();
    }
  }

  /** Adds an epoch to the totals and clears the progress line, so that the caller can print results. */
  *tally(epoch: ReadEpoch, left: Lag): Generator<ReadEpoch> {
    addCounts(this.counts, epoch.counts);
    this.examples = { ...epoch.examples, ...this.examples };
    this.progress.clear();
    if (epoch.lost) tell(`records were lost: ${epoch.lost}`);
    yield epoch;
    if (this.#follow) return;
    this.progress.show(() => {
      const done = this.#options.progress?.() ?? `${counted(this.counts.read, 'record')} read`;
      return left.lag > 0 ? `${done}, ${describeLag(left)} to go` : done;
    });
  }

  /** Prints the totals, with `more` among them, and an example of each kind of bad record. */
  finish(...more: string[]): void {
    tell([counted(this.counts.read, 'record'), ...more].join(', '), ...this.troubles);
    const { skippedCommits } = this.counts;
    if (skippedCommits) tell(`${counted(skippedCommits, 'commit')} skipped, such as: ${this.examples.skippedCommits}`);
  }

  /** With `survey`: a line for each field that a rule tests in vain, and each value that it cannot compare. */
  get blindSpots(): string[] {
    const report = this.#reader?.fields;
    if (!report) return [];
    const { unseen, moreUnseen, unreadable } = maskFieldReport(report, this.#options.mask ?? ((text) => text));
    return [
      ...unseen.map(
        ({ field, nearest }) =>
          `a rule tests "${field}", which no sampled entry has${nearest ? `; the nearest is "${nearest}"` : ''}`,
      ),
      ...(moreUnseen > 0 ? [`… and ${counted(moreUnseen, 'more such field')}`] : []),
      ...unreadable.map(
        ({ field, value, expected }) =>
          `a rule compares "${field}" as ${expected}, and cannot read this value: ${value}`,
      ),
    ];
  }

  get troubles(): string[] {
    const { read, parsed } = this.counts;
    const { mask = (text) => text } = this.#options;
    const among = parsed < read ? ` of the ${counted(parsed, 'record')} that had to be parsed` : '';
    return TROUBLES.filter(([kind]) => this.counts[kind] > 0).map(
      ([kind, what]) => `${this.counts[kind]}${among} ${what}, such as: ${mask(this.examples[kind] ?? '')}`,
    );
  }
}

function watchChunks(source: Source, onChunk: (part: string, chunk: Chunk) => void): void {
  const read = source.read.bind(source);
  source.read = async (part, maxBytes) => {
    const chunk = await read(part, maxBytes);
    if (chunk) onChunk(part, chunk);
    return chunk;
  };
}

/** Turns a source's error into a `UserError`, since it concerns the user's files or servers. */
async function asUserError<T>(read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(messageOf(error), 1);
  }
}
