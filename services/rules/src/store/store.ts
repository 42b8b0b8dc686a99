import type { Json } from '@logbuddy/base';
import type { MergeState, OutletState } from '@logbuddy/engine';
import type { Counts, ReadEpoch } from '@logbuddy/protocol';
import type { Backlog, WatermarkState } from '@logbuddy/time';
import type { History, Outgoing } from './history.ts';
import type { Incidents } from './incidents.ts';
import type { Outbox } from './outbox.ts';
import type { StreamChanges, Streams } from './streams.ts';

/** How far a source has come, apart from its positions and its alerts' state. */
export interface Progress {
  /** The platform that the positions belong to; absent until a reader has committed. */
  platform?: string;
  counts: Counts & { ignored: number };
  examples: ReadEpoch['examples'];
  time: WatermarkState;
  /** The last time that records expired before they were read. */
  lost?: { reason: string; at: number };
  /** The watermark when the first backlog had been read and judged. What is found before it comes of later lines. */
  backlogJudgedAt?: number;
  /** For a source that has exported to a derived source. */
  exported?: OutletState;
  /** For a derived source: how far it has taken its inputs, and their backlogs, which stand in for its own. */
  merge?: MergeState;
  backlogs?: Backlog[];
}

/** One transaction: all of it is stored, or none. */
export interface Commit {
  sources: SourceCommit[];
  outgoing: Outgoing[];
  now: number;
}

export interface SourceCommit {
  source: string;
  progress: Progress;
  /** The parts that moved; null forgets one. With `freshPositions`, all others are forgotten too. */
  positions?: Record<string, Json>;
  freshPositions?: boolean;
  /** Replaces the snapshot and empties the journal. */
  snapshot?: Iterable<Buffer>;
  /** Appended to the journal. */
  journal?: Buffer;
  streams?: StreamChanges;
}

export interface SavedSource {
  progress: Progress;
  snapshot: Buffer[];
  journal: Buffer[];
}

/** Everything that the rule service keeps. */
export interface Store {
  sourceNames(): Promise<string[]>;
  load(source: string): Promise<SavedSource | undefined>;
  /** In a cluster, throws unless this process still has the source. So does `commit`. */
  confirmLease(source: string): Promise<void>;
  positions(source: string): Promise<Record<string, Json>>;
  /** Resolves once the commit would survive a power cut. */
  commit(commit: Commit): Promise<void>;
  setting(name: string): Promise<Json | undefined>;
  setSetting(name: string, value: Json): Promise<void>;
  /** Loses no change that another process makes meanwhile. `change` may be applied to its own result. */
  changeSetting(name: string, change: (value: Json | undefined) => Json): Promise<Json>;
  readonly history: History;
  readonly incidents: Incidents;
  readonly outbox: Outbox;
  readonly streams: Streams;
  close(): Promise<void>;
}
