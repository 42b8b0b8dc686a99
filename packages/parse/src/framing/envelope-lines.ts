// What each container runtime's lines carry.
import { isAscii } from 'node:buffer';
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

/** The start and the end of a whole line as Docker itself writes it, with the attributes that `--log-opt tag` adds. */
const DOCKER_START = /\{"log":"/y;
const DOCKER_END =
  /[^\\]\\n","stream":"std(?:out|err)",(?:"attrs":\{(?:"[ !#-[\]-~]*":"[ !#-[\]-~]*"(?:,(?=")|(?=\})))*\},)?"time":"[\w:.+-]{1,40}"\}/y;
const [LOG_AT, STREAM_AT] = ['{"log":"'.length, '","stream":"std'.length];
/** An escape for a character outside ASCII does not decode to raw text. */
const WIDE_ESCAPE = /\\u(?!00[0-7])[\da-fA-F]{4}/;

/** Its time is cut out of the line only when asked for, as that of few records is. */
class DockerPiece implements Piece {
  start = 0;
  end = 0;
  ends = true;
  stream: Wrapper['stream'];
  #text: string;
  #lineEnd: number;

  constructor(text: string, logEnd: number, lineEnd: number) {
    this.stream = text.charCodeAt(logEnd + STREAM_AT) === 111 ? 'stdout' : 'stderr';
    this.#text = text;
    this.#lineEnd = lineEnd;
  }

  get time(): string {
    return this.#text.slice(this.#text.lastIndexOf('"', this.#lineEnd - 3) + 1, this.#lineEnd - 2);
  }
}

function isLogEnd(text: string, at: number, lineEnd: number): boolean {
  DOCKER_END.lastIndex = at - 3;
  return DOCKER_END.test(text) && DOCKER_END.lastIndex === lineEnd;
}

/** Decodes all of a block's lines as one JSON string. Undefined unless each is whole, and holds just one line. */
function usualLines({ bytes, text, starts, ends }: Block): Unwrapped | undefined {
  const ascii = isAscii(bytes);
  if (!ascii && WIDE_ESCAPE.test(text)) return undefined;
  const pieces: Piece[] = [];
  let escaped = '"';
  // What follows the output is mostly as long as in the line before.
  let after = 0;
  for (let i = 0; i < starts.length; i++) {
    const start = starts[i]!;
    const end = ends[i]!;
    DOCKER_START.lastIndex = start;
    if (!DOCKER_START.test(text)) return undefined;
    if (end - after < start + LOG_AT || !isLogEnd(text, end - after, end)) {
      after = end - text.lastIndexOf('","stream":', end);
      if (end - after < start + LOG_AT || !isLogEnd(text, end - after, end)) return undefined;
    }
    escaped += text.slice(start + LOG_AT, end - after);
    pieces.push(new DockerPiece(text, end - after, end));
  }
  const inner = parsed(`${escaped}"`);
  if (typeof inner !== 'string' || (ascii && Buffer.byteLength(inner) > inner.length)) return undefined;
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
