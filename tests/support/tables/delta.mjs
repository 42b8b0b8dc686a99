import { randomUUID } from 'node:crypto';
import { parquetOf, put } from './files.mjs';

const padded = (number, length = 20) => String(number).padStart(length, '0');
const TEXTS = new Map([['string', 'string']]);
const VECTOR = {
  storageType: 'string',
  pathOrInlineDv: 'string',
  offset: 'integer',
  sizeInBytes: 'integer',
  cardinality: 'long',
};
const ACTIONS = {
  add: { path: 'string', partitionValues: TEXTS, modificationTime: 'long', deletionVector: VECTOR },
  remove: { path: 'string' },
  metaData: { id: 'string', schemaString: 'string', partitionColumns: ['string'], configuration: TEXTS },
  protocol: { minReaderVersion: 'integer', readerFeatures: ['string'] },
  sidecar: { path: 'string' },
};

/** `metadata` gives a member's metadata by its name. */
export function deltaSchema(type, metadata = () => ({})) {
  const of = (inner) => deltaSchema(inner, metadata);
  if (typeof type === 'string') return type;
  if (Array.isArray(type)) return { type: 'array', elementType: of(type[0]) };
  if (type instanceof Map) return { type: 'map', keyType: of([...type][0][0]), valueType: of([...type][0][1]) };
  const fields = Object.entries(type).map(([name, inner]) => ({ name, type: of(inner), metadata: metadata(name) }));
  return { type: 'struct', fields };
}

export class DeltaWriter {
  version = -1;
  /** The live files' `add` actions. */
  adds = [];
  #files = 0;
  #clock = 0;

  constructor(root, columns, { protocol, ...metaData } = {}) {
    Object.assign(this, { root, columns });
    this.head = [
      { protocol: { minReaderVersion: 1, ...protocol } },
      { metaData: { id: randomUUID(), schemaString: JSON.stringify(deltaSchema(columns)), ...metaData } },
    ];
    this.commit(this.head);
  }

  logFile(version, ending = 'json') {
    return `${this.root}/_delta_log/${padded(version)}.${ending}`;
  }

  /** Writes a data file, and returns its `add`. */
  file(rows, { columns = this.columns, partitionValues = {}, ...options } = {}) {
    const name = `part ${++this.#files}.parquet`;
    this.lastData = put(`${this.root}/${name}`, parquetOf(columns, rows, options));
    return { path: encodeURIComponent(name), partitionValues, modificationTime: this.#files, dataChange: true };
  }

  commit(actions, operation = 'WRITE', info = {}) {
    this.adds = this.adds.filter(({ path }) => !actions.some(({ remove }) => remove?.path === path));
    this.adds.push(...actions.flatMap(({ add }) => add ?? []));
    const lines = [{ commitInfo: { operation, timestamp: ++this.#clock, ...info } }, ...actions].map(
      (action) => `${JSON.stringify(action)}\n`,
    );
    this.lastCommit = put(this.logFile(++this.version), lines.join(''));
  }

  /** One commit, with a data file for each list of rows. */
  append(files, options) {
    this.commit(files.map((rows) => ({ add: this.file(rows, options) })));
  }

  /** Puts `rows`, which must be all that the table has, in the place of its files. */
  compact(rows) {
    this.rewrite(rows, false);
  }

  rewrite(rows, dataChange = true) {
    const removes = this.adds.map((add) => ({ remove: { ...add, dataChange } }));
    this.commit([...removes, { add: { ...this.file(rows), dataChange } }], dataChange ? 'UPDATE' : 'OPTIMIZE');
  }

  /** `kind` is classic, parts, or a V2 checkpoint with a sidecar in parquet or json. Returns a file of it. */
  checkpoint(kind) {
    const adds = this.adds.map((add) => ({ add }));
    const write = (ending, actions) =>
      put(this.logFile(this.version, `checkpoint.${ending}`), parquetOf(ACTIONS, actions));
    if (kind === 'classic') return write('parquet', [...this.head, ...adds]);
    if (kind === 'parts') {
      return [this.head, adds].map((actions, i) => write(`${padded(i + 1, 10)}.${padded(2, 10)}.parquet`, actions))[1];
    }
    const sidecar = put(`${this.root}/_delta_log/_sidecars/side.parquet`, parquetOf(ACTIONS, adds));
    const actions = [...this.head, { sidecar: { path: 'side.parquet' } }];
    if (kind === 'parquet') write(`${randomUUID()}.parquet`, actions);
    else
      put(
        this.logFile(this.version, `checkpoint.${randomUUID()}.json`),
        actions.map((one) => JSON.stringify(one)).join('\n'),
      );
    return sidecar;
  }
}
