// The contract between a platform, which gives bytes and positions, and the reader, which turns them into entries.
import type { Fault, Json, RowPlan, TObject } from '@logbuddy/base';

/** Where each part has been read to. A position is whatever JSON the source needs to go on from there. */
export type Positions = ReadonlyMap<string, Json>;

/**
 * The next stretch of one part. Plain bytes are lines, and may begin and end anywhere, even inside a character.
 * With `records`, `columns` or `entries`, a chunk holds whole records only.
 */
export interface Chunk {
  /** Valid until the source's next `read`. Empty where only the position changed. */
  bytes: Buffer;
  /** Where the part goes on after these bytes. Undefined when it is gone for good and can be forgotten. */
  position: Json | undefined;
  /** No more is expected, so a last line with no line end goes out now. A part that is gone implies it. */
  last?: boolean;
  /**
   * These bytes are the first lines of a part whose reading starts further on, as with `latest`. They give no records,
   * but may hold a header that later records need.
   */
  preamble?: boolean;
  /** Records before these were missed, and cannot be read again. */
  gap?: boolean;
  /** Fields that every record of these bytes gets, such as `_file`. */
  fields: Readonly<Record<string, string>>;
  /**
   * The bytes are messages, each one record whatever line breaks it holds. `joinRecords` lays them out. A blank one is
   * skipped, and line ends at the end of one are dropped. An envelope, `logEntryStartRegex` or a delimited table takes
   * each message for a line, and joins only neighbours whose own fields are equal.
   */
  records?: {
    /** For each record, the index of the one LF that follows it. The next record starts after that. */
    ends: readonly number[] | Int32Array;
    /** No record holds an LF, which lets the filter skip them faster. */
    oneLineEach?: boolean;
    /** The records are in UTF-8, whatever the source's `encoding`. */
    utf8?: boolean;
    /**
     * Each record's own position, where the source may remove records before they are read again, as Kafka's compaction
     * does. An epoch that closes inside the chunk then commits one of these.
     */
    positions?: readonly number[];
    /** A record's own fields, such as `_key`. It is asked only of records that are parsed, even after the next `read`. */
    fieldsOf?(index: number): Readonly<Record<string, string>> | undefined;
  };
  /**
   * The bytes are rows with these columns: each a JSON object in UTF-8 on one line, with an LF after it. `logType: TABLE`
   * maps the columns to fields, in any letter case, and `plainText` is the row. Any other parses the column `value`.
   */
  columns?: readonly string[];
  /** The bytes are JSON objects, laid out like rows, with the keys `timestamp`, `level` and `message`. No `logType` applies. */
  entries?: boolean;
  /**
   * Says what expired before it was read, on an empty chunk whose position is past it. It is committed with that
   * position, and raises a health alert.
   */
  lost?: string;
  /** Only for a table. Such a chunk is never split between epochs, so its rows may depend on the plan. */
  table?: {
    /** Rows that count as read, and are left out because they match no rule. */
    omitted?: number;
    /** The source has applied the plan's prefilter, so the reader need not filter these rows again. */
    sifted?: boolean;
    /** While a commit is being read: no row still to come is older than this, or null where that is not known. */
    oldestLeft?: number | null;
    closesEpoch?: boolean;
    /** Says which commit was skipped, and why. */
    skipped?: string;
  };
}

/** The last lines of a file, and when it was made and last written to. `createdAt` is 0 where that is not known. */
export interface PartTail extends Pick<Chunk, 'bytes' | 'fields'> {
  /** Enough of the lines before `bytes`, from the file's start, to hold a header. */
  top: Buffer;
  createdAt: number;
  writtenAt: number;
}

export interface Poll {
  /** The parts that may have something to read. With none, the source has been read to its end. */
  parts: string[];
  /**
   * Parts that have records which cannot be read yet, such as those behind an open Kafka transaction. Such a part has
   * not been read to its end, even when it is not in `parts`. Those records do not count in `lag`.
   */
  unfinished?: string[];
  /** What could be read now and has not been: bytes, unless there is a `lagUnit`. */
  lag: number;
  lagUnit?: 'messages' | 'millis' | 'commits' | 'rows';
  /** Says why there is nothing to read from yet, such as a location that matches no file. */
  waiting?: string;
  /** Names a part that cannot be read while the others can. The source is then unhealthy, and its clock stands. */
  error?: string;
  /** Names a part that is read, but deserves a look: a binary or sparse file, or one that is far behind. */
  warning?: string;
  /**
   * For a source that several readers share: all that was written to this reader's parts before this
   * `performance.now()` has been read, or is in `parts`. Absent where that is not known.
   */
  knownAt?: number;
}

/** This reader's membership of the group of readers that divide a source's parts. */
export interface Membership {
  /** This reader's `parts`, and `all` parts of the source. Undefined during a rebalance. */
  readonly share: { parts: string[]; all: string[] } | undefined;
  readonly error: string | undefined;
}

/**
 * One platform's side of reading. A source is a set of parts (files, partitions, shards), and a part is a stream of
 * bytes that only grows: reading from a position always gives the same bytes. So a file that is truncated or replaced
 * is a new part, with a new name. Names stay the same across restarts once a position is committed under them.
 * A part that `seek` did not return begins with an empty chunk, which carries its starting position.
 *
 * A source stores nothing and knows nothing of lines or formats. Calls never overlap. After any of them throws, the
 * reader backs off and calls `seek` with the committed positions.
 */
