// The places from which a field can get its value.
import type { Check, Condition } from '@logbuddy/checks';
import type { Extractor } from './extract.ts';

/** A place that a record's raw text shows. */
export type RawOrigin =
  /** The first of these keys that the record has. */
  | { kind: 'keys'; keys: string[] }
  /** The record's whole text. */
  | { kind: 'text' }
  /** Text that the format has not parsed: all of a record that fails, or a stack trace that is joined to one. */
  | { kind: 'unparsed' }
  /** The reason why the record does not parse. */
  | { kind: 'error' };

/** A value that is worked out from other fields, as rules see them. */
export interface Computed {
  kind: 'computed';
  from: string[];
  /** With one input, it is called only where that is present. */
  compute(...values: (string | undefined)[]): string | undefined;
  /** With one input: `compute` for many records at once, where that costs less. An absent input gives no value. */
  computeAll?(values: (string | undefined)[]): (string | undefined)[];
  /** Holds wherever the value meets the condition. Without it, a check on the field makes every record a candidate. */
  requires?(condition: Condition): Check | undefined;
  /** The fields that `requires` may name beside `from`. */
  requiredFields?: string[];
}

export type Origin =
  | RawOrigin
  | Computed
  /** The same for every record. */
  | { kind: 'constant'; value: string | undefined }
  /** A group of one of the regexes of `extract`. */
  | { kind: 'capture'; extractor: Extractor; group: number }
  /** What the source or the envelope says of the record, under the first of these keys. */
  | { kind: 'source'; keys: string[] }
  /** A label that the record came with. */
  | { kind: 'label' };
