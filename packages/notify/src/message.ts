import type { Notification } from '@logbuddy/protocol';

/** The name of LogBuddy's alerts about itself. */
export const HEALTH_ALERT = 'logbuddy-health';
/** The `dataSource` of a health alert that concerns no single source. */
export const HEALTH_SOURCE = 'logbuddy';

/** Why several notifications went out as one. */
export type DigestReason = 'storm' | 'repeats' | 'backfill' | 'group';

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
  groups: { alertName: string; group: Record<string, string>; count: number; author?: string }[];
}

/** A notification with what delivery adds to it. */
export interface Message extends Notification {
  backfill?: boolean;
  digest?: Digest;
  aiOverview?: string;
  /** Its page in the console. */
  url?: string;
  /** The id of its incident. A report has none, and a digest has that of its last notification. */
  incident?: string;
  /** The console's page on which its incident, or all of a group's incidents, can be acknowledged. */
  incidentUrl?: string;
  /** Set on a firing that tells a pager of an acknowledgement. Only an endpoint that `acknowledges` gets one. */
  acknowledged?: { by: string; comment?: string };
  /** Set on a firing that goes out because nobody acknowledged its incident within this time. */
  escalated?: { afterMillis: number };
}

/** What `send-test` sends. Its key is new each time, so that it joins no open page. */
export function sampleMessage(now: number): Message {
  const timestamp = new Date(now).toISOString();
  const logs = [`${timestamp} ERROR This line is a sample; nothing is wrong`];
  return {
    id: `test-${now}`,
    key: `test-${now}`,
    status: 'firing',
    type: 'count',
    alertName: 'logbuddy-test',
    dataSource: HEALTH_SOURCE,
    severity: 'info',
    summary: 'A test from "logbuddy send-test"',
    labels: {},
    group: {},
    timestamp,
    suppressed: 0,
    data: [{ ruleName: 'sample', timestamp, count: 1, logs }],
  };
}
