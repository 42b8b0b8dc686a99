export * from './columns.ts';
export * from './epoch.ts';
export * from './share.ts';
