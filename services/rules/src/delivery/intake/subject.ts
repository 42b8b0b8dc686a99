// Routes, silences, inhibitors and groups go by a notification's values as they were before masking, except for a
// silence's wildcards. The store has only the masked ones, so an incident keeps a hash of each value that masking changed.
import { fingerprint, MASK, type Message, type Routed } from '@logbuddy/notify';
import type { Notification } from '@logbuddy/protocol';

/** A notification as routes, silences, inhibitors and groups see it. */
export interface Subject extends Routed {
  group: Notification['group'];
  /** The group and labels as people see them, after masking. */
  shown: Pick<Notification, 'group' | 'labels'>;
}

/** For a notification on its way in, of which `message` is the masked form. */
export function subjectOf(original: Notification, message: Message, at: number): Subject {
  const { dataSource, alertName, severity, labels, group, status } = original;
  return { dataSource, alertName, severity, labels, group, status, at, shown: message };
}

/** The hashes of the group values that masking changed, or that look as if it had; undefined if there is none. */
export function hashesOf({ group, shown, masked, hashes }: Subject): Subject['hashes'] {
  for (const [field, value] of Object.entries(group)) {
    if (value !== shown.group[field] || (!masked && value.includes(MASK)))
      hashes = { ...hashes, [field]: fingerprint(value) };
  }
  return hashes;
}

const hashOf = (values: Record<string, string>, name: string) =>
  Object.hasOwn(values, name) ? fingerprint(values[name]!) : undefined;

/** Equal for two subjects whose group field had the same value before masking. Undefined where there is no such field. */
export function groupValueOf({ group, hashes }: Subject, field: string): string | undefined {
  return hashes && Object.hasOwn(hashes, field) ? hashes[field] : hashOf(group, field);
}

export function labelValueOf({ labels }: Subject, name: string): string | undefined {
  return hashOf(labels, name);
}

/** The key of the group that a firing joins at an endpoint with this `groupBy`. */
export function groupKeyOf(subject: Subject, groupBy: string[]): string {
  const values = groupBy.map((name) => {
    if (name.startsWith('group.')) return groupValueOf(subject, name.slice('group.'.length));
    if (name.startsWith('labels.')) return labelValueOf(subject, name.slice('labels.'.length));
    return name === 'source' ? subject.dataSource : subject[name as 'alertName' | 'severity'];
  });
  return fingerprint(JSON.stringify(['group', groupBy, values]));
}
