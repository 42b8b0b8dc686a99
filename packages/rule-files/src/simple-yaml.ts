// Reads the part of YAML that nearly all rule files keep to, several times as fast as the library: block mappings, block
// lists, scalars of one line, and `|` texts. At anything else it gives up, and the library reads the document.

type Mapping = Record<string, unknown>;

const MAX_DEPTH = 20;
/** Tabs, control characters, and others that YAML treats specially. */
const UNUSUAL = /[^\n -~\xa0-\u2027\u202a-\ud7ff]/;
const PLAIN_START = String.raw`(?:[^-?:,[\]{}#&*!|>'"%@\x60 ]|-(?=[^ -]))`;
const KEY = new RegExp(`^(${PLAIN_START}[^:#]{0,200}(?<! )):(?: +|$)`);
const PLAIN = new RegExp(`^${PLAIN_START}`);
const QUOTED = /^(?:'([^']*(?:''[^']*)*)'|"([^"\\]*)")(?: +#.*| *)$/;
const NULL = /^(?:~|null|Null|NULL)$/;
const LONGEST_LINE = 10_000;

/** Thrown to give up. It is no `Error`, which would cost a stack trace. */
const NOT_SIMPLE = Symbol('not simple');

/** What the library gives for a document that is one mapping; undefined where the document is not that simple. */
export function parseSimpleYaml(text: string): Mapping | undefined {
  const unix = text.replaceAll('\r\n', '\n');
  if (UNUSUAL.test(unix) || unix.includes('\n...')) return undefined;
  try {
    return new BlockReader(unix.replace(/^--- *\n/, '').split('\n')).document();
  } catch (thrown) {
    if (thrown === NOT_SIMPLE) return undefined;
    throw thrown;
  }
}

function indentOf(line: string): number {
  let indent = 0;
  while (indent < line.length && line.charCodeAt(indent) === 32) indent++;
  return indent;
}

function scalarOf(text: string): string | null {
  if (text[0] === "'" || text[0] === '"') {
    const quoted = QUOTED.exec(text);
    if (!quoted) throw NOT_SIMPLE;
    return quoted[2] ?? quoted[1]!.replaceAll("''", "'");
  }
  let end = text.includes(' #') ? text.indexOf(' #') : text.length;
  while (text[end - 1] === ' ') end--;
  const plain = text.slice(0, end);
  if (!PLAIN.test(plain) || plain.includes(': ') || plain.endsWith(':') || plain === '<<') throw NOT_SIMPLE;
  return NULL.test(plain) ? null : plain;
}

/** A recursive-descent parser over lines. */
class BlockReader {
  readonly #lines: string[];
  #next = 0;
  /** The column and the text of what is left of the current line. At the end, the column is -1. */
  #column = -1;
  #rest = '';

  constructor(lines: string[]) {
    this.#lines = lines;
  }

  document(): Mapping {
    this.#advance();
    if (this.#column !== 0 || this.#rest.startsWith('...')) throw NOT_SIMPLE;
    return this.#mapping(0);
  }

  /** Moves to the next line that is neither blank nor a comment. */
  #advance(): void {
    while (this.#next < this.#lines.length) {
      const line = this.#lines[this.#next++]!;
      if (line.length > LONGEST_LINE) throw NOT_SIMPLE;
      this.#column = indentOf(line);
      this.#rest = line.slice(this.#column);
      if (this.#rest !== '' && this.#rest[0] !== '#') return;
    }
    this.#column = -1;
  }

  #mapping(depth: number): Mapping {
    const column = this.#column;
    const mapping: Mapping = {};
    while (this.#column === column) {
      const match = KEY.exec(this.#rest);
      const key = match?.[1];
      if (key === undefined || key in mapping || key === '<<' || NULL.test(key)) throw NOT_SIMPLE;
      mapping[key] = this.#value(this.#rest.slice(match![0].length), column, depth);
    }
    if (this.#column > column) throw NOT_SIMPLE;
    return mapping;
  }

  /** `text` follows a key in `column`. */
  #value(text: string, column: number, depth: number): unknown {
    if (text === '|') return this.#literal(column);
    this.#advance();
    if (text !== '' && text[0] !== '#') return scalarOf(text);
    if (depth > MAX_DEPTH) throw NOT_SIMPLE;
    if (this.#column >= column && this.#rest.startsWith('- ')) return this.#list(depth + 1);
    return this.#column > column ? this.#mapping(depth + 1) : null;
  }

  #list(depth: number): unknown[] {
    const column = this.#column;
    const list: unknown[] = [];
    while (this.#column === column && this.#rest.startsWith('- ')) {
      const skipped = 1 + indentOf(this.#rest.slice(1));
      this.#column += skipped;
      this.#rest = this.#rest.slice(skipped);
      if (KEY.test(this.#rest)) list.push(this.#mapping(depth + 1));
      else {
        list.push(scalarOf(this.#rest));
        this.#advance();
      }
    }
    if (this.#column > column) throw NOT_SIMPLE;
    return list;
  }

  /** The lines after a `|`, which end in one line break. */
  #literal(column: number): string {
    const lines = this.#lines;
    const indent = indentOf(lines[this.#next] ?? '');
    if (indent <= column || indent === lines[this.#next]!.length) throw NOT_SIMPLE;
    const own: string[] = [];
    for (; this.#next < lines.length; this.#next++) {
      const line = lines[this.#next]!;
      if (indentOf(line) < Math.min(indent, line.length)) break;
      own.push(line.slice(indent));
    }
    if (this.#next === lines.length && lines.at(-1) !== '') throw NOT_SIMPLE;
    while (own.at(-1) === '') own.pop();
    this.#advance();
    return `${own.join('\n')}\n`;
  }
}
