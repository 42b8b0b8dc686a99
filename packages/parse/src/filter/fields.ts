// Follows a condition on a field back, through the table of fields, to the places that raw text shows.
import { type Check, type Clue, type Condition, cluesOf, spellingsOf } from '@logbuddy/checks';
import { inlineLevelRules } from '../fields/level-rules.ts';
import type { Origin, RawOrigin } from '../fields/origins.ts';
import type { FieldTable } from '../fields/table.ts';
import { mayMeet } from '../lookups/fields.ts';
import { inKeys, inText, isSpelledPlainly, type Needle, type Syntax } from './needles.ts';

export interface FilterContext {
  fields: FieldTable;
  syntax: Syntax;
  /** Takes each condition on a label, which the caller then tests itself. Without it, such a condition has no clues. */
  onLabel?(condition: Condition): void;
}

/** Clues of which one is found wherever a value from this origin meets the condition; undefined where there are none. */
type CluesIn<T> = (origin: RawOrigin, condition: Condition) => T[] | undefined;

const allOf = <T>(lists: (T[] | undefined)[]) => (lists.every((list) => list !== undefined) ? lists.flat() : undefined);

/** Needles of which one is found in every record whose entry meets the condition; undefined where there are none. */
export function needlesFor(condition: Condition, { fields, syntax, onLabel }: FilterContext): Needle[] | undefined {
  return cluesFor(condition, fields, (origin, written) => needlesIn(origin, written, syntax), onLabel);
}

export function needlesIn(origin: RawOrigin, condition: Condition, syntax: Syntax): Needle[] | undefined {
  if (origin.kind === 'error') return undefined;
  if (origin.kind !== 'keys') return inText(condition, false, origin.kind === 'text');
  return allOf([syntax, ...(syntax.others ?? [])].map((each) => inKeys(origin.keys, condition, each)));
}

/** Clues of which one is found in every record whose entry meets the condition; undefined where there are none. */
export function cluesFor<T extends Clue>(
  condition: Condition,
  fields: FieldTable,
  cluesIn: CluesIn<T>,
  onLabel?: FilterContext['onLabel'],
): T[] | undefined {
  function ofField(written: Condition, step?: number): T[] | undefined {
    return allOf(fields.originsOf(written.field, step).map((origin) => ofOrigin(origin, written)));
  }

  function ofOrigin(origin: Origin, written: Condition): T[] | undefined {
    switch (origin.kind) {
      case 'source':
        return undefined;
      case 'label':
        onLabel?.(written);
        return onLabel && [];
      case 'constant':
        return mayMeet(origin.value, written) ? undefined : [];
      case 'computed': {
        const required = origin.requires?.(written);
        const check = required && inlineLevelRules(required, fields.settings.levelRules);
        return check && cluesOf(check, (each) => cluesFor(each, fields, cluesIn, onLabel));
      }
      case 'capture': {
        const { from: field, pattern, step } = origin.extractor;
        // The field that the regex reads matches it, and holds whatever text the group does.
        const all: Check[] = [{ field, matches: pattern }];
        if ('texts' in written) all.push({ field, contains: written.texts, ignoreCase: written.ignoreCase });
        return cluesOf({ all }, (required) => ofField(required, step));
      }
      default:
        return cluesIn(origin, written);
    }
  }

  return ofField(asWritten(condition, fields));
}

/** The condition on the origin's own value, before a time, a level or a declared type is normalised. */
function asWritten(condition: Condition, fields: FieldTable): Condition {
  const { field } = condition;
  if (condition.kind === 'level') {
    return { ...condition, levels: condition.levels.flatMap((level) => spellingsOf(level, fields.levels)) };
  }
  if (field === 'level' && condition.kind === 'equals' && condition.texts.every(isSpelledPlainly)) {
    return asWritten({ field, kind: 'level', levels: condition.texts.map((text) => text.toUpperCase()) }, fields);
  }
  return fields.isNormalised(field) ? { field, kind: 'present' } : condition;
}
