import type { PartProgress } from '@logbuddy/time';

/** What the reader's handling of event time needs of a `Part`. */
export interface TimedPart {
  readonly name: string;
  readonly progress: PartProgress;
  readonly readUntil: number;
  readonly isNew: boolean;
  readonly wasUnread: boolean;
  readonly live: boolean;
  label: string;
}
