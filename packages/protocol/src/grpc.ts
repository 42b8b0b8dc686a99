import * as grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { shippedFile } from '@logbuddy/base';
import { encodeEntries } from './columns.ts';
import type { ReadEpoch, SourceHealth } from './epoch.ts';

// The messages of proto/ingest.proto, as the loader gives them.

export interface LogEntry {
  plainText: string;
  timestamp: string;
  level: string;
  message: string;
  source: string;
  data: string;
  logger: string;
  customFields: Record<string, string>;
}

export interface IngestRequest {
  dsName: string;
  logEntries: LogEntry[];
  token: string;
  columns: Buffer;
  close: { number: number; summaryJson: string } | null;
}

export interface OpenResponse {
  token: string;
  epoch: number;
  jobJson: string;
  positionsJson: string;
}

export interface Report {
  sources: Record<string, SourceHealth>;
}

export interface Assignment {
  revisions: Record<string, string>;
  reloadId: string;
}

export interface ReloadResponse {
  faults: string[];
  warnings: string[];
  assignment?: Assignment;
}

export const ingestService = loadSync(shippedFile('proto/ingest.proto'), { longs: Number, defaults: true })
  .IngestService as grpc.ServiceDefinition;

/** The most that one message, or one epoch, may weigh. An epoch closes at 2 MiB, so only its last entry takes it past that. */
export const MAX_EPOCH_BYTES = 256 << 20;

export const channelOptions: grpc.ChannelOptions = {
  'grpc.max_receive_message_length': MAX_EPOCH_BYTES,
  'grpc.enable_channelz': 0,
  // A peer that vanishes without closing its connection is noticed within half a minute.
  'grpc.keepalive_time_ms': 15_000,
  'grpc.keepalive_timeout_ms': 15_000,
};

/** An epoch as the messages of one `ingest` stream. */
export function* epochRequests(
  stream: { dsName: string; token: string; number: number },
  { packed = [], entries, ...summary }: ReadEpoch,
): Generator<Partial<IngestRequest>> {
  const { dsName, token, number } = stream;
  for (const columns of packed) yield { dsName, token, columns };
  if (entries.length > 0) yield { dsName, token, columns: encodeEntries(entries) };
  yield { dsName, token, close: { number, summaryJson: JSON.stringify(summary) } };
}

export { grpc };
