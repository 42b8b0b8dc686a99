import { Duration, Type } from '@logbuddy/base';
import type { Context, Finding } from './type.ts';

// What the alert types that resolve have in common: a condition that lasts, fires once and resolves.

export interface AlertState {
  /** `held` is a firing that the cooldown has held back. */
  status: 'quiet' | 'held' | 'firing';
}

const WEEK = 7 * 86_400_000;

export const forgetAfterMillis = Type.Optional(
  Duration({ least: 1, description: 'A group that is silent for this long is resolved and forgotten; by default 7d' }),
);

/** How long a silent group is kept. The default is longer than `busyMillis`, within which the group may still fire. */
export function forgetAfter(given: number | undefined, busyMillis: number): number {
  return given ?? (busyMillis < WEEK ? WEEK : busyMillis + WEEK);
}

/** Fires, unless the group is firing. If a cooldown holds the firing back, returns when to try again; else Infinity. */
export function fireOnce<State extends AlertState>(
  context: Context<State>,
  id: number,
  time: number,
  finding: () => Omit<Finding, 'time'>,
): number {
  const state = context.groups.states[id]!;
  const key = context.groups.keys[id]!;
  if (state.status === 'quiet' || (state.status === 'held' && time >= context.cooldownEnd(key))) {
    state.status = context.fire(key, time, finding) ? 'firing' : 'held';
  }
  return state.status === 'held' ? context.cooldownEnd(key) : Infinity;
}

/** Makes the group quiet. It sends `resolved` only if the group's firing was sent. */
export function resolveIfFiring<State extends AlertState>(
  context: Context<State>,
  id: number,
  finding: () => Finding,
): void {
  const state = context.groups.states[id]!;
  if (state.status === 'firing') context.send('resolved', context.groups.keys[id]!, finding());
  state.status = 'quiet';
}

/** Resolves a group that is about to be dropped. Its summary says "no longer watched", and then `why`. */
export function retire<State extends AlertState>(
  context: Context<State>,
  id: number,
  finding: (summary: string) => Finding,
  why = '',
): void {
  resolveIfFiring(context, id, () => ({ ...finding(`no longer watched${why}`), retired: true }));
}
