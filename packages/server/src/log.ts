import { printable, UserError } from '@logbuddy/base';
import type { Environment } from '@logbuddy/config';
import { type Logger, levels, pino } from 'pino';

export type { Logger };

/** Logs to standard error: JSON lines, or short ones on a terminal. */
export function createLogger(env: Environment): Logger {
  const level = env.LOGBUDDY_LOG_LEVEL || 'info';
  const known = [...Object.keys(levels.values), 'silent'];
  if (!known.includes(level)) throw new UserError(`LOGBUDDY_LOG_LEVEL must be one of ${known.join(', ')}`);
  const write = (line: string) =>
    process.stderr.write(`${printable(process.stderr.isTTY ? shorten(line) : line.trimEnd())}\n`);
  return pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    { write },
  );
}

function shorten(line: string): string {
  const { time, level, service = '', msg, ...rest } = JSON.parse(line);
  const details = Object.entries(rest).map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
  return `${time.slice(11, 19)} ${level.padEnd(5)} ${service.padEnd(13)} ${msg}${details.join('')}`;
}
