// The sample that `init` studies: the start of one file, or of several that a folder or a glob holds.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '@logbuddy/base';
import { type Check, compileCheck, fieldsOf } from '@logbuddy/checks';
import { loadTree } from '@logbuddy/config';
import { ALL_FIELDS, AS_WRITTEN, createTimeReader, type LogFormat, readSample } from '@logbuddy/parse';
import { openFiles, PLATFORMS } from '@logbuddy/sources';
import { firstBytes } from '../../read/first-bytes.ts';

const SAMPLE_BYTES = 256 << 10;
const LEAST_FILE_BYTES = 32 << 10;
const MOST_FILES = 24;

const FIELDS = ['plainText', 'parseError', 'timestamp', 'level', 'message', 'source', 'logger', '_stream'] as const;

/** A `logFormat` as it goes into the config file, with no defaults filled in. */
export type WrittenFormat = Partial<LogFormat> & { preset?: string };

/** An entry of the sample. `fields` are the record's own, and `writtenTime` is its time as the record spells it. */
export type SampleEntry = Partial<Record<(typeof FIELDS)[number] | 'writtenTime', string>> & {
  fields: Record<string, string>;
};

interface SampleFile {
  path: string;
  bytes: Buffer;
  /** These bytes are the whole file. */
  whole: boolean;
  /** When the file last changed, in epoch milliseconds. */
  modified?: number;
}

/** The first bytes of some log files, which can be read under any format. */
export class Sample {
  readonly files: SampleFile[];

  constructor(files: SampleFile[]) {
    this.files = files;
  }

  /** When the log was last written, as far as its files show. */
  get lastWritten(): number {
    return Math.max(...this.files.map(({ modified }) => modified ?? Date.now()));
  }

  /** A sample for each file. */
  byFile(): Sample[] {
    return this.files.map((file) => new Sample([file]));
  }

  read(written: WrittenFormat): SampleEntry[] {
    const fields = [ALL_FIELDS, `${AS_WRITTEN}timestamp`, ...FIELDS];
    return this.#entries(loaded(written).format, fields).map(({ values: [all, writtenTime, ...values] }) => ({
      ...Object.fromEntries(FIELDS.map((name, i) => [name, values[i]])),
      writtenTime,
      fields: JSON.parse(all!),
    }));
  }

  /** How many of the entries pass a check. */
  count(written: WrittenFormat, writtenCheck: Check): { matches: number; entries: number } {
    const { format, check } = loaded(written, writtenCheck);
    const fields = fieldsOf(check);
    const entries = this.#entries(format, fields);
    return { matches: entries.filter(compileCheck(check, fields)).length, entries: entries.length };
  }

  #entries(format: LogFormat, fields: string[]) {
    return this.files.flatMap(({ path, bytes, whole }) => {
      const entries = readSample(format, bytes, fields, path);
      // Unless the file is whole, its sample ends in the middle of a record.
      return whole || entries.length === 1 ? entries : entries.slice(0, -1);
    });
  }
}

/** A format and a check as the config loader gives them, with the preset and the defaults filled in. */
function loaded(logFormat: WrittenFormat, check: Check = { minLevel: 'ERROR' }): { format: LogFormat; check: Check } {
  const tree = { app: {}, ds: { dataSources: { log: { path: 'log', logFormat } } }, rule: { rules: { r: { check } } } };
  const { sources, rules, faults } = loadTree(JSON.parse(JSON.stringify(tree)), '/');
  const fault = faults.find(({ warning }) => !warning);
  if (fault) throw new UserError(fault.message);
  return { format: sources.get('log')!.logFormat, check: rules.r!.check };
}

/** Reads a time, or a time of day alone, as a source in this zone would. */
export function readerIn(timeZone: string): (text: string) => number {
  const read = createTimeReader({ timeZone, clockAlone: true });
  return (text) => read(text, { now: Date.now(), previous: () => undefined });
}

export function share<T>(items: T[], holds: (item: T) => unknown): number {
  return items.filter(holds).length / Math.max(items.length, 1);
}

export const parsed = (entries: SampleEntry[]) => entries.filter(({ parseError }) => parseError === undefined);

export const keysIn = (entries: SampleEntry[]) => [...new Set(entries.flatMap(({ fields }) => Object.keys(fields)))];

/** The files that a source with this location would read, the most recently written first. */
async function filesAt(location: string, recursiveFileLookup: boolean): Promise<string[]> {
  const pathInfo = { platform: 'FILE_TEXT', location, options: { recursiveFileLookup } };
  const source = await PLATFORMS.FILE_TEXT!.open(pathInfo, { finite: true, wake() {} });
  try {
    await source.seek(new Map());
    const files = (await source.poll()).parts.map((path) => ({ path, stats: statSync(path) }));
    const written = files.filter(({ stats }) => stats.size > 0).sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    return written.map(({ path }) => path);
  } finally {
    await source.close();
  }
}

/** Where the source reads. `isMany` is true for a folder or a glob, and `isFolder` brings in its subfolders. */
export interface Place {
  location: string;
  isMany: boolean;
  isFolder: boolean;
}

export function placeOf(given: string): Place {
  const stats = statSync(given, { throwIfNoEntry: false });
  const isGlob = !stats && /[*?[{]/.test(given);
  if (!isGlob && !stats?.isFile() && !stats?.isDirectory()) {
    throw new UserError(
      `init needs a log file, a folder or a glob, and ${given} ${stats ? 'is none' : 'does not exist'}`,
    );
  }
  return { location: resolve(given), isMany: !stats?.isFile(), isFolder: stats?.isDirectory() ?? false };
}

/** Throws where there is no text to study. In a folder or a glob, files that are not text are left out. */
export async function takeSample({ location, isMany, isFolder }: Place, encoding: string | undefined): Promise<Sample> {
  const paths = isMany ? (await filesAt(location, isFolder)).slice(0, MOST_FILES) : [location];
  const size = Math.max(LEAST_FILE_BYTES, Math.floor(SAMPLE_BYTES / Math.max(paths.length, 1)));
  const files: SampleFile[] = [];
  let refusal: unknown = new Error(`${location} has no log with entries yet, so the format cannot be told`);
  for (const path of paths) {
    try {
      const start = await firstBytes(await openFiles([path], { finite: true, wake() {} }), size);
      const file = { path, modified: statSync(path).mtimeMs, ...start };
      requireText(file, encoding);
      files.push(file);
    } catch (error) {
      refusal = error;
    }
  }
  if (files.length === 0) throw refusal;
  return new Sample(files);
}

function requireText(file: SampleFile, encoding: string | undefined): void {
  const lines = new Sample([file]).read({ logType: 'TEXT', encoding });
  if (lines.length === 0) throw new Error(`${file.path} has no entries yet, so its format cannot be told`);
  if (share(lines, ({ plainText }) => /\ufffd.*\ufffd/s.test(plainText!.slice(0, 500))) > 0.5) {
    throw new Error(
      `${file.path} is not ${encoding ?? 'UTF-8'} text; if it is a log, name its encoding with --encoding`,
    );
  }
}
