import { type ColumnMetaData, parquetMetadata, parquetSchema, type SchemaTree } from 'hyparquet';
import { isFlatColumn } from 'hyparquet/src/schema.js';
import { type Cell, type Cells, constantCells, rowsFrom } from '../cells.ts';
import { damaged, decoding, unsupported } from '../errors.ts';
import type { Storage } from '../storage/storage.ts';
import type { OpenFile, RowGroup } from '../table.ts';
import { flatCells, nestedCells } from './columns.ts';
import { Pages } from './pages.ts';
import { type Field, fieldsOf, findField, leafPaths } from './schema.ts';
import { valueType } from './types.ts';

/** One read of this much holds nearly any footer, and all of a small file. */
const TAIL_BYTES = 256 << 10;
const BATCH_ROWS = 4096;
const asStored = (value: unknown) => value;
/** Leaves the times in a footer's statistics as they are stored. */
const parsers = {
  timestampFromMilliseconds: asStored,
  timestampFromMicroseconds: asStored,
  timestampFromNanoseconds: asStored,
  dateFromDays: asStored,
  stringFromBytes: asStored,
};

/** Gives the table's fields, or makes them from those that the file has. */
export type Schema = Field[] | ((own: Field[]) => Field[]);

export async function openParquet(
  storage: Pick<Storage, 'read' | 'stat'>,
  path: string,
  schema: Schema = (own) => own,
): Promise<OpenFile> {
  const { size } = await storage.stat(path);
  const tailStart = Math.max(0, size - TAIL_BYTES);
  const tail = await storage.read(path, [tailStart, size]);
  const read = async (start: number, end: number) => {
    if (!(start >= 0 && start <= end && end <= size)) throw damaged(path, 'it is cut short');
    return start >= tailStart ? tail.subarray(start - tailStart, end - tailStart) : storage.read(path, [start, end]);
  };
  const magic = tail.toString('latin1', Math.max(0, tail.length - 4));
  if (magic === 'PARE') throw unsupported(path, 'Parquet encryption');
  if (magic !== 'PAR1' || size < 12) throw damaged(path, 'it does not end as a Parquet file does');
  const footer = await read(size - 8 - tail.readUInt32LE(tail.length - 8), size);

  return decoding(path, () => {
    const metadata = parquetMetadata(footer, { parsers, geoparquet: false });
    const root = parquetSchema(metadata);
    const fields = typeof schema === 'function' ? schema(fieldsOf(root)) : schema;
    const columns = new Map(fields.map((field) => [field.name, columnOf(root, field)]));
    let first = 0;
    const groups = metadata.row_groups.map((group) => {
      if (group.columns.some((chunk) => chunk.crypto_metadata)) throw unsupported(path, 'Parquet encryption');
      const chunks = new Map(group.columns.map(({ meta_data }) => [meta_data!.path_in_schema.join('.'), meta_data!]));
      const rows = Number(group.num_rows);
      first += rows;
      return new Group({ path, read, root, columns }, chunks, first - rows, rows);
    });
    if (first !== Number(metadata.num_rows)) throw new Error('its row groups do not add up');
    return { columns: fields.filter(({ hidden }) => !hidden).map(({ name }) => name), groups };
  });
}

/** Where a column is stored, or else its one cell. */
type Column = { node: SchemaTree } | { node?: undefined; cell: Cell };

function columnOf(root: SchemaTree, field: Field): Column {
  const node = field.constant === undefined ? findField(root, field) : undefined;
  return node ? { node } : { cell: field.constant ?? field.fallback ?? null };
}

interface File {
  path: string;
  read(start: number, end: number): Promise<Buffer>;
  root: SchemaTree;
  columns: Map<string, Column>;
}

class Group implements RowGroup {
  readonly first: number;
  readonly size: number;
  #file: File;
  #chunks: Map<string, ColumnMetaData>;

  constructor(file: File, chunks: Map<string, ColumnMetaData>, first: number, size: number) {
    this.first = first;
    this.size = size;
    this.#file = file;
    this.#chunks = chunks;
  }

  least(name: string): Cell | undefined {
    const column = this.#file.columns.get(name) ?? { cell: null };
    if (!column.node) return column.cell;
    const { element, path } = column.node;
    const least = this.#chunks.get(path.join('.'))?.statistics?.min_value;
    // INT96 has no order in Parquet, and the library has already scaled a decimal.
    const usable = element.type !== 'INT96' && element.converted_type !== 'DECIMAL' && least !== undefined;
    return usable ? decoding(this.#file.path, () => valueType(element)?.convert(least)) : undefined;
  }

  async load(names: string[]) {
    const loading = [...new Set(names)].map(async (name) => [name, await this.#cells(name)] as const);
    const loaded = new Map(
      await Promise.all(loading).catch((error) => Promise.reject(damaged(this.#file.path, error))),
    );
    return (name: string) => loaded.get(name)!;
  }

  async #cells(name: string): Promise<Cells> {
    const { root, columns } = this.#file;
    const column = columns.get(name) ?? { cell: null };
    if (!column.node) return constantCells(column.cell);
    const top = [root, column.node];
    if (isFlatColumn(top)) return flatCells(await this.#pages(top));
    const leaves = leafPaths(top).map(async (path) => [path.at(-1)!.path.join('.'), await this.#pages(path)] as const);
    return nestedCells(column.node, new Map(await Promise.all(leaves)), this.size);
  }

  async #pages(path: SchemaTree[]): Promise<Pages> {
    const { element, path: names } = path.at(-1)!;
    const name = names.join('.');
    const type = valueType(element);
    const kind = path.some((node) => node.element.logical_type?.type === 'VARIANT') ? 'VARIANT' : undefined;
    if (!type || kind) {
      const feature = kind ?? element.logical_type?.type ?? element.converted_type ?? 'an unknown type';
      throw unsupported(this.#file.path, `${feature} for the column ${name}`);
    }
    const chunk = this.#chunks.get(name);
    if (!chunk) throw new Error(`the column ${name} is missing from a row group`);
    if (chunk.codec === 'LZO') throw unsupported(this.#file.path, 'LZO compression');
    if (this.size === 0) return new Pages(Buffer.alloc(0), path, chunk.codec, type);
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const bytes = await this.#file.read(start, start + Number(chunk.total_compressed_size));
    const pages = new Pages(bytes, path, chunk.codec, type);
    if (pages.slots !== (pages.maxRepetition > 0 ? Number(chunk.num_values) : this.size)) {
      throw new Error(`the column ${name} has the wrong number of values`);
    }
    return pages;
  }
}

/** Calls `visit` with each row's cells in these columns, and the row's number in the file. */
export async function eachRow(
  { groups }: OpenFile,
  path: string,
  columns: string[],
  visit: (cells: Cell[], row: number) => void,
): Promise<void> {
  for (const group of groups) {
    const loaded = columns.map(await group.load(columns));
    for (let from = 0; from < group.size; from += BATCH_ROWS) {
      const rows = rowsFrom(from, Math.min(from + BATCH_ROWS, group.size));
      const taken = decoding(path, () => loaded.map((cells) => cells.take(rows)));
      for (let i = 0; i < rows.length; i++) {
        visit(
          taken.map((cells) => cells[i]!),
          group.first + from + i,
        );
      }
      for (const cells of loaded) cells.release?.(from + rows.length);
    }
  }
}
