import type { Inbox } from '../inbox.ts';
import type { Messages } from './framing.ts';

/** Where a listener binds, and who may send to it. */
export interface Place {
  scheme: string;
  host: string;
  port: number;
  options: { certFile?: string; keyFile?: string; caFile?: string };
  allows(peer: string): boolean;
}

/** Takes a transport's messages, and its warnings. */
export interface Intake {
  inbox: Inbox;
  /** Tells the reader to poll. */
  wake(): void;
  maxRecordBytes(): number;
  allows(peer: string): boolean;
  take(peer: string, messages: Messages): void;
  /** Reports the loss of a message for which the inbox had no room, and whose sender cannot be made to wait. */
  drop(): void;
  warn(peer: string, trouble: string): void;
}
