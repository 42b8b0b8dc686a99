import type { Environment } from '@logbuddy/config';
import type { Logger } from 'pino';
import type { Tracer } from './tracer.ts';

/** Undefined, with none of OpenTelemetry loaded, unless its variables name a collector. */
export async function startTracer(service: string, env: Environment, log: Logger): Promise<Tracer | undefined> {
  const endpoint = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT;
  if (!endpoint || env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || env.OTEL_TRACES_EXPORTER === 'none') return;
  const protocol = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL || 'http/protobuf';
  // A platform may set these variables for all of its programs, so a wrong one must not stop alerts.
  if (protocol !== 'http/protobuf' && protocol !== 'http/json') {
    return void log.warn('no traces are sent: OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json');
  }
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint)) {
    return void log.warn('no traces are sent: OTEL_EXPORTER_OTLP_ENDPOINT must be an http:// or https:// URL');
  }
  return (await import('./otlp-tracer.ts')).otlpTracer(service, protocol, log);
}
