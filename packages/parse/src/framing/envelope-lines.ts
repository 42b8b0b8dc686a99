// What each container runtime's lines carry.
import { isUtf8 } from 'node:buffer';
import type { Block, Wrapper } from './block.ts';

/** Some of the program's output: where it lies in `Unwrapped.inner`, and whether it ends a line. */
export interface Piece extends Wrapper {
  start: number;
  end: number;
  ends: boolean;
}

interface Unwrapped {
  inner: Block;
  /** For each line of the block; undefined for one that is not in the envelope. */
  pieces: (Piece | undefined)[];
}

/** The rest of a tag after `P` or `F` is reserved for more flags. */
const CRI = /(\d{4}-\S{15,40}) std(?:(out)|err) (?:(F)|P)(?::\S*)?(?: |(?=\r?\n))/y;

function cri(block: Block): Unwrapped {
  const pieces = block.starts.map((start, i): Piece | undefined => {
    CRI.lastIndex = start;
    const match = CRI.exec(block.text);
    const end = block.ends[i]!;
    if (!match || CRI.lastIndex > end) return undefined;
    return { time: match[1]!, stream: match[2] ? 'stdout' : 'stderr', start: CRI.lastIndex, end, ends: !!match[3] };
  });
  return { inner: block, pieces };
}

const DOCKER_START = '{"log":"';
const DOCKER_END = /","stream":"std(?:(out)|err)","time":"([\w:.+-]{1,40})"\}/y;
const [LF, QUOTE, BACKSLASH] = [10, 34, 92];
const ESCAPES = new Uint8Array(256);
for (const letter of '"\\/bfnrt') ESCAPES[letter.charCodeAt(0)] = JSON.parse(`"\\${letter}"`).charCodeAt(0);

/** Decodes a line as Docker itself writes it into `out`, at twice the speed of JSON.parse. Undefined for any other. */
function usualLine({ bytes, text }: Block, from: number, to: number, out: Buffer, start: number): Piece | undefined {
  if (!text.startsWith(DOCKER_START, from)) return undefined;
  let at = from + DOCKER_START.length;
  let end = start;
  for (let byte = bytes[at]!; byte !== QUOTE; byte = bytes[++at]!) {
    if (byte < 32) return undefined;
    if (byte === BACKSLASH) {
      byte = ESCAPES[bytes[++at]!]!;
      if (byte === 0) {
        // Go escapes < > & and control characters.
        if (!/^u00[0-7][\da-f]$/.test(text.slice(at, at + 5))) return undefined;
        byte = Number.parseInt(text.slice(at + 3, at + 5), 16);
        at += 4;
      }
    }
    out[end++] = byte;
  }
  DOCKER_END.lastIndex = at;
  const match = DOCKER_END.exec(text);
  if (!match || DOCKER_END.lastIndex !== to) return undefined;
  return { time: match[2]!, stream: match[1] ? 'stdout' : 'stderr', start, end, ends: false };
}

function anyLine({ bytes }: Block, from: number, to: number, out: Buffer, start: number): Piece | undefined {
  try {
    const { log, stream, time } = JSON.parse(bytes.toString('utf8', from, to));
    if (typeof log !== 'string') return undefined;
    const end = start + out.write(log, start);
    return {
      time: typeof time === 'string' ? time : '',
      stream: stream === 'stderr' ? stream : 'stdout',
      start,
      end,
      ends: false,
    };
  } catch {
    return undefined;
  }
}

function docker(block: Block): Unwrapped {
  // A bad byte becomes three.
  const out = Buffer.allocUnsafe(block.bytes.length * (isUtf8(block.bytes) ? 1 : 3));
  let size = 0;
  const pieces = block.starts.map((start, i) => {
    const end = block.ends[i]!;
    const piece = usualLine(block, start, end, out, size) ?? anyLine(block, start, end, out, size);
    if (!piece) return undefined;
    piece.ends = piece.end > size && out[piece.end - 1] === LF;
    if (piece.ends) piece.end--;
    out[piece.end] = LF;
    size = piece.end + 1;
    return piece;
  });
  return {
    inner: { bytes: out.subarray(0, size), text: out.toString('latin1', 0, size), starts: [], ends: [] },
    pieces,
  };
}

export const ENVELOPES = { docker, cri };
