// Finds the context of firings. Nothing is done for it while lines are read: files are read again when an alert fires,
// and of what cannot be read again, the latest chunks are kept.
export { plainFilesOf } from './files.ts';
export * from './finite.ts';
export * from './kept-chunks.ts';
export * from './live.ts';
export type { Log, Logs } from './log.ts';
