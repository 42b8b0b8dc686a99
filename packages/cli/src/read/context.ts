import { CONTEXT_BYTES, KeptChunks, LIVE_WAITS, type Log, plainFilesOf, withContext } from '@logbuddy/context';
import { contextRequestOf, type Job, type Notification } from '@logbuddy/protocol';
import { type Chunk, capabilitiesOf, type Source } from '@logbuddy/sources';
import { isPlainFile } from '@logbuddy/sources/files';

type Described = Pick<Job, 'pathInfo' | 'logFormat' | 'maxOutOfOrderMillis'>;

/** What a command has read of one source: the plain files by name, and a copy of the latest chunks of all else. */
class ReadLog implements Log {
  readonly logFormat: Log['logFormat'];
  readonly maxOutOfOrderMillis: number;
  readonly chunks = new KeptChunks(CONTEXT_BYTES);
  /** By part: its path, or undefined where it is not a plain file. */
  readonly #paths = new Map<string, string | undefined>();

  constructor({ logFormat, maxOutOfOrderMillis }: Described) {
    this.logFormat = logFormat;
    this.maxOutOfOrderMillis = maxOutOfOrderMillis;
  }

  async files(): Promise<string[]> {
    return [...new Set(this.#paths.values())].flatMap((path) => path ?? []);
  }

  note(part: string, chunk: Chunk, areFiles: boolean): void {
    const path = chunk.fields._file;
    if (!this.#paths.has(part)) this.#paths.set(part, areFiles && path && isPlainFile(path) ? path : undefined);
    if (this.#paths.get(part) === undefined && chunk.bytes.length > 0) this.chunks.add(part, chunk);
  }
}

/** Adds context to a command's notifications, in order. A notification waits until the lines after its match are read. */
export class CommandContext {
  readonly #read = new Map<string, ReadLog>();
  readonly #others: ReadonlyMap<string, Described>;
  readonly #waitMillis: number;
  #held: Notification[] = [];
  /** By `performance.now()`. */
  #heldAt = 0;

  /** `others` are the sources whose files may be searched though the command does not read them. */
  constructor(others: ReadonlyMap<string, Described> = new Map(), follow = false) {
    this.#others = others;
    this.#waitMillis = follow ? LIVE_WAITS.mostMillis : 0;
  }

  /** The `onChunk` for the reading of a source, from `input` as `Reading.epochs` takes it. */
  watch(name: string, job: Described, input: string[] | Source): (part: string, chunk: Chunk) => void {
    const areFiles =
      Array.isArray(input) && (input.length > 0 || capabilitiesOf(job.pathInfo.platform).localFiles === true);
    const log = new ReadLog(job);
    this.#read.set(name, log);
    return (part, chunk) => log.note(part, chunk, areFiles);
  }

  /** Takes an epoch's notifications, and gives those that are ready. */
  async next(notifications: Notification[]): Promise<Notification[]> {
    const isDue = performance.now() - this.#heldAt >= this.#waitMillis;
    const ready = isDue ? await this.finish([]) : [];
    if (this.#held.length === 0) {
      if (!notifications.some(contextRequestOf)) return ready.concat(notifications);
      this.#heldAt = performance.now();
    }
    this.#held = this.#held.concat(notifications);
    return ready;
  }

  /** Takes the last notifications, and gives all that are left. */
  finish(notifications: Notification[]): Promise<Notification[]> {
    return withContext(
      this.#held.splice(0).concat(notifications),
      (name) => this.#read.get(name) ?? this.#unread(name),
    );
  }

  #unread(name: string): Log | undefined {
    const source = this.#others.get(name);
    return source && { ...source, chunks: [], files: () => plainFilesOf(source.pathInfo) };
  }
}
