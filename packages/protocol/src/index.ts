// What the ingest and rule services share: plans, jobs, epochs, notifications and their wire form.
export * from './columns.ts';
export * from './context.ts';
export * from './epoch.ts';
export * from './feed.ts';
export * from './field-report.ts';
export * from './job.ts';
export * from './notification.ts';
export * from './share.ts';
