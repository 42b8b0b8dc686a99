import { type Cell, plainCells } from '../cells.ts';
import { damaged, unsupported } from '../errors.ts';
import { allOf, where, without } from '../filters.ts';
import { eachRow, openParquet } from '../parquet/file.ts';
import { RowSet } from '../row-set.ts';
import type { Storage } from '../storage/storage.ts';
import type { DataFile, OpenFile } from '../table.ts';
import { blocksOf, type Change, changesOf, effective, KEY, type LogBlock, type Row, timeOf } from './log-file.ts';
import type { Properties } from './properties.ts';

const COMMIT_TIME = '_hoodie_commit_time';

/** A base file and the log files that change it, in their order. Either may be missing. */
export interface Slice {
  partition: string;
  base?: string;
  /** For each log file, the writes that the timeline says it holds, and the size that it must have. */
  logs: { path: string; writes: string[]; size?: number }[];
}

/**
 * Selects a slice's rows: only writes for which `counts` holds are applied, and only rows written `after` a time are
 * read.
 */
export interface Span {
  after: string;
  counts(time: string): boolean;
}

/** A slice's data files: the base file less the rows that the logs replace, and the logs' own rows. */
export class SliceReader {
  #storage: Storage;
  #properties: Properties;
  #span: Span;
  /** The last merge is cached, since the base rows and the log rows of a slice are usually read one after the other. */
  #merged: { slice: Slice; result: { replaced: RowSet; rows: Row[] } } | undefined;

  constructor(storage: Storage, properties: Properties, span: Span) {
    this.#storage = storage;
    this.#properties = properties;
    this.#span = span;
  }

  filesOf(slice: Slice): DataFile[] {
    const { base, logs } = slice;
    const { after } = this.#span;
    const partition = this.#partitionOf(slice);
    const recent = after === '' ? [] : [where(COMMIT_TIME, (time) => time > after)];
    const files: DataFile[] = [];
    if (base) {
      if (!base.endsWith('.parquet')) throw unsupported(base, `the ${base.split('.').at(-1)} file format`);
      files.push({
        name: base,
        open: () =>
          openParquet(this.#storage, base, (own) => {
            const absent = Object.entries(partition).filter(([name]) => !own.some((field) => field.name === name));
            return [...own, ...absent.map(([name, constant]) => ({ name, storedAs: [], constant }))];
          }),
        filter: async () => allOf(logs.length > 0 ? [...recent, without((await this.#merge(slice)).replaced)] : recent),
      });
    }
    if (logs.length > 0) {
      const open = async () => inMemory((await this.#merge(slice)).rows, partition);
      files.push({ name: logs[0]!.path, open, filter: async () => allOf(recent) });
    }
    return files;
  }

  /** For files that leave out the partition columns: their values as the folders spell them. */
  #partitionOf({ partition }: Slice): Row {
    const { partitionFields: names } = this.#properties;
    const values = names.length === 1 ? [partition] : partition.split('/');
    if (partition === '' || values.length !== names.length) return {};
    const cellOf = (name: string, folder: string) => {
      const value = folder.startsWith(`${name}=`) ? folder.slice(name.length + 1) : folder;
      return value === '__HIVE_DEFAULT_PARTITION__' ? null : value;
    };
    // A nested field is never left out.
    return Object.fromEntries(
      names.flatMap((name, i) => (name.includes('.') ? [] : [[name, cellOf(name, values[i]!)]])),
    );
  }

  async #merge(slice: Slice) {
    if (this.#merged?.slice === slice) return this.#merged.result;
    const { otherMerge, orderingFields } = this.#properties;
    if (otherMerge) throw unsupported(slice.logs[0]!.path, otherMerge);
    const latest = new Map<string, Change>();
    /** The key was deleted unconditionally at some point, so any later version is a new record. */
    const erased = new Set<string>();
    for (const block of await this.#blocksOf(slice)) {
      for (const change of await changesOf(block)) {
        const before = latest.get(change.key);
        const ordering = this.#orderingOf(change);
        if (!ordering) erased.add(change.key);
        if (!before || !isLess(ordering, this.#orderingOf(before))) latest.set(change.key, change);
      }
    }

    const replaced = new RowSet();
    if (slice.base && latest.size > 0) {
      const tops = orderingFields.map((field) => field.split('.')[0]!);
      await eachRow(
        await openParquet(this.#storage, slice.base),
        slice.base,
        [KEY, ...tops],
        ([key, ...cells], number) => {
          const change = latest.get(key as string);
          if (!change) return;
          const row = Object.fromEntries(tops.map((name, i) => [name, cells[i]!]));
          const stays = !erased.has(change.key) && isLess(this.#orderingOf(change), this.#orderingOf({ key: '', row }));
          if (stays) latest.delete(change.key);
          else replaced.add(number);
        },
      );
    }
    const rows = [...latest.values()].flatMap(({ row }) => (row && row._hoodie_is_deleted !== true ? [row] : []));
    this.#merged = { slice, result: { replaced, rows } };
    return this.#merged.result;
  }

  async #blocksOf({ logs }: Slice): Promise<LogBlock[]> {
    const { counts } = this.#span;
    const all: LogBlock[][] = [];
    for (const { path, writes, size = 0 } of logs) {
      const bytes = await this.#storage.read(path);
      // One write may have several blocks, and nothing in them says which is its last.
      if (bytes.length < size) throw damaged(path, 'it is cut short');
      const blocks = blocksOf(path, bytes, counts);
      const absent = writes.find((time) => !blocks.some((block) => timeOf(block) === time));
      if (absent) throw damaged(path, `it does not have what ${absent} wrote`);
      all.push(blocks);
    }
    return effective(all.flat()).filter((block) => counts(timeOf(block)));
  }

  /** Undefined where the later change wins whatever the values. A delete that was given none has 0. */
  #orderingOf(change: Change): Cell[] | undefined {
    const { orderingFields } = this.#properties;
    if (orderingFields.length === 0) return undefined;
    if (!change.row) return change.ordering ? [change.ordering] : undefined;
    const at = (field: string) =>
      field.split('.').reduce<Cell>((cell, name) => (cell as Row | null)?.[name] ?? null, change.row);
    return orderingFields.map(at);
  }
}

function isLess(a: Cell[] | undefined, b: Cell[] | undefined): boolean {
  // Times differ in their number of decimals, and sort as text only without the zone's letter.
  const comparable = (cell: Cell | undefined) =>
    typeof cell === 'string' ? cell.replace(/(?<=:\d\d\.\d+)Z$/, '') : cell;
  for (let i = 0; a && b && i < a.length; i++) {
    const [first, second] = [comparable(a[i]), comparable(b[i])];
    if (first !== second) return first !== null && second !== null && first! < second!;
  }
  return false;
}

function inMemory(rows: Row[], partition: Row): OpenFile {
  const columns = new Set<string>();
  for (const row of [...rows, partition]) for (const name in row) columns.add(name);
  const cellsOf = (name: string) =>
    plainCells((some) => Array.from(some, (i) => (name in rows[i]! ? rows[i]! : partition)[name] ?? null));
  return { columns: [...columns], groups: [{ first: 0, size: rows.length, load: async () => cellsOf }] };
}
