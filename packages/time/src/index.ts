// The rules of event time, which packages/reader/src/timing.ts feeds. This package does no I/O and, apart from `WallClock`, reads no clock.
//
//   in the reader:        entries → SenderClocks (lags, wrong zones) and PartProgress (outliers) → a TimeReport
//   before the engine:    TimeReport → Watermark → a Step, against which the engine judges the entries
//
//   lag       how old a sender's entries are when they arrive; the watermark waits for it
//   offset    added to the times of one sender whose clock is steadily wrong, as with a wrong time zone
//   skew      added to all of a source's times, to hide a jump of our own wall clock from the engine
//   backlog   the lines that were already there at the first start
//   backfill  old lines, of the backlog or of a file that appears later, whose notifications are marked as such
//   gap       a time in which LogBuddy was asleep or not listening, so that a lack of lines means nothing
//
// A `Step` is what the engine is told with one batch. A "step of the wall clock" is unrelated: the clock was set.
export * from './backfill.ts';
export * from './backlog-offsets.ts';
export * from './gaps.ts';
export * from './limits.ts';
export * from './part-progress.ts';
export * from './report.ts';
export * from './sender-clocks.ts';
export * from './spans.ts';
export * from './step.ts';
export * from './wall-clock.ts';
export * from './watermark.ts';
