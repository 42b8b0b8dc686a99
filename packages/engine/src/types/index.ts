import { absence } from './absence.ts';
import { change } from './change.ts';
import type { Common } from './common.ts';
import { composite } from './composite.ts';
import { count } from './count.ts';
import { followUp } from './follow-up.ts';
import { formula } from './formula.ts';
import { metric } from './metric.ts';
import { newValue } from './new-value.ts';
import { report } from './report.ts';
import type { AlertType } from './type.ts';

export const TYPES = {
  count,
  metric,
  formula,
  absence,
  follow_up: followUp,
  new_value: newValue,
  change,
  report,
  composite,
};

type Types = typeof TYPES;
/** The keys that belong to one type of alert, told apart by `type`. */
type OwnKeys = {
  [Name in keyof Types]: Types[Name] extends AlertType<infer Own, infer _State> ? Own & { type: Name } : never;
}[keyof Types];

/** An alert as the config has it, with its defaults filled in. */
export type Alert = Common & OwnKeys;

export function typeOf({ type }: { type: string }): AlertType<unknown, unknown> {
  return TYPES[type as keyof Types] as AlertType<unknown, unknown>;
}

/** Whether alerts of this type ever send `resolved`. */
export function resolves(type: string): boolean {
  return typeOf({ type })?.resolves === true;
}
