import protobuf from 'protobufjs/minimal.js';
import { int64Of } from '../../protobuf.ts';

/** All up to this entry of this ledger has been read. With `index`, the entry is a batch, read only up to that message. */
export type Place = { ledger: number; entry: number; index?: number };

/** Pulsar's own id for the oldest message. */
export const EARLIEST: Place = { ledger: -1, entry: -1 };

/** Field numbers of `MessageIdData`. */
const [LEDGER, ENTRY, BATCH_INDEX, BATCH_SIZE] = [1, 2, 4, 6];

export function compare(a: Place, b: Place): number {
  return a.ledger - b.ledger || a.entry - b.entry || (a.index ?? 2 ** 31) - (b.index ?? 2 ** 31);
}

export function placeOf(id: Uint8Array): Place {
  const fields: Record<number, number> = {};
  for (const reader = protobuf.Reader.create(id); reader.pos < reader.len; ) {
    const tag = reader.uint32();
    if ((tag & 7) === 0) fields[tag >>> 3] = Number(int64Of(reader));
    else reader.skipType(tag & 7);
  }
  const { [LEDGER]: ledger, [ENTRY]: entry, [BATCH_INDEX]: index = -1, [BATCH_SIZE]: size } = fields;
  if (ledger === undefined || entry === undefined) throw new Error('a message has an id that cannot be read');
  return index < 0 || index + 1 === size ? { ledger, entry } : { ledger, entry, index };
}

/** The message id to open a reader at, so that it gets everything after `place`. */
export function idBefore({ ledger, entry, index }: Place): Buffer {
  const writer = protobuf.Writer.create()
    .uint32(LEDGER << 3)
    .int64(ledger);
  return Buffer.from(
    writer
      .uint32(ENTRY << 3)
      .int64(index === undefined ? entry : entry - 1)
      .finish(),
  );
}

/** From the admin API's `ledger:entry`. */
export function parsePlace(text: string): Place {
  const [ledger, entry] = text.split(':').map(Number);
  return { ledger: ledger!, entry: entry! };
}
