export * from './access.ts';
export * from './http.ts';
export * from './log.ts';
export * from './service.ts';
