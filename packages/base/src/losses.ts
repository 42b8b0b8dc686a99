const NAMED = 8;
/** How long a loss is mentioned, which is as long as its health alert lasts. */
const RECENT_MILLIS = 600_000;

/** A list that stays short enough for a message. */
export function someOf(items: string[], separator = ', '): string {
  return items.slice(0, NAMED).join(separator) + (items.length > NAMED ? ` (and ${items.length - NAMED} more)` : '');
}

/**
 * Remembers where records were lost lately. A source's status has room for one text, so `add` returns one that names
 * them all.
 */
export class Losses {
  #recent = new Map<string, { reason: string; at: number }>();

  add(where: string, reason: string, now = performance.now()): string {
    this.#recent.set(where, { reason, at: now });
    for (const [key, { at }] of this.#recent) if (now - at > RECENT_MILLIS) this.#recent.delete(key);
    const reasons = [...this.#recent.values()].map(({ reason }) => reason);
    return someOf(reasons, '; ');
  }
}
