// Finds the objects in a JSON log that is not one object a line: an array, objects that are spread over lines or share
// one, and the elements under the key that `split` names.
import type { Json } from '@logbuddy/base';
import { Batch } from './batch.ts';
import {
  type Block,
  isBlank,
  lineAt,
  nextLineWhere,
  STREAMS,
  type Stage,
  savedWrapper,
  toRaw,
  type Wrapper,
} from './block.ts';
import { hasObjects, isUnfinished, ObjectScanner, restartIn, type ScanState } from './object-scanner.ts';

/** How long an unfinished object waits for its rest. */
const OBJECT_MILLIS = 60_000;

const [QUOTE, COMMA, COLON, OPEN_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x22, 0x2c, 0x3a, 0x5b, 0x7b, 0x7d];

type Stream = { scan: ScanState; wrapper?: Wrapper };

interface Options {
  limit: number;
  split: string | undefined;
  /** A later stage needs the blank lines. */
  keepBlank: boolean;
}

/**
 * Whether each line is one object with no other in it. It blanks each line's first brace, searches the whole block once
 * for another, and puts the braces back. That costs a third of a search in each line.
 */
function hasFlatObjectsOnly({ bytes, starts, ends, candidates }: Block, limit: number): boolean {
  if (candidates) return false;
  let count = 0;
  for (; count < starts.length; count++) {
    const start = starts[count]!;
    const end = ends[count]!;
    if (bytes[start] !== OPEN_OBJECT || bytes[end - 1] !== CLOSE_OBJECT || end - start > limit) break;
    bytes[start] = 0;
  }
  const isFlat = count === starts.length && !bytes.includes(OPEN_OBJECT);
  for (let i = 0; i < count; i++) bytes[starts[i]!] = OPEN_OBJECT;
  return isFlat;
}

/** Makes a record of each object. Lines that are one object, or no JSON at all, pass with no copy. */
export class JsonStage implements Stage {
  #options: Options;
  #out: Batch;
  #streams: Record<Wrapper['stream'], { scanner: ObjectScanner; wrapper?: Wrapper }>;

  constructor(options: Options, saved: Json | undefined) {
    this.#options = options;
    this.#out = new Batch(options.limit);
    const streamOf = (name: Wrapper['stream']) => {
      const { scan, wrapper } = (saved as Record<string, Stream | undefined> | undefined)?.[name] ?? {};
      const send = (record: string) => this.#out.add(record, this.#streams[name].wrapper);
      return { scanner: new ObjectScanner(options, send, scan), wrapper };
    };
    this.#streams = { stdout: streamOf('stdout'), stderr: streamOf('stderr') };
  }

  push(block: Block): Block[] {
    const { starts, wrappers, error, unfinished } = block;
    const isWhole = !this.#isBusy && error === undefined && !unfinished;
    if (isWhole && this.#options.split === undefined && hasFlatObjectsOnly(block, this.#options.limit)) return [block];
    const isOdd = this.#oddLineTest(block);
    for (let i = 0; i < starts.length; i++) {
      if (!this.#isBusy && error === undefined && !unfinished) {
        const next = nextLineWhere(block, i, isOdd);
        if (i === 0 && next === starts.length) return [block];
        this.#out.pass(block, i, next);
        i = next;
        if (i === starts.length) break;
      }
      const wrapper = wrappers?.[i];
      const stream = this.#streams[wrapper?.stream ?? 'stdout'];
      const line = lineAt(block, i);
      if (error !== undefined || wrapper?.sender !== stream.wrapper?.sender) stream.scanner.giveUp();
      if (!stream.scanner.busy) stream.wrapper = wrapper;
      if (error !== undefined) this.#out.add(line, wrapper, { error });
      else if (stream.scanner.busy || unfinished || !isBlank(line)) stream.scanner.take(line, !unfinished);
      else if (this.#options.keepBlank) this.#out.add(line, wrapper);
    }
    return this.#out.take();
  }

  flush(): Block[] {
    for (const name of STREAMS) this.#streams[name].scanner.giveUp();
    return this.#out.take();
  }

  flushAfter(_: number, halfLine = ''): number | undefined {
    const { stdout, stderr } = this.#streams;
    const isHolding = stdout.scanner.holding || stderr.scanner.holding || (halfLine !== '' && isUnfinished(halfLine));
    return isHolding ? OBJECT_MILLIS : undefined;
  }

  save(): Json | undefined {
    if (!this.#isBusy) return undefined;
    const busy = Object.entries(this.#streams).filter(([, { scanner }]) => scanner.busy);
    const saved = busy.map(([name, { scanner, wrapper }]) => [
      name,
      { scan: scanner.save(), wrapper: savedWrapper(wrapper) },
    ]);
    return Object.fromEntries(saved);
  }

  /** Whether an object has begun and not ended. */
  get #isBusy(): boolean {
    return this.#streams.stdout.scanner.busy || this.#streams.stderr.scanner.busy;
  }

  /** A quick test for the lines that need the scanner. It may say yes too often. */
  #oddLineTest(block: Block): (index: number) => boolean {
    const { bytes, text, starts, ends } = block;
    const { limit, split, keepBlank } = this.#options;
    const splitKey = split === undefined ? undefined : `${toRaw(split.split('.').at(-1)!)}"`;
    return (index) => {
      const start = starts[index]!;
      const end = ends[index]!;
      if (end - start > limit) return true;
      if (bytes[start] !== OPEN_OBJECT || bytes[end - 1] !== CLOSE_OBJECT) {
        return hasObjects(text, start) || (!keepBlank && bytes[start]! <= 32 && isBlank(text.slice(start, end)));
      }
      if (splitKey !== undefined && text.slice(start, end).includes(splitKey)) return true;
      // An object within the line is a value of the first, unless two share the line or the first is unfinished.
      let [startsAlike, hasArray] = [false, false];
      for (let at = text.indexOf('{', start + 1); at >= 0 && at < end; at = text.indexOf('{', at + 1)) {
        if (bytes[at + 1] !== QUOTE && bytes[at + 1] !== CLOSE_OBJECT && bytes[at + 1]! > 32) continue;
        let before = at - 1;
        while (bytes[before]! <= 32) before--;
        const mark = bytes[before];
        if (mark !== COLON && mark !== OPEN_ARRAY && mark !== COMMA) return true;
        hasArray ||= mark === OPEN_ARRAY;
        if (mark === COMMA && !hasArray) return true;
        startsAlike ||= bytes[at + 2] === bytes[start + 2];
      }
      return startsAlike && restartIn(text.slice(start, end)) > 0;
    };
  }
}
