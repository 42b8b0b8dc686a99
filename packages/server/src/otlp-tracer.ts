import { messageOf, pause } from '@logbuddy/base';
import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { parseTraceParent } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import { VERSION } from './metrics.ts';
import type { Tracer } from './tracer.ts';

const FLUSH_MILLIS = 1500;

/** Logs when sending stops working, and when it works again. */
function reporting(exporter: SpanExporter, log: Logger): SpanExporter {
  let isFailing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        const { error } = result;
        if (error && !isFailing) log.warn({ reason: messageOf(error) }, 'traces cannot be sent, and are dropped');
        if (!error && isFailing) log.info('traces get through again');
        isFailing = error !== undefined;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

/** The library reads the other `OTEL_*` variables itself: headers, certificates, sampling and batching. */
export function otlpTracer(service: string, protocol: 'http/protobuf' | 'http/json', log: Logger): Tracer {
  const exporter = protocol === 'http/json' ? new JsonExporter() : new ProtobufExporter();
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': `logbuddy-${service}`, 'service.version': VERSION }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(reporting(exporter, log))],
  });
  const tracer = provider.getTracer('logbuddy', VERSION);
  return {
    start(name, { kind, parent, attributes }) {
      const remote = parent && parseTraceParent(parent);
      const span = tracer.startSpan(
        name,
        { kind: kind === 'client' ? SpanKind.CLIENT : SpanKind.SERVER, attributes },
        remote ? trace.setSpanContext(ROOT_CONTEXT, { ...remote, isRemote: true }) : ROOT_CONTEXT,
      );
      const { traceId, spanId, traceFlags } = span.spanContext();
      return {
        traceparent: `00-${traceId}-${spanId}-0${traceFlags & 1}`,
        end(failure, more = {}) {
          if (failure !== undefined) span.setStatus({ code: SpanStatusCode.ERROR, message: failure });
          span.setAttributes(more).end();
        },
      };
    },
    async stop() {
      const done = new AbortController();
      await Promise.race([provider.shutdown().catch(() => {}), pause(FLUSH_MILLIS, done.signal)]);
      done.abort();
    },
  };
}
