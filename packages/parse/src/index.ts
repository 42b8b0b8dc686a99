// Bytes to entries, with no I/O. Framing finds records, a format parses them, fields give them their meaning, and the
// filter spares most of them that work.
export * from './compiled-plan.ts';
export * from './decoding/decoder.ts';
export type { Item } from './decoding/item.ts';
export * from './decoding/match-counter.ts';
export { PREFIX } from './fields/derived.ts';
export * from './fields/entry-parser.ts';
export * from './fields/structured.ts';
export { hasDecimalComma } from './fields/types.ts';
export { WrongEncoding } from './framing/encoding.ts';
export { keepsMessagesWhole } from './framing/stages.ts';
export * from './log-format.ts';
export * from './lookups/index.ts';
export * from './pipelines/index.ts';
export * from './sample.ts';
export { keysOf } from './settings.ts';
export { createTimeReader, isReadableTime, joinDate } from './time/index.ts';
export { rivalPatterns } from './time/numeric-date.ts';
