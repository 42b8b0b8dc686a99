import { Duration, detach, formatDuration, type Static, Strict } from '@logbuddy/base';
import { shown } from '../wording.ts';
import { FieldName } from './common.ts';
import type { AlertType } from './type.ts';

const schema = Strict({
  field: FieldName('The field to watch'),
  learnMillis: Duration({ default: 3_600_000, description: 'Values are learned silently for this long at first' }),
});

const pairOf = (key: string, value: string) => `${key.length} ${key}${value}`;

/**
 * Fires at a value that the group has not had. Each pair of a group and a value is kept as a group of its own, so
 * `maxGroups` bounds the values too. Its state is the watermark when it was last seen.
 */
export const newValue: AlertType<Static<typeof schema>, number> = {
  schema,
  ruleCount: [0, 1],
  needs: ({ field }) => ({ fields: [field], expected: [{ field, exists: true }], stateSettings: field }),
  run({ field, rules, learnMillis, timeWindowMillis: window = Infinity }, context) {
    const { groups } = context;
    const isLearning = () => !(context.now - context.start >= learnMillis);
    const unseen = window === Infinity ? 'never seen before' : `not seen for ${formatDuration(window)}`;
    return {
      arrive: ({ values }) => values[0] !== undefined,
      match(match) {
        const { key, time } = match;
        const value = match.values[0]!;
        const id = groups.open(pairOf(key, value), time);
        const isNew = groups.states[id] === undefined;
        groups.states[id] = context.now;
        groups.wake(id, context.now + window);
        if (!isNew || isLearning()) return;
        context.fire(key, time, () => ({
          summary: `${field} "${shown(value)}", ${unseen}`,
          evidence: [{ rule: rules[0]!.name, time, count: 1, samples: [match] }],
          newest: match,
          details: { value: detach(value) },
        }));
      },
      standing(key, [value]) {
        if (value === undefined) return { text: `it ignores an entry with no ${field}` };
        if (groups.find(pairOf(key, value)) !== undefined)
          return { text: `this ${field} is known, so it does not fire` };
        return {
          text: `this ${field} is new, ${isLearning() ? 'but values are still being learned' : 'so a match fires'}`,
        };
      },
      wake(id) {
        const until = groups.states[id]! + window;
        if (until <= context.now) groups.close(id);
        else groups.wake(id, until);
      },
    };
  },
};
