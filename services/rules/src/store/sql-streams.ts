import type { Sql, Statement } from './sql.ts';
import type { StoredBatch, StreamChanges, Streams } from './streams.ts';

/** The streams between sources and derived sources, on either database. */
export class SqlStreams implements Streams {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async read(source: string, stream: string, after: number, upTo: number, limit: number): Promise<StoredBatch[]> {
    const rows = await this.#db.all<Omit<StoredBatch, 'entries'> & { entries: ArrayBuffer }>(
      `SELECT stream, seq, header, entries FROM streams
       WHERE source = ? AND stream = ? AND seq > ? AND seq <= ? ORDER BY seq LIMIT ?`,
      ...[source, stream, after, upTo, limit],
    );
    return rows.map((row) => ({ ...row, entries: Buffer.from(row.entries) }));
  }
}

/** The streams' part of the commit of `source`. */
export function* changingStreams(source: string, { written, kept, spent }: StreamChanges): Generator<Statement> {
  // PostgreSQL takes no empty list.
  if (kept) yield ['DELETE FROM streams WHERE source = ? AND NOT stream IN ?', source, ['', ...kept]];
  for (const { stream, seq, header, entries } of written)
    yield ['INSERT INTO streams VALUES (?, ?, ?, ?, ?)', source, stream, seq, header, entries];
  for (const { source: input, stream, seqs } of spent)
    yield ['DELETE FROM streams WHERE source = ? AND stream = ? AND seq IN ?', input, stream, seqs];
}
