import { BATCH_BYTES, type Batch } from '../batches.ts';
import { Refusal } from './refusal.ts';
import { endOfValue, findValues, type Values } from './values.ts';

/** An array of objects or strings. A line of text may begin with `[` too. */
const ARRAY = /^(?:\xef\xbb\xbf)?\s*\[(?=\s*[{"\]])/;
const OBJECT = /^(?:\xef\xbb\xbf)?\s*(?=\{)/;
const [LF, QUOTE, BACKSLASH] = [0x0a, 0x22, 0x5c];

/** A body of lines, or of JSON values, as batches. They may use and change its memory. */
export function batchesOfLogs(body: Buffer, isJson: boolean, fields: Batch['fields']): Batch[] {
  const head = body.toString('latin1', 0, 256);
  const array = ARRAY.exec(head);
  const object = OBJECT.exec(head);
  const opening = array ?? (object && isSpread(body, object[0].length) ? object : null);
  const values = opening && findValues(body, opening[0].length, array !== null);
  const growth = values ? growthOf(body, values) : undefined;
  if (values && growth !== undefined) {
    // In an array, a comma or a bracket after each value makes room for its LF.
    const into = array && growth === 0 ? body : Buffer.allocUnsafe(body.length + growth + values.bounds.length / 2);
    return batchesOfValues(body, values, into, fields);
  }
  if (array && isJson) throw new Refusal(400, 'the body begins like a JSON array, and is not one');
  const batches: Batch[] = [];
  for (let at = 0; at < body.length; at += BATCH_BYTES) {
    batches.push({ bytes: body.subarray(at, at + BATCH_BYTES), fields });
  }
  return batches;
}

/** Whether the value that starts at `from` goes on past its first line. */
function isSpread(body: Buffer, from: number): boolean {
  const lineEnd = body.indexOf(LF, from);
  return lineEnd >= 0 && endOfValue(body, from) > lineEnd;
}

/** The text of a string that has escapes. It throws at one that JSON does not have. */
function unescaped(body: Buffer, start: number, end: number): string | undefined {
  if (body[start] !== QUOTE) return undefined;
  const value = body.subarray(start, end);
  return value.includes(BACKSLASH) ? JSON.parse(value.toString()) : undefined;
}

/** How many bytes longer the strings get when unescaped, as invalid UTF-8 does; undefined where one cannot be read. */
function growthOf(body: Buffer, { bounds }: Values): number | undefined {
  let growth = 0;
  try {
    for (let i = 0; i < bounds.length; i += 2) {
      const text = unescaped(body, bounds[i]!, bounds[i + 1]!);
      if (text !== undefined) growth += Math.max(0, Buffer.byteLength(text) - (bounds[i + 1]! - bounds[i]!));
    }
  } catch {
    return undefined;
  }
  return growth;
}

/** Each value keeps its own text, with every digit. A string stands for its text. */
function batchesOfValues(body: Buffer, values: Values, into: Buffer, fields: Batch['fields']): Batch[] {
  const { bounds } = values;
  const batches: Batch[] = [];
  let ends: number[] = [];
  let { oneLineEach } = values;
  let base = into === body ? (bounds[0] ?? 0) : 0;
  for (let i = 0, out = base; i < bounds.length; i += 2) {
    const text = unescaped(body, bounds[i]!, bounds[i + 1]!);
    const quotes = body[bounds[i]!] === QUOTE ? 1 : 0;
    const start = bounds[i]! + quotes;
    const end = bounds[i + 1]! - quotes;
    if (text !== undefined) {
      oneLineEach &&= !text.includes('\n');
      out += into.write(text, out);
    } else {
      if (into !== body) body.copy(into, out, start, end);
      else if (out !== start) body.copyWithin(out, start, end);
      out += end - start;
    }
    ends.push(out - base);
    into[out++] = LF;
    if (out - base < BATCH_BYTES && i + 2 < bounds.length) continue;
    batches.push({ bytes: into.subarray(base, out), fields, records: { ends, oneLineEach } });
    [ends, base] = [[], out];
  }
  return batches;
}
