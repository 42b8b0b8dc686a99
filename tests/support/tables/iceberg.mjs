import { randomUUID } from 'node:crypto';
import { avroOf, parquetOf, put, record } from './files.mjs';

/** Where the metadata says that the table is. Every table here has been moved from there. */
const HOME = 'hdfs://elsewhere/warehouse/logs';
const [EXISTING, ADDED, DELETED] = [0, 1, 2];

let clock = 0;

const MANIFEST = record('manifest_file', {
  manifest_path: 'string',
  partition_spec_id: 'int',
  sequence_number: 'long',
  added_snapshot_id: 'long',
  added_files_count: 'int',
  existing_files_count: 'int',
});
const ENTRY = record('manifest_entry', {
  status: 'int',
  snapshot_id: ['null', 'long'],
  sequence_number: ['null', 'long'],
  data_file: record('data_file', {
    content: 'int',
    file_path: 'string',
    file_format: 'string',
    partition: record('partition', { day: ['null', { type: 'int', logicalType: 'date' }] }),
    equality_ids: ['null', { type: 'array', items: 'int' }],
  }),
});

/** With a column `day`, the table is partitioned by it. */
export class IcebergWriter {
  version = 0;
  /** Field ids by name. */
  ids = {};
  /** The live entries, and each snapshot's manifests. */
  entries = [];
  #manifests = new Map();
  #files = 0;
  #sequence = 0;

  constructor(root, columns, { format = 2, catalog = false, properties } = {}) {
    Object.assign(this, { root, columns, catalog });
    const common = { 'format-version': format, 'table-uuid': randomUUID(), location: HOME, properties };
    this.metadata = { ...common, 'current-snapshot-id': -1, snapshots: [], schemas: [] };
    this.evolve(columns);
  }

  evolve(columns) {
    const typeOf = (type) => {
      if (typeof type === 'string') return type;
      if (Array.isArray(type)) return { type: 'list', element: typeOf(type[0]) };
      const fields = Object.entries(type).map(([name, inner]) => {
        this.ids[name] ??= Object.keys(this.ids).length + 1;
        return { id: this.ids[name], name, type: typeOf(inner) };
      });
      return { type: 'struct', fields };
    };
    const { metadata } = this;
    const schema = { ...typeOf(columns), 'schema-id': metadata.schemas.length };
    const fields = columns.day ? [{ name: 'day', transform: 'identity', 'source-id': this.ids.day }] : [];
    this.columns = columns;
    if (metadata['format-version'] === 1) Object.assign(metadata, { schema, 'partition-spec': fields });
    else {
      metadata['current-schema-id'] = metadata.schemas.push(schema) - 1;
      metadata['partition-specs'] = [fields, []].map((own, id) => ({ 'spec-id': id, fields: own }));
    }
    this.save();
  }

  save() {
    this.metadata['last-updated-ms'] = ++clock;
    const name = this.catalog ? `${String(++this.version).padStart(5, '0')}-${randomUUID()}` : `v${++this.version}`;
    const text = JSON.stringify(this.metadata, (_, value) => (typeof value === 'bigint' ? `${value}n` : value));
    this.lastCommit = put(`${this.root}/metadata/${name}.metadata.json`, text.replace(/"(\d+)n"/g, '$1'));
  }

  #put(folder, ending, content) {
    const name = `${folder}/${this.metadata['table-uuid']}-${++this.#files}.${ending}`;
    this[folder === 'data' ? 'lastData' : 'lastAvro'] = put(`${this.root}/${name}`, content);
    return `${HOME}/${name}`;
  }

  /** Writes a data file or, with `content`, a delete file. */
  file(rows, { columns = this.columns, content = 0, day, equality_ids, ...options } = {}) {
    const file_path = this.#put('data', 'parquet', parquetOf(columns, rows, { ids: this.ids, ...options }));
    return { content, file_path, file_format: 'PARQUET', partition: { day }, equality_ids };
  }

  /** With `replacing`, all that the table had is deleted. `mark` may change each entry. */
  commit(operation, files, { replacing = false, spec = 0, mark = (entry) => entry } = {}) {
    const { metadata } = this;
    const number = ++this.#sequence;
    // Neighbours differ only past the digits that a number holds.
    const id = 2n ** 62n + BigInt(number);
    const sequence = metadata['format-version'] === 1 ? 0 : number;
    const parent = metadata['current-snapshot-id'];
    const gone = replacing
      ? this.entries.splice(0).map((entry) => ({ ...entry, status: DELETED, snapshot_id: id }))
      : [];
    const entries = [...files.map((data_file) => ({ status: ADDED, data_file })), ...gone].map(mark);
    const manifest = {
      manifest_path: this.#put('metadata', 'avro', avroOf(ENTRY, entries)),
      partition_spec_id: spec,
      sequence_number: sequence,
      added_snapshot_id: id,
      added_files_count: files.length,
      existing_files_count: 0,
    };
    this.lastManifest = this.lastAvro;
    this.entries.push(...files.map((data_file) => ({ status: EXISTING, sequence_number: sequence, data_file })));
    this.#manifests.set(id, [manifest, ...((!replacing && this.#manifests.get(parent)) || [])]);
    metadata.snapshots.push({
      'snapshot-id': id,
      'parent-snapshot-id': parent === -1 ? undefined : parent,
      'sequence-number': sequence || undefined,
      'timestamp-ms': 1000 * number,
      'manifest-list': this.#put('metadata', 'avro', avroOf(MANIFEST, this.#manifests.get(id))),
      summary: {
        operation,
        'added-data-files': `${files.filter((one) => !one.content).length}`,
        'total-data-files': `${this.entries.filter((one) => !one.data_file.content).length}`,
      },
    });
    metadata['current-snapshot-id'] = id;
    this.save();
    return id;
  }

  append(files, options) {
    return this.commit(
      'append',
      files.map((rows) => this.file(rows, options)),
    );
  }

  compact(rows) {
    this.commit('replace', [this.file(rows)], { replacing: true });
  }

  rewrite(rows) {
    this.commit('overwrite', [this.file(rows)], { replacing: true });
  }
}
