import { append, groupBy } from '@logbuddy/base';
import { type Cell, jsonOf, type Rows } from '../cells.ts';
import { decoding, TableError, unsupported } from '../errors.ts';
import { allOf, without } from '../filters.ts';
import { eachRow, openParquet } from '../parquet/file.ts';
import type { Field } from '../parquet/schema.ts';
import { RowSet } from '../row-set.ts';
import type { Storage } from '../storage/storage.ts';
import type { DataFile, RowFilter } from '../table.ts';
import { DATA, type Entry, EQUALITY_DELETES, FILE_PATH, POSITION_DELETES } from './manifests.ts';
import type { Member, Metadata, Type } from './metadata.ts';

type NameMapping = { 'field-id'?: number; names: string[]; fields?: NameMapping }[];

/** Delete files are cached for later data files, up to about this many rows. */
const KEPT_ROWS = 2_000_000;
const POSITION_FIELDS = [
  { name: 'file_path', id: FILE_PATH, storedAs: ['file_path'] },
  { name: 'pos', id: 2147483545, storedAs: ['pos'] },
];

/** Turns a snapshot's entries into data files, each with the deletes that apply to it. */
export class IcebergFiles {
  #storage: Storage;
  #metadata: Metadata;
  /** The name mapping: each field's names in files that have no field ids. */
  #names = new Map<number, string[]>();
  #fields: Field[];
  #kept = new Map<string, Map<string, number[]> | Set<string>>();
  #keptRows = 0;

