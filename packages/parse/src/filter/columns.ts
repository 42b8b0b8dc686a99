// Tests on a table's cells, by which a source leaves out the rows that no check can match.
import type { CellTest } from '@logbuddy/base';
import { type Check, type Clue, type Condition, cluesOf, mayBeArray, toNumber } from '@logbuddy/checks';
import { AROUND_LEVEL } from '../fields/colours.ts';
import type { RawOrigin } from '../fields/origins.ts';
import type { FieldTable } from '../fields/table.ts';
import { columnOf } from '../formats/rows.ts';
import { toRaw } from '../framing/block.ts';
import { cluesFor } from './fields.ts';
import { fitsRegexes, regexesFor } from './filter.ts';
import { inText, JOINS_ELEMENTS, type Needle, piecesOf, SHARE } from './needles.ts';

/** What a matching row's cell must be: one that holds a needle, one of some texts or levels, a number in a range, or present. */
interface CellClue extends Clue {
  column: string;
  needle?: Needle;
  /** Only a text cell can hold the needle: it never occurs in a number, a time or a boolean. */
  onlyText?: boolean;
  condition?: Condition;
}

/** All that the text of a number, a time or a boolean is made of. */
const SCALAR = /^(?:[-+.:\dTZe]*|[truefalsniy-]*)$/i;
/** The ends of a text that, in a row's JSON, could be part of an escape or lie between two cells. */
const OUTSIDE_CELL = /^(?:u?0{0,2}[01]?[\da-f]|[nrtu]|[:{]+)|[,}]+$/gi;
/** A shorter text is found inside too many others. */
const TELLING_LENGTH = 4;

/** Tests of which every row that matches one of the checks passes one; undefined where some check has none. */
export function compileCellTests(
  checks: readonly Check[],
  columns: readonly string[],
  fields: FieldTable,
): CellTest[] | undefined {
  const own = (origin: RawOrigin, condition: Condition) => ownClues(origin, condition, columns);
  const clues = cluesOf({ any: [...checks] }, (one) => cluesFor(one, fields, own));
  return (
    clues &&
    columns.flatMap((column) =>
      testsOf(
        column,
        clues.filter((clue) => clue.column === column),
      ),
    )
  );
}

function ownClues(origin: RawOrigin, condition: Condition, columns: readonly string[]): CellClue[] | undefined {
  if (origin.kind === 'error') return undefined;
  if (origin.kind === 'text') return inAnyCell(condition, columns);
  // A row is written as valid JSON, and has no trace joined to it.
  if (origin.kind === 'unparsed') return [];
  return origin.keys.flatMap((key) =>
    // Where names hold dots, or differ only in letter case, several columns may have the key.
    columns.flatMap((column): CellClue[] => {
      if (columnOf(key, [column]) === undefined) return [];
      const isWhole = key.length === column.length;
      const isShort = condition.kind === 'equals' && condition.texts.some(({ length }) => length < TELLING_LENGTH);
      const isJoined =
        !isWhole && 'texts' in condition && piecesOf(condition).some((text) => JOINS_ELEMENTS.test(text));
      const found = isJoined || (isWhole && isShort && !condition.ignoreCase) ? undefined : inCell(condition, column);
      if (found) return found;
      const isExact =
        isWhole && !('ignoreCase' in condition && (condition.ignoreCase || condition.kind === 'contains'));
      return [
        isExact ? { column, condition, share: SHARE[condition.kind as 'equals'] } : { column, share: SHARE.present },
      ];
    }),
  );
}

function inCell(condition: Condition, column: string): CellClue[] | undefined {
  const pieces = 'texts' in condition ? piecesOf(condition) : [];
  return inText(condition, false)?.map((needle, i) => {
    return { column, needle, onlyText: !SCALAR.test(pieces[i]!), share: needle.share };
  });
}

/** A text with no quote in it lies within one cell, or in a column's name. */
function inAnyCell(condition: Condition, columns: readonly string[]): CellClue[] | undefined {
  if (!('texts' in condition)) return undefined;
  const texts = piecesOf(condition).map((piece) => piece.replace(OUTSIDE_CELL, ''));
  const names = [...columns, 'null'].map((name) => JSON.stringify(name).toLowerCase());
  if (texts.some((text) => names.some((name) => name.includes(text.toLowerCase())))) return undefined;
  return columns.flatMap((column) => inCell({ ...condition, texts }, column)!);
}

/** However many rules there are, a column is searched once for each letter case, and tested once for all else. */
function testsOf(column: string, clues: CellClue[]): CellTest[] {
  const needles = clues.flatMap(({ needle }) => needle ?? []);
  const isAnyCell = clues.some(({ needle, condition }) => !needle && (condition?.kind ?? 'present') === 'present');
  if (isAnyCell || !fitsRegexes(needles)) {
    return [{ column, passes: () => true, passesNumber: () => true }];
  }
  const onlyText = clues.every((clue) => !clue.needle || clue.onlyText);
  const tests: CellTest[] = regexesFor(needles).map((pattern) => ({
    column,
    pattern,
    onlyText,
    passes: (text) => toRaw(text).search(pattern) >= 0,
  }));

  const conditions = clues.flatMap(({ condition }) => condition ?? []);
  const texts = new Set(conditions.flatMap((one) => (one.kind === 'equals' ? one.texts : [])));
  const levels = new Set(conditions.flatMap((one) => (one.kind === 'level' ? one.levels : [])));
  const ranges = conditions.filter((one) => one.kind === 'range');
  const isInRange = (value: number) => ranges.some(({ least, most }) => value >= least && value <= most);
  const passes = (text: string) =>
    texts.has(text) ||
    mayBeArray(text) ||
    (levels.size > 0 && levels.has(text.replace(AROUND_LEVEL, '').toUpperCase())) ||
    (ranges.length > 0 && isInRange(toNumber(text)));
  const passesNumber = texts.size + levels.size === 0 ? isInRange : undefined;
  return conditions.length > 0 ? [...tests, { column, passes, passesNumber }] : tests;
}
