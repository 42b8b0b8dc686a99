import { type Json, UserError } from '@logbuddy/base';
import type { Regex } from '@logbuddy/checks';
import { kindOf, type LogFormat } from '../log-format.ts';
import type { Block, Stage } from './block.ts';
import { encodingOf, markProblem, Transcoder } from './encoding.ts';
import { EnvelopeStage } from './envelope.ts';
import { LineSplitter, type LineState } from './lines.ts';
import { MultilineStage } from './multiline.ts';

/** What each step holds. A step's state goes by its name, so a change of `logFormat` never hands it another's. */
export type FramerState = { empty?: true; bytes?: string; lines?: LineState; [stage: string]: Json | undefined };

/** Turns one part's bytes into records: lines first, then each stage that the format needs. */
export class Framer {
  #encoding: string;
  /** The part has given no bytes yet. */
  #empty: boolean;
  #transcoder: Transcoder | undefined;
  #lines: LineSplitter;
  #stages: [name: string, stage: Stage][] = [];

  /** `entryStart` is the format's `logEntryStartRegex`, compiled once for all parts. */
  constructor(format: LogFormat, entryStart: Regex | undefined, saved: FramerState = { empty: true }) {
    const { encoding = 'utf-8', envelope, maxRecordBytes: limit, flushMillis = 1000 } = format;
    const kind = kindOf(format);
    this.#encoding = encoding;
    this.#empty = saved.empty === true;
    if (envelope) {
      const keepBlank = entryStart !== undefined || kind.stage !== undefined;
      this.#stages.push([envelope, new EnvelopeStage(envelope, limit, keepBlank, saved[envelope])]);
    }
    if (entryStart)
      this.#stages.push(['multiline', new MultilineStage(entryStart, limit, flushMillis, saved.multiline)]);
    if (kind.stage) this.#stages.push([format.logType, kind.stage(format, saved[format.logType])]);

    // The limit is on what an envelope holds, and its escapes take up to six bytes for one.
    const lineLimit = envelope ? 6 * limit + 4096 : limit;
    const options = { keepBlank: this.#stages.length > 0, loneCr: kind.stage !== undefined };
    this.#lines = new LineSplitter(lineLimit, options, saved.lines);
    if (encoding !== 'utf-8' && encodingOf(encoding) !== 'utf-8') {
      this.#transcoder = new Transcoder(encoding, lineLimit, saved.bytes);
    }
  }

  /** Throws where a file starts with the mark of another encoding: to read on would lose every line of it. */
  *push(chunk: Buffer, file?: string): Generator<Block> {
    if (this.#empty && chunk.length > 0) {
      const problem = file !== undefined && markProblem(chunk, this.#encoding);
      if (problem) throw new UserError(`${file} ${problem}`, 1);
      this.#empty = false;
    }
    for (const lines of this.#lines.push(this.#transcoder?.push(chunk) ?? chunk)) {
      yield* this.#stages.reduce((blocks, [, stage]) => blocks.flatMap((block) => stage.push(block)), [lines]);
    }
  }

  /** Gives up everything that is held. */
  flush(): Block[] {
    const decoded = this.#transcoder ? [...this.#lines.push(this.#transcoder.flush())] : [];
    return this.#stages.reduce(
      (blocks, [, stage]) => [...blocks.flatMap((block) => stage.push(block)), ...stage.flush()],
      [...decoded, ...this.#lines.flush()],
    );
  }

  /** How long the part must be quiet before `flush`; undefined where nothing is held. The most patient step decides. */
  flushAfter(partialLineMillis: number): number | undefined {
    let longest = this.#lines.holding || this.#transcoder?.holding ? partialLineMillis : undefined;
    for (const [, stage] of this.#stages) {
      const wait = stage.flushAfter(partialLineMillis);
      if (wait !== undefined) longest = Math.max(longest ?? 0, wait);
    }
    return longest;
  }

  save(): FramerState {
    return {
      empty: this.#empty || undefined,
      bytes: this.#transcoder?.save(),
      lines: this.#lines.save(),
      ...Object.fromEntries(this.#stages.map(([name, stage]) => [name, stage.save()])),
    };
  }
}
