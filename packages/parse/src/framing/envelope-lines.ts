// What each container runtime's lines carry.
import { type Block, blockOf, toRaw, type Wrapper } from './block.ts';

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
/** The end of a whole line as Docker itself writes it. */
const DOCKER_END = /[^\\]\\n","stream":"std(?:(out)|err)","time":"([\w:.+-]{1,40})"\}$/;
/** An escape for a character outside ASCII does not decode to raw text. */
const WIDE_ESCAPE = /\\u(?!00[0-7])[\da-fA-F]{4}/;

/** Decodes all of a block's lines as one JSON string. Undefined unless each is whole, and holds just one line. */
function usualLines({ text, starts, ends }: Block): Unwrapped | undefined {
  if (WIDE_ESCAPE.test(text)) return undefined;
  const pieces: Piece[] = [];
  let escaped = '"';
  for (let i = 0; i < starts.length; i++) {
    const line = text.slice(starts[i], ends[i]);
    const match = line.startsWith(DOCKER_START) ? DOCKER_END.exec(line) : null;
    if (!match) return undefined;
    escaped += line.slice(DOCKER_START.length, match.index + 3);
    pieces.push({ time: match[2]!, stream: match[1] ? 'stdout' : 'stderr', start: 0, end: 0, ends: true });
  }
  const inner = parsed(`${escaped}"`);
  if (typeof inner !== 'string') return undefined;
  let at = 0;
  for (const piece of pieces) {
    piece.start = at;
    piece.end = inner.indexOf('\n', at);
    at = piece.end + 1;
  }
  if (at !== inner.length) return undefined;
  return { inner: { bytes: Buffer.from(inner, 'latin1'), text: inner, starts: [], ends: [] }, pieces };
}

function anyLines({ bytes, starts, ends }: Block): Unwrapped {
  const texts: string[] = [];
  let at = 0;
  const pieces = starts.map((from, i): Piece | undefined => {
    const { log, stream, time } = (parsed(bytes.toString('utf8', from, ends[i])) ?? {}) as Record<string, unknown>;
    if (typeof log !== 'string') return undefined;
    const whole = log.endsWith('\n');
    const text = toRaw(whole ? log.slice(0, -1) : log);
    const start = at;
    texts.push(text);
    at += text.length + 1;
    const wrapper: Wrapper = {
      time: typeof time === 'string' ? time : '',
      stream: stream === 'stderr' ? stream : 'stdout',
    };
    return { ...wrapper, start, end: at - 1, ends: whole };
  });
  return { inner: blockOf(texts), pieces };
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

const docker = (block: Block) => usualLines(block) ?? anyLines(block);

export const ENVELOPES = { docker, cri };
