import { createHash } from 'node:crypto';
import type { Batch } from '../batches.ts';
import type { Receipt } from '../inbox.ts';

const KEPT = { most: 1000, millis: 600_000 };

/**
 * Remembers bodies that are committed although their sender got a 503 or hung up. That sender will send the body again,
 * and the second copy must not count.
 */
export class Resends {
  #expected: { peer: string; size: number; digest: string; receipt: Receipt; until: number }[] = [];

  expect(peer: string, receipt: Receipt): void {
    const { batches } = receipt;
    const until = performance.now() + KEPT.millis;
    this.#expected.push({ peer, size: sizeOf(batches), digest: digestOf(batches), receipt, until });
    if (this.#expected.length > KEPT.most) this.#expected.shift();
  }

  /** If these batches repeat a body that is remembered here, the receipt of that earlier body. */
  receiptFor(peer: string, batches: Batch[]): Receipt | undefined {
    while (this.#expected.length > 0 && this.#expected[0]!.until < performance.now()) this.#expected.shift();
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

/** Covers each record's own fields too: the same lines with other labels or times are other logs. */
function digestOf(batches: Batch[]): string {
  const hash = createHash('sha256');
  let before: Batch['fields'] = {};
  for (const { bytes, records } of batches) {
    hash.update(bytes);
    for (let i = 0; records?.fieldsOf && i < records.ends.length; i++) {
      const fields = records.fieldsOf(i) ?? {};
      // A stream's labels may be long, and are hashed once.
      hash.update(JSON.stringify(Object.entries(fields).map(([name, value]) => value === before[name] || value)));
      before = fields;
    }
  }
  return hash.digest('base64');
}
