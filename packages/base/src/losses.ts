const NAMED = 8;
/** As long as the health alert for a loss lasts. */
const RECENT_MILLIS = 600_000;

/** A list that stays short enough for a message. */
export function someOf(items: string[], separator = ', '): string {
  return items.slice(0, NAMED).join(separator) + (items.length > NAMED ? ` (and ${items.length - NAMED} more)` : '');
}

/** A source's status has room for one text on lost records. So `add` gives one that names the recent losses too. */
export class Losses {
  #recent = new Map<string, { reason: string; at: number }>();

  add(where: string, reason: string, now = Date.now()): string {
    this.#recent.set(where, { reason, at: now });
    for (const [key, { at }] of this.#recent) if (now - at > RECENT_MILLIS) this.#recent.delete(key);
    const reasons = [...this.#recent.values()].map(({ reason }) => reason);
    return someOf(reasons, '; ');
  }
}
