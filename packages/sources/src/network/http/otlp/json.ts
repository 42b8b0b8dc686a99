// Reads an export request in OTLP's JSON encoding. Any key may be missing or null, and keys may come in any order.
import type { Batch } from '../../batches.ts';
import { JsonCursor } from '../json-cursor.ts';
import { type ByteWriter, COLON, COMMA } from '../writers.ts';
import { checkDepth, Entries, type Members, RecordHead } from './entries.ts';

const RECORD = [
  ...['attributes', 'body', 'timeUnixNano', 'observedTimeUnixNano', 'severityNumber', 'severityText'],
  ...['traceId', 'spanId', 'eventName'],
];
const HEAD = ['attributes', 'name'];
const PAIR = ['key', 'value'];
const VALUE = ['stringValue', 'intValue', 'boolValue', 'doubleValue', 'bytesValue', 'arrayValue', 'kvlistValue'];
const LIST = ['values'];

export function readJson(body: Buffer, fields: Batch['fields']): Batch[] {
  const json = new JsonCursor(body);
  const entries = new Entries(fields);
  const { resource, scope } = entries;
  const readScopeLogs = () => {
    scope.clear();
    entries.endScope('');
    const readScope = () => entries.endScope(readHead(json, scope));
    json.eachUnder(['logRecords', 'scope', 'schemaUrl'], () => readRecord(json, entries), readScope);
  };
  json.eachUnder(['resourceLogs'], () => {
    resource.clear();
    json.eachUnder(['scopeLogs', 'resource', 'schemaUrl'], readScopeLogs, () => readHead(json, resource));
  });
  json.finish();
  return entries.finish();
}

const textOf = (json: JsonCursor) => String(json.scalar() ?? '');

/** Reads a resource or a scope, and returns its name. */
function readHead(json: JsonCursor, attributes: Members): string {
  let name = '';
  for (let key = json.skipNull() ? undefined : json.firstKey(HEAD); key !== undefined; key = json.nextKey(HEAD)) {
    if (key === 'attributes') writeAttributes(json, attributes);
    else if (key === 'name') name = textOf(json);
    else json.skip();
  }
  return name;
}

function readRecord(json: JsonCursor, entries: Entries): void {
  const head = new RecordHead();
  for (let key = json.firstKey(RECORD); key !== undefined; key = json.nextKey(RECORD)) {
    if (key === 'attributes') writeAttributes(json, entries.attributes);
    else if (key === 'timeUnixNano') head.time = json.millis();
    else if (key === 'observedTimeUnixNano') head.observedTime = json.millis();
    else if (key === 'severityNumber') head.severityNumber = json.scalar() as number | string;
    else if (key === 'severityText' && !head.hasLevel) head.severityText = textOf(json);
    else if (key === 'traceId') head.traceId = textOf(json).toLowerCase();
    else if (key === 'spanId') head.spanId = textOf(json).toLowerCase();
    else if (key === 'eventName') head.eventName = textOf(json);
    else if (key === 'body') {
      entries.body.length = 0;
      writeValue(json, entries.body, 0);
    } else json.skip();
  }
  entries.endRecord(head);
}

function writeAttributes(json: JsonCursor, out: Members): void {
  for (let more = json.firstItem(); more; more = json.nextItem()) out.add(out.length, writePair(json, out, 0));
}

/** Writes a `KeyValue` after a comma. Returns where its key ends. */
function writePair(json: JsonCursor, out: ByteWriter, depth: number): number {
  out.byte(COMMA);
  let colon = 0;
  let putOff = 0;
  for (let key = json.firstKey(PAIR); key !== undefined; key = json.nextKey(PAIR)) {
    if (key === 'key' && colon === 0) {
      if (json.isAtString) json.copy(out);
      else out.utf8(JSON.stringify(textOf(json)));
      colon = out.length;
      out.byte(COLON);
    } else if (key === 'value' && colon > 0 && out.length === colon + 1) writeValue(json, out, depth);
    else {
      if (key === 'value') putOff = json.at;
      json.skip();
    }
  }
  if (colon === 0) {
    out.latin1('"":');
    colon = out.length - 1;
  }
  if (out.length === colon + 1) writeSkipped(json, putOff, out, depth);
  return colon;
}

/** Writes a value that came before its key. `at` is 0 where there was none. */
function writeSkipped(json: JsonCursor, at: number, out: ByteWriter, depth: number): void {
  if (at === 0) out.latin1('null');
  else json.goBack(at, () => writeValue(json, out, depth));
}

function writeValue(json: JsonCursor, out: ByteWriter, depth: number): void {
  checkDepth(depth);
  const start = out.length;
  // A request that is written by hand may give a value bare.
  if (!json.isAtObject) json.copy(out);
  else {
    for (let key = json.firstKey(VALUE); key !== undefined; key = json.nextKey(VALUE)) {
      if (key === '' || out.length > start) json.skip();
      else if (json.skipNull()) continue;
      else if (key === 'intValue') json.copyInteger(out);
      else if (key === 'arrayValue' || key === 'kvlistValue') writeList(json, key === 'kvlistValue', out, depth + 1);
      else json.copy(out);
    }
  }
  if (out.length === start) out.latin1('null');
}

function writeList(json: JsonCursor, isMap: boolean, out: ByteWriter, depth: number): void {
  const start = out.length;
  for (let key = json.firstKey(LIST); key !== undefined; key = json.nextKey(LIST)) {
    if (key === '') json.skip();
    for (let more = key !== '' && json.firstItem(); more; more = json.nextItem()) {
      if (isMap) writePair(json, out, depth);
      else {
        out.byte(COMMA);
        writeValue(json, out, depth);
      }
    }
  }
  out.enclose(start, isMap ? '{}' : '[]');
}