  constructor(storage: Storage, root: string, metadata: Metadata) {
    this.#storage = storage;
    this.#metadata = metadata;
    const note = (mapping: NameMapping = []) => {
      for (const { 'field-id': id, names, fields } of mapping) {
        this.#names.set(id ?? -1, names);
        note(fields);
      }
    };
    const schema =
      metadata.schemas?.find((one) => one['schema-id'] === metadata['current-schema-id']) ?? metadata.schema;
    this.#fields = decoding(`the schema of ${root}`, () => {
      note(JSON.parse(metadata.properties?.['schema.name-mapping.default'] ?? '[]'));
      return schema!.fields.map((member) => this.#fieldOf(member));
    });
  }

  of(entries: Entry[]): DataFile[] {
    const other = entries.find(({ format }) => format !== 'PARQUET');
    if (other) throw unsupported(other.path, `the ${other.format} file format`);
    const scopeOf = ({ spec, partition }: Entry) => `${spec} ${jsonOf(partition)}`;
    // Equality deletes that were written with no partitions apply to all.
    const isGlobal = ({ spec, content }: Entry) =>
      content === EQUALITY_DELETES && this.#specOf(spec).every(({ transform }) => transform === 'void');
    const deleting = entries.filter(({ content }) => content !== DATA);
    const scopes = groupBy(deleting, (entry) => (isGlobal(entry) ? '' : (entry.target ?? scopeOf(entry))));
    const data = entries.filter(({ content }) => content === DATA);
    data.sort((a, b) => a.sequence - b.sequence || (a.named < b.named ? -1 : 1));
    return data.map((entry) => {
      const deletes = () =>
        ['', scopeOf(entry), entry.named]
          .flatMap((scope) => scopes.get(scope) ?? [])
          .filter(({ content, sequence }) => sequence >= entry.sequence + (content === EQUALITY_DELETES ? 1 : 0));
      return {
        name: entry.path,
        open: () => openParquet(this.#storage, entry.path, this.#fieldsFor(entry, deletes())),
        filter: () => this.#filterFor(entry, deletes()),
      };
    });
  }

  #fieldOf({ id, name, type }: Member): Field {
    const field = { id, name, storedAs: this.#names.get(id) ?? [name] };
    if (typeof type === 'string') return field;
    const inner = [type.element, type.key, type.value].flatMap((type?: Type) => (type ? { id: -1, name, type } : []));
    return { ...field, children: (type.fields ?? inner).map((member) => this.#fieldOf(member)) };
  }

  #specOf(id: number) {
    const { 'partition-specs': specs, 'partition-spec': only } = this.#metadata;
    return specs?.find((spec) => spec['spec-id'] === id)?.fields ?? only ?? [];
  }

  /** A file that was imported from Hive does not have its partition columns. */
  #fieldsFor({ spec, partition }: Entry, deletes: Entry[]): Field[] {
    const keys = new Set(deletes.flatMap(({ equalityIds }) => equalityIds));
    const partitions = this.#specOf(spec);
    return [...this.#fields, ...[...keys].map((id) => this.#keyField(id))].map((field) => {
      const at = partitions.findIndex((one) => one.transform === 'identity' && one['source-id'] === field.id);
      return { ...field, fallback: partition[at] };
    });
  }

  /** A hidden column with nothing but the field that equality deletes compare, which may since have been dropped. */
  #keyField(id: number): Field {
    const pathTo = (fields: Field[] = []): Field[] =>
      fields.flatMap((field) => {
        if (field.id === id) return field;
        const children = pathTo(field.children);
        return children.length > 0 ? { ...field, children } : [];
      });
    const all = this.#metadata.schemas?.flatMap(({ fields }) => fields.map((member) => this.#fieldOf(member)));
    const [field] = pathTo([...this.#fields, ...(all ?? [])]);
    if (!field) throw new TableError(`an equality delete names field ${id}, which no schema of the table has`);
    return { ...field, name: keyColumn(id), hidden: true };
  }

  async #filterFor({ named }: Entry, deletes: Entry[]): Promise<RowFilter | undefined> {
    const positions = new RowSet();
    const byColumns = new Map<string, Set<string>[]>();
    for (const entry of deletes) {
      const found = await this.#load(entry);
      const ids = entry.equalityIds.join();
      if (found instanceof Set) append(byColumns, ids, found);
      else for (const row of found.get(named) ?? []) positions.add(row);
    }
    const filters = [...byColumns].map(([ids, sets]) => withoutKeys(ids.split(',').map(Number).map(keyColumn), sets));
    if (positions.size > 0) filters.push(without(positions));
    return filters.length > 0 ? allOf(filters) : undefined;
  }

  /** A delete file's row numbers by data file, or its keys. */
  async #load({ path, content, equalityIds }: Entry): Promise<Map<string, number[]> | Set<string>> {
    const kept = this.#kept.get(path);
    if (kept) return kept;
    if (this.#keptRows > KEPT_ROWS) [this.#kept, this.#keptRows] = [new Map(), 0];
    const fields = content === POSITION_DELETES ? POSITION_FIELDS : equalityIds.map((id) => this.#keyField(id));
    const found = content === POSITION_DELETES ? new Map<string, number[]>() : new Set<string>();
    const columns = fields.map(({ name }) => name);
    await eachRow(await openParquet(this.#storage, path, fields), path, columns, (cells) => {
      const [file, row] = cells as [string, number];
      if (found instanceof Set) found.add(keyOf(cells));
      else append(found, file, row);
      this.#keptRows++;
    });
    this.#kept.set(path, found);
    return found;
  }
}

function keyColumn(id: number): string {
  return `\0${id}`;
}

/** A member of a struct that is null is null too. */
function keyOf(cells: Cell[]): string {
  const leaf = (cell: Cell): Cell => (cell && typeof cell === 'object' ? leaf(Object.values(cell)[0] ?? null) : cell);
  return jsonOf(cells.map(leaf));
}

function withoutKeys(columns: string[], deleted: Set<string>[]): RowFilter {
  return {
    columns,
    keep(rows: Rows, _, cellsOf) {
      const taken = columns.map((column) => cellsOf(column).take(rows));
      return rows.filter((_, i) => {
        const key = keyOf(taken.map((cells) => cells[i]!));
        return !deleted.some((keys) => keys.has(key));
      });
    },
  };
}
