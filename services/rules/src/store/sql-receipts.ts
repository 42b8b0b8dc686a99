// Where one notification stands with each endpoint, from its receipts and from what is still in the outbox.
import type { DeliveryState, Receipt } from './history.ts';
import type { Sql } from './sql.ts';

interface Row {
  endpoint: string;
  state: DeliveryState['state'];
  at: number;
  attempts: number;
  id: string | null;
  reason: string | null;
  /** The id of the digest that took over this delivery. */
  digest: string | null;
  foldedInto: number | null;
}

/** A delivery that is in the outbox again, as an escalation, comes after the receipt of the earlier one. */
const rowsWhere = (condition: string) => `
  SELECT endpoint, outcome AS state, at, attempts, NULL AS id, NULL AS reason, digest, folded_into AS "foldedInto"
  FROM receipts WHERE ${condition}
  UNION ALL SELECT endpoint, state, created_at, past_attempts + attempts, CAST(id AS TEXT), reason,
    CASE WHEN digest IS NOT NULL THEN message_id END, NULL
  FROM deliveries WHERE ${condition} ORDER BY endpoint, at`;

/** A digest that has not been tried may be folded into a later one, any number of times. */
const LAST_DIGEST = `
  WITH RECURSIVE chain (seq) AS (
    SELECT CAST(? AS BIGINT)
    UNION SELECT folded_into FROM chain JOIN receipts ON notification = seq WHERE endpoint = ? AND folded_into IS NOT NULL
  )
  SELECT * FROM (${rowsWhere('notification IN (SELECT seq FROM chain)')}) AS links
  WHERE endpoint = ? AND digest IS NOT NULL AND "foldedInto" IS NULL`;

function stateOf({ state, at, attempts, id, reason }: Row): DeliveryState {
  return { state, at: new Date(at).toISOString(), attempts, id: id ?? undefined, reason: reason ?? undefined };
}

export async function receiptsOf(db: Sql, seq: number): Promise<Receipt[]> {
  const receipts: Receipt[] = [];
  for (const row of await db.all<Row>(rowsWhere('notification = ?'), seq, seq)) {
    const { endpoint, foldedInto } = row;
    const [digest] = foldedInto === null ? [row] : await db.all<Row>(LAST_DIGEST, foldedInto, endpoint, endpoint);
    if (!digest?.digest) receipts.push({ endpoint, ...stateOf(row) });
    else {
      const folded = { state: 'folded', at: stateOf(row).at, attempts: 0 } as const;
      receipts.push({ endpoint, ...folded, digest: { messageId: digest.digest, ...stateOf(digest) } });
    }
  }
  return receipts;
}
