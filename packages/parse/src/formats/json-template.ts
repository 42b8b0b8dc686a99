// A long JSON record is mostly keys, and values that seldom change. Comparing its bytes with those of an earlier record
// passes over these eight at a time, where a regex reads each.
import { Backoff, dataViewOf, detachKey } from '@logbuddy/base';
import type { Captures, Difference } from '@logbuddy/checks';
import { groupsOf, type RecordBytes, recordBytesIn } from './format.ts';
import { endOfScalar, OVERREAD, RESPELLED, sameLength, UNICODE, WITHOUT_MARKS } from './json-bytes.ts';
import { LONGEST_KEPT, recentScalar } from './json-dictionary.ts';
import { scalarText } from './json-values.ts';

/** For a field whose values do not repeat, the dictionary is tried for one record in this many. */
const LONGEST_BACKOFF = 1023;
/** A line end stops the reading of a string that is not closed. */
const PADDING = '\n'.repeat(OVERREAD + 1);
const scratch = recordBytesIn(Buffer.alloc(1 << 16));
/** All templates fill this one, so that only one block is kept in memory by its `view`. */
const difference: Difference = { usual: { text: '' }, view: scratch.view, bounds: new Int32Array(0), count: 0 };

/** For a record whose bytes are not at hand, or lie at the very end of their buffer. */
function encoded(text: string): RecordBytes {
  const fits = 3 * text.length + PADDING.length <= scratch.bytes.length;
  const record = fits ? scratch : recordBytesIn(Buffer.alloc(Buffer.byteLength(text) + PADDING.length));
  record.end = record.bytes.write(text);
  record.bytes[record.end] = PADDING.charCodeAt(0);
  return record;
}

/** Fits the records that differ from one record, the template, only in their scalars. */
export class JsonTemplate {
  /** Of the record that has just fitted. */
  difference: Difference | undefined;
  readonly #usual: Difference['usual'];
  readonly #view: DataView;
  readonly #length: number;
  /** For each of the template's scalars: its start, its end, and its capture group or 0. */
  readonly #scalars: Int32Array;
  /** For each of the template's bytes, the index in `#scalars` of the one that it is in or directly follows; else -1. */
  readonly #scalarAt: Int32Array;
  /** For each captured scalar in which the last record differs: its group, its start, and what `endOfScalar` gave. */
  readonly #differing: Int32Array;
  /** The template's own captures. */
  readonly #captures: (string | undefined)[] = [undefined];
  readonly #backoffs: Backoff[];

  /** `tokens` are a record of standard JSON. `captured` are the indexes of those that are wanted. */
  constructor(tokens: string[], isScalar: boolean[], captured: (number | undefined)[]) {
    this.#usual = { text: tokens.join('') };
    const bytes = Buffer.from(this.#usual.text + PADDING);
    this.#view = dataViewOf(bytes);
    this.#length = bytes.length - PADDING.length;
    this.#scalarAt = new Int32Array(bytes.length).fill(-1);
    const groups = groupsOf(captured);
    const scalars: number[] = [];
    for (let i = 0, start = 0, end = 0; i < tokens.length; i++, start = end) {
      end += Buffer.byteLength(tokens[i]!);
      if (!isScalar[i]) continue;
      const group = groups[captured.indexOf(i)] ?? 0;
      this.#scalarAt.fill(scalars.length, start, end + 1);
      scalars.push(start, end, group);
      if (group > 0) this.#captures[group] = detachKey(scalarText(tokens[i]!));
    }
    this.#scalars = Int32Array.from(scalars);
    this.#differing = new Int32Array(3 * this.#captures.length);
    this.#backoffs = this.#captures.map(() => new Backoff(0, LONGEST_BACKOFF));
    if (difference.bounds.length < scalars.length) difference.bounds = new Int32Array(scalars.length);
  }

  /** The captures need no decoding. */
  exec(text: string, given?: RecordBytes): Captures | null {
    const record = given && given.end + OVERREAD < given.bytes.length ? given : encoded(text);
    const { bytes, view, start, end } = record;
    const count = this.#compare(view, start, end);
    if (count < 0) return null;
    const differing = this.#differing;
    const captures = this.#captures.slice();
    const isAscii = text.length === end - start;
    for (let i = 0; i < count; i += 3) {
      const group = differing[i]!;
      const from = differing[i + 1]!;
      const found = differing[i + 2]!;
      const to = found & WITHOUT_MARKS;
      const backoff = this.#backoffs[group]!;
      if (to - from <= LONGEST_KEPT && !backoff.shouldSkip()) captures[group] = recentScalar(record, from, to, backoff);
      else if (!isAscii) captures[group] = scalarText(bytes.toString('utf8', from, to));
      else if (found & RESPELLED) captures[group] = scalarText(text.slice(from - start, to - start));
      else {
        const quotes = bytes[from] === 0x22 ? 1 : 0;
        captures[group] = text.slice(from - start + quotes, to - start - quotes);
      }
    }
    return captures;
  }

  /** Fills `#differing` and `difference`. Returns how many numbers the first holds; -1 where the record does not fit. */
  #compare(view: DataView, start: number, end: number): number {
    const template = this.#view;
    const length = this.#length | 0;
    const scalarAt = this.#scalarAt;
    const scalars = this.#scalars;
    const differing = this.#differing;
    const { bounds } = difference;
    let count = 0;
    let bound = 0;
    let marks = 0;
    // `at` is in the record, and `place` is the same spot in the template.
    let at = start | 0;
    for (let place = 0, last = -1; ; ) {
      const same = sameLength(view, at, template, place, Math.min(end - at, length - place));
      at = (at + same) | 0;
      place = (place + same) | 0;
      if (place === length) break;
      const scalar = scalarAt[place]!;
      if (scalar <= last) return -1;
      last = scalar;
      const from = (at - place + scalars[scalar]!) | 0;
      const found = endOfScalar(view, from);
      at = found & WITHOUT_MARKS;
      if (found < 0 || at > end) return -1;
      place = scalars[scalar + 1]!;
      marks |= found;
      bounds[bound++] = from;
      bounds[bound++] = at;
      if (scalars[scalar + 2] === 0) continue;
      differing[count++] = scalars[scalar + 2]!;
      differing[count++] = from;
      differing[count++] = found;
    }
    difference.usual = this.#usual;
    difference.view = view;
    difference.count = bound >> 1;
    this.difference = marks & UNICODE ? undefined : difference;
    return at === end ? count : -1;
  }
}
