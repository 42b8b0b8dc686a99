// Parquet and Avro files, for the tables that tests and benchmarks build.
import fs from 'node:fs';
import path from 'node:path';
import { deflateRawSync } from 'node:zlib';
import avro from 'avsc';
import { parquetWriteBuffer } from 'hyparquet-writer';

const STORED = {
  string: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  binary: { type: 'BYTE_ARRAY' },
  boolean: { type: 'BOOLEAN' },
  integer: { type: 'INT32' },
  long: { type: 'INT64' },
  float: { type: 'FLOAT' },
  double: { type: 'DOUBLE' },
  date: { type: 'INT32', converted_type: 'DATE' },
  timestamp: { type: 'INT64', converted_type: 'TIMESTAMP_MICROS' },
  timestamp_ntz: { type: 'INT64', logical_type: { type: 'TIMESTAMP', unit: 'MICROS', isAdjustedToUTC: false } },
  'decimal(38,2)': {
    type: 'FIXED_LEN_BYTE_ARRAY',
    type_length: 16,
    converted_type: 'DECIMAL',
    precision: 38,
    scale: 2,
  },
};

/** A type is a name from above, `[element]`, `new Map([[key, value]])`, or an object of members. */
function elementsOf(name, type, ids, repetition_type = 'OPTIONAL') {
  const own = { name, repetition_type, field_id: ids[name] };
  if (typeof type === 'string') return [{ ...own, ...STORED[type] }];
  const group = (converted_type, inner, members) => [
    { ...own, converted_type, num_children: 1 },
    { name: inner, repetition_type: 'REPEATED', num_children: members.length },
    ...members.flat(),
  ];
  if (Array.isArray(type)) return group('LIST', 'list', [elementsOf('element', type[0], ids)]);
  if (type instanceof Map) {
    const [[key, value]] = type;
    return group('MAP', 'key_value', [elementsOf('key', key, ids, 'REQUIRED'), elementsOf('value', value, ids)]);
  }
  const members = Object.entries(type);
  return [{ ...own, num_children: members.length }, ...members.flatMap(([key, inner]) => elementsOf(key, inner, ids))];
}

/** A time is given in milliseconds, or as a bigint of microseconds. */
function stored(value, type) {
  if (value === undefined || value === null) return null;
  if (type === 'long') return BigInt(value);
  if (typeof type === 'string')
    return /^timestamp/.test(type) && typeof value === 'number' ? BigInt(value) * 1000n : value;
  if (Array.isArray(type)) return value.map((item) => stored(item, type[0]));
  if (type instanceof Map) return value;
  return Object.fromEntries(Object.entries(type).map(([key, inner]) => [key, stored(value[key], inner)]));
}

/** `ids` gives field ids by name. The other options are the writer's. */
export function parquetOf(columns, rows, { ids = {}, encodings = {}, ...options } = {}) {
  const [root, ...schema] = elementsOf('root', columns, ids, 'REQUIRED');
  const columnData = Object.entries(columns).map(([name, type]) => ({
    name,
    encoding: encodings[name],
    data: rows.map((row) => stored(row[name], type)),
  }));
  return Buffer.from(parquetWriteBuffer({ schema: [root, ...schema], columnData, rowGroupSize: 100_000, ...options }));
}

const Long = avro.types.LongType.__with({
  fromBuffer: (bytes) => bytes.readBigInt64LE(),
  toBuffer: (value) => Buffer.from(new BigInt64Array([BigInt(value)]).buffer),
  fromJSON: BigInt,
  toJSON: Number,
  isValid: (value) => typeof value === 'bigint' || Number.isInteger(value),
  compare: () => 0,
});

export const encodeAvro = (schema, value) => avro.Type.forSchema(schema, { registry: { long: Long } }).toBuffer(value);

export function record(name, fields) {
  const fieldOf = ([key, type]) => ({ name: key, type, ...(Array.isArray(type) && { default: null }) });
  return { type: 'record', name, fields: Object.entries(fields).map(fieldOf) };
}

/** A container file, with a block for each record. */
export function avroOf(schema, records) {
  const sync = Buffer.alloc(16, 7);
  const meta = { 'avro.schema': Buffer.from(JSON.stringify(schema)), 'avro.codec': Buffer.from('deflate') };
  const blocks = records.flatMap((one) => [
    encodeAvro('long', 1),
    encodeAvro('bytes', deflateRawSync(encodeAvro(schema, one))),
    sync,
  ]);
  return Buffer.concat([Buffer.from('Obj\x01'), encodeAvro({ type: 'map', values: 'bytes' }, meta), sync, ...blocks]);
}

/** Writes a file all at once, as the formats require, and returns its path. */
export function put(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const draft = `${path.dirname(file)}/.draft`;
  fs.writeFileSync(draft, content);
  fs.renameSync(draft, file);
  return file;
}
