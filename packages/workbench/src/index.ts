// Explains a line, searches a source's recent lines, and tries a draft on them. The services run these through host.ts.
export type { Backtest, BacktestRequest } from './backtest.ts';
export type { Subject } from './draft.ts';
export * from './explain.ts';
export type { RecentChunk, RecentLog } from './recent.ts';
export type { Lines } from './search.ts';
export { quoted, type Verdict } from './verdicts.ts';
