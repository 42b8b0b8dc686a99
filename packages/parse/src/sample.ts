// Reads a small log whole, for `init` and `explain`.
import { CompiledPlan } from './compiled-plan.ts';
import { type ChunkInfo, PartDecoder } from './decoding/decoder.ts';
import { Framer } from './framing/framer.ts';
import type { LogFormat } from './log-format.ts';
import { DEFAULT_SETTINGS } from './settings.ts';

/** A `logFormat` as a person writes it, with no defaults filled in. */
export type FormatChoice = Pick<LogFormat, 'logType'> & Partial<LogFormat> & Record<string, unknown>;

export function withDefaults(format: FormatChoice | LogFormat): LogFormat {
  return { ...DEFAULT_SETTINGS, ...format };
}

/** Every entry of a log that is small enough to hold, each with these fields. `file` is the log's name. */
export function readSample(format: FormatChoice | LogFormat, bytes: Buffer, fields: string[], file?: string) {
  const all = [...fields, 'plainText'];
  const compiledPlan = new CompiledPlan({
    format: withDefaults(format),
    fields: all,
    checks: [{ field: 'plainText', exists: true }],
    plain: true,
  });
  const info: ChunkInfo = {
    fields: file === undefined ? {} : { _file: file },
    now: Date.now(),
    live: false,
    flush: true,
  };
  const { items } = new PartDecoder(compiledPlan).decode(bytes, info);
  return items.filter(({ wanted }) => wanted);
}

/** The header of a table that starts with these bytes. */
export function headerOf(format: LogFormat, bytes: Buffer): string | undefined {
  const framer = new Framer(format);
  return [...framer.push(bytes), ...framer.flush()].find(({ header }) => header !== undefined)?.header;
}
