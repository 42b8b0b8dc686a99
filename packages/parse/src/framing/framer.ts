// Framing: from the bytes of one part to blocks of records.
import type { Json } from '@logbuddy/base';
import type { Regex } from '@logbuddy/checks';
import type { LogFormat } from '../log-format.ts';
import type { Block, Skim, SourceFields } from './block.ts';
import { encodingOf, startProblem, Transcoder, WrongEncoding } from './encoding.ts';
import { LineSplitter, type LineState } from './lines.ts';
import { type Records, runsOf, sameStream, splitRecords, transcodeRecords } from './records.ts';
import { ValueColumn } from './rows.ts';
import { forMessages, type NamedStage, stagesOf, through } from './stages.ts';

/** What a source knows of a chunk's layout. With none of these set, the bytes are any stretch of a stream of lines. */
export interface Form {
  records?: Records;
  columns?: readonly string[];
  entries?: boolean;
}

/** Bounds what only holds records: a row whose `value` is the record, or a message that is split. */
const MAX_ROW_BYTES = 128 << 20;

/** What each step holds. A step's state goes by its name, so a change of `logFormat` never hands it another's. */
export type FramerState = { empty?: true; bytes?: string; lines?: LineState; [stage: string]: Json | undefined };

/** What all of a source's parts share: the format's `logEntryStartRegex`, and a shortcut for lines that are records. */
interface Compiled {
  entryStart?: Regex;
  skim?: Skim;
}

/** Turns one part's bytes into records: lines first, then each stage that the format needs. */
export class Framer {
  #format: LogFormat;
  #encoding: string;
  /** The part has given no bytes yet. */
  #empty: boolean;
  /** The `encoding` setting under which the part's bytes were last checked. The config may have changed since. */
  #fits: string | undefined;
  #transcoder: Transcoder | undefined;
  #lines: LineSplitter;
  #stages: NamedStage[];
  /** The stages for a source whose records have given bounds, such as a broker's messages. */
  #messageStages: NamedStage[];
  /** The source's fields of the records that the stages hold. */
  #fields: SourceFields | undefined;
  #values: ValueColumn | undefined;

  constructor(format: LogFormat, { entryStart, skim }: Compiled = {}, saved: FramerState = { empty: true }) {
    const { encoding = 'utf-8', envelope, maxRecordBytes: limit } = format;
    this.#format = format;
    this.#fields = saved.fields as SourceFields | undefined;
    this.#encoding = encoding;
    this.#empty = saved.empty === true;
    this.#fits = saved.fits as string | undefined;
    this.#stages = stagesOf(format, entryStart, saved);
    this.#messageStages = forMessages(this.#stages, format);

    // The limit is on what an envelope holds, and its escapes take up to six bytes for one.
    const lineLimit = envelope ? 6 * limit + 4096 : limit;
    const names = this.#stages.map(([name]) => name);
    // These two stages look only at lines that no skip pattern fits.
    const canSkim = format.split === undefined && names.every((name) => name === 'objects' || name === 'traces');
    const options = {
      keepBlank: this.#messageStages.length > 0,
      loneCr: format.logType === 'TABLE',
      skim: canSkim ? skim : undefined,
      inPieces: names[0] === 'objects',
    };
    this.#lines = new LineSplitter(lineLimit, options, this.#empty ? { first: true } : saved.lines);
    if (encoding !== 'utf-8' && encodingOf(encoding) !== 'utf-8') {
      this.#transcoder = new Transcoder(encoding, lineLimit, saved.bytes);
    }
  }

