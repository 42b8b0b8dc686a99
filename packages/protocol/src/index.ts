export * from './columns.ts';
export * from './epoch.ts';
