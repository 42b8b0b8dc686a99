import { append } from '@logbuddy/base';
import type { Difference, Entry } from '@logbuddy/checks';
import {
  type Fields,
  firstPresent,
  type Parser,
  type RecordBytes,
  type Shape,
  type Wanted,
} from '../formats/format.ts';
import { lastStepOf } from '../formats/json-values.ts';
import { ABSENT, type Choice, type Picker, pickAll, pickOne, type Values } from './pick.ts';

/** The wanted values of a record, or the reason why it does not parse. */
export type Projection = Values | string;

/** Which of the wanted values is an entry's time, and which is each of its fields. */
export interface FastPathPlan {
  time: Choice;
  fields: Choice[];
}

/** A learned shape, with functions that take three things from its captures: the wanted values, the time, and an entry's fields. */
interface LearnedShape {
  pattern: Shape['pattern'];
  isLastResort: boolean;
  wanted: Picker<Values>;
  time: Picker<string | undefined>;
  values: Picker<Values>;
  /** The values of an entry that was not wanted, to be filled again. */
  spare: Values | undefined;
}

export const MAX_SHAPES = 8;
/** How many records must fit no shape before the first is learned, and at most before any later one. */
export const [FIRST_MISSES, MOST_MISSES] = [16, 100_000];
/** A longer record would make a regex that takes longer to compile than it saves. */
export const MAX_LEARNED_LENGTH = 8192;
const LENGTH_SHIFT = 4;

export function project(fields: Fields, wanted: Wanted): Values {
  const get = (key: string) => fields.get(key);
  return wanted.map((keys) => firstPresent(keys, get));
}

/** With more keys than this, most are absent from any one record. */
const MANY_KEYS = 32;

/** Makes a `project` that tries only the keys which the record may have. */
function sparseProjection(wanted: Wanted): (fields: Fields) => Values {
  if (wanted.flat().length <= MANY_KEYS) return (fields) => project(fields, wanted);
  const slotsByStep = new Map<string, number[]>();
  wanted.forEach((keys, slot) => {
    for (const step of new Set(keys.map(lastStepOf))) append(slotsByStep, step, slot);
  });
  return (fields) => {
    if (!fields.lastSteps) return project(fields, wanted);
    const get = (key: string) => fields.get(key);
    const values: Values = wanted.map(() => undefined);
    for (const step of fields.lastSteps()) {
      for (const slot of slotsByStep.get(step) ?? []) values[slot] ??= firstPresent(wanted[slot]!, get);
    }
    return values;
  };
}

/** Reads wanted values through the shapes of recent records, and through the general parser where none fits. */
export class Projector {
  #format: Parser;
  #wanted: Wanted;
  #project: (fields: Fields) => Values;
  #fastPath: FastPathPlan;
  /** The fields whose conversion is left to `finishFast`. */
  #batched: [field: number, convertAll: (texts: Values) => Values][];
  #shapes: LearnedShape[] = [];
  /** The shape that `#match` found last. */
  #shape!: LearnedShape;
  /** By rounded length, the shape of the last such record. Kinds of record may start alike, so a wrong shape fails late. */
  #lastOfLength = new Array<LearnedShape | undefined>((MAX_LEARNED_LENGTH >> LENGTH_SHIFT) + 1).fill(undefined);
  #misses = 0;
  /**
   * How many records must fit no shape before one is learned. Learning costs as much as parsing hundreds, so this doubles
   * each time, and a log with no steady layout pays little.
   */
  #missesToLearn = FIRST_MISSES;

  constructor(format: Parser, wanted: Wanted, fastPath: FastPathPlan = { time: { slot: ABSENT }, fields: [] }) {
    this.#format = format;
    this.#wanted = wanted;
    this.#project = sparseProjection(wanted);
    const { time, fields } = fastPath;
    this.#fastPath = { time, fields: fields.map((choice) => (choice.convertAll ? { slot: choice.slot } : choice)) };
    this.#batched = fields.flatMap(({ convertAll }, field) => (convertAll ? [[field, convertAll]] : []));
  }

  read(text: string, bytes?: RecordBytes): Projection {
    const captures = this.#match(text, bytes);
    if (captures) return this.#shape.wanted(captures, text);
    const fields = this.#format.parse(text);
    if (typeof fields === 'string') return fields;
    if (++this.#misses >= this.#missesToLearn && text.length <= MAX_LEARNED_LENGTH) this.#learn(text);
    return this.#project(fields);
  }

  /**
   * Gives `entry` its values, for `finishFast` to complete, and returns its time as written. Undefined where the record
   * fits no shape or has none.
   */
  readFast(text: string, entry: Entry, bytes: RecordBytes): string | undefined {
    const captures = this.#match(text, bytes);
    if (captures === null) return undefined;
    const shape = this.#shape;
    entry.values = shape.values(captures, text, shape.spare);
    shape.spare = undefined;
    return shape.time(captures, text);
  }

  /** Takes back the entry that was read last. A large plan has hundreds of fields, of which a record has few. */
  recycle(entry: Entry): void {
    this.#shape.spare = entry.values;
  }

  /** Whether entries lack some values until `finishFast`. */
  get isBatched(): boolean {
    return this.#batched.length > 0;
  }

  /** Of the record that was read last, until the next is. */
  get difference(): Difference | undefined {
    return this.#shape.pattern.difference;
  }

  /** Makes the batched conversions, for the entries from index `from` on. */
  finishFast(entries: readonly Entry[], from: number): void {
    // They would keep the block in memory.
    for (const shape of this.#shapes) shape.spare = undefined;
    for (const [field, convertAll] of this.#batched) {
      const texts: Values = new Array(entries.length - from);
      for (let i = 0; i < texts.length; i++) texts[i] = entries[from + i]!.values[field];
      const converted = convertAll(texts);
      for (let i = 0; i < texts.length; i++) entries[from + i]!.values[field] = converted[i];
    }
  }

  #match(text: string, bytes?: RecordBytes) {
    const shapes = this.#shapes;
    const size = Math.min(text.length, MAX_LEARNED_LENGTH) >> LENGTH_SHIFT;
    const likely = this.#lastOfLength[size];
    if (likely !== undefined) {
      const captures = likely.pattern.exec(text, bytes);
      this.#shape = likely;
      if (captures !== null) return captures;
    }
    for (let i = 0; i < shapes.length; i++) {
      const shape = shapes[i]!;
      if (shape === likely) continue;
      const captures = shape.pattern.exec(text, bytes);
      if (captures === null) continue;
      if (i > 0 && !shape.isLastResort) {
        shapes[i] = shapes[i - 1]!;
        shapes[i - 1] = shape;
      }
      if (!shape.isLastResort) this.#lastOfLength[size] = shape;
      this.#shape = shape;
      return captures;
    }
    return null;
  }

  #learn(text: string): void {
    this.#misses = 0;
    this.#missesToLearn = Math.min(2 * this.#missesToLearn, MOST_MISSES);
    const shape = this.#format.learn?.(text, this.#wanted);
    if (!shape) return;
    this.#lastOfLength.fill(undefined);
    this.#shapes.splice(MAX_SHAPES - 1, 1, {
      pattern: shape.pattern,
      isLastResort: shape.isLastResort ?? false,
      wanted: pickAll(
        shape,
        this.#wanted.map((_, slot) => ({ slot })),
      ),
      time: pickOne(shape, this.#fastPath.time),
      values: pickAll(shape, this.#fastPath.fields),
      spare: undefined,
    });
  }
}
