// All that differs between pulsar:// and ws://: reading one partition from a message id.
import type { PulsarOptions } from './options.ts';

export interface Connection {
  url: string;
  options: PulsarOptions;
  token(): string | undefined;
  /** Ends every call and connection. */
  signal: AbortSignal;
}

export interface Message {
  /** In its protobuf form. */
  id: Uint8Array;
  payload: Uint8Array;
  key?: string;
}

export interface TopicReader {
  /** About `maxBytes` of the messages that have arrived. If there are none, it waits for at most `millis`. */
  receive(maxBytes: number, millis: number): Promise<Message[]>;
  close(): void;
}

/** Gives a function that opens a reader after a message id. The reader may repeat that message's entry. */
export type Driver = (connection: Connection) => (topic: string, after: Buffer) => Promise<TopicReader>;

/** The most messages that a reader lets the broker send ahead. */
export const WINDOW = 1000;
