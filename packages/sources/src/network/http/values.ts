const [LF, QUOTE, COMMA, COLON, BACKSLASH] = [0x0a, 0x22, 0x2c, 0x3a, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/** Value i is `bytes[bounds[2i] … bounds[2i + 1])`. */
export interface Values {
  bounds: number[];
  oneLineEach: boolean;
}

/**
 * Finds an array's elements, or objects in a row, and parses none. Undefined where they are not all whole. `plain` reads
 * every byte, and the fast path is tested against it.
 */
export function findValues(bytes: Buffer, from: number, inArray: boolean, plain = false): Values | undefined {
  const next = (byte: number, at: number) => {
    const index = bytes.indexOf(byte, at);
    return index < 0 ? bytes.length : index;
  };
  const bounds: number[] = [];
  let [lf, bracket, oneLineEach] = [-1, -1, true];
  let at = afterBlanks(bytes, from);
  while (at < bytes.length && bytes[at] !== CLOSE_ARRAY) {
    // Each word of a line of text would pass for a value.
    if (!inArray && bytes[at] !== OPEN_OBJECT) return undefined;
    if (lf < at) lf = next(LF, at);
    if (bracket < at) bracket = next(OPEN_ARRAY, at);
    const isQuick = inArray && !plain && bytes[at] === OPEN_OBJECT;
    const end = (isQuick && endOfElement(bytes, at, Math.min(lf, bracket))) || endOfValue(bytes, at);
    if (end <= at) return undefined;
    bounds.push(at, end);
    if (lf < end) oneLineEach = false;
    at = afterBlanks(bytes, end);
    if (inArray && bytes[at] === COMMA) at = afterBlanks(bytes, at + 1);
    else if (inArray && bytes[at] !== CLOSE_ARRAY) return undefined;
  }
  const isWhole = inArray === (bytes[at] === CLOSE_ARRAY) && afterBlanks(bytes, at + 1) >= bytes.length;
  return isWhole ? { bounds, oneLineEach } : undefined;
}

/**
 * Where an object in an array ends, from its closing braces alone; 0 where they do not tell. No quote that closes a
 * string has a letter after it, so `},{"a` lies in no string. With no `[` before `limit`, it is between two elements.
 */
function endOfElement(bytes: Buffer, from: number, limit: number): number {
  for (let end = from; ; ) {
    end = bytes.indexOf(CLOSE_OBJECT, end) + 1;
    if (end === 0 || end > limit) return 0;
    if (bytes[end] === CLOSE_OBJECT) continue;
    if (bytes[end] !== COMMA) return 0;
    let at = afterBlanks(bytes, end + 1);
    if (bytes[at] === OPEN_OBJECT) return bytes[at + 1] === QUOTE && isInKey(bytes[at + 2]) ? end : 0;
    // A key shows that the brace closes an object within this one.
    if (bytes[at++] !== QUOTE) return 0;
    while (isInKey(bytes[at])) at++;
    if (bytes[at] !== QUOTE || bytes[at + 1] !== COLON) return 0;
  }
}

/** Letters, digits and `-.@_`. */
function isInKey(byte = 0): boolean {
  const small = byte | 32;
  return (small >= 0x61 && small <= 0x7a) || (byte >= 0x2d && byte <= 0x39) || byte === 0x40 || byte === 0x5f;
}

function afterBlanks(bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && bytes[at]! <= 32) at++;
  return at;
}

/** Where the value that starts at `from` ends; -1 where it does not. */
export function endOfValue(bytes: Buffer, from: number): number {
  const { length } = bytes;
  for (let at = from, depth = 0; at < length; at++) {
    const byte = bytes[at]!;
    if (byte === QUOTE) {
      for (at++; at < length && bytes[at] !== QUOTE; at++) {
        if (bytes[at] === BACKSLASH) at++;
        // A line that is cut off inside a string must not swallow the next ones.
        if (bytes[at] === LF) return -1;
      }
      if (depth === 0 && at < length) return at + 1;
    } else if ((byte | 32) === OPEN_OBJECT) depth++;
    else if ((byte | 32) === CLOSE_OBJECT && depth > 0) {
      if (--depth === 0) return at + 1;
    } else if (depth === 0 && (byte === COMMA || (byte | 32) === CLOSE_OBJECT || byte <= 32)) return at;
  }
  return -1;
}
