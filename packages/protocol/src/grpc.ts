import { createHash } from 'node:crypto';
import { isIP } from 'node:net';
import * as grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { shippedFile } from '@logbuddy/base';
import type { SourceHealth } from './epoch.ts';
import type { Share } from './share.ts';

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
}

export interface FeedRequest {
  epochsJson: string;
  columns: Buffer[];
}

export interface FeedResponse {
  answersJson: string;
}

export interface ContextMessage {
  json: string;
}

export interface OpenRequest {
  dsName: string;
  share: Share | null;
}

export interface OpenResponse {
  token: string;
  jobJson: string;
  positionsJson: string;
  cluster?: string;
}

export interface LookupFileRequest {
  digest: string;
  offset: number;
}

export interface LookupFileResponse {
  bytes: Buffer;
  size: number;
}

export interface Report {
  sources: Record<string, SourceHealth>;
}

export interface Assignment {
  revisions: Record<string, string>;
  clusterJson?: string;
  stopped?: string[];
  keyDigest?: string;
}

/** Who is to read a source, as its rule service says. Of two claims, that with the higher fencing token, then serial, holds. */
export interface Claim {
  token: number;
  serial: number;
  /** The rule service's gRPC address, and the HTTP addresses of the source's readers. */
  address: string;
  readers: string[];
  /** The ingest service that is told is among the readers. */
  yours: boolean;
  /** They are a consumer group. */
  shared: boolean;
}

/** What `clusterJson` holds. */
export interface ClusterNews {
  /** The gRPC address of every rule service. */
  members: string[];
  stopped: string[];
  claims: Record<string, Claim>;
}

/** Metadata: which ingest service calls, and that a rule service passes on what another caller sent. */
export const READER = 'logbuddy-reader';
export const FORWARDED = 'logbuddy-forwarded';
/** Metadata: whose command an ingest service passes on, for the audit log. */
export const CALLER = 'logbuddy-caller';

/** The HTTP header in which a rule service shows its key. */
export const KEY = 'logbuddy-key';

export function digestOfKey(key: string): string {
  return createHash('sha256').update(key).digest('base64url');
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

/** A client of the rule service at `address`, whose certificate is for `serverName` unless that is an IP address. */
export function peerClient(address: string, serverName: string, tls: { ca: Buffer | undefined } | undefined) {
  const credentials = tls ? grpc.credentials.createSsl(tls.ca) : grpc.credentials.createInsecure();
  return new grpc.Client(`dns:${address}`, credentials, {
    ...channelOptions,
    ...(tls && !isIP(serverName) && { 'grpc.ssl_target_name_override': serverName }),
    'grpc.initial_reconnect_backoff_ms': 100,
    'grpc.max_reconnect_backoff_ms': 1000,
    // A restarted container has a new address.
    'grpc.dns_min_time_between_resolutions_ms': 1000,
    'grpc.service_config_disable_resolution': 1,
    'grpc.enable_http_proxy': 0,
    'grpc.enable_retries': 0,
  });
}

export { grpc };
