import type { Notification } from '@logbuddy/engine';

/** Why several notifications went out as one. */
export type DigestReason = 'storm' | 'repeats' | 'backfill';

/** What a message that stands for several notifications says about them. */
export interface Digest {
  reason: DigestReason;
  count: number;
  /** How many of `count` were resolves. */
  resolved: number;
  /** Event times of the first and the last. */
  from: string;
  to: string;
  /** The groups with the most notifications, most first. */
  groups: { group: Record<string, string>; count: number }[];
}

/** A notification with what delivery adds to it. */
export interface Message extends Notification {
  backfill?: boolean;
  digest?: Digest;
  aiOverview?: string;
  /** Its page in the console. */
  url?: string;
}
