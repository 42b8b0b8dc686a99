import { detach, type Static, Strict } from '@logbuddy/base';
import type { Sample } from '../sample.ts';
import { shown } from '../wording.ts';
import { FieldName } from './common.ts';
import type { AlertType } from './type.ts';

const schema = Strict({ field: FieldName('The field to watch') });

/** Fires when a field differs from its value in the group's previous match. */
export const change: AlertType<Static<typeof schema>, { value: string; sample: Sample }> = {
  schema,
  ruleCount: [0, 1],
  faults: ({ timeWindowMillis }) =>
    timeWindowMillis === undefined
      ? []
      : [{ path: ['timeWindowMillis'], message: 'has no effect on an alert of type change', warning: true }],
  reads: ({ field }) => [field],
  stateSettings: ({ field }) => field,
  run: ({ field, rules }, context) => ({
    arrive: ({ values }) => values[0] !== undefined,
    prefetch(_, due) {
      context.groups.prefetch(due);
      context.groups.prefetchStates(due, ({ value, sample }) => value.length + sample.time);
    },
    standing(key, [value]) {
      if (value === undefined) return { text: `it ignores an entry with no ${field}` };
      const last = context.groups.states[context.groups.find(key) ?? -1];
      if (!last) return { text: `there is no earlier ${field} to compare with` };
      return { text: `this ${field} ${last.value === value ? 'equals the last one' : 'differs, so a match fires'}` };
    },
    match(match) {
      const { groups } = context;
      const { key, time } = match;
      const value = match.values[0]!;
      const id = groups.open(key, time);
      const last = groups.states[id];
      // A late match from before the previous one is old news.
      if (last && time < last.sample.time) return;
      const kept = last?.value === value ? last.value : detach(value);
      if (last && last.value !== value) {
        context.fire(key, time, () => ({
          summary: `${field} changed from "${shown(last.value)}" to "${shown(value)}"`,
          evidence: [{ rule: rules[0]!.name, time, count: 2, samples: [last.sample, match] }],
          newest: match,
          details: { value: kept, previous: last.value },
        }));
      }
      const sample = context.keep(match, last?.sample);
      if (last?.value !== value) groups.states[id] = { value: kept, sample };
    },
  }),
};
