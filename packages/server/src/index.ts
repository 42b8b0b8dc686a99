export * from './access.ts';
export * from './addresses.ts';
export * from './http.ts';
export * from './introspection.ts';
export * from './log.ts';
export * from './metrics.ts';
export * from './service.ts';
export * from './tracing.ts';
