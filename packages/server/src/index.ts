// What the three services share: the HTTP server and who may call it, logging, metrics and tracing.
export * from './access.ts';
export * from './addresses.ts';
export * from './audit.ts';
export * from './http.ts';
export * from './introspection.ts';
export * from './log.ts';
export * from './metrics.ts';
export * from './reread-tokens.ts';
export * from './routes.ts';
export * from './service.ts';
export * from './tracer.ts';
export * from './tracing.ts';
