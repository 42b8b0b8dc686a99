// Follows the brackets and quotes of JSON in raw text, a line at a time, and parses none of it.
import { detach } from '@logbuddy/base';
import { fromRaw, isBlank, toRaw } from './block.ts';

const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

const HAS_OBJECTS = /[ \t[\],]{0,200}(?:\{[ \t]*(?:["}]|(?![^\r\n]))|(?<=[[\],][ \t]*)(?![^\r\n]))/y;
/** How a line of an object that is spread over lines may start. */
const GOES_ON = /^\s*(?:["{}\],:]|\[\s*(?:["{[\]]|$)|\[?\s*(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:[,\]}]|$)|$)/;
const KEY_BEFORE = /"([^"]*)"\s*:\s*$/;
/** How far before a bracket its key is looked for, and how deep the key that `split` names may lie. */
const [KEY_REACH, DEEPEST_KEY] = [200, 32];

/** Whether the line at `start` begins with an object, or holds only an array's punctuation. */
export function hasObjects(text: string, start: number): boolean {
  HAS_OBJECTS.lastIndex = start;
  return HAS_OBJECTS.test(text);
}

/** Where the object or array at `start` ends; -1 where it does not. */
function endOfValue(text: string, start: number): number {
  for (let at = start, depth = 0, inString = false; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (inString) at += code === BACKSLASH ? 1 : 0;
    else if (code === OPEN_OBJECT || code === OPEN_ARRAY) depth++;
    else if ((code === CLOSE_OBJECT || code === CLOSE_ARRAY) && --depth === 0) return at + 1;
  }
  return -1;
}

export function isUnfinished(line: string): boolean {
  return hasObjects(line, 0) && line.includes('{') && endOfValue(line, line.indexOf('{')) < 0;
}

/**
 * Where a whole object follows an unfinished one in a line, as when a program was killed in the middle of a line and
 * started again; -1 where none does. An object that could be a value of the first one counts only if it starts alike.
 */
export function restartIn(line: string): number {
  if (line[0] !== '{' || !line.endsWith('}')) return -1;
  const opening = line.slice(0, line.indexOf('"', 2) + 1);
  let tries = 20;
  for (let at = line.indexOf('{"', 1); at >= 0 && tries > 0; at = line.indexOf('{"', at + 1)) {
    if (!line.startsWith(opening, at) && /[:,[]\s*$/.test(line.slice(Math.max(0, at - 8), at))) continue;
    if (endOfValue(line, at) === line.length) return endOfValue(line, 0) < 0 ? at : -1;
    tries--;
  }
  return -1;
}

export type ScanState = {
  /** The record so far. */
  text: string;
  /** `cut`: the record has been sent at the limit, and its rest is dropped. */
  record?: 'open' | 'cut';
  depth: number;
  inString?: boolean;
  /** The last piece of an over-long line ended with a backslash in a string. */
  escaped?: boolean;
  /** The last piece did not end its line. */
  midLine?: boolean;
  /** The rest of this line is no JSON, and belongs to the record. */
  verbatim?: boolean;
  /** With `split`: the key of each open bracket, and the end of the text before this piece. */
  keys: string[];
  recent: string;
  /** The depth of the elements of the array that is being split. */
  listDepth?: number;
};

const idle = (): ScanState => ({ text: '', depth: 0, keys: [], recent: '' });

/** Cuts one stream of JSON text into records. Whatever is not a whole object is sent too, and fails to parse. */
export class ObjectScanner {
  #limit: number;
  #split: string | undefined;
  #send: (record: string) => void;
  #state: ScanState;

  constructor(
    { limit, split }: { limit: number; split: string | undefined },
    send: (record: string) => void,
    saved?: ScanState,
  ) {
    this.#limit = limit;
    this.#split = split;
    this.#send = send;
    this.#state = saved ? structuredClone(saved) : idle();
  }

  /** It is inside an object or a line. */
  get busy(): boolean {
    return this.#state.depth > 0 || this.#state.midLine === true;
  }

  get holding(): boolean {
    return this.#state.record === 'open';
  }

  save(): ScanState {
    const state = this.#state;
    state.text = detach(state.text);
    state.recent = detach(state.recent);
    return { ...state, keys: [...state.keys] };
  }

  /** Sends the unfinished record as it is, and starts afresh. */
  giveUp(): void {
    this.#endRecord('');
    this.#state = idle();
  }

  /** Takes a line, or with `endsLine` false, a piece of one that is over the limit. */
  take(piece: string, endsLine: boolean): void {
    const text = this.#state.midLine ? piece : this.#startLine(piece);
    const state = this.#state;
    const from = state.verbatim ? 0 : this.#scan(text);
    this.#extend(text.slice(from));
    state.midLine = !endsLine;
    if (this.#split !== undefined) state.recent = (state.recent + text.slice(-KEY_REACH)).slice(-KEY_REACH);
    // No string holds a line break, so a line that ends in one is broken.
    if (endsLine && (state.depth === 0 || state.inString)) this.giveUp();
  }

  /** Ends an open object that this line cannot continue. Returns what is left of the line. */
  #startLine(line: string): string {
    const { depth, listDepth } = this.#state;
    // A value within an object that is spread over lines has an indent.
    const isWholeArray = line[0] === '[' && line.length <= this.#limit && endOfValue(line, 0) === line.length;
    const isNewValue = (line[0] === '{' || isWholeArray) && depth !== listDepth;
    if (depth > 0 && (isNewValue || !GOES_ON.test(line.slice(0, this.#limit)))) this.giveUp();
    if (this.#state.depth > 0) {
      this.#extend('\n');
      return line;
    }
    if (!hasObjects(line, 0)) Object.assign(this.#state, { verbatim: true, record: 'open' });
    const restart = line.length > this.#limit ? -1 : restartIn(line);
    if (restart > 0) this.#send(line.slice(0, restart));
    return restart > 0 ? line.slice(restart) : line;
  }

  /** Sends the records that end in `text`. Returns where the open record's part of it starts. */
  #scan(text: string): number {
    const state = this.#state;
    let from = 0;
    for (let at = state.inString ? this.#endOfString(text, 0) : 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code <= 32) continue;
      const { depth, listDepth } = state;
      if (code === QUOTE && state.inString) {
        state.inString = false;
        if (depth === listDepth) this.#endRecord(text.slice(from, at + 1), unquoted);
        continue;
      }
      if (depth === 0) {
        // A whole object waits for what follows it on its line, since text there would make it no record of its own.
        const isPunctuation = code === COMMA || code === OPEN_ARRAY || code === CLOSE_ARRAY;
        if (isPunctuation || code === OPEN_OBJECT) this.#endRecord(text.slice(from, at));
        if (isPunctuation) continue;
        if (!state.record) [from, state.record] = [at, 'open'];
        state.verbatim = code !== OPEN_OBJECT;
        if (state.verbatim) break;
      } else if (depth === listDepth && (code === QUOTE || code === OPEN_OBJECT || code === OPEN_ARRAY)) {
        [from, state.record] = [at, 'open'];
      }
      if (code === QUOTE) {
        state.inString = true;
        at = this.#endOfString(text, at + 1) - 1;
      } else if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
        if (this.#split !== undefined && listDepth === undefined && depth < DEEPEST_KEY) this.#noteKey(text, at, from);
        state.depth++;
      } else if (code === CLOSE_OBJECT || code === CLOSE_ARRAY) {
        state.depth--;
        if (state.depth === listDepth) this.#endRecord(text.slice(from, at + 1));
        else if (depth === listDepth) state.listDepth = undefined;
      }
    }
    return from;
  }

  /** The index of the quote that ends the string, or the text's length. */
  #endOfString(text: string, from: number): number {
    let at = this.#state.escaped ? from + 1 : from;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) break;
      if (code === BACKSLASH) at++;
    }
    this.#state.escaped = at > text.length;
    return Math.min(at, text.length);
  }

  /** Notes the key of the bracket at `at`. If that opens the array to split, the object around it is no record. */
  #noteKey(text: string, at: number, from: number): void {
    const state = this.#state;
    const before = (state.recent + text.slice(Math.max(0, at - KEY_REACH), at)).slice(-KEY_REACH);
    state.keys.length = state.depth;
    state.keys.push(state.depth === 0 ? '' : (KEY_BEFORE.exec(before)?.[1] ?? ''));
    if (text[at] !== '[' || fromRaw(state.keys.filter(Boolean).join('.')) !== this.#split) return;
    this.#extend(text.slice(from, at));
    Object.assign(state, { listDepth: state.depth + 1, text: '', record: undefined });
  }

  #extend(more: string): void {
    const state = this.#state;
    if (state.record !== 'open') return;
    state.text += more;
    // The margin is for a CR, which is no part of the record.
    if (state.text.length <= this.#limit + 1) return;
    this.#send(state.text);
    Object.assign(state, { text: '', record: 'cut' });
  }

  #endRecord(rest: string, decode = (text: string) => text): void {
    this.#extend(rest);
    const state = this.#state;
    if (state.record === 'open') {
      let end = state.text.length;
      while (!state.verbatim && state.text.charCodeAt(end - 1) <= 32) end--;
      const record = decode(state.text.slice(0, end));
      if (!isBlank(record)) this.#send(record);
    }
    state.text = '';
    state.record = undefined;
  }
}

/** A string in the array that is split stands for its text. */
function unquoted(raw: string): string {
  try {
    return toRaw(JSON.parse(fromRaw(raw)));
  } catch {
    return raw;
  }
}
