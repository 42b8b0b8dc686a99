// Reads JSON as bytes, several at a time. `| 0` spares V8 its checks for overflow.

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** How many bytes these functions may load from beyond those that they read. */
export const OVERREAD = 8;
/** A mark on the end of a scalar whose text is not as it is spelled, such as `"a\n"` or `5e2`. */
export const RESPELLED = 0x20000000;
/** A second mark, for a string that has a `\u` escape. */
export const UNICODE = 0x40000000;
export const WITHOUT_MARKS = 0x1fffffff;

/** How many bytes of `a` from `atA` on, up to `most`, are the same as those of `b` from `atB` on. `b` has no NUL. */
export function sameLength(a: DataView, atA: number, b: DataView, atB: number, most: number): number {
  let same = 0;
  // Eight bytes are compared as one double, twice in each turn. Where they spell a NaN, the next loop takes over.
  for (const last = (most - 8) | 0; same < last; same = (same + 8) | 0) {
    if (a.getFloat64((atA + same) | 0, true) !== b.getFloat64((atB + same) | 0, true)) break;
    same = (same + 8) | 0;
    if (a.getFloat64((atA + same) | 0, true) !== b.getFloat64((atB + same) | 0, true)) break;
  }
  for (; same < most; same = (same + 4) | 0) {
    const differences = a.getInt32((atA + same) | 0, true) ^ b.getInt32((atB + same) | 0, true);
    if (differences !== 0) return Math.min(same + firstSetByte(differences), most);
  }
  return most;
}

/** The index of the lowest byte of `word` that is not 0. */
function firstSetByte(word: number): number {
  return (31 - Math.clz32(word & ((0 - word) | 0))) >> 3;
}

/**
 * Where the string, number, `true` or `false` at `from` ends, with its marks; -1 if none is there. A control
 * character must come somewhere after it.
 */
export function endOfScalar(view: DataView, from: number): number {
  const first = view.getUint8(from);
  if (first === QUOTE) return endOfString(view, from);
  if (first === 0x74) return view.getInt32(from) === 0x74727565 ? from + 4 : -1;
  if (first === 0x66) return view.getInt32(from + 1) === 0x616c7365 ? from + 5 : -1;
  const digits = first === 0x2d ? from + 1 : from;
  const whole = view.getUint8(digits) === 0x30 ? digits + 1 : endOfDigits(view, digits);
  let end = whole > 0 && view.getUint8(whole) === 0x2e ? endOfDigits(view, whole + 1) : whole;
  if (end > 0 && (view.getUint8(end) | 0x20) === 0x65) {
    const sign = view.getUint8(end + 1);
    end = endOfDigits(view, sign === 0x2b || sign === 0x2d ? end + 2 : end + 1);
  }
  return end < 0 || (end === whole && digits === from) ? end : end | RESPELLED;
}

function endOfDigits(view: DataView, from: number): number {
  let at = from;
  while ((view.getUint8(at) - 0x30) >>> 0 < 10) at = (at + 1) | 0;
  return at === from ? -1 : at;
}

function endOfString(view: DataView, from: number): number {
  let respelled = 0;
  for (let at = (from + 1) | 0; ; ) {
    const word = view.getInt32(at, true);
    // A subtraction sets the top bit of the first byte that is a quote or a control character, or a backslash.
    const stops = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
    if (stops === 0) {
      at = (at + 4) | 0;
      continue;
    }
    at = (at + firstSetByte(stops)) | 0;
    const byte = view.getUint8(at);
    if (byte === QUOTE) return (at + 1) | respelled;
    if (byte !== BACKSLASH) return -1;
    const letter = view.getUint8(at + 1);
    if (letter !== BACKSLASH && letter !== QUOTE && !isEscape(view, at)) return -1;
    respelled |= letter === 0x75 ? RESPELLED | UNICODE : RESPELLED;
    at = (at + 2) | 0;
  }
}

function isEscape(view: DataView, at: number): boolean {
  const letter = (i: number) => String.fromCharCode(view.getUint8(at + i));
  return letter(1) === 'u'
    ? /^[\da-f]{4}$/i.test(letter(2) + letter(3) + letter(4) + letter(5))
    : '/bfnrt'.includes(letter(1));
}
