// Reads the part of YAML that nearly all rule files keep to, several times as fast as the library: block mappings, block
// lists, scalars of one line, and `|` texts. At anything else it gives up, and the library reads the document.

type Mapping = Record<string, unknown>;

const MAX_DEPTH = 20;
/** Tabs, control characters, and others that YAML treats specially. */
const UNUSUAL = /[^\n -~\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]|\n\.\.\./;
const PLAIN_START = String.raw`(?:[^-?:,[\]{}#&*!|>'"%@\x60 \n]|-(?=[^ \n-]))`;
const KEY = String.raw`${PLAIN_START}[^:#\n]{0,200}(?<! )|'[^'\n]{0,200}'`;
const PLAIN = String.raw`${PLAIN_START}[^ :\n]*(?:(?::(?! |$)| +(?=[^ #\n]))[^ :\n]*)*`;
const SCALAR = String.raw`'([^'\n]*(?:''[^'\n]*)*)'|"([^"\\\n]*)"|(${PLAIN})|(\|)$`;
/** Lines that are blank or a comment. */
const SKIPPED = String.raw`(?: *(?:#.*)?\n)*`;
/** The next line that says something. A regex reads it in a fraction of the time of code that V8 has not optimised yet. */
const LINE = new RegExp(
  String.raw`${SKIPPED}( *)(?=[^ #\n])(- +(?! ))?(?:(${KEY}):(?: +(?! )|$))?(?:${SCALAR})? *(?:(?<= )#.*)?$`,
  'my',
);
const [INDENT, DASH, NAME, SINGLE_QUOTED, DOUBLE_QUOTED, UNQUOTED, BAR] = [1, 2, 3, 4, 5, 6, 7];
const END = new RegExp(`${SKIPPED} *(?:#.*)?$`, 'y');
/** The lines of a `|` text: those that are blank, or indented as far as the first. */
const LITERAL = /\n( +)[^ \n].*\n(?:\1.*\n| *\n)*/y;
const NULLS = new Set(['~', 'null', 'Null', 'NULL']);

/** Thrown to give up. It is no `Error`, which would cost a stack trace. */
const NOT_SIMPLE = Symbol('not simple');

/** What the library gives for a document that is one mapping; undefined where the document is not that simple. */
export function parseSimpleYaml(text: string): Mapping | undefined {
  const unix = text.replaceAll('\r\n', '\n');
  if (UNUSUAL.test(unix) || !unix.isWellFormed()) return undefined;
  try {
    return new BlockReader(unix.replace(/^--- *\n/, '')).document();
  } catch (thrown) {
    // A line of megabytes overflows a regex's stack.
    if (thrown === NOT_SIMPLE || thrown instanceof RangeError) return undefined;
    throw thrown;
  }
}

/** Whether a scalar with no quotes stands for something other than its text. */
function isSpecial(plain: string): boolean {
  return plain.length <= 4 && (plain === '<<' || NULLS.has(plain));
}

/** Undefined where the line has none. */
function scalarOf(line: RegExpExecArray): string | null | undefined {
  const quoted = line[SINGLE_QUOTED];
  if (quoted !== undefined) return quoted.includes("''") ? quoted.replaceAll("''", "'") : quoted;
  const plain = line[UNQUOTED];
  if (plain === undefined) return line[DOUBLE_QUOTED];
  if (plain === '<<') throw NOT_SIMPLE;
  return isSpecial(plain) ? null : plain;
}

/** A recursive-descent parser over lines. */
class BlockReader {
  readonly #text: string;
  #line!: RegExpExecArray;
  /** Where the current line ends. */
  #at = 0;
  /** The column of what is left of the current line. At the end, it is -1. */
  #column = -1;
  /** Whether that starts with the dash of a list's item. */
  #isItem = false;

  constructor(text: string) {
    this.#text = text;
  }

  document(): Mapping {
    this.#advance();
    if (this.#column !== 0 || this.#text.startsWith('...')) throw NOT_SIMPLE;
    return this.#mapping(0);
  }

  /** Moves to the next line that is neither blank nor a comment. */
  #advance(): void {
    LINE.lastIndex = this.#at;
    const line = LINE.exec(this.#text);
    if (line) {
      this.#line = line;
      this.#at = LINE.lastIndex;
      this.#column = line[INDENT]!.length;
      this.#isItem = line[DASH] !== undefined;
      return;
    }
    END.lastIndex = this.#at;
    if (!END.test(this.#text)) throw NOT_SIMPLE;
    this.#column = -1;
  }

  #mapping(depth: number): Mapping {
    const column = this.#column;
    const mapping: Mapping = {};
    while (this.#column === column) {
      const name = this.#line[NAME];
      if (this.#isItem || name === undefined) throw NOT_SIMPLE;
      const key = name[0] === "'" ? name.slice(1, -1) : name;
      if (key in mapping || isSpecial(key)) throw NOT_SIMPLE;
      mapping[key] = this.#value(column, depth);
    }
    if (this.#column > column) throw NOT_SIMPLE;
    return mapping;
  }

  /** The value of the current line's key, which is in `column`. */
  #value(column: number, depth: number): unknown {
    if (this.#line[BAR]) return this.#literal(column);
    const scalar = scalarOf(this.#line);
    this.#advance();
    if (scalar !== undefined) return scalar;
    if (depth > MAX_DEPTH) throw NOT_SIMPLE;
    if (this.#column >= column && this.#isItem) return this.#list(depth + 1);
    return this.#column > column ? this.#mapping(depth + 1) : null;
  }

  #list(depth: number): unknown[] {
    const column = this.#column;
    const list: unknown[] = [];
    while (this.#column === column && this.#isItem) {
      const line = this.#line;
      if (line[NAME] === undefined) {
        const scalar = scalarOf(line);
        if (scalar === undefined) throw NOT_SIMPLE;
        list.push(scalar);
        this.#advance();
      } else {
        this.#column += line[DASH]!.length;
        this.#isItem = false;
        list.push(this.#mapping(depth + 1));
      }
    }
    if (this.#column > column) throw NOT_SIMPLE;
    // A list that has grown has room for 17 items, and thousands of rules are kept.
    return list.slice();
  }

  /** The lines after a `|`, which end in one line break. */
  #literal(column: number): string {
    LITERAL.lastIndex = this.#at;
    const [lines, indent = ''] = LITERAL.exec(this.#text) ?? [];
    this.#at = LITERAL.lastIndex;
    // A last line with no line break may belong to the text.
    if (indent.length <= column || this.#text.startsWith(indent, this.#at)) throw NOT_SIMPLE;
    const own = lines!.split('\n').map((line) => line.slice(indent.length));
    while (own.at(-1) === '') own.pop();
    this.#advance();
    return `${own.slice(1).join('\n')}\n`;
  }
}
