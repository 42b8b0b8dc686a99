import { type Static, Type } from '@logbuddy/base';
import type { Message } from '@logbuddy/notify';
import { Text, Time } from '@logbuddy/server';
import type { Silences } from '../delivery/intake/silences.ts';

export const Covering = Type.Object({
  coveredBy: Type.Optional(
    Type.Object(
      { id: Text(), until: Type.Optional(Time('Absent for weekly hours')) },
      { description: 'A silence that covers its alert and group now' },
    ),
  ),
});
export type Covering = Static<typeof Covering>;

type Covered = Pick<Message, 'alertName' | 'dataSource' | 'severity' | 'labels' | 'group'>;

/** Returns a function that finds a silence which covers a notification or an incident, by its masked values. */
export function coveringOf(silences: Silences): (covered: Covered) => Covering {
  const find = silences.at(Date.now());
  return ({ alertName, dataSource, severity, labels, group }) => {
    const silence = find({ alertName, dataSource, severity, labels, group, shown: { group, labels } });
    return silence ? { coveredBy: { id: silence.id, until: silence.weekly ? undefined : silence.endsAt } } : {};
  };
}
