export const SEVERITIES = ['info', 'warning', 'error', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** The lines behind a notification: one completion of a rule, or what best explains another type of alert. */
export interface Evidence {
  ruleName: string;
  timestamp: string;
  count: number;
  logs: string[];
}

/** The body of a webhook, a line of `replay --json` and an item of the API. Times are ISO 8601, in event time. */
export interface Notification {
  /** Names this notification, and is the same on every attempt to send it. */
  id: string;
  /** Names the source, alert and group. */
  key: string;
  status: 'firing' | 'resolved' | 'report';
  type: string;
  alertName: string;
  dataSource: string;
  severity: Severity;
  summary: string;
  labels: Record<string, string>;
  /** Texts for people, such as a description or a runbook's address. */
  annotations?: Record<string, string>;
  /** The labels and annotations that are filled-in templates, as `labels.NAME` or `annotations.NAME`. They may hold log text. */
  filled?: string[];
  group: Record<string, string>;
  timestamp: string;
  /** It comes of old lines that were found, and not of present trouble. */
  backfill?: boolean;
  /** Firings that the cooldown held back since the one before. */
  suppressed: number;
  data: Evidence[];
  /** Lines that did not match but help to explain those that did, by the source that they are from. */
  context?: { source: string; logs: string[] }[];
  value?: number | string;
  previous?: string;
  // A report's window and table.
  from?: string;
  to?: string;
  total?: number;
  rows?: ({ group: Record<string, string>; count: number } & Record<string, unknown>)[];
  partial?: boolean;
  late?: number;
}
