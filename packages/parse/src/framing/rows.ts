import { Projector } from '../fields/projector.ts';
import { rowFormat } from '../formats/rows.ts';
import { Batch } from './batch.ts';
import { type Block, isBlank, toRaw } from './block.ts';

/** Takes the column `value` out of rows, for the formats that parse text. */
export class ValueColumn {
  readonly layout: string;
  #projector: Projector | undefined;
  #out: Batch;
  #keepBlank: boolean;

  /** `layout` is the rows' column names, as JSON. */
  constructor(layout: string, limit: number, keepBlank: boolean) {
    const columns: string[] = JSON.parse(layout);
    this.layout = layout;
    if (columns.some((name) => name.toLowerCase() === 'value')) {
      this.#projector = new Projector(rowFormat(columns), [['value']]);
    }
    this.#out = new Batch(limit);
    this.#keepBlank = keepBlank;
  }

  push({ bytes, text, starts, ends, error }: Block): Block[] {
    for (let i = 0; i < starts.length; i++) {
      const found =
        error ??
        this.#projector?.read(bytes.toString('utf8', starts[i], ends[i])) ??
        'no column is named value (set logType to TABLE)';
      if (typeof found === 'string') {
        this.#out.add(text.slice(starts[i], ends[i]), undefined, { error: found });
        continue;
      }
      const value = toRaw(found[0] ?? '').replace(/\r?\n$/, '');
      if (this.#keepBlank || !isBlank(value)) this.#out.add(value);
    }
    return this.#out.take();
  }
}
