import type { Json } from '@logbuddy/base';
import { kindOf, type LogFormat } from '../log-format.ts';
import type { Block, Stage } from './block.ts';
import { LineSplitter, type LineState } from './lines.ts';

/** What each step holds. A step's state goes by its name, so a change of `logFormat` never hands it another's. */
export type FramerState = { lines?: LineState; [stage: string]: Json | undefined };

/** Turns one part's bytes into records: lines first, then each stage that the format needs. */
export class Framer {
  #lines: LineSplitter;
  #stages: [name: string, stage: Stage][] = [];

  constructor(format: LogFormat, saved: FramerState = {}) {
    const own = kindOf(format).stage?.(format, saved[format.logType]);
    if (own) this.#stages.push([format.logType, own]);
    this.#lines = new LineSplitter(format.maxRecordBytes, this.#stages.length > 0, saved.lines);
  }

  *push(chunk: Buffer): Generator<Block> {
    for (const lines of this.#lines.push(chunk)) {
      yield* this.#stages.reduce((blocks, [, stage]) => blocks.flatMap((block) => stage.push(block)), [lines]);
    }
  }

  /** Gives up everything that is held. */
  flush(): Block[] {
    return this.#stages.reduce(
      (blocks, [, stage]) => [...blocks.flatMap((block) => stage.push(block)), ...stage.flush()],
      this.#lines.flush(),
    );
  }

  /** How long the part must be quiet before `flush`; undefined where nothing is held. */
  flushAfter(partialLineMillis: number): number | undefined {
    return this.#lines.holding || this.#stages.some(([, stage]) => stage.holding) ? partialLineMillis : undefined;
  }

  save(): FramerState {
    return {
      lines: this.#lines.save(),
      ...Object.fromEntries(this.#stages.map(([name, stage]) => [name, stage.save()])),
    };
  }
}
