// The one description of where each field's value comes from. The getters, the raw-text filter, the skip patterns and a
// table's column tests are all built from it, so a filter never looks in raw text for a value that is not there.
import { type Check, type LevelTable, levelTable } from '@logbuddy/checks';
import { keysOf, type Settings, typeOf } from '../settings.ts';
import { type Extractor, extractorsOf, groupsFor } from './extract.ts';
import { STACK_KEYS, shapeOfMessage } from './message-shape.ts';
import { repeatsIn } from './repeats.ts';
import { conversionOf } from './types.ts';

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
  compute(...values: (string | undefined)[]): string | undefined;
  /** Holds wherever there is a value. Without it, a check on the field makes every record a candidate. */
  requires?: Check;
}

export type Origin =
  | RawOrigin
  | Computed
  /** A group of one of the regexes of `extract`. */
  | { kind: 'capture'; extractor: Extractor; group: number }
  /** What the source or the envelope says of the record, under the first of these keys. */
  | { kind: 'source'; keys: string[] }
  /** A label that the record came with. */
  | { kind: 'label' };

/** A field that no config can name: a stack trace that a structured logger has put under a key of its own. */
const STACK = '\0stack';

/** The fields that are no key of a record. */
function builtInFields(): Map<string, Origin[]> {
  const shape: Computed = {
    kind: 'computed',
    from: ['message', STACK],
    compute: (message, stack) => (message === undefined ? undefined : shapeOfMessage(message, stack)),
  };
  const repeats: Computed = {
    kind: 'computed',
    from: ['plainText'],
    compute: (text) => repeatsIn(text!),
    requires: { field: 'plainText', contains: ['message repeated '] },
  };
  return new Map<string, Origin[]>([
    ['plainText', [{ kind: 'text' }]],
    ['parseError', [{ kind: 'error' }]],
    [STACK, [{ kind: 'keys', keys: STACK_KEYS }]],
    ['_shape', [shape]],
    ['_repeats', [repeats]],
  ]);
}

/** Says for each field of a format what its value depends on. */
export class FieldTable {
  readonly settings: Settings;
  readonly levels: LevelTable;
  readonly extractors: Extractor[];
  #builtIn = builtInFields();

  constructor(settings: Settings) {
    this.settings = settings;
    this.levels = levelTable(settings.levels);
    this.extractors = extractorsOf(settings);
  }

  /** Where a field may get its value, before `step` of `extract`. The first origin that has a value gives it. */
  originsOf(field: string, step?: number): Origin[] {
    const { settings } = this;
    const captures = groupsFor(field, this.extractors, settings, step).map(
      (group): Origin => ({ kind: 'capture', ...group }),
    );
    const label: Origin[] = settings.labelled?.includes(field) ? [{ kind: 'label' }] : [];
    return [...captures, ...label, ...(this.#builtIn.get(field) ?? this.#ownOrigins(field))];
  }

  /** Whether rules see another spelling than the origin's, as of a time, a level or a declared type. */
  isNormalised(field: string): boolean {
    const { respells } = conversionOf(typeOf(field, this.settings), this.settings);
    return respells || field === 'level' || field === 'timestamp';
  }

  #ownOrigins(field: string): Origin[] {
    const keys = keysOf(field, this.settings);
    const own: Origin = { kind: 'keys', keys };
    if (field === 'message') return [own, { kind: 'unparsed' }];
    // Such as `_file`.
    if (/^_[a-z]+$/.test(field)) return [{ kind: 'source', keys: [field] }, own];
    const { envelope } = this.settings;
    const isInEnvelope = typeof envelope === 'object' || (envelope !== undefined && field === 'timestamp');
    return isInEnvelope ? [own, { kind: 'source', keys }] : [own];
  }
}
