import { count } from './count.ts';
import type { AlertType } from './type.ts';

export const TYPES = { count };

type Types = typeof TYPES;
/** The keys that belong to one type of alert, told apart by `type`. */
export type OwnKeys = {
  [Name in keyof Types]: Types[Name] extends AlertType<infer Own, infer _State> ? Own & { type: Name } : never;
}[keyof Types];

export function typeOf({ type }: { type: string }): AlertType<unknown, unknown> {
  return TYPES[type as keyof Types] as AlertType<unknown, unknown>;
}

/** Whether alerts of this type ever send `resolved`. */
export function resolves(type: string): boolean {
  return typeOf({ type })?.resolves === true;
}
