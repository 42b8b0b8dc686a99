// The one description of where each field's value comes from. The getters, the raw-text filter, the skip patterns and a
// table's column tests are all built from it, so a filter never looks in raw text for a value that is not there.
import { isSpread, labelSetOf } from '@logbuddy/base';
import { fieldsOf, type LevelTable, levelTable } from '@logbuddy/checks';
import { lookupOrigin } from '../lookups/fields.ts';
import { pipelineOrigin } from '../pipelines/fields.ts';
import { keysOf, type Settings, typeOf } from '../settings.ts';
import { type Extractor, extractorsOf, groupsFor } from './extract.ts';
import { STACK_KEYS, shapeOfMessage } from './message-shape.ts';
import type { Computed, Origin } from './origins.ts';
import { repeatsIn } from './repeats.ts';
import { conversionOf } from './types.ts';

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
    requires: () => ({ field: 'plainText', contains: ['message repeated '] }),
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

  /** These fields, and all that their values are worked out from. */
  withInputs(fields: readonly string[]): string[] {
    const all = new Set(fields);
    for (const field of all) {
      const inputs = field === 'level' ? (this.settings.levelRules ?? []).flatMap(({ when }) => fieldsOf(when)) : [];
      for (const origin of this.originsOf(field)) {
        if (origin.kind === 'capture') inputs.push(origin.extractor.from);
        else if (origin.kind === 'computed') inputs.push(...origin.from, ...(origin.requiredFields ?? []));
      }
      for (const input of inputs) all.add(input);
    }
    return [...all];
  }

  /** The origin of a field that the config adds to records. No key of a record can stand in for such a field. */
  #addedOrigin(field: string): Origin | undefined {
    const { settings } = this;
    const derived = lookupOrigin(field, settings) ?? pipelineOrigin(field, settings.pipelines);
    if (derived) return derived;
    if (isSpread(field)) return { kind: 'computed', from: [field.slice(0, -2)], compute: (object) => object };
    const { labels, labelled } = settings;
    if (!labels || labelled) return undefined;
    if (field === '_labels') return { kind: 'constant', value: labelSetOf(Object.entries(labels)) };
    if (/^_metadata(?:$|\.)/.test(field)) return { kind: 'constant', value: undefined };
    if (!field.startsWith('_labels.')) return undefined;
    return {
      kind: 'constant',
      value: new Map(Object.entries(labels)).get(field.slice('_labels.'.length)) || undefined,
    };
  }

  #ownOrigins(field: string): Origin[] {
    const added = this.#addedOrigin(field);
    if (added) return [added];
    // A line that came with labels cannot claim others by keys of its own.
    if (this.settings.labelled && /^_labels\.|^_metadata\./.test(field))
      return [{ kind: 'constant', value: undefined }];
    if (this.settings.labelled && /^_labels$|^_metadata$/.test(field)) return [{ kind: 'source', keys: [field] }];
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
