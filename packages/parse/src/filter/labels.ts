// Filters lines whose labels may meet a check, as a `level` label of a Loki stream does. Raw text does not show labels.
import type { Check, Condition } from '@logbuddy/checks';
import { labelReader } from '../fields/labels.ts';
import type { Format } from '../formats/format.ts';
import { mayMeet } from '../lookups/fields.ts';
import type { FilterContext } from './fields.ts';
import { compileFilter, type Filter, mergeRising } from './filter.ts';

/** A record is a candidate if its text may match, or if one of its labels may meet a condition of the checks. */
export function compileLabelFilter(
  checks: readonly Check[],
  format: Format,
  context: FilterContext,
): Filter | undefined {
  const conditions = new Map<string, Condition>();
  const onLabel = (condition: Condition) => conditions.set(JSON.stringify(condition), condition);
  const byText = compileFilter(checks, format, { ...context, onLabel });
  // Each line has a time of its own, and the test below is made only once for each set of labels.
  if (!byText || [...conditions.values()].some(({ field }) => field === 'timestamp')) return undefined;
  const tests = [...conditions.values()].map((condition) => ({
    condition,
    read: labelReader(condition.field, context.fields.settings),
  }));
  return {
    candidates(block) {
      const { fieldsOf, starts } = block;
      const found = fieldsOf && byText.candidates(block);
      if (!found) return undefined;
      const labelled: number[] = [];
      let last = { labels: '', metadata: '' as string | undefined, mayMatch: true };
      for (let index = 0; index < starts.length; index++) {
        const source = fieldsOf(index);
        if (source?._labels === undefined) return undefined;
        if (source._labels !== last.labels || source._metadata !== last.metadata) {
          const mayMatch = tests.some(({ read, condition }) => labelMayMeet(read(source), condition));
          last = { labels: source._labels, metadata: source._metadata, mayMatch };
        }
        if (last.mayMatch) labelled.push(index);
      }
      return mergeRising(found, labelled);
    },
  };
}

function labelMayMeet(value: string | undefined, condition: Condition): boolean {
  // Anything but a plain word may be normalised into another level.
  if (condition.kind === 'level' && value && /^[a-z]+$/i.test(value))
    return condition.levels.includes(value.toUpperCase());
  return mayMeet(value, condition);
}