  /** Throws `WrongEncoding` at a file's first chunk under an encoding, having taken nothing of it. */
  *push(chunk: Buffer, file?: string, form: Form = {}): Generator<Block> {
    if (form.columns || form.entries) return yield* this.#pushObjects(chunk, form);
    if (form.records) return yield* this.#pushRecords(chunk, form.records);
    if ((this.#empty || this.#fits !== this.#format.encoding) && chunk.length > 0) {
      const problem = file !== undefined && startProblem(chunk, this.#encoding);
      if (problem) throw new WrongEncoding(`${file} ${problem}`, 1);
      this.#empty = false;
      this.#fits = this.#format.encoding;
    }
    for (const bytes of this.#transcoder?.push(chunk) ?? [chunk]) {
      for (const lines of this.#lines.push(bytes)) yield* this.#staged(lines, this.#stages);
    }
  }

  /** Gives up everything that is held. */
  flush(): Block[] {
    const decoded = this.#transcoder ? [...this.#lines.push(this.#transcoder.flush())] : [];
    return this.#withFields(
      this.#stages.reduce(
        (blocks, [, stage]) => [...through(stage, blocks), ...stage.flush()],
        [...decoded, ...this.#lines.flush()],
      ),
    );
  }

  /** How long the part must be quiet before `flush`; undefined where nothing is held. The longest wait of any step applies. */
  flushAfter(partialLineMillis: number): number | undefined {
    const { halfLine } = this.#lines;
    let longest = halfLine || this.#transcoder?.holding ? partialLineMillis : undefined;
    for (const [, stage] of this.#stages) {
      const wait = stage.flushAfter(partialLineMillis, stage === this.#stages[0]![1] ? halfLine : undefined);
      if (wait !== undefined) longest = Math.max(longest ?? 0, wait);
    }
    return longest;
  }

  save(): FramerState {
    const state: FramerState = {
      empty: this.#empty || undefined,
      fits: this.#fits,
      bytes: this.#transcoder?.save(),
      lines: this.#lines.save(),
      fields: this.#fields,
    };
    for (const [name, stage] of this.#stages) {
      const held = stage.save();
      if (held !== undefined) state[name] = held;
    }
    return state;
  }

  *#pushRecords(chunk: Buffer, given: Records): Generator<Block> {
    const transcoder = this.#transcoder;
    const [bytes, records] = transcoder
      ? transcodeRecords(chunk, given, (one) => transcoder.whole(one))
      : [chunk, given];
    const staged = this.#messageStages.length > 0;
    for (const block of splitRecords(
      bytes,
      records,
      this.#format.split === undefined ? this.#lines.limit : MAX_ROW_BYTES,
      staged,
    )) {
      if (!staged) yield block;
      // What two senders wrote is never joined into one record.
      for (const [run, fields] of staged ? runsOf(block) : []) {
        if (!sameStream(fields, this.#fields)) yield* this.flush();
        yield* this.#stagedRun(run, fields);
      }
    }
  }

  /** A record that is joined from several keeps the source's fields of its first, such as that line's `_time`. */
  #stagedRun(run: Block, fields: SourceFields | undefined): Block[] {
    const ofHeld = this.flushAfter(0) === undefined ? fields : this.#fields;
    this.#fields = fields;
    const blocks = this.#staged(run);
    if (blocks.length === 0) this.#fields = ofHeld;
    else if (ofHeld !== fields) blocks[0] = { ...blocks[0]!, fieldsOf: (index) => (index === 0 ? ofHeld : fields) };
    return blocks;
  }

  *#pushObjects(chunk: Buffer, { columns, records }: Form): Generator<Block> {
    const layout = columns ? JSON.stringify(columns) : 'entries';
    const whole = !columns || this.#format.logType === 'TABLE';
    const limit = whole ? this.#format.maxRecordBytes : MAX_ROW_BYTES;
    const blocks = records
      ? splitRecords(chunk, records, limit, false)
      : new LineSplitter(limit, { keepBlank: false, loneCr: false }).push(chunk);
    if (!whole && this.#values?.layout !== layout) {
      this.#values = new ValueColumn(layout, this.#lines.limit, this.#messageStages.length > 0);
    }
    for (const block of blocks) {
      if (whole) yield { ...block, layout };
      else for (const values of this.#values!.push(block)) yield* this.#staged(values);
    }
  }

  #staged(lines: Block, stages = this.#messageStages): Block[] {
    return this.#withFields(stages.reduce((blocks, [, stage]) => through(stage, blocks), [lines]));
  }

  #withFields(blocks: Block[]): Block[] {
    const fields = this.#fields;
    return fields ? blocks.map((block) => ({ ...block, fieldsOf: () => fields })) : blocks;
  }
}
