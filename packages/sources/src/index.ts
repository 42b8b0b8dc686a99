export * from './files/open.ts';
export * from './platforms.ts';
export * from './records.ts';
export * from './source.ts';
