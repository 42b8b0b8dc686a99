// Generates the functions that take a record's wanted values out of a shape's captures.
import type { Captures } from '@logbuddy/checks';
import type { Shape } from '../formats/format.ts';

export type Values = (string | undefined)[];

/** Slots that stand for no wanted value: nothing, and the record's whole text. */
export const ABSENT = -1;
export const TEXT = -2;

/** One of the wanted values, by its slot. `convert` gets it where it is present. */
export interface Choice {
  slot: number;
  convert?(text: string): string | undefined;
  /** Does what `convert` does, for the values of many records at once and at less cost. */
  convertAll?(texts: Values): Values;
}

/** Takes values out of what a shape has captured in `text`. It may fill `spare`, an earlier result of its own. */
export type Picker<T> = (captures: Captures, text: string, spare?: T) => T;

/** A loop over the choices would cost as much as the shape's regex, so a picker is generated code. No log text goes into it. */
function compile<T>(shape: Shape, choices: Choice[], bodyOf: (terms: string[]) => string): Picker<T> {
  const terms = choices.map(({ slot, convert }, i) => {
    const group = shape.groups[slot];
    if (slot !== TEXT && !group) return 'undefined';
    const decoded = `${shape.decode ? 'decode' : ''}(m[${shape.paired ? group! + 1 : group}])`;
    const captured = shape.paired ? `(m[${group}] ?? ${decoded})` : decoded;
    const value = slot === TEXT ? 'text' : captured;
    return convert ? `((v = ${value}) === undefined ? v : converts[${i}](v))` : value;
  });
  const converts = choices.map(({ convert }) => convert);
  return new Function('decode', 'converts', `return (m, text, spare) => { let v; ${bodyOf(terms)} }`)(
    shape.decode,
    converts,
  );
}

export function pickOne(shape: Shape, choice: Choice): Picker<string | undefined> {
  return compile(shape, [choice], ([term]) => `return ${term};`);
}

export function pickAll(shape: Shape, choices: Choice[]): Picker<Values> {
  return compile(shape, choices, (terms) => {
    const stores = terms.map((term, i) => (term === 'undefined' ? '' : `spare[${i}] = ${term};`));
    return `if (spare === undefined) return [${terms}]; ${stores.join('')} return spare;`;
  });
}
