import { fileText } from './files/platform.ts';
import { grpc } from './grpc/platform.ts';
import { http } from './http/platform.ts';
import { kafka } from './kafka/platform.ts';
import { kinesis } from './kinesis/platform.ts';
import { pulsar } from './pulsar/platform.ts';
import { rate } from './rate/platform.ts';
import { socket } from './socket/platform.ts';
import type { Platform } from './source.ts';
import { syslog } from './syslog/platform.ts';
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
