import { type Fields, firstPresent, type Parser, type Shape, type Wanted } from '../formats/format.ts';

/** The wanted values of a record, or the reason why it does not parse. */
export type Projection = (string | undefined)[] | string;

const MAX_SHAPES = 8;
/** A longer record would make a regex that takes longer to compile than it saves. */
const MAX_LEARNED_LENGTH = 8192;

export function project(fields: Fields, wanted: Wanted): (string | undefined)[] {
  const get = (key: string) => fields.get(key);
  return wanted.map((keys) => firstPresent(keys, get));
}

/** Reads wanted values through the shapes of recent records, and through the general parser where none fits. */
export class Projector {
  #format: Parser;
  #wanted: Wanted;
  #shapes: Shape[] = [];
  #misses = 0;
  /** Learning costs as much as hundreds of records. It waits longer each time, so logs with no shape pay little. */
  #patience = 16;

  constructor(format: Parser, wanted: Wanted) {
    this.#format = format;
    this.#wanted = wanted;
  }

  read(text: string): Projection {
    const shapes = this.#shapes;
    for (let i = 0; i < shapes.length; i++) {
      const shape = shapes[i]!;
      const match = shape.regex.exec(text);
      if (!match) continue;
      if (i > 0) [shapes[i - 1], shapes[i]] = [shape, shapes[i - 1]!];
      const { groups, paired, decode } = shape;
      const values = new Array(groups.length);
      for (let j = 0; j < groups.length; j++) {
        const group = groups[j]!;
        if (group === 0) values[j] = undefined;
        else values[j] = paired ? (match[group] ?? decode(match[group + 1]!)) : decode(match[group]!);
      }
      return values;
    }
    const fields = this.#format.parse(text);
    if (typeof fields === 'string') return fields;
    if (++this.#misses >= this.#patience && text.length <= MAX_LEARNED_LENGTH) this.#learn(text);
    return project(fields, this.#wanted);
  }

  #learn(text: string): void {
    this.#misses = 0;
    this.#patience = Math.min(2 * this.#patience, 100_000);
    const shape = this.#format.learn?.(text, this.#wanted);
    if (shape) this.#shapes.splice(MAX_SHAPES - 1, 1, shape);
  }
}
