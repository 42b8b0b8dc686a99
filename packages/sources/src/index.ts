export { lineStart } from './files/line-start.ts';
export * from './files/open.ts';
export type { HttpSource, Post } from './http/receiver.ts';
export { Arena, type Slab } from './network/arena.ts';
export { Connections } from './network/connections.ts';
export * from './platforms.ts';
export * from './records.ts';
export * from './source.ts';
