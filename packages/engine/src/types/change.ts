import { detach, type Static, Strict } from '@logbuddy/base';
import type { Match } from '../match.ts';
import type { Sample } from '../sample.ts';
import { shown } from '../wording.ts';
import { type AlertSpec, FieldName } from './common.ts';
import type { AlertType, Context, Detector } from './type.ts';

const schema = Strict({ field: FieldName('The field to watch') });
type Own = Static<typeof schema>;

/** A group's newest match. */
interface Last {
  value: string;
  sample: Sample;
  /** The last match that arrived after a newer one. Such matches are compared only with each other. */
  late?: Last;
}

/** Fires when a field differs from its value in the group's previous match. */
export const change: AlertType<Own, Last> = {
  schema,
  ruleCount: [0, 1],
  faults: ({ timeWindowMillis }) =>
    timeWindowMillis === undefined
      ? []
      : [{ path: ['timeWindowMillis'], message: 'has no effect on an alert of type change', warning: true }],
  needs: ({ field }) => ({ fields: [field], expected: [{ field, exists: true }], stateSettings: field }),
  run,
};

function run({ field, rules }: AlertSpec<Own>, context: Context<Last>): Detector<Last> {
  const { groups } = context;

  /** Compares a match with the one before it, and returns it as the last. */
  function compare(last: Last | undefined, match: Match): Last {
    const { key, time } = match;
    // A match's texts are slices of its whole batch, so one that is stored is copied with `detach`.
    const value = last?.value === match.values[0] ? last!.value : detach(match.values[0]!);
    if (last && last.value !== value) {
      context.fire(key, time, () => ({
        summary: `${field} changed from "${shown(last.value)}" to "${shown(value)}"`,
        evidence: [{ rule: rules[0]!.name, time, count: 2, samples: [last.sample, match] }],
        newest: match,
        details: { value, previous: last.value },
      }));
    }
    const sample = context.keep(match, last?.sample);
    return last?.value === value ? last : { ...last, value, sample };
  }

  return {
    arrive: ({ values }) => values[0] !== undefined,
    match(match) {
      const id = groups.open(match.key, match.time);
      const last = groups.states[id];
      if (!last || match.time >= last.sample.time) {
        groups.states[id] = compare(last, match);
        return;
      }
      // The values of that time are no longer known, so late matches are compared among themselves.
      const before = last.late && last.late.sample.time <= match.time ? last.late : undefined;
      if (!before && match.values[0] !== last.value && !match.backfill) context.count('unjudged');
      last.late = compare(before, match);
    },
    standing(key, [value]) {
      if (value === undefined) return { text: `it ignores an entry with no ${field}` };
      const last = groups.states[groups.find(key) ?? -1];
      if (!last) return { text: `there is no earlier ${field} to compare with` };
      return { text: `this ${field} ${last.value === value ? 'equals the last one' : 'differs, so a match fires'}` };
    },
  };
}
