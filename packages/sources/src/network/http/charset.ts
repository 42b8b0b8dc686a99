import type { IncomingMessage } from 'node:http';
import type { Batch } from '../batches.ts';
import { Refusal } from './refusal.ts';

const LF = 10;

/** The standard name of the charset in `Content-Type`; undefined where there is none. */
export function charsetOf({ headers }: IncomingMessage): string | undefined {
  const label = /;\s*charset="?([^\s";]+)/i.exec(headers['content-type'] ?? '')?.[1];
  if (label === undefined) return undefined;
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new Refusal(415, `the charset "${label.slice(0, 50)}" is not known: send UTF-8`);
  }
}

export function inUtf8(body: Buffer, charset = 'utf-8'): Buffer {
  if (charset === 'utf-8') return body;
  // "UTF-16" leaves the byte order to a mark, and Java's is big-endian.
  const decoder = new TextDecoder(
    charset === 'utf-16le' && body[0] === 0xfe && body[1] === 0xff ? 'utf-16be' : charset,
  );
  // Without `stream`, some Node versions read windows-1252 as Latin-1 and lose the euro sign.
  return Buffer.from(decoder.decode(body, { stream: true }) + decoder.decode());
}

/** One body's batches, as records that the source's own `encoding` does not apply to. */
export function markedUtf8(batches: Batch[]): Batch[] {
  let rest: Buffer = Buffer.alloc(0);
  return batches.map(({ bytes, records, fields }, i) => {
    if (records) return { bytes, fields, records: { ...records, utf8: true } };
    const lines = Buffer.concat([rest, bytes, Buffer.from(i === batches.length - 1 ? '\n' : '')]);
    const ends: number[] = [];
    for (let at = lines.indexOf(LF); at >= 0; at = lines.indexOf(LF, at + 1)) ends.push(at);
    rest = lines.subarray((ends.at(-1) ?? -1) + 1);
    return { bytes: lines.subarray(0, lines.length - rest.length), fields, records: { ends, utf8: true } };
  });
}
