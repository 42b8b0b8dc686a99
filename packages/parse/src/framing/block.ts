// Blocks of records in raw text, and the stages that turn a part's lines into them.
import { countWhile, detach, type Json } from '@logbuddy/base';

/** Raw text of this size stays in the processor's cache while it is searched, and in V8's young heap. */
export const BLOCK_BYTES = 112 * 1024;

export type SourceFields = Readonly<Record<string, string>>;

/**
 * A run of records with no object for each. "Raw text" is UTF-8 read as latin1, one character a byte: making it is a
 * plain copy, and regexes search it without decoding.
 */
export interface Block {
  bytes: Buffer;
  /** The same bytes as raw text. A line end follows every record. */
  text: string;
  /** Record i is `bytes[starts[i] … ends[i])`. */
  starts: number[];
  ends: number[];
  /** In a skimmed block, the records that may match. Most others have no bounds until `locate` finds them. */
  candidates?: number[];
  /** No record holds a line end. */
  oneLineEach?: boolean;
  /** Kept by `hasBackslash`. */
  hasBackslash?: boolean;
  /** Every record here has this `parseError`. */
  error?: string;
  /** Every record here is a stack trace that is an entry of its own, with this level. */
  level?: string;
  /** Its one record is a piece of an over-long line, which goes on in the next block. */
  unfinished?: boolean;
  /** The line that names these records' columns. */
  header?: string;
  /** These records are JSON objects whatever the format: `entries`, or rows with these column names, as JSON. */
  layout?: string;
  /** The source's fields that differ from record to record. */
  fieldsOf?(index: number): SourceFields | undefined;
  /** For each record, what the envelope says of it. */
  wrappers?: Wrapper[];
}

export const STREAMS = ['stdout', 'stderr'] as const;

/** What an envelope says of a line. */
export type Wrapper = {
  stream: (typeof STREAMS)[number];
  /** Empty where the envelope has none. */
  time: string;
  /** Where one part holds the lines of several programs, names the one that wrote this. Theirs are never joined. */
  sender?: string;
  /** The fields that the envelope gives, in place of `_stream`. */
  fields?: SourceFields;
};

/** A plain copy for a position, which does not keep the line's block in memory. */
export function savedWrapper(wrapper: Wrapper | undefined): Wrapper | undefined {
  return (
    wrapper && { stream: wrapper.stream, time: detach(wrapper.time), sender: wrapper.sender, fields: wrapper.fields }
  );
}

/** One step from a part's lines to its records. What it holds between blocks is committed with the position. */
export interface Stage {
  /** The blocks that it is given include blank lines. */
  push(block: Block): Block[];
  /** Gives up what it holds, since no more is coming for now. */
  flush(): Block[];
  /** How long the part must be quiet before `flush`; undefined where nothing is held. `halfLine` is one that has no end yet. */
  flushAfter(partialLineMillis: number, halfLine?: string): number | undefined;
  save(): Json | undefined;
}

/** Makes a block of whole lines and finds the bounds of only its candidates; undefined where each line has to be found. */
export type Skim = (bytes: Buffer, text: string) => Block | undefined;

export const [LF, CR] = [10, 13];

/** Whether a line's first byte shows that it is not blank and has no byte order mark. */
export const startsPlainly = (firstByte: number): boolean => firstByte > 32 && firstByte !== 0xef;

export const endBefore = (bytes: Buffer, lineFeed: number): number =>
  bytes[lineFeed - 1] === CR ? lineFeed - 1 : lineFeed;

/** Most blocks have none, and several searches are needed only in those that do. */
export function hasBackslash(block: Block): boolean {
  block.hasBackslash ??= block.text.includes('\\');
  return block.hasBackslash;
}

