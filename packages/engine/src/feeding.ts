// A rule `{alert: KEY}` takes another alert's firings as its matches. That other alert is called its feeder.
import { detach } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import { groupOf } from './group-key.ts';
import { cut, type Sample } from './sample.ts';
import type { AlertSpec } from './types/common.ts';

/**
 * A firing as an entry with the plan's `fields`. It has its group's values, and the line and the passed fields of the
 * entry that decided it. It shares no memory with the batch being judged.
 */
export function entryOfFiring(alert: AlertSpec, key: string, deciding: Sample, fields: readonly string[]): Entry {
  const passed = (alert.passes ?? []).map((name) => [name, deciding.fields?.[name]] as const);
  const known = new Map<string, string | undefined>([
    ['plainText', deciding.line],
    ...passed,
    ...Object.entries(groupOf(key, alert.groupBy)),
    ['_alert', alert.key],
    ['_group', key],
  ]);
  const values = new Array<string | undefined>(fields.length);
  for (const [name, text] of known) {
    const slot = fields.indexOf(name);
    if (slot >= 0) values[slot] = text && detach(cut(text));
  }
  return { time: deciding.time, values };
}
