export { lineStart } from './files/line-start.ts';
export { openFiles } from './files/open.ts';
export { isGzip } from './files/packing.ts';
export { Arena, type Slab } from './network/arena.ts';
export { Connections } from './network/connections.ts';
export type { HttpSource, Post } from './network/http/receiver.ts';
export * from './platforms.ts';
export * from './records.ts';
export * from './source.ts';
