// Reads an `ExportLogsServiceRequest` of opentelemetry/proto/logs/v1.
import { fixed64Tag, ProtoFields, sizedTag, varintTag } from '@logbuddy/base';
import type { Batch } from '../../batches.ts';
import { type ByteWriter, COLON, COMMA } from '../writers.ts';
import { checkDepth, Entries, type Members, RecordHead } from './entries.ts';

/** Every message here has its list, its name or its head as field 1, and its records or its value as field 2. */
const [FIRST, SECOND] = [sizedTag(1), sizedTag(2)];
const SCOPE_ATTRIBUTES = sizedTag(3);
/** The fields of a `LogRecord`. */
const [TIME, OBSERVED_TIME, SEVERITY_NUMBER] = [fixed64Tag(1), fixed64Tag(11), varintTag(2)];
const [SEVERITY_TEXT, BODY, ATTRIBUTES, TRACE_ID, SPAN_ID, EVENT_NAME] = [3, 5, 6, 9, 10, 12].map(sizedTag);
/** The kinds of an `AnyValue`. */
const [BOOL, INT, DOUBLE] = [varintTag(2), varintTag(3), fixed64Tag(4)];
const [STRING, ARRAY, MAP, BYTES] = [1, 5, 6, 7].map(sizedTag);

/** Calls `visit` at each of a message's fields that has this tag. */
function each(message: ProtoFields, tag: number, visit: (field: ProtoFields) => void): void {
  while (message.next()) if (message.tag === tag) visit(message);
}

export function readProtobuf(body: Buffer, fields: Batch['fields']): Batch[] {
  const entries = new Entries(fields);
  const { resource, scope } = entries;
  each(new ProtoFields(body), FIRST, (resourceLogs) => {
    resource.clear();
    each(resourceLogs.inner(), FIRST, (head) => each(head.inner(), FIRST, (pair) => writeAttribute(pair, resource)));
    each(resourceLogs.inner(), SECOND, (scopeLogs) => {
      let name = '';
      scope.clear();
      each(scopeLogs.inner(), FIRST, (head) => {
        each(head.inner(), FIRST, (field) => (name = field.text()));
        each(head.inner(), SCOPE_ATTRIBUTES, (pair) => writeAttribute(pair, scope));
      });
      entries.endScope(name);
      each(scopeLogs.inner(), SECOND, (record) => readRecord(record.inner(), entries));
    });
  });
  return entries.finish();
}

function readRecord(field: ProtoFields, entries: Entries): void {
  const head = new RecordHead();
  while (field.next()) {
    const { tag } = field;
    if (tag === ATTRIBUTES) writeAttribute(field, entries.attributes);
    else if (tag === TIME) head.time = millisOf(field);
    else if (tag === OBSERVED_TIME) head.observedTime = millisOf(field);
    else if (tag === SEVERITY_NUMBER) head.severityNumber = Number(field.integer());
    else if (tag === SEVERITY_TEXT && !head.hasLevel) head.severityText = field.text();
    else if (tag === TRACE_ID) head.traceId = field.text('hex');
    else if (tag === SPAN_ID) head.spanId = field.text('hex');
    else if (tag === EVENT_NAME) head.eventName = field.text();
    else if (tag === BODY) {
      entries.body.length = 0;
      writeValue(field.inner(), entries.body, 0);
    }
  }
  entries.endRecord(head);
}

/** 64 bits of nanoseconds are more than a number holds, so the halves are divided apart: 2^32 = 4294 × 10^6 + 967296. */
function millisOf({ bytes, start }: ProtoFields): number {
  const high = bytes.readUInt32LE(start + 4);
  return 4294 * high + Math.floor((967_296 * high + bytes.readUInt32LE(start)) / 1e6);
}

function writeAttribute(parent: ProtoFields, out: Members): void {
  out.add(out.length, writePair(parent, out, 0));
}

/** Writes the `KeyValue` that is the present field of `parent`, after a comma. Returns where its key ends. */
function writePair(parent: ProtoFields, out: ByteWriter, depth: number): number {
  let keyStart = 0;
  let keyEnd = 0;
  let valueStart = 0;
  let valueEnd = 0;
  for (const field = parent.inner(); field.next(); ) {
    if (field.tag === FIRST) {
      keyStart = field.start;
      keyEnd = field.end;
    } else if (field.tag === SECOND) {
      valueStart = field.start;
      valueEnd = field.end;
    }
  }
  out.byte(COMMA);
  out.quoted(parent.bytes, keyStart, keyEnd);
  const colon = out.length;
  out.byte(COLON);
  writeValue(new ProtoFields(parent.bytes, valueStart, valueEnd), out, depth);
  return colon;
}

function writeValue(field: ProtoFields, out: ByteWriter, depth: number): void {
  checkDepth(depth);
  const start = out.length;
  while (out.length === start && field.next()) {
    const { tag } = field;
    if (tag === STRING) out.quoted(field.bytes, field.start, field.end);
    else if (tag === INT) out.latin1(String(field.integer()));
    else if (tag === BOOL) out.latin1(field.integer() ? 'true' : 'false');
    else if (tag === DOUBLE) out.number(field.bytes.readDoubleLE(field.start));
    else if (tag === BYTES) out.latin1(`"${field.text('base64')}"`);
    else if (tag === ARRAY) writeArray(field.inner(), out, depth + 1);
    else if (tag === MAP) writeMap(field.inner(), out, depth + 1);
  }
  if (out.length === start) out.latin1('null');
}

function writeArray(list: ProtoFields, out: ByteWriter, depth: number): void {
  const start = out.length;
  each(list, FIRST, (item) => {
    out.byte(COMMA);
    writeValue(item.inner(), out, depth);
  });
  out.enclose(start, '[]');
}

function writeMap(list: ProtoFields, out: ByteWriter, depth: number): void {
  const start = out.length;
  each(list, FIRST, (pair) => writePair(pair, out, depth));
  out.enclose(start, '{}');
}