export interface Source {
  /** Called before each `seek`. A source of rows may leave out all that the plan for its columns does not need. */
  select?(planFor: (columns: readonly string[]) => RowPlan): void;
  /**
   * Goes to the committed positions, or to the configured start where nothing was ever committed. Returns the
   * positions that it starts from. Those of a first start are committed at once.
   */
  seek(committed: Positions | undefined): Promise<Positions>;
  /** Called before each epoch and whenever all parts are read, so it must be cheap to call 20 times a second. */
  poll(): Promise<Poll>;
  /** About `maxBytes` or fewer from a part that `poll` named; undefined at its present end. */
  read(part: string, maxBytes: number): Promise<Chunk | undefined>;
  /**
   * These positions are committed: the place to acknowledge a broker or a sender. It may be called during another call.
   * Where an epoch closed in the middle of a chunk, the position is that chunk's start, and a later reader skips as many
   * records from there. So a part must give the same records in the same order, though in chunks of any size, unless
   * its records have `positions` of their own.
   */
  committed?(positions: Positions): void;
  /** The end of a part that is still to be read, from which the reader learns its senders' clocks beforehand. */
  tail?(part: string): Promise<PartTail | undefined>;
  /** A `read` would wait for a writer, as one of a pipe does. What is read so far then goes out first. */
  wouldWait?(part: string): boolean;
  /** For a source that holds the only copy of its records: takes no more in, and resolves once they are committed. */
  drain?(): Promise<void>;
  close(): Promise<void>;
  /** Present if the source was opened with a `team`. */
  readonly membership?: Membership;
  /** Its chunks are stretches of a stream of bytes with no gaps, so a reader may join those of a part. */
  readonly isByteStream?: boolean;
  /** How long a trickle of records gathers for one commit, where that is not the reader's usual time. */
  readonly gatherMillis?: number;
  /** How long a part is quiet before its last line goes out with no line end. */
  readonly partialLineMillis: number;
}

export interface SourceContext {
  /** Tells an idle reader to poll now. It polls a few times a second anyway. */
  wake(): void;
  /** Read up to the present end and no further: each part's final chunk is `last`, and then `poll` names no parts. */
  finite: boolean;
  /** The record size limit of the current `logFormat`, for a source that finds the ends of records itself. */
  maxRecordBytes?(): number;
  /** The `encoding` of the current `logFormat`, if it names one. */
  encoding?(): string | undefined;
  /** Present in a service, and absent in a command. `privateNetwork` is true with `LOGBUDDY_TOKEN=off`. */
  service?: { privateNetwork: boolean; warn(message: string): void };
  /** The source's name in ds.conf; absent for a command that only looks at it. */
  name?: string;
  /** Aborted when the source is about to be closed, so that a call that waits on a server can give up. */
  stopping?: AbortSignal;
  /** Where the readers of a cluster share the source. */
  team?: {
    cluster: string;
    /** What to read from the next `seek` on. Once `outdated` is aborted, that `seek` may give up. */
    share(): { parts: readonly string[]; outdated: AbortSignal };
    /** Tells the reader that a rebalance has taken its parts away. */
    changed(): void;
  };
  /** Chooses the bytes to read of each plain file of a finite source. */
  narrow?: Narrow;
}

/** A file that can be read at any place. */
export interface Seekable {
  size: number;
  /** Enough of its first lines to hold a header. */
  top: Buffer;
  slice(start: number, end: number): Promise<Buffer>;
}

/** Each of the two offsets is the start of a line, or the file's size. */
export type ByteRange = [start: number, end: number];

export type Narrow = (file: Seekable) => Promise<ByteRange>;

export interface PathInfo<Options = Record<string, unknown>> {
  platform: string;
  location?: string;
  options: Options;
}

export interface Listener {
  transport: 'tcp' | 'udp';
  host: string;
  port: number;
}

/** What a platform can do. Code outside a platform's folder asks these, and never tests the platform's name. */
export interface Capabilities {
  /** Its records stay where they are, so what arrives while LogBuddy is down is read afterwards. */
  rereadable?: boolean;
  /** Only the rows and columns that the rules need are read. */
  readsInPart?: boolean;
  /** Its parts are local files, which may also be opened directly, and it takes the option `exclude`. */
  localFiles?: boolean;
  /** Several readers can divide its parts among them, as a consumer group. */
  shareable?: boolean;
  /** Its reader holds the connections that records arrive on, so a move to another reader interrupts them. */
  holdsConnections?: boolean;
  /** Where senders deliver: the ingest service's HTTP port, the rule service's gRPC port, or a port of the source's own. */
  receivesAt?: 'ingest' | 'rules' | 'listener';
  /** Some senders cannot be made to wait, so records are dropped when the source's buffer is full. */
  dropsWhenFull?: boolean;
  /** Senders can give their records stream labels, as Loki's clients do. */
  carriesLabels?: boolean;
  /** Its `lag` counts bytes, and not messages, commits or time. */
  lagInBytes?: boolean;
}

/** A kind of source: one folder, and one line in `platforms.ts`. */
export interface Platform<Options> {
  /** The config may spell these keys in any letter case. */
  options: TObject;
  capabilities: Capabilities;
  /** Its sources' default for `idleMillis`, where that is not 0. */
  idleMillis?: number;
  /** The config may give `location` as a list, which `prepare` turns into one string. */
  takesLocationList?: boolean;
  /** Checks what the schema cannot, and makes paths absolute. Fault paths start below `pathInfo`. */
  prepare(info: PathInfo<Options>, configDir: string): Fault[];
  /** Where it listens, if it has a port of its own. */
  listener?(info: PathInfo<Options>): Listener | undefined;
  /** Imports its reader and client library here, so that they load only when used. */
  open(info: PathInfo<Options>, context: SourceContext): Promise<Source>;
}
