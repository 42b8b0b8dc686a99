export type { Backtest } from './backtest.ts';
export type { Subject } from './draft.ts';
export * from './explain.ts';
export type { RecentChunk } from './recent.ts';
