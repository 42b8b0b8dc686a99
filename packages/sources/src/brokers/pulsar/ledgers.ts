import { compare, type Place, parsePlace } from './message-id.ts';

export interface InternalStats {
  lastConfirmedEntry: string;
  ledgers: { ledgerId: number; entries: number }[];
  cursors?: Record<string, { markDeletePosition: string; readPosition: string }>;
}

/** What one partition holds, at one moment. Ledger ids only grow, and whole ledgers expire from the front. */
export class Ledgers {
  readonly seenAt = performance.now();
  readonly end: Place;
  readonly oldest: Place;
  #sizes: { ledger: number; entries: number }[];
  #cursors: Map<string, NonNullable<InternalStats['cursors']>[string]>;

  constructor({ lastConfirmedEntry, ledgers, cursors = {} }: InternalStats) {
    const end = parsePlace(lastConfirmedEntry);
    // The ledger that is being written has no count of its own yet.
    const sizes = ledgers.map(({ ledgerId: ledger, entries }) => ({
      ledger,
      entries: ledger === end.ledger ? end.entry + 1 : entries,
    }));
    this.#sizes = sizes.length > 0 ? sizes : [{ ledger: end.ledger, entries: end.entry + 1 }];
    this.end = end;
    this.oldest = { ledger: this.#sizes[0]!.ledger, entry: -1 };
    this.#cursors = new Map(
      Object.entries(cursors).map(([name, cursor]) => [decodeURIComponent(name.replaceAll('+', ' ')), cursor]),
    );
  }

  /** An entry that is partly read counts. */
  entriesAfter({ ledger, entry, index }: Place): number {
    const read = index === undefined ? entry + 1 : entry;
    const left = ({ ledger: id, entries }: { ledger: number; entries: number }) =>
      id < ledger ? 0 : Math.max(0, entries - (id === ledger ? read : 0));
    return this.#sizes.reduce((sum, size) => sum + left(size), 0);
  }

  /** The same place, expressed in the newest ledger possible, so that it stays valid when ledgers that are read expire. */
  latestFor(place: Place): Place {
    const next = this.#sizes.find(({ ledger, entries }) => ledger > place.ledger && entries > 0) ?? this.#sizes.at(-1)!;
    const top = { ledger: next.ledger, entry: -1 };
    return top.ledger > place.ledger && this.entriesAfter(place) === this.entriesAfter(top) ? top : place;
  }

  /** Why entries after the place may be gone. A place at a ledger's start shows no loss, since brokers drop empty ledgers. */
  lossAt({ ledger, entry }: Place): string | undefined {
    if (ledger > this.#sizes.at(-1)!.ledger) return 'was made anew';
    return ledger < this.oldest.ledger && entry >= 0
      ? `has dropped ledger ${ledger} before it was read to its end`
      : undefined;
  }

  /** Up to where a subscription is acknowledged. */
  subscription(name: string): Place | undefined {
    const cursor = this.#cursors.get(name);
    const place = cursor && parsePlace(cursor.markDeletePosition);
    return place && (compare(place, this.oldest) < 0 ? this.oldest : place);
  }

  /** Whether the broker has sent all that it will to the readers that have come since `before`. */
  servedReadersSince(before: Ledgers): boolean {
    const readers = [...this.#cursors].filter(([name]) => name.startsWith('reader-') && !before.#cursors.has(name));
    return (
      readers.length > 0 && readers.every(([, { readPosition }]) => compare(parsePlace(readPosition), this.end) > 0)
    );
  }
}
