import { detach, type Json } from '@logbuddy/base';
import { Batch } from '../framing/batch.ts';
import { type Block, fromRaw, type Stage, type Wrapper } from '../framing/block.ts';
import { type Dialect, dialectOf, guessDelimiter } from './delimited.ts';
import { fieldsDirective, findHeader, holdsTime, isComment } from './table-header.ts';
import type { TableSettings } from './table-settings.ts';

/** What the stage holds between blocks. Rows are in raw text. */
type State = {
  header?: string;
  /** The rows so far, while the header is still unknown. */
  first?: string[];
  /** With `columns`: a row has been seen, so no header or comment can come. */
  begun?: boolean;
  /** The start of a row whose quoted cell goes on in the next line. */
  open?: string;
};

/** A writer puts out a title and its header together, so there is little to wait for. */
const HEADER_MILLIS = 250;
const DIGIT = /\d/;
const HASH = 0x23;

/** Finds a file's header, joins the lines of a quoted cell, and drops empty rows and repeated headers. */
export class RowStage implements Stage {
  #settings: TableSettings;
  #state: State;
  /** Unknown until the header is. */
  #dialect: Dialect | undefined;
  /** The header's names, in a form that any spelling and order of them has. */
  #names: string | undefined;
  /** The header is a `#Fields` directive. Such logs have comments anywhere, and no cell of several lines. */
  #underDirective = false;
  #out: Batch;
  #wrapper: Wrapper | undefined;
  /** Blocks under an earlier header. */
  #sealed: Block[] = [];

