import { fieldsOfMap, type Parser } from './format.ts';

/** Reads a stack trace that belongs to no entry of the log, such as a panic. */
export function traceFormat(level: string): Parser {
  return { parse: (message) => fieldsOfMap(new Map(Object.entries({ level, message }))) };
}
