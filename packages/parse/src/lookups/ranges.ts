// Finds the narrowest of many address ranges that holds an address.
import { isIPv6 } from 'node:net';

/** An address as 32-bit words: one for IPv4, and four for IPv6. */
type Words = number[];

const MAPPED_BITS = 96;

function ipv4Of(text: string): number | undefined {
  let [address, part, digits, dots] = [0, 0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 46 && digits > 0) {
      address = address * 256 + part;
      part = digits = 0;
      dots++;
    } else if (code >= 48 && code <= 57 && (digits === 0 || part > 0)) {
      part = part * 10 + code - 48;
      digits++;
      if (part > 255) return undefined;
    } else return undefined;
  }
  return dots === 3 && digits > 0 ? address * 256 + part : undefined;
}

/** An IPv4 address that is written as IPv6, such as `::ffff:10.0.0.1`, counts as IPv4. */
function wordsOf(text: string): Words | undefined {
  const ipv4 = ipv4Of(text);
  if (ipv4 !== undefined) return [ipv4];
  if (!text.includes(':') || !isIPv6(text)) return undefined;
  const [head, tail = []] = text
    .split('%')[0]!
    .split('::')
    .map((half) => (half === '' ? [] : half.split(':').flatMap(groupsOf)));
  const groups = [...head!, ...new Array(8 - head!.length - tail.length).fill(0), ...tail];
  const words = [0, 2, 4, 6].map((i) => groups[i] * 65_536 + groups[i + 1]);
  return words[0] === 0 && words[1] === 0 && words[2] === 0xffff ? [words[3]!] : words;
}

function groupsOf(text: string): number[] {
  const ipv4 = ipv4Of(text);
  return ipv4 === undefined ? [Number.parseInt(text, 16)] : [ipv4 >>> 16, ipv4 & 0xffff];
}

/** The bits of an address's word `i` that lie within a prefix. */
function masked(word: number, i: number, prefix: number): number {
  const bits = prefix - 32 * i;
  return bits >= 32 ? word : bits <= 0 ? 0 : (word & (-1 << (32 - bits))) >>> 0;
}

/**
 * The ranges of one family. Each is its first address, its prefix length, its row, and the place of
 * the narrowest range around it plus one. They are sorted by address, and the wider of two comes first.
 */
type Sorted = Uint32Array;
export type Ranges = Record<number, Sorted>;

function holds(ranges: Sorted, at: number, width: number, words: ArrayLike<number>, from: number): boolean {
  const prefix = ranges[at + width]!;
  for (let i = 0; i < width; i++) if (masked(words[from + i]!, i, prefix) !== ranges[at + i]) return false;
  return true;
}

/** The place of the narrowest range that holds an address, among the one at `last` and those around it; -1 for none. */
function narrowest(ranges: Sorted, last: number, width: number, words: ArrayLike<number>, from: number): number {
  let at = last;
  while (at >= 0 && !holds(ranges, at, width, words, from)) at = ranges[at + width + 2]! - 1;
  return at;
}

/** The row of the narrowest range that holds the address; 0 for none. */
export function rowOfAddress(all: Ranges, text: string): number {
  const words = wordsOf(text);
  if (!words) return 0;
  const width = words.length;
  const ranges = all[width]!;
  const stride = width + 3;
  let low = 0;
  for (let high = ranges.length / stride; low < high; ) {
    const middle = (low + high) >>> 1;
    let i = 0;
    while (i < width - 1 && ranges[middle * stride + i] === words[i]) i++;
    if (ranges[middle * stride + i]! <= words[i]!) low = middle + 1;
    else high = middle;
  }
  const at = narrowest(ranges, (low - 1) * stride, width, words, 0);
  return at < 0 ? 0 : ranges[at + width + 1]!;
}

/** Gathers ranges, and sorts them for `rowOfAddress`. */
export class RangeBuilder {
  /** By the number of words in an address: each range's first address, prefix length and row. */
  readonly #lists: Record<number, { items: Uint32Array; length: number }> = {
    1: { items: new Uint32Array(96), length: 0 },
    4: { items: new Uint32Array(96), length: 0 },
  };

  /** False where the key is neither a range nor an address. Throws for an address with a prefix that it cannot have. */
  add(key: string, row: number): boolean {
    const slash = key.indexOf('/');
    const words = wordsOf(slash < 0 ? key : key.slice(0, slash));
    const digits = slash < 0 ? undefined : key.slice(slash + 1);
    if (!words || (digits !== undefined && !/^\d+$/.test(digits))) return false;
    const width = words.length;
    const prefix = digits ? Number(digits) - (width === 1 && key.includes(':') ? MAPPED_BITS : 0) : 32 * width;
    if (prefix < 0 || prefix > 32 * width) throw new RangeError(`"${key}" is not an address range such as 10.0.0.0/8`);
    const list = this.#lists[width]!;
    if (list.length === list.items.length) {
      const larger = new Uint32Array(2 * list.length);
      larger.set(list.items);
      list.items = larger;
    }
    for (let i = 0; i < width; i++) list.items[list.length++] = masked(words[i]!, i, prefix);
    list.items[list.length++] = prefix;
    list.items[list.length++] = row;
    return true;
  }

  /** Of equal ranges the first counts, and `onRepeat` gets the row of each other. */
  finish(onRepeat: (row: number) => void): Ranges {
    return { 1: this.#sort(1, onRepeat), 4: this.#sort(4, onRepeat) };
  }

  #sort(width: number, onRepeat: (row: number) => void): Sorted {
    const { items, length } = this.#lists[width]!;
    const compare = (a: number, b: number) => {
      for (let i = 0; i <= width; i++) if (items[a + i] !== items[b + i]) return items[a + i]! < items[b + i]! ? -1 : 1;
      return 0;
    };
    const order = Array.from({ length: length / (width + 2) }, (_, i) => i * (width + 2)).sort(compare);
    const stride = width + 3;
    const sorted = new Uint32Array(stride * order.length);
    let end = 0;
    let previous = -1;
    for (const from of order) {
      if (previous >= 0 && compare(previous, from) === 0) onRepeat(items[from + width + 1]!);
      else {
        for (let i = 0; i < width + 2; i++) sorted[end + i] = items[from + i]!;
        sorted[end + width + 2] = narrowest(sorted, end - stride, width, items, from) + 1;
        end += stride;
      }
      previous = from;
    }
    return sorted.subarray(0, end);
  }
}
