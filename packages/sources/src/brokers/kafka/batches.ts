// Kafka's record batches (message format 2), read with no object for each record.
import { messageOf } from '@logbuddy/base';
import type { Piece } from '../broker.ts';
import type { Messages } from '../messages.ts';
import { decompress } from './codecs.ts';
import type { Answer } from './fetcher.ts';

/** Where each field of a batch's header starts. `length` counts the bytes from `counted` on. */
const AT = { length: 8, counted: 12, magic: 16, attributes: 21, lastDelta: 23, producer: 43, count: 57, records: 61 };
const [CODEC, TRANSACTIONAL, CONTROL] = [0x07, 0x10, 0x20];

/** A piece for each whole batch from `offset` up to `end`. Aborted transactions and markers give no messages. */
export function piecesOf(name: string, { batches, aborted }: Answer, offset: number, end: number): Piece<number>[] {
  const pieces: Piece<number>[] = [];
  const ahead = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<bigint>();
  for (let at = 0, next = 0; at + AT.magic < batches.length; at = next) {
    const base = Number(batches.readBigInt64BE(at));
    next = at + AT.counted + batches.readInt32BE(at + AT.length);
    // The broker cuts its answer off wherever the size limit falls.
    if (next > batches.length || base >= end) break;
    const batch = batches.subarray(at, next);
    if (batch[AT.magic] !== 2 || batch.length < AT.records) {
      if (pieces.length > 0) break;
      const why = batch[AT.magic]! < 2 ? 'has the message format of Kafka 0.10 or before' : 'is damaged';
      throw new Error(`the batch at offset ${base} of ${name} ${why}, and cannot be read`);
    }
    const position = base + batch.readInt32BE(AT.lastDelta) + 1;
    const attributes = batch.readInt16BE(AT.attributes);
    let hidden = (attributes & CONTROL) !== 0;
    if (attributes & TRANSACTIONAL) {
      while (ahead.length > 0 && ahead.at(-1)!.firstOffset < position) aborting.add(ahead.pop()!.producer);
      const producer = batch.readBigInt64BE(AT.producer);
      if (hidden) aborting.delete(producer);
      else hidden = aborting.has(producer);
    }
    if (position <= offset) continue;
    const unpack = (into: Messages) => {
      try {
        if (!hidden) unpackBatch(batch, base, offset, into);
      } catch (error) {
        throw new Error(`the batch at offset ${base} of ${name} cannot be unpacked: ${messageOf(error)}`);
      }
    };
    pieces.push({ position, bytes: batch.length, lag: end - Math.max(base, offset), unpack });
  }
  return pieces;
}

/** Unpacks the messages from the offset `from` on. `base` is the offset that the batch's own are relative to. */
function unpackBatch(batch: Buffer, base: number, from: number, into: Messages): void {
  const count = batch.readInt32BE(AT.count);
  if (count <= 0) return;
  const bytes = decompress(batch.readInt16BE(AT.attributes) & CODEC, batch.subarray(AT.records));
  const add = into.addFrom(bytes);
  let at = 0;
  const varint = () => {
    let zigzag = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = bytes[at++]!;
      zigzag |= (byte & 0x7f) << shift;
    }
    return (zigzag >>> 1) ^ -(zigzag & 1);
  };
  /** Moves past a key or a value. Returns its start, or -1 for null. */
  const field = (limit: number) => {
    const length = varint();
    if (length < 0) return -1;
    at += length;
    if (at > limit) throw new Error('a record is longer than it says');
    return at - length;
  };
  for (let i = 0; i < count; i++) {
    const next = varint() + at;
    if (next <= at || next > bytes.length) throw new Error('its records are cut short');
    // The attributes, and then the timestamp.
    at++;
    varint();
    const offset = base + varint();
    if (offset >= from) {
      const keyStart = field(next);
      const keyEnd = at;
      const valueStart = field(next);
      add({ offset, keyStart, keyEnd, valueStart, valueEnd: at });
    }
    at = next;
  }
}