/** Gives bounds to a skimmed block's first or last record, or to one next to a record that has them. */
export function locate({ bytes, starts, ends }: Block, index: number): void {
  const next = index + 1 === starts.length ? bytes.length : starts[index + 1];
  const start = index === 0 ? 0 : 1 + (next ? bytes.lastIndexOf(LF, next - 2) : bytes.indexOf(LF, ends[index - 1]));
  starts[index] = start;
  ends[index] = endBefore(bytes, bytes.indexOf(LF, start));
}

/** A record in raw text. In a skimmed block it must be one that `locate` can find. */
export function lineAt(block: Block, index: number): string {
  if (block.starts[index] === undefined) locate(block, index);
  return block.text.slice(block.starts[index], block.ends[index]);
}

/** The first record from `from` on that passes `test`, or the number of records. Lines that a skim has skipped pass none. */
export function nextLineWhere({ starts, candidates }: Block, from: number, test: (index: number) => boolean): number {
  if (candidates) {
    for (let at = countWhile(candidates, (index) => index < from); at < candidates.length; at++) {
      if (test(candidates[at]!)) return candidates[at]!;
    }
  } else {
    for (let index = from; index < starts.length; index++) if (test(index)) return index;
  }
  return starts.length;
}

/** The records from `from` up to `to` as a block that shares this one's memory. No search of it reads the others. */
export function stretchOf(block: Block, from: number, to: number): Block {
  // `locate` finds a record from its neighbour, so the one after the stretch comes before the stretch's last.
  for (const index of [from, Math.min(to, block.starts.length - 1), to - 1]) {
    if (block.starts[index] === undefined) locate(block, index);
  }
  const { bytes, text, starts, ends, candidates, wrappers } = block;
  // A skimmed block is not searched again, so its many bounds can stay as they are.
  const start = candidates ? 0 : starts[from]!;
  const end = text.indexOf('\n', ends[to - 1]) + 1;
  const shifted = (bounds: number[]) =>
    start === 0 ? bounds.slice(from, to) : bounds.slice(from, to).map((at) => at - start);
  return {
    ...block,
    bytes: bytes.subarray(start, end),
    text: text.slice(start, end),
    starts: shifted(starts),
    ends: shifted(ends),
    candidates: candidates?.filter((index) => index >= from && index < to).map((index) => index - from),
    wrappers: wrappers?.slice(from, to),
    fieldsOf: undefined,
  };
}

export function toRaw(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function fromRaw(raw: string): string {
  return Buffer.from(raw, 'latin1').toString();
}

export const BOM = '\xef\xbb\xbf';

/**
 * Turns each byte order mark at the start of a line into CRs, where one is at `start`: the filter must see a line start
 * where a record starts. The record then starts after the CRs.
 */
export function withoutMarks(raw: string, start: number): [raw: string, start: number] {
  const blanked = raw.startsWith(BOM, start) ? raw.replace(/(?<![^\n])\xef\xbb\xbf/g, '\r\r\r') : raw;
  return [blanked, blanked[start] === '\r' ? start + BOM.length : start];
}

export function isBlank(line: string): boolean {
  return line === '' || (line.charCodeAt(0) <= 32 && !/[^ \t\r\n]/.test(line));
}

/** A block of these records, each in raw text. */
export function blockOf(records: string[]): Block {
  const text = `${records.join('\n')}\n`;
  const block: Block = { bytes: Buffer.from(text, 'latin1'), text, starts: [], ends: [] };
  let at = 0;
  for (const { length } of records) {
    block.starts.push(at);
    block.ends.push(at + length);
    at += length + 1;
  }
  return block;
}

const CUT = 'cut at maxRecordBytes';

/** A record over the limit, cut there, or just before if a character would be split. */
export function overLimit(raw: string, limit: number): Block {
  let end = limit;
  while (end > limit - 3 && (raw.charCodeAt(end) & 0xc0) === 0x80) end--;
  return { ...blockOf([raw.slice(0, end)]), error: `${CUT} (${limit})` };
}

/** Whether a `parseError` says that the record is only the start of one. */
export const isCut = (error: string): boolean => error.startsWith(CUT);
