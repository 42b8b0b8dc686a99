import { MAX_DELAY } from './limits.ts';

/** The times from one to another, both included. */
export interface Span {
  from: number;
  to: number;
}

const MOST_RUNS = 32;

export function widen(span: Span | undefined, { from, to }: Span): Span {
  return { from: Math.min(from, span?.from ?? from), to: Math.max(to, span?.to ?? to) };
}

export function spanOf(entries: readonly { time: number }[]): Span {
  let from = Infinity;
  let to = -Infinity;
  for (let i = 0; i < entries.length; i++) {
    const { time } = entries[i]!;
    if (time < from) from = time;
    if (time > to) to = time;
  }
  return { from, to };
}

/** The times, split wherever `MAX_DELAY` passes with none. Senders that are further apart get a run each. */
export function runsOf(unsorted: readonly number[]): Span[] {
  const times = Float64Array.from(unsorted).sort();
  const runs = [{ from: times[0]!, to: times[0]! }];
  for (const time of times) {
    if (time - runs.at(-1)!.to > MAX_DELAY) runs.push({ from: time, to: time });
    else runs.at(-1)!.to = time;
  }
  // A sparse backlog would make a run of each entry. Its oldest runs become one.
  const oldest = runs.splice(0, Math.max(1, runs.length - MOST_RUNS));
  return [{ from: oldest[0]!.from, to: oldest.at(-1)!.to }, ...runs];
}
