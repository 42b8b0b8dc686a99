import { crc32, inflateRawSync } from 'node:zlib';
import avro from 'avsc';
import {
  asBuffer,
  binaryCell,
  type Cell,
  dateCell,
  decimalCell,
  doubleCell,
  floatCell,
  integerCell,
  PER_SECOND,
  timeOfDayCell,
  timestampCell,
  uuidCell,
} from './cells.ts';
import { compressors } from './codecs.ts';
import { decoding, unsupported } from './errors.ts';

// biome-ignore lint/suspicious/noExplicitAny: schemas, and the values that they describe, take any shape
type Any = any;
type Convert = (value: Any) => Cell;

const Long = avro.types.LongType.__with({
  fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
  toBuffer: () => Buffer.alloc(8),
  fromJSON: BigInt,
  toJSON: Number,
  isValid: (value: unknown) => typeof value === 'bigint',
  compare: () => 0,
});

const PLAIN: Record<string, Convert> = {
  long: integerCell,
  float: floatCell,
  double: doubleCell,
  bytes: binaryCell,
  fixed: binaryCell,
};

function logical({ logicalType = '', type, scale = 0, 'adjust-to-utc': utc }: Any): Convert | undefined {
  const [, local, kind, unit] = /^(local-)?(timestamp|time)-(millis|micros|nanos)$/.exec(logicalType) ?? [];
  const perSecond = PER_SECOND[unit?.toUpperCase() as 'MILLIS'];
  if (kind === 'timestamp') return (ticks) => timestampCell(ticks, perSecond, !local && utc !== false);
  if (kind === 'time') return (ticks) => timeOfDayCell(ticks, perSecond);
  if (logicalType === 'decimal') return (bytes) => decimalCell(bytes, scale);
  if (logicalType === 'uuid' && type === 'fixed') return uuidCell;
  return logicalType === 'date' ? dateCell : undefined;
}

/** Turns what the library decodes into cells. `logicals` has the types whose schema gives them a meaning. */
function converter(type: Any, logicals: Map<object, Convert>, known = new Map<object, Convert>()): Convert {
  const ready = logicals.get(type) ?? known.get(type);
  if (ready) return ready;
  const of = (inner: Any) => converter(inner, logicals, known);
  if (type.fields) {
    let fields: [string, Convert][] = [];
    const convert: Convert = (record) => Object.fromEntries(fields.map(([name, get]) => [name, get(record[name])]));
    // A record type may be recursive.
    known.set(type, convert);
    fields = type.fields.map((field: Any) => [field.name, of(field.type)]);
    return convert;
  }
  if (type.types) {
    const branches = new Map<string, Convert>(type.types.map((branch: Any) => [branch.branchName, of(branch)]));
    return (wrapped) => {
      for (const name in wrapped) return branches.get(name)!(wrapped[name]);
      return null;
    };
  }
  const inner = type.itemsType ?? type.valuesType;
  if (!inner) return PLAIN[type.typeName.replace('abstract:', '')] ?? ((value) => value);
  const get = of(inner);
  if (type.itemsType) return (items) => items.map(get);
  return (map) => Object.fromEntries(Object.entries(map).map(([key, value]) => [key, get(value)]));
}

/** Reads one value at `offset`, and gives the offset after it. Throws where the bytes end first. */
export type AvroReader = (bytes: Buffer, offset: number) => [value: Any, offset: number];

const readers = new Map<string, AvroReader>();

export function avroReader(schemaText: string): AvroReader {
  const known = readers.get(schemaText);
  if (known) return known;
  const logicals = new Map<object, Convert>();
  const typeHook = (schema: Any, options: Any): avro.Type | undefined => {
    const convert = schema.logicalType && logical(schema);
    if (!convert) return (schema.type ?? schema) === 'long' ? Long : undefined;
    // The logical type is looked up by object identity, so each use needs its own type object.
    const plain = { ...schema, logicalType: undefined };
    const type = plain.type === 'long' ? Object.create(Long) : avro.Type.forSchema(plain, options);
    logicals.set(type, convert);
    return type;
  };
  // Values are read by the schema that wrote them, so defaults play no part, and some writers' are not valid.
  const schema = JSON.parse(schemaText, (key, value) => (key === 'default' ? undefined : value));
  const type = avro.Type.forSchema(schema, { wrapUnions: true, typeHook } as Any);
  const convert = converter(type, logicals);
  const reader: AvroReader = (bytes, offset) => {
    const decoded = type.decode(bytes, offset);
    if (decoded.offset < 0) throw new RangeError('it is cut short');
    return [convert(decoded.value), decoded.offset];
  };
  if (readers.size >= 32) readers.clear();
  readers.set(schemaText, reader);
  return reader;
}

const SYNC = { name: 'sync', type: { name: 'Sync', type: 'fixed', size: 16 } };
const record = (...fields: Any[]) => avro.Type.forSchema({ type: 'record', name: 'Frame', fields });
const Header = record({ name: 'meta', type: { type: 'map', values: 'bytes' } }, SYNC);
const Block = record({ name: 'count', type: 'long' }, { name: 'data', type: 'bytes' }, SYNC);
const Varint = avro.Type.forSchema('long');

const CODECS: Record<string, (data: Buffer) => Uint8Array> = {
  null: (data) => data,
  deflate: (data) => inflateRawSync(data),
  zstandard: (data) => compressors.ZSTD!(data, 0),
  snappy(data) {
    // Snappy begins with the unpacked length, as a varint that is not zigzagged.
    const zigzag = Varint.decode(data, 0).value;
    const bytes = compressors.SNAPPY!(data.subarray(0, -4), zigzag < 0 ? -2 * zigzag - 1 : 2 * zigzag);
    if (crc32(bytes) !== data.readUInt32BE(data.length - 4)) throw new Error('a block fails its checksum');
    return bytes;
  },
};

export function isAvro(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 4) === 'Obj\x01';
}

/** The records of a container file. The library's own stream would end quietly at a file that is cut short. */
export function readAvro<T>(path: string, bytes: Buffer): T[] {
  return decoding(path, () => {
    if (!isAvro(bytes)) throw new Error('it does not begin as an Avro file does');
    let { value: header, offset } = Header.decode(bytes, 4);
    if (offset < 0) throw new RangeError('it is cut short');
    const codec = String(header.meta['avro.codec'] ?? 'null');
    if (!Object.hasOwn(CODECS, codec)) throw unsupported(path, `the Avro codec ${codec}`);
    const read = avroReader(String(header.meta['avro.schema']));
    const records: T[] = [];
    while (offset < bytes.length) {
      const { value: block, offset: next } = Block.decode(bytes, offset);
      if (next < 0 || !block.sync.equals(header.sync)) throw new RangeError('it is cut short');
      const data = asBuffer(CODECS[codec]!(block.data));
      for (let left = block.count, at = 0; left > 0; left--) [records[records.length], at] = read(data, at);
      offset = next;
    }
    return records;
  });
}
