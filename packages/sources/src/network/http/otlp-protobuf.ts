import protobuf, { type Reader } from 'protobufjs/minimal.js';
import { int64Of } from '../../protobuf.ts';
import type { AnyValue, KeyValue, LogRecord, ResourceLogs, ScopeLogs } from './otlp.ts';
import { Refusal } from './refusal.ts';

// Reads opentelemetry/proto/logs/v1 into the shape of OTLP's JSON. Records are read one at a time: two bytes make an
// empty one, so a decoder of whole messages would turn a 16 MiB body into millions of objects at once.

/** A field's tag, by its number and wire type. */
const varint = (field: number) => field << 3;
const fixed64 = (field: number) => (field << 3) | 1;
const sized = (field: number) => (field << 3) | 2;

/** By tag, what reads a field into a message. Other fields are skipped. */
type Fields<T> = Record<number, (into: T, reader: Reader, depth: number) => unknown>;

const MAX_DEPTH = 100;
const MAX_VALUES = 200_000;

/** How many values the present resource, scope or record has. Each of those is read in one go. */
let values = 0;

const bytesOf = (reader: Reader) => reader.bytes() as Buffer;
const nanosOf = (reader: Reader) => String(BigInt(reader.fixed32()) | (BigInt(reader.fixed32()) << 32n));

/** The library's own `string` passes over one that is cut short. */
function textOf(reader: Reader): string {
  const length = reader.uint32();
  return (reader.skip(length).buf as Buffer).toString('utf8', reader.pos - length, reader.pos);
}

function read<T>(fields: Fields<T>, into: T, reader: Reader, depth = 0, length = reader.uint32()): T {
  if (depth > MAX_DEPTH) throw new Error('a value is nested too deeply');
  if (++values > MAX_VALUES) throw new Refusal(413, `a record has over ${MAX_VALUES} values`);
  const end = reader.pos + length;
  while (reader.pos < end) {
    const tag = reader.uint32();
    const field = fields[tag];
    if (field) field(into, reader, depth + 1);
    else reader.skipType(tag & 7);
  }
  if (reader.pos > end) throw new Error('a field runs past its message');
  return into;
}

/** Each message in a repeated field. */
function* each(message: Buffer, field: number): Generator<Buffer> {
  for (const reader = protobuf.Reader.create(message); reader.pos < reader.len; ) {
    const tag = reader.uint32();
    if (tag === sized(field)) yield bytesOf(reader);
    else reader.skipType(tag & 7);
  }
}

const readWhole = <T>(fields: Fields<T>, into: T, message: Buffer) =>
  read(fields, into, protobuf.Reader.create(message), 0, message.length);

const ARRAY: Fields<AnyValue[]> = { [sized(1)]: (list, reader, depth) => list.push(read(VALUE, {}, reader, depth)) };
const PAIRS: Fields<KeyValue[]> = { [sized(1)]: (list, reader, depth) => list.push(read(PAIR, {}, reader, depth)) };

const VALUE: Fields<AnyValue> = {
  [sized(1)]: (value, reader) => (value.stringValue = textOf(reader)),
  [varint(2)]: (value, reader) => (value.boolValue = reader.bool()),
  [varint(3)]: (value, reader) => (value.intValue = int64Of(reader)),
  [fixed64(4)]: (value, reader) => (value.doubleValue = reader.double()),
  [sized(5)]: (value, reader, depth) => (value.arrayValue = { values: read(ARRAY, [], reader, depth) }),
  [sized(6)]: (value, reader, depth) => (value.kvlistValue = { values: read(PAIRS, [], reader, depth) }),
  [sized(7)]: (value, reader) => (value.bytesValue = bytesOf(reader).toString('base64')),
};

const PAIR: Fields<KeyValue> = {
  [sized(1)]: (pair, reader) => (pair.key = textOf(reader)),
  [sized(2)]: (pair, reader, depth) => (pair.value = read(VALUE, {}, reader, depth)),
};

const RECORD: Fields<LogRecord> = {
  [fixed64(1)]: (record, reader) => (record.timeUnixNano = nanosOf(reader)),
  [varint(2)]: (record, reader) => (record.severityNumber = reader.int32()),
  [sized(3)]: (record, reader) => (record.severityText = textOf(reader)),
  [sized(5)]: (record, reader) => (record.body = read(VALUE, {}, reader)),
  [sized(6)]: (record, reader) => record.attributes!.push(read(PAIR, {}, reader)),
  [sized(9)]: (record, reader) => (record.traceId = bytesOf(reader).toString('hex')),
  [sized(10)]: (record, reader) => (record.spanId = bytesOf(reader).toString('hex')),
  [fixed64(11)]: (record, reader) => (record.observedTimeUnixNano = nanosOf(reader)),
  [sized(12)]: (record, reader) => (record.eventName = textOf(reader)),
};

const SCOPE: Fields<NonNullable<ScopeLogs['scope']>> = {
  [sized(1)]: (scope, reader) => (scope.name = textOf(reader)),
  [sized(3)]: (scope, reader) => scope.attributes!.push(read(PAIR, {}, reader)),
};

export function* fromProtobuf(request: Buffer): Generator<ResourceLogs> {
  for (const resourceLogs of each(request, 1)) {
    values = 0;
    const attributes: KeyValue[] = [];
    for (const resource of each(resourceLogs, 1)) readWhole(PAIRS, attributes, resource);
    yield { resource: { attributes }, scopeLogs: scopesOf(resourceLogs) };
  }
}

function* scopesOf(resourceLogs: Buffer): Generator<ScopeLogs> {
  for (const scopeLogs of each(resourceLogs, 2)) {
    values = 0;
    const scope = { attributes: [] };
    for (const message of each(scopeLogs, 1)) readWhole(SCOPE, scope, message);
    yield { scope, logRecords: recordsOf(scopeLogs) };
  }
}

function* recordsOf(scopeLogs: Buffer): Generator<LogRecord> {
  for (const record of each(scopeLogs, 2)) {
    values = 0;
    yield readWhole(RECORD, { attributes: [] }, record);
  }
}
