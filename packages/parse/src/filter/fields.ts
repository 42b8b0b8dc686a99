import { type Clue, type Condition, cluesOf, type LevelTable, spellingsOf } from '@logbuddy/checks';
import { type Extractor, groupsFor } from '../fields/extract.ts';
import { conversionOf } from '../fields/types.ts';
import { isSourceField, keysOf, type Settings, typeOf } from '../settings.ts';
import { inKeys, inText, isSpelledPlainly, type Needle, type Syntax } from './needles.ts';

export interface FilterContext {
  settings: Settings;
  syntax: Syntax;
  levels: LevelTable;
  extractors: Extractor[];
}

/** Needles of which one is found in every record whose entry meets the condition; undefined where there are none. */
export function needlesFor(condition: Condition, context: FilterContext): Needle[] | undefined {
  // A record with no time of its own has the envelope's.
  if (condition.field === 'timestamp' && context.settings.envelope) return undefined;
  return cluesAt(asWritten(condition, context), context, (own) => ownNeedles(own, context));
}

/** The condition on the record's own value, before a time, a level or a declared type is normalised. */
export function asWritten(condition: Condition, context: FilterContext): Condition {
  const { field } = condition;
  if (condition.kind === 'level') {
    return { ...condition, levels: condition.levels.flatMap((level) => spellingsOf(level, context.levels)) };
  }
  if (field === 'level' && condition.kind === 'equals' && condition.texts.every(isSpelledPlainly)) {
    return asWritten({ field, kind: 'level', levels: condition.texts.map((text) => text.toUpperCase()) }, context);
  }
  const { respells } = conversionOf(typeOf(field, context.settings), context.settings);
  return respells || field === 'level' || field === 'timestamp' ? { field, kind: 'present' } : condition;
}

/** For a field as it is before `step` of `extract`: the record's own value, or a part of another field. */
export function cluesAt<T extends Clue>(
  condition: Condition,
  context: FilterContext,
  own: (condition: Condition) => T[] | undefined,
  step = Infinity,
): T[] | undefined {
  const extracted = groupsFor(condition.field, context.extractors, context.settings, step).map(({ extractor }) => {
    const { from: field, pattern } = extractor;
    // That field matches the pattern, and holds whatever text the group does.
    const holds = 'texts' in condition ? [{ field, contains: condition.texts, ignoreCase: condition.ignoreCase }] : [];
    return cluesOf({ all: [{ field, matches: pattern }, ...holds] }, (clue) =>
      cluesAt(clue, context, own, extractor.step),
    );
  });
  const lists = [own(condition), ...extracted];
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

function ownNeedles(condition: Condition, { settings, syntax }: FilterContext): Needle[] | undefined {
  const { field } = condition;
  if (field === 'parseError' || isSourceField(field, settings)) return undefined;
  if (field === 'plainText') return inText(condition, false);
  const inRecord = inKeys(keysOf(field, settings), condition, syntax);
  if (field !== 'message') return inRecord;
  // A record that does not parse is its own message.
  const unparsed = inText(condition, false);
  return inRecord && unparsed && [...inRecord, ...unparsed];
}
