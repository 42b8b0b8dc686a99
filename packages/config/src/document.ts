import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Fault, isObject, messageOf } from '@logbuddy/base';
import { parse as parseJson } from 'lossless-json';
import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  type Scalar,
  visit,
  type YAMLError,
  YAMLMap,
} from 'yaml';

export type Path = Fault['path'];
export type Tree = Record<string, unknown>;

const MAX_FILE_BYTES = 16 << 20;
const MAX_DEPTH = 100;
const TOO_DEEP = `is nested more than ${MAX_DEPTH} deep`;

/** One config file, in JSON or YAML, which can say on which line each value stands. */
export class ConfigFile {
  /** Relative to the config folder. */
  readonly name: string;
  /** Undefined where the file is missing or cannot be parsed. */
  readonly value: Tree | undefined;
  readonly exists: boolean = true;
  readonly problems: { line: number; message: string }[] = [];
  #text = '';
  /** Made on first need where the file is JSON. */
  #document: Document | undefined;
  #lines = new LineCounter();

  /**
   * `from` is the file's folder, or its bytes. With `listKey`, the file need not hold keys and values: `value` has its
   * content under that key.
   */
  constructor(from: string | Buffer, name: string, listKey?: string) {
    this.name = name;
    try {
      const bytes = typeof from === 'string' ? readFileSync(join(from, name)) : from;
      if (bytes.length > MAX_FILE_BYTES) throw new Error('is over 16 MiB');
      if (bytes.includes(0)) throw new Error('is not UTF-8 text: save it as UTF-8');
      this.value = this.#parse(new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n'), listKey);
    } catch (error) {
      this.exists = (error as NodeJS.ErrnoException).code !== 'ENOENT';
      if (this.exists) this.problems.push({ line: 1, message: messageOf(error) });
    }
  }

  /** It holds nothing but comments. */
  get isBlank(): boolean {
    return this.#document?.contents === null && this.value !== undefined;
  }

  /** The line of the deepest key or item on `path` that the file has. */
  lineOf(path: Path): number {
    let node: unknown = this.#yaml().contents;
    let offset = (node as Node | undefined)?.range?.[0] ?? 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.#yaml());
      const named = (key: unknown) => isScalar(key) && String(key.value).toLowerCase() === String(step).toLowerCase();
      const pairs = isMap(node) ? node.items : [];
      const pair = pairs.find(({ key }) => isScalar(key) && key.value === step) ?? pairs.find(({ key }) => named(key));
      node = pair ? pair.value : isSeq(node) ? node.items[Number(step)] : undefined;
      if (!pair && !node) break;
      offset = ((pair?.key ?? node) as Node).range?.[0] ?? offset;
    }
    return Math.max(1, this.#lines.linePos(offset).line);
  }

