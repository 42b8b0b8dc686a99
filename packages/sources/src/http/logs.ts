import type { Batch } from '../network/inbox.ts';
import { joinRecords } from '../records.ts';
import { Refusal } from './refusal.ts';

export const BATCH_BYTES = 256 << 10;

/** An array of objects or strings. A line of text may begin with `[` too. */
const ARRAY = /^(?:\xef\xbb\xbf)?\s*\[(?=\s*[{"\]])/;
const OBJECT = /^(?:\xef\xbb\xbf)?\s*(?=\{)/;
const [LF, QUOTE, COMMA, BACKSLASH, CLOSE] = [0x0a, 0x22, 0x2c, 0x5c, 0x5d];

/** A body of lines, or of JSON values, as batches. */
export function batchesOfLogs(body: Buffer, isJson: boolean, fields: Batch['fields']): Batch[] {
  const head = body.toString('latin1', 0, 256);
  const array = ARRAY.exec(head);
  const object = OBJECT.exec(head);
  const opening = array ?? (object && isSpread(body, object[0].length) ? object : null);
  const values = opening ? batchesOfValues(body, opening[0].length, array !== null, fields) : undefined;
  if (values) return values;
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

/** Each value keeps its own text, with every digit, and none is parsed here. Undefined where they are not all whole. */
function batchesOfValues(body: Buffer, from: number, inArray: boolean, fields: Batch['fields']): Batch[] | undefined {
  const batches: Batch[] = [];
  const values: Buffer[] = [];
  let sealedAt = from;
  const seal = (at: number) => {
    if (values.length > 0) batches.push({ ...joinRecords(values.splice(0)), fields });
    sealedAt = at;
  };
  let at = afterBlanks(body, from);
  while (at < body.length && body[at] !== CLOSE) {
    const end = endOfValue(body, at);
    const value = end > at && recordOf(body.subarray(at, end));
    if (!value) return undefined;
    values.push(value);
    if (end - sealedAt >= BATCH_BYTES) seal(end);
    at = afterBlanks(body, end);
    if (inArray && body[at] === COMMA) at = afterBlanks(body, at + 1);
    else if (inArray && body[at] !== CLOSE) return undefined;
  }
  if (inArray !== (body[at] === CLOSE) || afterBlanks(body, at + 1) < body.length) return undefined;
  seal(at);
  return batches;
}

/** A string stands for its text. */
function recordOf(value: Buffer): Buffer | undefined {
  if (value[0] !== QUOTE) return value;
  try {
    return value.includes(BACKSLASH) ? Buffer.from(JSON.parse(value.toString())) : value.subarray(1, -1);
  } catch {
    return undefined;
  }
}

function afterBlanks(bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && bytes[at]! <= 32) at++;
  return at;
}

/** Where the value that starts at `from` ends; -1 where it does not. */
function endOfValue(bytes: Buffer, from: number): number {
  const { length } = bytes;
  for (let at = from, depth = 0; at < length; at++) {
    const byte = bytes[at]!;
    if (byte === QUOTE) {
      for (at++; at < length && bytes[at] !== QUOTE; at++) {
        if (bytes[at] === BACKSLASH) at++;
        // A line that is cut off inside a string must not swallow the next ones.
        if (bytes[at] === LF) return -1;
      }
      if (depth === 0 && at < length) return at + 1;
    } else if ((byte | 32) === 0x7b) depth++;
    else if ((byte | 32) === 0x7d && depth > 0) {
      if (--depth === 0) return at + 1;
    } else if (depth === 0 && (byte === COMMA || byte === CLOSE || byte <= 32)) return at;
  }
  return -1;
}