  constructor(settings: TableSettings, saved: Json | undefined) {
    this.#settings = settings;
    this.#state = { ...(saved as State | undefined) };
    this.#out = new Batch(settings.maxRecordBytes);
    const { header } = this.#state;
    if (header !== undefined && this.#takesDirective(header)) return;
    if (settings.columns) this.#dialect = dialectOf(settings.delimiter ?? ',');
    else if (header !== undefined) this.#dialect = this.#dialectFor(header);
  }

  push(block: Block): Block[] {
    const { text, starts, ends, error, wrappers } = block;
    const state = this.#state;
    if (this.#isPlain(block)) return [{ bytes: block.bytes, text, starts, ends, header: this.#header }];
    for (let i = 0; i < starts.length; i++) {
      const line = text.slice(starts[i], ends[i]);
      this.#wrapper = wrappers?.[i];
      if (error !== undefined) {
        this.#giveUpRow();
        this.#out.add(line, this.#wrapper, { error });
        continue;
      }
      if (state.open !== undefined && this.#showsStrayQuote(state.open, line)) this.#giveUpRow(true);
      if (state.open !== undefined) {
        this.#continueRow(state.open, line);
      } else if (this.#opens(block, i, line) && !this.#isComment(line)) {
        state.open = detach(line);
      } else if (this.#isData(line)) {
        // The filter counts cells from the start of a line, which an envelope would hide.
        if (wrappers) this.#out.add(line, this.#wrapper);
        else this.#out.share(block, starts[i]!, ends[i]!);
      }
    }
    return this.#blocks();
  }

  flush(): Block[] {
    this.#giveUpRow();
    if (this.#state.first) this.#settleHeader(this.#state.first, true);
    return this.#blocks();
  }

  flushAfter(partialLineMillis: number): number | undefined {
    if (this.#state.open !== undefined) return partialLineMillis;
    return (this.#state.first?.length ?? 0) > 1 ? HEADER_MILLIS : undefined;
  }

  save(): Json {
    return { ...this.#state };
  }

  /** Whether each line is a whole row of data, as in nearly every block. It may be false for such a block too. */
  #isPlain({ bytes, text, starts, ends, error, wrappers }: Block): boolean {
    const { header, open, begun } = this.#state;
    const dialect = this.#dialect;
    if (!dialect || error !== undefined || wrappers || open !== undefined || starts.length === 0) return false;
    if (this.#settings.columns && !begun) return false;
    const { maxRecordBytes } = this.#settings;
    const headerWithDigit = header !== undefined && DIGIT.test(header) ? header : '';
    const isQuoted = text.includes('"');
    for (let i = 0; i < starts.length; i++) {
      const start = starts[i]!;
      const end = ends[i]!;
      let digit = end - 1;
      while (digit >= start && (bytes[digit]! - 48) >>> 0 > 9) digit--;
      if (digit < start || bytes[start] === HASH || end - start > maxRecordBytes) return false;
      if (end - start === headerWithDigit.length && text.startsWith(headerWithDigit, start)) return false;
      if (isQuoted && dialect.mayBeOpen(bytes, start, end) && dialect.isOpen(text.slice(start, end))) return false;
    }
    return true;
  }

  #opens({ bytes, starts, ends }: Block, index: number, line: string): boolean {
    if (this.#underDirective || !line.includes('"')) return false;
    const dialect = this.#dialectFor(line);
    return dialect.mayBeOpen(bytes, starts[index]!, ends[index]!) && dialect.isOpen(line);
  }

  #dialectFor(line: string): Dialect {
    return this.#dialect ?? dialectOf(this.#settings.delimiter ?? guessDelimiter(line));
  }

  #continueRow(open: string, line: string): void {
    const row = `${open}\n${line}`;
    this.#state.open = row;
    if (row.length > this.#settings.maxRecordBytes) this.#giveUpRow();
    if (this.#state.open === undefined || !line.includes('"')) return;
    if (this.#dialectFor(this.#dialect ? line : row).isOpen(`"${line}`)) return;
    this.#state.open = undefined;
    this.#takeRow(row);
  }

  /** Ends a row whose quote is never closed. If whole rows follow the quote, it is a stray one and spoils only its line. */
  #giveUpRow(known = false): void {
    const { open } = this.#state;
    if (open === undefined) return;
    this.#state.open = undefined;
    const [first, ...rest] = open.split('\n');
    const stray = known || this.#isWholeRow(rest[0] ?? '');
    this.#out.add(stray ? first! : open, this.#wrapper, { error: 'a quoted cell never ends' });
    if (stray) for (const row of rest) this.#takeRow(row);
  }

  /** Whether an open cell began with a stray quote: the next quote in `line` cannot close it, and a whole row follows it. */
  #showsStrayQuote(open: string, line: string): boolean {
    return this.#dialect?.closesBadly(line) === true && this.#isWholeRow(open.split('\n', 2)[1] ?? line);
  }

  #isWholeRow(line: string): boolean {
    const columns = this.#settings.columns ?? this.#dialect?.cells(this.#state.header!) ?? [];
    return columns.length > 1 && this.#dialect?.cells(line).length === columns.length;
  }

  /** Exports that are joined end to end repeat their header, perhaps in another letter case or column order. */
  #takesAsHeader(row: string, cells: string[]): boolean {
    const { header } = this.#state;
    if (header === undefined || this.#settings.columns) return false;
    const names = (all: string[]) =>
      all
        .map((name) => name.toLowerCase())
        .sort()
        .join('\n');
    this.#names ??= names(this.#dialect!.cells(fromRaw(header)));
    if (names(cells) !== this.#names) return false;
    this.#sealed = this.#blocks();
    this.#state.header = detach(row);
    return true;
  }

  /** A `#Fields` directive names the columns of the rows below it, whatever came before. */
  #takesDirective(row: string): boolean {
    const directive = fieldsDirective(row);
    if (!directive) return false;
    this.#sealed = this.#blocks();
    this.#dialect = dialectOf(this.#settings.delimiter ?? directive.delimiter);
    this.#underDirective = true;
    Object.assign(this.#state, { header: detach(row), first: undefined, begun: true });
    return true;
  }

  #isComment(row: string): boolean {
    if (this.#underDirective) return row[0] === '#';
    return (this.#settings.columns ? !this.#state.begun : !this.#dialect) && isComment(row);
  }

  #takeRow(row: string): void {
    if (this.#isData(row)) this.#out.add(row, this.#wrapper);
  }

  /** False for a row that is skipped, or held until the header is known. */
  #isData(row: string): boolean {
    const state = this.#state;
    if (this.#takesDirective(row)) return false;
    // In a file with no header, the first row stands in for one. Its time shows that it is data too.
    if (row === state.header) return holdsTime(this.#dialectFor(row).cells(row));
    if (this.#isComment(row)) return false;
    // Nearly every row of data has a digit, which spares it the closer look.
    if (!DIGIT.test(row)) {
      const cells = this.#dialectFor(row).cells(fromRaw(row));
      if (!cells.some(Boolean) || this.#takesAsHeader(row, cells)) return false;
    }
    if (!this.#dialect) {
      state.first = [...(state.first ?? []), detach(row)];
      this.#settleHeader(state.first, false);
      return false;
    }
    const { columns } = this.#settings;
    if (!columns || state.begun) return true;
    state.begun = true;
    const names = (cells: string[]) => cells.join('\n').toLowerCase();
    if (names(this.#dialect.cells(fromRaw(row))) === names(columns)) state.header = detach(row);
    return row !== state.header;
  }

  #settleHeader(rows: string[], final: boolean): void {
    const index = findHeader(rows.map(fromRaw), this.#settings, final);
    if (index === undefined) return;
    this.#dialect = this.#dialectFor(rows[index]!);
    Object.assign(this.#state, { header: rows[index], first: undefined });
    for (const row of rows.slice(index)) this.#takeRow(row);
  }

  get #header(): string | undefined {
    return this.#settings.columns && !this.#underDirective
      ? undefined
      : this.#state.header && fromRaw(this.#state.header);
  }

  #blocks(): Block[] {
    const header = this.#header;
    return [...this.#sealed.splice(0), ...this.#out.take().map((block) => ({ ...block, header }))];
  }
}
