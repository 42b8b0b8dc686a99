export * from './files/open.ts';
export * from './platforms.ts';
export * from './source.ts';
