import { setImmediate } from 'node:timers/promises';
import { iso, messageOf } from '@logbuddy/base';
import { BATCH_BYTES, type Batch } from '../batches.ts';
import { Refusal } from './refusal.ts';

// An export request as OTLP's JSON spells it. Any key may be missing.
export interface AnyValue {
  stringValue?: string;
  boolValue?: boolean;
  intValue?: string | number;
  doubleValue?: string | number;
  bytesValue?: string;
  arrayValue?: { values?: AnyValue[] };
  kvlistValue?: { values?: KeyValue[] };
}
export type KeyValue = { key?: string; value?: AnyValue };
export interface LogRecord {
  timeUnixNano?: string | number;
  observedTimeUnixNano?: string | number;
  severityNumber?: number | string;
  severityText?: string;
  body?: AnyValue;
  attributes?: KeyValue[];
  traceId?: string;
  spanId?: string;
  eventName?: string;
}
export type ScopeLogs = { scope?: { name?: string; attributes?: KeyValue[] }; logRecords?: Iterable<LogRecord> };
export type ResourceLogs = { resource?: { attributes?: KeyValue[] }; scopeLogs?: Iterable<ScopeLogs> };

const LEVELS = ['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL'];
/** Each entry repeats its resource's attributes, so a small body could otherwise grow without end. */
const MAX_EXPANDED_BYTES = 64 << 20;

/** More than real records fit into a body. Empty ones would take a hundred times its size to parse. */
const MAX_OBJECTS = 1_500_000;

type Members = Map<string, string>;

/** The log records of an export request, as batches of entries. */
export async function batchesOfOtlp(body: Buffer, encoding: string, fields: Batch['fields']): Promise<Batch[]> {
  const batches: Batch[] = [];
  let text = '';
  let size = 0;
  const seal = () => {
    const bytes = Buffer.from(text);
    text = '';
    size += bytes.length;
    if (size > MAX_EXPANDED_BYTES) throw new Refusal(413, 'with their attributes, the records are over 64 MiB');
    if (bytes.length > 0) batches.push({ bytes, fields, entries: true });
  };
  try {
    const resources = encoding === 'json' ? fromJson(body) : (await import('./otlp-protobuf.ts')).fromProtobuf(body);
    for (const { resource, scopeLogs } of resources) {
      const ofResource = attributesOf(resource?.attributes);
      for (const { scope, logRecords } of scopeLogs ?? []) {
        const ofScope = attributesOf(scope?.attributes);
        if (scope?.name) ofScope.set('logger', JSON.stringify(scope.name));
        let shared: string | undefined;
        for (const record of logRecords ?? []) {
          const own = membersOf(record);
          const overrides = [...own.keys()].some((key) => ofResource.has(key) || ofScope.has(key));
          if (!overrides) shared ??= written(new Map([...ofResource, ...ofScope]));
          const rest = overrides
            ? written(new Map([...ofResource, ...ofScope].filter(([key]) => !own.has(key))))
            : shared;
          text += `{${(written(own) + rest).slice(1)}}\n`;
          if (text.length < BATCH_BYTES) continue;
          seal();
          await setImmediate();
        }
      }
    }
    seal();
    return batches;
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(400, `the body is not OTLP logs: ${messageOf(error)}`);
  }
}

function fromJson(body: Buffer): ResourceLogs[] {
  let objects = 0;
  for (let at = 0; body.length > MAX_OBJECTS && at < body.length; at++) if ((body[at]! | 32) === 0x7b) objects++;
  if (objects > MAX_OBJECTS) throw new Refusal(413, `the body has over ${MAX_OBJECTS} objects and arrays`);
  const request = JSON.parse(new TextDecoder().decode(body));
  const resources = listIn<ResourceLogs>(request, 'resourceLogs', []);
  for (const resource of resources) {
    for (const scope of listIn<ScopeLogs>(resource, 'scopeLogs', ['resource', 'schemaUrl'])) {
      listIn(scope, 'logRecords', ['scope', 'schemaUrl']);
    }
  }
  return resources;
}

/** An empty list may be left out. To take one under another name for that would acknowledge logs and drop them. */
function listIn<Item>(parent: Record<string, unknown>, name: string, siblings: string[]): Item[] {
  const stranger = name in parent ? undefined : Object.keys(parent).find((key) => !siblings.includes(key));
  if (stranger !== undefined) throw new Error(`it has no ${name}, but "${stranger.slice(0, 50)}"`);
  return (parent[name] ?? []) as Item[];
}

/** `JSON.stringify`, which is slow to start for text this short. */
function quoted(text: string): string {
  return /[^ !#-[\]-\ud7ff]/.test(text) ? JSON.stringify(text) : `"${text}"`;
}

/** Each member after a comma. */
function written(members: Members): string {
  let text = '';
  for (const [key, json] of members) text += `,${quoted(key)}:${json}`;
  return text;
}

function membersOf(record: LogRecord): Members {
  const members: Members = new Map();
  const add = (key: string, text: string | undefined) => text && members.set(key, jsonOf(text));
  add('timestamp', timeOf(record.timeUnixNano) ?? timeOf(record.observedTimeUnixNano));
  add('level', levelOf(record.severityNumber) ?? record.severityText);
  const message = jsonOf(record.body);
  if (message !== 'null') members.set('message', message);
  add('traceId', record.traceId?.toLowerCase());
  add('spanId', record.spanId?.toLowerCase());
  add('eventName', record.eventName);
  for (const [key, json] of attributesOf(record.attributes)) if (!members.has(key)) members.set(key, json);
  return members;
}

function attributesOf(attributes: KeyValue[] | undefined): Members {
  const members: Members = new Map();
  for (const { key, value } of attributes ?? []) members.set(String(key ?? ''), jsonOf(value));
  return members;
}

function jsonOf(value: AnyValue | string | undefined): string {
  if (typeof value === 'string') return quoted(value);
  // A request that is written by hand may give a value bare.
  if (!value || typeof value !== 'object') return JSON.stringify(value ?? null);
  const { stringValue, boolValue, intValue, doubleValue, bytesValue, arrayValue, kvlistValue } = value;
  if (typeof stringValue === 'string') return quoted(stringValue);
  if (arrayValue) return `[${(arrayValue.values ?? []).map(jsonOf).join(',')}]`;
  if (kvlistValue) return `{${written(attributesOf(kvlistValue.values)).slice(1)}}`;
  // An integer comes as text, and so keeps every digit.
  if (typeof intValue === 'string' && /^-?(?:0|[1-9]\d*)$/.test(intValue)) return intValue;
  if (typeof doubleValue === 'number' && !Number.isFinite(doubleValue)) return `"${doubleValue}"`;
  return JSON.stringify(stringValue ?? boolValue ?? intValue ?? doubleValue ?? bytesValue ?? null);
}

function timeOf(nanos: string | number | undefined): string | undefined {
  const millis =
    typeof nanos === 'string' && /^\d+$/.test(nanos)
      ? Number(nanos.slice(0, -6))
      : Math.round(Number(nanos) / 1e3) / 1e3;
  return millis > 0 && millis < 8e15 ? iso(millis) : undefined;
}

/** Some JSON encoders write an enum's name, such as `SEVERITY_NUMBER_ERROR2`, in place of its number. */
function levelOf(severity: number | string | undefined): string | undefined {
  return LEVELS[Math.ceil(Number(severity) / 4) - 1] ?? LEVELS.find((level) => String(severity).includes(level));
}
