import { detach } from '@logbuddy/base';

/** What a notification may show of an entry. */
export interface Sample {
  /** In the engine's time, which is `offset` later than the time that the line has. */
  time: number;
  offset?: number;
  /** It is late, and from an old file that has turned up. */
  backfill?: boolean;
  line?: string;
  /** The fields that the alert's summary names. */
  fields?: Record<string, string | undefined>;
  /** While it may share memory with the epoch being judged: its entry's place there, or -1 if that came earlier. */
  row?: number;
}

const MAX_LINE_BYTES = 8192;

/** Says that no notification will show this sample, which spares copying and journalling its line. */
export function release(sample: Sample | undefined): void {
  if (!sample) return;
  sample.line = undefined;
  sample.fields = undefined;
}

export function holdsText({ line, fields }: Sample): boolean {
  return line !== undefined || fields !== undefined;
}

/** Frees a sample of its batch's memory. False where it holds no text. */
export function detachSample(sample: Sample): boolean {
  const { line, fields } = sample;
  if (line !== undefined) sample.line = detach(cut(line));
  if (fields) for (const name in fields) fields[name] &&= detach(cut(fields[name]));
  return holdsText(sample);
}

const encoder = new TextEncoder();
const scratch = new Uint8Array(MAX_LINE_BYTES);

/** The whole characters in a line's first 8 KiB. */
export function cut(line: string): string {
  return line.length * 3 <= MAX_LINE_BYTES ? line : line.slice(0, encoder.encodeInto(line, scratch).read);
}

/** A line as a notification has it. One that has been saved as UTF-8 has lost any lone surrogates, so every line does. */
export function shownLine(line: string): string {
  return detach(cut(line).toWellFormed());
}

/** Room for a line in UTF-8. A write of at most so many bytes cuts it as `cut` does. */
export function mostBytes(line: string): number {
  return Math.min(3 * line.length, MAX_LINE_BYTES);
}
