import type { Item } from '@logbuddy/parse';
import { BACKFILL_AGE, FURTHEST_ZONE, type Span, spanOf, widen } from '@logbuddy/time';
import type { TimedPart } from './timed-part.ts';

/** A new file is being copied in while its lines' times run this many times faster than the clock. */
const COPY_SPEED = 5;
/** The first lines of a file that appears empty count as its content if they come this soon, as with `zcat > FILE`. */
const FIRST_WRITE_MILLIS = 2000;
const MOST_PATHS = 10_000;

/** Finds the lines that were already in a file when it appeared at a new path. If they are old, they are backfill. */
export class CopiedFiles {
  /** The paths of the files that have been seen. A new file at one of them is a rotation. */
  readonly #paths = new Set<string>();
  /** For each new file that may still be being copied: when it was found, and the times of its first lines. */
  readonly #copies = new WeakMap<TimedPart, { foundAt: number; first?: Span }>();
  /** The times of the copied lines in each part. A chunk's items may go out over several epochs. */
  readonly #spans = new Map<TimedPart, Span>();

  /** Call for each chunk of a new part, even an empty one. */
  noteNew(part: TimedPart, path: string, now: number): void {
    if (!this.#paths.has(path) && !this.#copies.has(part)) this.#copies.set(part, { foundAt: now });
  }

  /** Whether the items were in the file when it appeared, or are more of a copy that was under way then. */
  areCopied(part: TimedPart, path: string, items: Item[], now: number): boolean {
    if (!part.isNew && this.#paths.size < MOST_PATHS) this.#paths.add(path);
    const copy = this.#copies.get(part);
    if (!copy) return false;
    const { foundAt, first } = copy;
    const { time } = items.at(-1)!;
    if (part.isNew || (!first && now - foundAt <= FIRST_WRITE_MILLIS && time < now - BACKFILL_AGE)) {
      copy.first = { from: first?.from ?? items[0]!.time, to: time };
      return true;
    }
    // A live log in a western zone may also appear with lines in it. Only how fast it goes on tells it from a copy.
    // A line that is older than any zone explains is no live log's, so its speed counts from the file's very first line.
    const since = (time < now - FURTHEST_ZONE ? first?.from : first?.to) ?? time;
    if (time < now - BACKFILL_AGE && time - since > COPY_SPEED * (now - foundAt)) return true;
    this.#copies.delete(part);
    return false;
  }

  /** Notes copied items once they have their offsets. Those that an offset brings to the present are not old. */
  add(part: TimedPart, items: Item[]): void {
    const unmoved = items.filter(({ offset }) => offset === 0);
    if (unmoved.length > 0) this.#spans.set(part, widen(this.#spans.get(part), spanOf(unmoved)));
  }

  /** The times of the copied lines that an epoch may have. `behind` are the parts that are not at their end. */
  takeSpan(behind: ReadonlySet<TimedPart>): Span | undefined {
    let all: Span | undefined;
    for (const [part, span] of this.#spans) {
      all = widen(all, span);
      if (!behind.has(part)) this.#spans.delete(part);
    }
    return all;
  }
}
