import { kafka } from './brokers/kafka/platform.ts';
import { kinesis } from './brokers/kinesis/platform.ts';
import { pulsar } from './brokers/pulsar/platform.ts';
import { fileText } from './files/platform.ts';
import { grpc } from './network/grpc/platform.ts';
import { http } from './network/http/platform.ts';
import { socket } from './network/socket/platform.ts';
import { syslog } from './network/syslog/platform.ts';
import { rate } from './rate/platform.ts';
import type { Capabilities, Platform } from './source.ts';
import { delta, hudi, iceberg } from './tables/platform.ts';

// biome-ignore lint/suspicious/noExplicitAny: each platform has options of its own
export const PLATFORMS: Record<string, Platform<any>> = {
  FILE_TEXT: fileText,
  KAFKA: kafka,
  PULSAR: pulsar,
  KINESIS: kinesis,
  SOCKET: socket,
  SYSLOG: syslog,
  HTTP: http,
  GRPC: grpc,
  RATE: rate,
  DELTA: delta,
  ICEBERG: iceberg,
  HUDI: hudi,
};

/** A platform that is absent or unknown has no capabilities. */
export function capabilitiesOf(platform: string | undefined): Capabilities {
  return PLATFORMS[platform ?? '']?.capabilities ?? {};
}
