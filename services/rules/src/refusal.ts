/**
 * A call that is turned down before it has changed anything. Depending on the kind, the caller must give up on the
 * source, open it again, find the rule service that has it, or mend its message.
 */
export class Refusal extends Error {
  readonly kind: 'unknown' | 'stale' | 'elsewhere' | 'unreadable';

  constructor(kind: Refusal['kind'], message: string) {
    super(message);
    this.kind = kind;
  }
}

export function unknownSource(name: string): Refusal {
  return new Refusal('unknown', `no source is named "${name}"`);
}
