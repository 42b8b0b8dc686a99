/** Protobuf's wire types. A field's tag is `8 * number + type`. */
const [VARINT, FIXED64, SIZED, FIXED32] = [0, 1, 2, 5];

export const varintTag = (field: number): number => 8 * field + VARINT;
export const fixed64Tag = (field: number): number => 8 * field + FIXED64;
/** The tag of a text, of bytes or of an inner message. */
export const sizedTag = (field: number): number => 8 * field + SIZED;

/**
 * Steps through the fields of a protobuf message, and says where each value lies. It decodes only what is asked for. A
 * library's decoder makes objects for all of a request's records at once, which is most of the cost of reading them.
 */
export class ProtoFields {
  readonly bytes: Buffer;
  /** The present field's tag. Its value is `bytes[start … end)`. */
  tag = 0;
  start = 0;
  end: number;
  #last: number;

  constructor(bytes: Buffer, start = 0, last = bytes.length) {
    this.bytes = bytes;
    this.end = start;
    this.#last = last;
  }

  /** False at the message's end. Throws where the bytes are not a message. */
  next(): boolean {
    if (this.end >= this.#last) return false;
    this.tag = this.#varint();
    const type = this.tag & 7;
    const length = type === SIZED ? this.#varint() : 0;
    this.start = this.end;
    if (type === SIZED) this.end += length;
    else if (type === VARINT) this.#varint();
    else if (type === FIXED64) this.end += 8;
    else if (type === FIXED32) this.end += 4;
    else throw new Error(`a field has the wire type ${type}`);
    if (this.end > this.#last) throw new Error('a field runs past its message');
    return true;
  }

  /** The fields of the message that is the present value. */
  inner(): ProtoFields {
    return new ProtoFields(this.bytes, this.start, this.end);
  }

  text(encoding: BufferEncoding = 'utf8'): string {
    return this.bytes.toString(encoding, this.start, this.end);
  }

  /** The present varint as a signed integer; a bigint only where a number might lose digits. */
  integer(): number | bigint {
    const { bytes, start, end } = this;
    if (end - start <= 7) {
      let value = 0;
      for (let at = end - 1; at >= start; at--) value = 128 * value + (bytes[at]! & 127);
      return value;
    }
    let value = 0n;
    for (let at = end - 1; at >= start; at--) value = (value << 7n) | BigInt(bytes[at]! & 127);
    return BigInt.asIntN(64, value);
  }

  /** Reads the varint at `end`, and moves `end` past it. */
  #varint(): number {
    const first = this.bytes[this.end++]!;
    return first < 128 ? first : this.#longVarint(first);
  }

  #longVarint(first: number): number {
    // Two bytes hold the length of nearly every record.
    const second = this.bytes[this.end]!;
    if (second < 128) {
      this.end++;
      return (first & 127) | (second << 7);
    }
    let value = first & 127;
    for (let scale = 128; scale <= 2 ** 63 && this.end < this.#last; scale *= 128) {
      const byte = this.bytes[this.end++]!;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new Error('a number has no end');
  }
}
