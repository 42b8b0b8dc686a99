import { createHash } from 'node:crypto';
import type { Batch } from '../batches.ts';
import type { Receipt } from '../inbox.ts';

const KEPT = { most: 1000, millis: 600_000 };

/**
 * Bodies that go on to be committed, though their senders were told otherwise or gave up. Those send them again, and
 * the second one must not count.
 */
export class Resends {
  #expected: { peer: string; size: number; digest: string; receipt: Receipt; until: number }[] = [];

  expect(peer: string, receipt: Receipt): void {
    const { batches } = receipt;
    const until = Date.now() + KEPT.millis;
    this.#expected.push({ peer, size: sizeOf(batches), digest: digestOf(batches), receipt, until });
    if (this.#expected.length > KEPT.most) this.#expected.shift();
  }

  /** The first sending's receipt, where these batches are the second. */
  receiptFor(peer: string, batches: Batch[]): Receipt | undefined {
    while (this.#expected.length > 0 && this.#expected[0]!.until < Date.now()) this.#expected.shift();
    const size = sizeOf(batches);
    let digest: string | undefined;
    const index = this.#expected.findIndex((earlier) => {
      if (earlier.peer !== peer || earlier.size !== size) return false;
      digest ??= digestOf(batches);
      return earlier.digest === digest;
    });
    return index < 0 ? undefined : this.#expected.splice(index, 1)[0]!.receipt;
  }
}

function sizeOf(batches: Batch[]): number {
  return batches.reduce((sum, { bytes }) => sum + bytes.length, 0);
}

function digestOf(batches: Batch[]): string {
  return batches.reduce((hash, { bytes }) => hash.update(bytes), createHash('sha256')).digest('base64');
}
