export * from './decoder.ts';
export * from './entry-parser.ts';
export { WrongEncoding } from './framing/encoding.ts';
export * from './log-format.ts';
export * from './sample.ts';
export * from './sieve.ts';
export * from './structured.ts';
export { createTimeReader, fitsTimestampFormat, isReadableTime, joinDate } from './time/index.ts';
