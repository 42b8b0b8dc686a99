import fs from 'node:fs';
import { avroOf, encodeAvro, parquetOf, put, record } from './files.mjs';

const META = { _hoodie_commit_time: 'string', _hoodie_record_key: 'string' };
const mapOf = (values) => ({ type: 'map', values });
const listOf = (items) => ({ type: 'array', items });
const COMMIT = record('HoodieCommitMetadata', {
  partitionToWriteStats: mapOf(
    listOf(record('HoodieWriteStat', { path: ['null', 'string'], fileSizeInBytes: 'long' })),
  ),
  partitionToReplaceFileIds: mapOf(listOf('string')),
  operationType: ['null', 'string'],
});
const AVRO_TYPES = { integer: 'int', timestamp: { type: 'long', logicalType: 'timestamp-millis' } };
const DELETES = listOf(
  record('Delete', { key: ['null', 'string'], partition: ['null', 'string'], branch: 'int', ordering: 'long' }),
);

const int = (value) => Buffer.from(new Uint32Array([value]).buffer).reverse();
const long = (value) => Buffer.concat([int(0), int(value)]);
const sized = (bytes) => Buffer.concat([int(bytes.length), bytes]);

/** `headers` go by their number. */
export function logBlock(type, headers, content = Buffer.alloc(0)) {
  const pairs = Object.entries(headers).flatMap(([key, value]) => [int(Number(key)), sized(Buffer.from(value))]);
  const body = Buffer.concat([
    int(1),
    int(type),
    int(pairs.length / 2),
    ...pairs,
    long(content.length),
    content,
    int(0),
  ]);
  return Buffer.concat([Buffer.from('#HUDI#'), long(body.length + 8), body, long(body.length + 14)]);
}

/** A row's key is its `id`, where it has one. */
export class HudiWriter {
  groups = [];
  #clock = 20260301000000000n;
  #count = 0;
  #times = new Map();

  constructor(root, columns, { version = 8, partition = '', properties } = {}) {
    Object.assign(this, { root, columns, version, partition });
    this.timeline = `${root}/.hoodie${version < 8 ? '' : '/timeline'}`;
    const all = Object.entries({ 'table.name': 'logs', 'table.version': version, ...properties });
    put(
      `${root}/.hoodie/hoodie.properties`,
      `#Saved\n${all.map(([key, value]) => `hoodie.${key}=${value}\n`).join('')}`,
    );
  }

  /** Begins a write, and returns its time. */
  begin(action = 'commit', plan = '') {
    const time = String(++this.#clock);
    put(
      `${this.timeline}/${time}.${action}.requested`,
      plan && avroOf(record('Plan', { operationType: 'string' }), [{ operationType: plan }]),
    );
    if (action === 'commit' && this.version < 8) put(`${this.timeline}/${time}.inflight`, '');
    return time;
  }

  complete(time, paths, { action = 'commit', operationType = 'UPSERT', replaced = [] } = {}) {
    const metadata = {
      partitionToWriteStats: {
        [this.partition]: paths.map((path) => ({ path, fileSizeInBytes: fs.statSync(`${this.root}/${path}`).size })),
      },
      partitionToReplaceFileIds: { [this.partition]: replaced },
      operationType,
    };
    const [name, content] =
      this.version < 8 ? [time, JSON.stringify(metadata)] : [`${time}_${++this.#clock}`, avroOf(COMMIT, [metadata])];
    this.lastCommit = put(`${this.timeline}/${name}.${action}`, content);
  }

  #stamped(time, rows) {
    return rows.map((row) => ({
      _hoodie_commit_time: time,
      _hoodie_record_key: String(row.id ?? ++this.#count),
      ...row,
    }));
  }

  #put(name, content) {
    const path = [this.partition, name].filter(Boolean).join('/');
    this.lastData = put(`${this.root}/${path}`, content);
    return path;
  }

  /** A row that was written before keeps its commit time, as it does when Hudi rewrites a file. */
  base(time, group, rows, options) {
    const stamped = this.#stamped(time, rows).map((row, i) => {
      if (!this.#times.has(rows[i])) this.#times.set(rows[i], time);
      return { ...row, _hoodie_commit_time: this.#times.get(rows[i]) };
    });
    return this.#put(`${group}_0-1-1_${time}.parquet`, parquetOf({ ...META, ...this.columns }, stamped, options));
  }

  /** Before version 8, a log file is named for its base file's time. */
  log(time, group, baseTime, blocks) {
    return this.#put(
      `.${group}_${this.version < 8 ? baseTime : time}.log.${++this.#count}_0-1-1`,
      Buffer.concat(blocks),
    );
  }

  avroBlock(time, rows, headers) {
    const types = Object.entries({ ...META, ...this.columns }).map(([name, type]) => [
      name,
      ['null', AVRO_TYPES[type] ?? type],
    ]);
    const schema = record('row', Object.fromEntries(types));
    const records = this.#stamped(time, rows).map((row) => sized(encodeAvro(schema, row)));
    return logBlock(
      3,
      { 0: time, 2: JSON.stringify(schema), ...headers },
      Buffer.concat([int(3), int(rows.length), ...records]),
    );
  }

  parquetBlock(time, rows) {
    return logBlock(5, { 0: time }, parquetOf({ ...META, ...this.columns }, this.#stamped(time, rows)));
  }

  /** `orderings` has an ordering value for each key. */
  deleteBlock(time, orderings) {
    const deletes = Object.entries(orderings).map(([key, ordering]) => ({ key, branch: 3, ordering }));
    return logBlock(1, { 0: time }, Buffer.concat([int(3), sized(encodeAvro(DELETES, deletes))]));
  }

  append(files, options) {
    const time = this.begin();
    const paths = files.map((rows) => {
      this.groups.push(`group-${1000 + ++this.#count}`);
      return this.base(time, this.groups.at(-1), rows, options);
    });
    this.complete(time, paths, { operationType: 'BULK_INSERT' });
    return time;
  }

  compact(rows) {
    const time = this.begin('replacecommit', 'CLUSTER');
    const replaced = this.groups.splice(0, Infinity, `group-${time}`);
    this.complete(time, [this.base(time, this.groups[0], rows)], {
      action: 'replacecommit',
      operationType: 'CLUSTER',
      replaced,
    });
  }
}
