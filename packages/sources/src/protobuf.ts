import protobuf, { type Reader } from 'protobufjs/minimal.js';

/** An `int64` field, as text only where a number would lose digits: the library's text takes a long division. */
export function int64Of(reader: Reader): number | string {
  const long = reader.int64();
  const number = protobuf.util.LongBits.from(long).toNumber();
  return Number.isSafeInteger(number) ? number : long.toString();
}
