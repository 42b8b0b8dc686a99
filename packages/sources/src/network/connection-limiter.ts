/** A connection's or request's place in a limiter. */
export interface Permit {
  /** Marks the connection as active, with this many bytes of unfinished input. */
  hold(bytes: number): void;
  leave(): void;
}

interface Member {
  peer: string;
  bytes: number;
  evict(): void;
}

const MAX_CONNECTIONS = 1000;
const MAX_BYTES = 64 << 20;

/**
 * Bounds a listener's connections and their unfinished input. Refusing new connections would let one peer lock all others
 * out, so past a bound the peer that takes the most loses its idlest connection, or its largest.
 */
export class ConnectionLimiter {
  /** The least recently active comes first. */
  #members = new Set<Member>();
  #bytes = 0;
  #most: { members: number; bytes: number };

  constructor(members = MAX_CONNECTIONS, bytes = MAX_BYTES) {
    this.#most = { members, bytes };
  }

  join(peer: string, evict: () => void): Permit {
    const member = { peer, bytes: 0, evict };
    this.#members.add(member);
    if (this.#members.size > this.#most.members) this.#evict(() => 1);
    return {
      hold: (bytes) => {
        if (!this.#remove(member)) return;
        member.bytes = bytes;
        this.#members.add(member);
        this.#bytes += bytes;
        while (this.#bytes > this.#most.bytes) this.#evict((each) => each.bytes);
      },
      leave: () => void this.#remove(member),
    };
  }

  #remove(member: Member): boolean {
    const present = this.#members.delete(member);
    if (present) this.#bytes -= member.bytes;
    return present;
  }

  #evict(costOf: (member: Member) => number): void {
    const totals = new Map<string, number>();
    for (const member of this.#members) totals.set(member.peer, (totals.get(member.peer) ?? 0) + costOf(member));
    const victim = [...this.#members].reduce((worst, member) => {
      const excess = totals.get(member.peer)! - totals.get(worst.peer)! || costOf(member) - costOf(worst);
      return excess > 0 ? member : worst;
    });
    this.#remove(victim);
    victim.evict();
  }
}

/** A sender's address as `_peer` gives it. A listener on IPv6 sees an IPv4 sender under a prefix. */
export function peerOf(address = ''): string {
  return address.startsWith('::ffff:') ? address.slice(7) : address;
}
