// What the lines of each envelope carry.
import { isAscii } from 'node:buffer';
import { detach } from '@logbuddy/base';
import { COLOUR } from '../fields/colours.ts';
import { type Fields, firstPresent } from '../formats/format.ts';
import { plainJson } from '../formats/json.ts';
import { DEFAULT_SETTINGS, type Envelope, keysOf } from '../settings.ts';
import { type Block, blockOf, isCut, type SourceFields, toRaw, type Wrapper } from './block.ts';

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

/** A whole line of Docker's. Few records need the envelope's time, so it is cut out of the line only when asked for. */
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
  // The length of a line after its `log` value. It is mostly the same as in the line before.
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

/** `web-1  | `, on a terminal in colour and after the code that clears the line, and then the time that `--timestamps` adds. */
const COMPOSE = new RegExp(
  String.raw`(?:\x1b\[2K)?(?:${COLOUR})?([\w.-]{1,200}) +\|(?:${COLOUR})? ?(?:\x1b\[0m)?(?:(\d{4}-\d\d-\d\dT[\d:]{8}\.\d{9}Z) )?`,
  'y',
);

function compose(block: Block): Unwrapped {
  let fields: SourceFields = {};
  const pieces = block.starts.map((start, i): Piece | undefined => {
    COMPOSE.lastIndex = start;
    const [, sender, time = ''] = COMPOSE.exec(block.text) ?? [];
    if (sender === undefined) return undefined;
    if (fields._container !== sender) fields = { _container: detach(sender) };
    return {
      stream: 'stdout',
      time,
      sender: fields._container,
      fields,
      start: COMPOSE.lastIndex,
      end: block.ends[i]!,
      ends: true,
    };
  });
  return { inner: block, pieces };
}

/** The keys by which Fluent Bit, Vector and Filebeat tell the programs apart whose lines they ship. */
const SENDER_KEYS =
  'container_id container_name kubernetes.pod_name kubernetes.container_name host file log.file.path tag'.split(' ');
const TIME_KEYS = keysOf('timestamp', DEFAULT_SETTINGS);

/** A line in a shipper's record. Few lines are parsed in full, so the record's other keys are listed only when asked for. */
class ShippedPiece implements Piece {
  start = 0;
  end = 0;
  ends = true;
  time: string;
  #record: Fields;
  #key: string;
  #fields: SourceFields | undefined;

  constructor(record: Fields, key: string) {
    this.#record = record;
    this.#key = key;
    this.time = firstPresent(TIME_KEYS, (name) => record.get(name)) ?? '';
  }

  /** Two streams are held apart only where the times can show that one of them has gone quiet. */
  get stream(): Wrapper['stream'] {
    return this.time[4] === '-' && this.#record.get('stream') === 'stderr' ? 'stderr' : 'stdout';
  }

  get sender(): string {
    return SENDER_KEYS.map((name) => this.#record.get(name)).join();
  }

  get fields(): SourceFields {
    // `_labelNames` is a source's own note on its labels, which no record may forge.
    this.#fields ??= Object.fromEntries(
      this.#record.leaves().filter(([name]) => name !== this.#key && name !== '_labelNames'),
    );
    return this.#fields;
  }
}

/** A record without the key, such as one that the shipper has already parsed, is read as it is. */
function shipped({ bytes, starts, ends, error }: Block, key: string): Unwrapped {
  const texts: string[] = [];
  let at = 0;
  const pieces = starts.map((start, i) => {
    const written = bytes.toString('utf8', start, ends[i]);
    const record = error !== undefined && isCut(error) ? plainJson.salvage!(written) : plainJson.parse(written);
    if (typeof record !== 'object') return undefined;
    const line = toRaw(record.get(key) ?? written).replace(/\n$/, '');
    const piece = Object.assign(new ShippedPiece(record, key), { start: at, end: at + line.length });
    texts.push(line);
    at = piece.end + 1;
    return piece;
  });
  return { inner: blockOf(texts), pieces };
}

export type Unwrap = (block: Block) => Unwrapped;

export function unwrapperOf(envelope: Envelope): Unwrap {
  return typeof envelope === 'string' ? { docker, cri, compose }[envelope] : (block) => shipped(block, envelope.key);
}
