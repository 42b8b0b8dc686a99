// The one owner of event time. It does no I/O and, apart from `WallClock`, reads no clock.
//
//   in the reader:        entries → SenderClocks (lags, wrong zones) and PartProgress (outliers) → a TimeReport
//   before the engine:    TimeReport → Watermark → a Step, against which the engine judges the entries
export * from './backfill.ts';
export * from './gaps.ts';
export * from './limits.ts';
export * from './part-progress.ts';
export * from './report.ts';
export * from './sender-clocks.ts';
export * from './step.ts';
export * from './wall-clock.ts';
export * from './watermark.ts';