  #yaml(): Document {
    this.#document ??= parseDocument(this.#text, { lineCounter: this.#lines, prettyErrors: false, merge: true });
    return this.#document;
  }

  #parse(text: string, listKey?: string): Tree | undefined {
    this.#text = text;
    const read = asJson(text) ?? this.#asYaml(text);
    if (read === undefined) return undefined;
    const value = plain(read);
    if (listKey !== undefined) return { [listKey]: value };
    if (!isObject(value)) throw new Error('must hold keys and values, such as { "rules": { … } }');
    return value;
  }

  #asYaml(text: string): unknown {
    const document = this.#yaml();
    if (document.errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION')) throw new Error(TOO_DEEP);
    // After a syntax error the parser is lost, and its further errors only mislead.
    const firstOfSyntax = document.errors.find(({ code }) => code !== 'DUPLICATE_KEY');
    const pasted = firstOfSyntax ? text.search(STRUCTURAL_NO_BREAK_SPACE) : -1;
    if (pasted >= 0) {
      this.#note(pasted, NO_BREAK_SPACE);
      return undefined;
    }
    for (const error of document.errors) {
      if (error.code !== 'DUPLICATE_KEY' && error !== firstOfSyntax) continue;
      const key = /^["']?([^"':\n]*)/.exec(text.slice(error.pos[0], error.pos[0] + 200))![1];
      const isSyntax = error === firstOfSyntax;
      this.#note(
        error.pos[0],
        isSyntax ? `is not valid JSON or YAML: ${causeOf(error, text)}` : `"${key}" is defined twice`,
      );
    }
    if (firstOfSyntax) return undefined;
    const known = this.problems.length;
    // The parser would drop the word, and go on with the rest of the value.
    for (const { code, pos } of document.warnings)
      if (code === 'TAG_RESOLVE_FAILED') this.#note(pos[0], needsQuotes('!'));
    const anchors = new Set<string | undefined>();
    visit(document, {
      Collection: (_, node) => void anchors.add(node.anchor),
      Alias: (_, node) => void (anchors.has(node.source) || this.#note(node.range![0], needsQuotes('*'))),
      Scalar: (_, { anchor, type, source, range }) => {
        anchors.add(anchor);
        if (type === 'PLAIN' && /^[-#]?\u00a0|:\u00a0|\u00a0(?:#|$)/.test(source!))
          this.#note(range![0], NO_BREAK_SPACE);
      },
      Pair: (_, { key }) => {
        if (isScalar(key) && key.type === 'PLAIN' && /^\/[/*]\s/.test(String(key.value)))
          this.#note(key.range![0], COMMENT);
      },
    });
    if (this.problems.length > known) return undefined;
    visit(document, { Scalar: (_, node) => keepAsTyped(node) });
    return document.toJS({ maxAliasCount: 10_000 }) ?? {};
  }

  #note(offset: number, message: string): void {
    this.problems.push({ line: this.#lines.linePos(offset).line, message });
  }
}

const COMMENT = 'a comment starts with #, also in JSON';

/** Text pasted from a web page or a chat has these. YAML takes one for a letter, and so misreads the line. */
const NO_BREAK_SPACE = 'has a no-break space (U+00A0): type a plain space in its place';
const STRUCTURAL_NO_BREAK_SPACE = /^(?: |- )*(?:-|[\w"'.-]+: *)?\u00a0/m;

function needsQuotes(mark: string): string {
  return `a value that starts with ${mark} needs quotes`;
}

/** The parser's words, or what to change where the slip is a common one. */
function causeOf({ code, message, pos: [at] }: YAMLError, text: string): string {
  if (code === 'MULTIPLE_DOCS') return 'a file holds one document, and "---" starts another';
  if (code === 'BAD_DQ_ESCAPE') return `${message}: in double quotes, write each backslash twice`;
  if (/^[\s{]*\/[/*]\s/.test(text)) return COMMENT;
  if (text.startsWith('${', at - 1)) return 'inside { } or [ ], a value with a variable needs quotes';
  return message;
}

/** JSON is YAML too, but a thousand rules are read in a twentieth of the time. Undefined for a file with any fault. */
function asJson(text: string): unknown {
  try {
    return text.trimStart()[0] === '{' ? parseJson(text, null, numberAsTyped) : undefined;
  } catch {
    return undefined;
  }
}

/** 007, 1.10 and a 64-bit id stay text. Validation makes a number of it wherever one is due. */
function numberAsTyped(typed: string): number | string {
  return String(Number(typed)) === typed ? Number(typed) : typed;
}

/** Keeps what YAML's own reading would silently change. */
function keepAsTyped(node: Scalar): YAMLMap | undefined {
  // A key with nothing after it is an empty section, or else a fault. Only a written `null` means absent.
  if (node.value === null && !node.source) return new YAMLMap();
  if (typeof node.value === 'number') node.value = numberAsTyped(node.source!);
  return undefined;
}

/** A copy with no shared nodes and no nulls, which validation would turn into 0 or "". */
function plain(value: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw new Error(TOO_DEEP);
  if (Array.isArray(value)) return value.map((item) => plain(item ?? {}, depth + 1));
  if (!isObject(value)) return value;
  const present = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(present.map(([key, item]) => [key, plain(item, depth + 1)]));
}
