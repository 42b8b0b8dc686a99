import type { Json } from '@logbuddy/base';
import { type Block, blockOf, fromRaw, overLimit, type Stage } from '../framing/block.ts';
import { keysOf, MAPPED_FIELDS } from '../settings.ts';
import { type Dialect, dialectOf, guessDelimiter } from './delimited.ts';
import type { TableSettings } from './table.ts';

/** In raw text. `open` is the start of a row whose quoted cell goes on in the next line. */
type State = { header?: string; open?: string };

/** Finds a file's header, joins the lines of a quoted cell, and drops empty rows and repeated headers. */
export class RowStage implements Stage {
  #settings: TableSettings;
  #state: State;
  #dialect!: Dialect;

  constructor(settings: TableSettings, saved: Json | undefined) {
    this.#settings = settings;
    this.#state = { ...(saved as State | undefined) };
    this.#setHeader(this.#state.header);
  }

  push(lines: Block): Block[] {
    const state = this.#state;
    const blocks: Block[] = [];
    let rows: Block | undefined;
    for (let i = 0; i < lines.starts.length; i++) {
      const line = lines.text.slice(lines.starts[i], lines.ends[i]);
      if (state.open !== undefined) {
        state.open += `\n${line}`;
        if (state.open.length > this.#settings.maxRecordBytes || !this.#dialect.isOpen(`"${line}`)) {
          blocks.push(...this.flush());
        }
      } else if (state.header === undefined && !this.#settings.columns) {
        if (this.#isHeader(line)) this.#setHeader(line);
      } else if (line === state.header || this.#isEmpty(line)) {
      } else if (!lines.error && line.includes('"') && this.#dialect.isOpen(line)) {
        state.open = line;
        rows = undefined;
      } else {
        if (!rows) {
          rows = { ...lines, starts: [], ends: [], header: this.#header() };
          blocks.push(rows);
        }
        rows.starts.push(lines.starts[i]!);
        rows.ends.push(lines.ends[i]!);
      }
    }
    return blocks;
  }

  flush(): Block[] {
    const { open } = this.#state;
    if (open === undefined) return [];
    this.#state.open = undefined;
    const limit = this.#settings.maxRecordBytes;
    const block = open.length > limit ? overLimit(open, limit) : blockOf([open]);
    if (this.#dialect.isOpen(open)) block.error ??= 'a quoted cell never ends';
    return [{ ...block, header: this.#header() }];
  }

  get holding(): boolean {
    return this.#state.open !== undefined;
  }

  save(): Json {
    return { ...this.#state };
  }

  #header(): string | undefined {
    return this.#state.header && fromRaw(this.#state.header);
  }

  #setHeader(line: string | undefined): void {
    this.#state.header = line;
    this.#dialect = dialectOf(this.#settings.delimiter ?? guessDelimiter(line ?? ''));
  }

  #isEmpty(line: string): boolean {
    return !/\w/.test(line) && !this.#dialect.cells(line).some(Boolean);
  }

  /** A title or a comment has one cell, and so has the header of a single column, which is known by its name. */
  #isHeader(line: string): boolean {
    if (line.startsWith('#')) return false;
    const cells = dialectOf(this.#settings.delimiter ?? guessDelimiter(line))
      .cells(fromRaw(line))
      .filter(Boolean);
    const known = MAPPED_FIELDS.flatMap((field) => keysOf(field, this.#settings));
    return cells.length > 1 || known.some((key) => key.toLowerCase() === cells[0]?.toLowerCase());
  }
}
