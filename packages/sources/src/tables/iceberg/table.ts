import { TableError } from '../errors.ts';
import type { Storage } from '../storage/storage.ts';
import type { Commit, Table } from '../table.ts';
import { IcebergFiles } from './files.ts';
import { countOf, DATA, DELETED, entriesOf } from './manifests.ts';
import { historyOf, type Metadata, MetadataFiles, type Snapshot } from './metadata.ts';

/**
 * A place in the table `id`. `is` says whether `all` rows of the snapshot are being read, only those that it `added`, or
 * whether reading is `past` it. With no snapshot, the place is before the first. The sequence number and the time locate
 * a snapshot that has since expired or been rolled back.
 */
type Cursor = { id: string; is: 'all' | 'added' | 'past'; snapshot?: string; sequence: number; time: number };

function cursorAt(id: string, is: Cursor['is'], snapshot: Snapshot | undefined): Cursor {
  const { 'sequence-number': sequence = 0, 'timestamp-ms': time = 0 } = snapshot ?? {};
  return { id, is, snapshot: snapshot?.['snapshot-id'], sequence, time };
}

/** Version 1 of Iceberg's format has no sequence numbers. */
function isLater({ 'sequence-number': sequence = 0, 'timestamp-ms': time }: Snapshot, cursor: Cursor): boolean {
  return sequence === cursor.sequence ? time > cursor.time : sequence > cursor.sequence;
}

/** Finds the rows that each snapshot of an Iceberg table's main branch added. */
export class IcebergTable implements Table<Cursor> {
  #storage: Storage;
  #root: string;
  #files: MetadataFiles;
  #fromTime: number | undefined;
  #view: { metadata: Metadata; id: string; history: Snapshot[] } | undefined;

  constructor(storage: Storage, root: string, fromTime?: number) {
    this.#storage = storage;
    this.#root = root;
    this.#files = new MetadataFiles(storage, root);
    this.#fromTime = fromTime;
  }

  async end(): Promise<Cursor> {
    const { id, history } = await this.#look(true);
    return cursorAt(id, 'past', history.at(-1));
  }

  async next(cursor: Cursor | undefined, thorough: boolean): Promise<Commit<Cursor> | undefined> {
    const { metadata, id, history } = await this.#look(thorough);
    const read = async (is: 'all' | 'added', snapshot: Snapshot, lost?: string) => ({
      cursor: cursorAt(id, is, snapshot),
      after: cursorAt(id, 'past', snapshot),
      behind: history.length - 1 - history.indexOf(snapshot),
      lost,
      liveFiles: () => this.#liveFiles(),
      ...(await this.#rowsOf(metadata, snapshot, is)),
    });

    if (cursor?.id !== id) {
      const from = this.#fromTime;
      const first = from === undefined ? history.at(-1) : history.find((one) => one['timestamp-ms'] >= from);
      if (first) return read(from === undefined ? 'all' : 'added', first);
      // A table that is still empty has no snapshot to start from, so all its later commits are read one by one.
      const empty = cursorAt(id, 'past', undefined);
      return from === undefined ? { cursor: empty, after: empty, files: [], behind: 0 } : undefined;
    }
    if (cursor.is !== 'past') {
      const snapshot = metadata.snapshots?.find((one) => one['snapshot-id'] === cursor.snapshot);
      if (snapshot) return read(cursor.is, snapshot);
      const lost = `snapshot ${cursor.snapshot} of ${this.#root} expired while it was being read`;
      return { cursor, after: { ...cursor, is: 'past' }, files: [], behind: 0, lost };
    }
    const parentOf = (snapshot: Snapshot) => snapshot['parent-snapshot-id']?.replace(/^-1$/, '') || undefined;
    const child = history.find((one) => parentOf(one) === cursor.snapshot);
    if (child) return read('added', child);
    const later = history.find((one) => isLater(one, cursor));
    if (!later && this.#files.unfinished) throw this.#files.unfinished;
    if (!later) return undefined;
    // After a rollback the parent is still there. A table that was replaced begins again with none.
    const hasExpired = later === history[0] && parentOf(later) !== undefined;
    const lost = `the snapshots of ${this.#root} before ${later['snapshot-id']} expired before they were read`;
    return read('added', later, hasExpired ? lost : undefined);
  }

  async #rowsOf(metadata: Metadata, snapshot: Snapshot, is: 'all' | 'added') {
    const operation = snapshot.summary?.operation ?? 'append';
    if (is === 'added' && operation === 'replace') return { files: [] };
    const skipped = {
      files: [],
      skipped: `snapshot ${snapshot['snapshot-id']} (${operation}) deleted or rewrote rows`,
    };
    if (is === 'added' && countOf(snapshot, 'deleted-data-files', 'added-delete-files') > 0) return skipped;
    const entries = await entriesOf(this.#storage, this.#root, metadata, snapshot, is === 'added');
    // Rows are removed by deleting a data file or adding a delete file. Dropping a delete file, as an append may, removes none.
    const rewrites = entries.some(({ status, content }) => (status === DELETED) === (content === DATA));
    if (is === 'added' && rewrites) return skipped;
    const live = entries.filter(({ status }) => status !== DELETED);
    return { files: new IcebergFiles(this.#storage, this.#root, metadata).of(live) };
  }

  async #liveFiles(): Promise<string[]> {
    const { metadata, history } = await this.#look(true);
    const current = history.at(-1);
    const entries = current ? await entriesOf(this.#storage, this.#root, metadata, current, false) : [];
    return entries.map(({ path }) => path);
  }

  async #look(thorough: boolean) {
    const metadata = await this.#files.current(thorough);
    if (this.#view?.metadata !== metadata) {
      const history = historyOf(metadata);
      const current = metadata['current-snapshot-id'] ?? '-1';
      if (history.length === 0 && current !== '-1') {
        throw new TableError(`the metadata of ${this.#root} does not have its current snapshot, ${current}`);
      }
      this.#view = { metadata, id: metadata['table-uuid'] ?? '', history };
    }
    return this.#view;
  }
}
