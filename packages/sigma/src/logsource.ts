// Whether a rule applies to a source, and to which of its events.
import { allOf, type Check } from '@logbuddy/checks';
import { RuleFault } from '@logbuddy/rule-files';
import { compileKey } from './modifiers.ts';
import type { SigmaSettings } from './settings.ts';
import { WINDOWS } from './windows.ts';
import { type Mapping, optionalTextAt } from './yaml.ts';

const ATTRIBUTES = ['product', 'category', 'service'] as const;
export type Logsource = SigmaSettings['logsource'];

export function logsourceOf(written: Mapping): Logsource {
  const logsource: Logsource = {};
  for (const key of ATTRIBUTES) {
    const value = optionalTextAt(written, key);
    if (value) logsource[key] = value.toLowerCase();
  }
  return logsource;
}

/** The attributes that `narrow` names, and `wide` leaves out or names otherwise. */
export function differences(narrow: Logsource, wide: Logsource): (typeof ATTRIBUTES)[number][] {
  return ATTRIBUTES.filter((key) => narrow[key] !== undefined && narrow[key] !== wide[key]);
}

/** Makes the function that gives what an event must meet for a rule of some log source; undefined where none can. */
export function scopesIn(settings: SigmaSettings): (rule: Logsource) => Check[] | undefined {
  const source = logsourceOf(settings.logsource);
  const compiled = new Map<Mapping, Check>();
  return (rule) => {
    const open = differences(rule, source);
    if (open.length === 0) return [];
    if (rule.product !== 'windows' || open.some((key) => key === 'product' || source[key] !== undefined))
      return undefined;
    return (open as ('category' | 'service')[]).map((key) => {
      const events = WINDOWS[key].get(rule[key]!);
      if (!events)
        throw new RuleFault(
          `no Windows channel is known for the ${key} "${rule[key]}": name it in the "logsource" of a source of its own`,
        );
      if (!compiled.has(events)) {
        compiled.set(events, allOf(Object.entries(events).map(([name, values]) => compileKey(name, values, settings))));
      }
      return compiled.get(events)!;
    });
  };
}
