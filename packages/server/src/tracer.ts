// What a service needs of a tracer, apart from the library that sends the spans.

export interface SpanStart {
  kind: 'client' | 'server';
  /** A W3C `traceparent`. */
  parent?: string;
  attributes: Record<string, string | number | undefined>;
}

export interface Span {
  traceparent: string;
  /** With `failure`, the span is an error. */
  end(failure?: string, attributes?: SpanStart['attributes']): void;
}

export interface Tracer {
  start(name: string, span: SpanStart): Span;
  /** Sends the spans that wait, but does not wait long for a collector that is down. */
  stop(): Promise<void>;
}
