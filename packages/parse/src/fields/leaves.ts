import type { Fields, Parser, Shape } from '../formats/format.ts';
import { type Picker, pickAll, type Values } from './pick.ts';
import { FIRST_MISSES, MAX_LEARNED_LENGTH, MAX_SHAPES, MOST_MISSES } from './projector.ts';

/** A shape that captures every leaf of the records that fit it. */
interface WholeShape {
  pattern: Shape['pattern'];
  names: string[];
  pick: Picker<Values>;
}

/**
 * The same parser, for callers that want all of a record's `leaves`. It learns shapes as `Projector` does, and a record
 * that fits one is parsed in full only if a value is asked for by its key.
 */
export function withLeavesByShape(format: Parser): Parser {
  const shapes: WholeShape[] = [];
  let [misses, missesToLearn] = [0, FIRST_MISSES];

  function learn(text: string, fields: Fields): void {
    [misses, missesToLearn] = [0, Math.min(2 * missesToLearn, MOST_MISSES)];
    const names = fields.leaves().map(([name]) => name);
    const shape = format.learn?.(
      text,
      names.map((name) => [name]),
    );
    // Only a shape that is made of the record's own tokens fixes which keys there are.
    if (!shape?.tokens) return;
    shapes.splice(MAX_SHAPES - 1, 1, {
      pattern: shape.pattern,
      names,
      pick: pickAll(
        shape,
        names.map((_, slot) => ({ slot })),
      ),
    });
  }

  return {
    clockAlone: format.clockAlone,
    parse(text) {
      for (const { pattern, names, pick } of shapes) {
        const captures = pattern.exec(text);
        if (!captures) continue;
        return {
          get: (key) => (format.parse(text) as Fields).get(key),
          leaves: () => pick(captures, text).map((value, slot) => [names[slot]!, value!]),
        };
      }
      const fields = format.parse(text);
      if (typeof fields !== 'string' && ++misses >= missesToLearn && text.length <= MAX_LEARNED_LENGTH)
        learn(text, fields);
      return fields;
    },
  };
}
