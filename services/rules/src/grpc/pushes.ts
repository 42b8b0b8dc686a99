import { append, discard } from '@logbuddy/base';
import { isDated, StructuredParser } from '@logbuddy/parse';
import type { Job } from '@logbuddy/protocol';
import { emptyEpoch, type ReadEpoch } from '@logbuddy/protocol';
import type { Deployment } from '../deployment.ts';
import type { Session } from '../session.ts';
import { eachEntry } from './requests.ts';

/** Entries are committed once they weigh this much, or have waited this long. */
const PUSH_BYTES = 8 << 20;
const PUSH_MILLIS = 200;
/** What even an empty entry takes while it is judged. */
const ENTRY_BYTES = 100;

/** The requests of one plain client that wait for their commit. They wait as bytes, which cost the collector nothing. */
export class Pushes {
  #deployment: Deployment | undefined;
  #waiting = new Map<Session, Buffer[]>();
  #bytes = 0;
  #timer: NodeJS.Timeout | undefined;
  #commits: Promise<unknown> = Promise.resolve();

  /** With a `deployment`, entries go on to the rule service that has their source. */
  constructor(deployment: Deployment | undefined) {
    this.#deployment = deployment;
  }

  async add(session: Session, request: Buffer, entries: number): Promise<void> {
    await this.#commits;
    if (entries === 0) return;
    append(this.#waiting, session, request);
    this.#bytes += request.length + entries * ENTRY_BYTES;
    if (this.#bytes >= PUSH_BYTES) await this.commit();
    // A failure of this commit is thrown to the next request, or at the end of the stream.
    else this.#timer ??= setTimeout(() => this.commit().catch(() => {}), PUSH_MILLIS);
  }

  commit(): Promise<unknown> {
    this.close();
    const commits = [...this.#waiting].map(async ([session, requests]) => {
      await (this.#deployment?.forward(session.name, requests) ??
        session.commitPushed((job, now) => epochOfPushed(requests, job, now)));
      discard(requests);
    });
    this.#waiting.clear();
    this.#bytes = 0;
    this.#commits = Promise.all([this.#commits, ...commits]).then(() => {});
    return this.#commits;
  }

  /** Stops the timer, so that waiting requests are committed only by a call of `commit`. */
  close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}

const parsers = new WeakMap<Job, StructuredParser>();

/**
 * As in a reader's epoch, the entries are those that match a check, in the order of their arrival. Each request's first
 * and last entry are parsed too, which moves the clock. An entry with no usable time takes the wall clock's.
 */
export function epochOfPushed(requests: Buffer[], job: Job, now: number): ReadEpoch {
  const parser = parsers.get(job) ?? new StructuredParser(job.logFormat, job.plan.fields, job.plan.checks);
  parsers.set(job, parser);
  const epoch = emptyEpoch(now);
  eachEntry(requests, (pushed, isAtEdge) => {
    epoch.counts.read++;
    const isWanted = parser.matches(pushed, now);
    if (!isWanted && !isAtEdge) return;
    const record = parser.parse(pushed, now);
    const dated = isDated(record, now);
    const time = dated ? record.time : now;
    epoch.counts.parsed++;
    if (!dated) epoch.counts.undated++;
    if (isWanted) epoch.entries.push({ time, values: record.values });
    epoch.firstTime ??= time;
    epoch.newestTime = Math.max(epoch.newestTime ?? time, time);
  });
  return epoch;
}
