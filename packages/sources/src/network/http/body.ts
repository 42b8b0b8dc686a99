import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { messageOf } from '@logbuddy/base';
import type { Permit } from '../connection-limiter.ts';
import { Refusal } from './refusal.ts';

const MAX_BYTES = 16 << 20;
/** What each piece costs besides its bytes, so that a body that comes byte by byte is held to the same bounds. */
const PIECE_BYTES = 128;

const inflate = promisify(gunzip);
const tooLarge = () => new Refusal(413, 'the body is over 16 MiB unpacked: send smaller batches');

export function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw tooLarge();
}

/** Whether the body is gzip. Throws where the headers alone rule it out. `isSnappy`: its format is always compressed so. */
export function isPacked({ headers }: IncomingMessage, isSnappy: boolean): boolean {
  checkSize(Number(headers['content-length']));
  const encoding = headers['content-encoding']?.toLowerCase() || 'identity';
  if (isSnappy && encoding === 'snappy') return false;
  if (/^(?:identity|(?:x-)?gzip)$/.test(encoding)) return encoding !== 'identity';
  throw new Refusal(415, 'the only Content-Encoding is gzip');
}

/** The whole body, in pieces. After `cancel` the rest is read and dropped, so that the sender still gets the answer. */
export function readBody(
  request: IncomingMessage,
  permit: Permit,
): { body: Promise<Buffer[]>; cancel(cause: Error): void } {
  let cancel!: (cause: Error) => void;
  const body = new Promise<Buffer[]>((resolve, reject) => {
    const pieces: Buffer[] = [];
    let size = 0;
    const take = (piece: Buffer) => {
      pieces.push(piece);
      size += piece.length;
      if (size > MAX_BYTES) cancel(tooLarge());
      else permit.hold(size + PIECE_BYTES * pieces.length);
    };
    cancel = (cause) => {
      request.off('data', take);
      pieces.length = 0;
      reject(cause);
    };
    request.on('data', take);
    request.on('end', () => resolve(pieces));
    request.on('error', () => cancel(new Refusal(400, 'the body was cut off')));
  });
  return { body, cancel };
}

export async function unpack(body: Buffer): Promise<Buffer> {
  // The last four bytes claim the size. The claim only sizes the buffer: zlib enforces the limit.
  const claimed = body.length > 4 ? body.readUInt32LE(body.length - 4) : 0;
  const chunkSize = Math.min(Math.max(claimed + 1, 16 << 10), 2 << 20);
  try {
    return await inflate(body, { maxOutputLength: MAX_BYTES, chunkSize });
  } catch (error) {
    throw error instanceof RangeError ? tooLarge() : new Refusal(400, `the body is not gzip: ${messageOf(error)}`);
  }
}
