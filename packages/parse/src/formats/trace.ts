import { fieldsOfMap, type Parser } from './format.ts';

/** Reads a stack trace that belongs to no entry of the log, such as a panic. In syslog, `header` reads its first line's. */
export function traceFormat(level: string, header: Parser | undefined): Parser {
  return {
    parse(text) {
      const fields = header?.parse(text);
      const own = typeof fields === 'object' ? fields.leaves() : [['message', text] as const];
      return fieldsOfMap(new Map([...own, ['level', level]]));
    },
  };
}
