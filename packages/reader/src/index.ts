// Turns a source and a plan into epochs: `Reader` polls, `Merge` orders the parts, and `Timing` reports their times.
export * from './reader.ts';
