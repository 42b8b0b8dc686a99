export * from './columns.ts';
export * from './epoch.ts';
export * from './job.ts';
export * from './notification.ts';
export * from './share.ts';
