import { append, dataViewOf } from '@logbuddy/base';

/** A shorter text would leave too little room between samples. */
export const SHORTEST_SAMPLED = 8;
/** Only this much of a text's end is compared. Long texts often begin alike, as with `SHA256=` or a folder. */
const LONGEST = 32;
const SAMPLE_BYTES = 4;
const NONE: readonly number[] = [];
/** With this bit set, a capital letter is its small one. Other bytes then pair up too, which only finds more. */
const FOLD = 0x20;

/**
 * Finds long texts without reading every byte. If the shortest has n bytes, then of samples that are taken n − 3 bytes apart,
 * one lies wholly within any text that is there. A text is compared only where a sample is a piece of it.
 */
export class SampledSearch {
  readonly #stride: number;
  /** The texts one after another, with `LONGEST` bytes of room for each. */
  readonly #texts: Buffer;
  readonly #lengths: Uint8Array;
  /** By a sample's value, where in `#texts` it is. */
  readonly #pieces = new Map<number, number[]>();
  /** A bit for the hash of each key of `#pieces`, which spares most samples the lookup. */
  readonly #bits: Int32Array;
  readonly #shift: number;

  /** The texts are ASCII, and none is shorter than `SHORTEST_SAMPLED`. */
  constructor(texts: readonly string[]) {
    this.#lengths = Uint8Array.from(texts, ({ length }) => Math.min(length, LONGEST));
    this.#stride = this.#lengths.reduce((a, b) => Math.min(a, b), LONGEST) - SAMPLE_BYTES + 1;
    this.#texts = Buffer.from(texts.map((text) => text.slice(-LONGEST).padEnd(LONGEST)).join(''), 'latin1');
    this.#shift = Math.min(Math.max(Math.clz32(texts.length * this.#stride) - 6, 10), 18);
    this.#bits = new Int32Array(2 ** (32 - this.#shift) / 32);
    const view = dataViewOf(this.#texts);
    for (let start = 0; start < this.#texts.length; start += LONGEST) {
      for (let at = start; at < start + this.#stride; at++) {
        const sample = sampleAt(view, at);
        append(this.#pieces, sample, at);
        const hash = hashOf(sample, this.#shift);
        this.#bits[hash >>> 5]! |= 1 << hash;
      }
    }
  }

  /**
   * The last byte of each place from `from` up to `to` that may hold a text, in any letter case. Undefined where so many
   * samples are pieces of texts that it is cheaper to read every byte.
   */
  endsIn(view: DataView, from: number, to: number): readonly number[] | undefined {
    const stride = this.#stride;
    let ends: number[] | undefined;
    let budget = to - from;
    for (let at = from + stride - 1; ; at += stride) {
      at = nextMarked(view, this.#bits, this.#shift, at, to - SAMPLE_BYTES, stride);
      if (at < 0) return ends ?? NONE;
      for (const piece of this.#pieces.get(sampleAt(view, at)) ?? NONE) {
        const offset = piece % LONGEST;
        const [start, text] = [at - offset, piece - offset];
        const size = this.#lengths[text / LONGEST]!;
        let same = 0;
        if (start >= from && start + size <= to) {
          while (same < size && ((view.getUint8(start + same) ^ this.#texts[text + same]!) & ~FOLD) === 0) same++;
        }
        if (same === size) {
          ends ??= [];
          ends.push(start + size - 1);
        }
        budget -= same + 2;
        if (budget < 0) return undefined;
      }
    }
  }
}

/** Four bytes, each with `FOLD` set. */
function sampleAt(view: DataView, at: number): number {
  return view.getInt32(at, true) | 0x20202020;
}

function hashOf(sample: number, shift: number): number {
  return Math.imul(sample, 0x9e3779b1) >>> shift;
}

/** The first sample from `from` to `last` whose bit is set, or -1. */
function nextMarked(
  view: DataView,
  bits: Int32Array,
  shift: number,
  from: number,
  last: number,
  stride: number,
): number {
  for (let at = from | 0, step = stride | 0; at <= last; at = (at + step) | 0) {
    const hash = hashOf(sampleAt(view, at), shift);
    if (((bits[hash >>> 5]! >>> hash) & 1) !== 0) return at;
  }
  return -1;
}
