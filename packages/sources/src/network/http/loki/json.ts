// Reads Loki's push in JSON: {"streams": [{"stream": {labels}, "values": [[nanoseconds, line, {metadata}]]}]}.
import { isObject } from '@logbuddy/base';
import type { Batch } from '../../batches.ts';
import { JsonCursor } from '../json-cursor.ts';
import { checkSetSize, type Pairs, Streams } from './streams.ts';

export function readJson(body: Buffer, fields: Batch['fields']): Batch[] {
  const json = new JsonCursor(body);
  const streams = new Streams(fields);
  const readLabels = () => streams.beginStream(pairsOf(json));
  json.eachUnder(['streams'], () => {
    streams.beginStream([]);
    json.eachUnder(['values', 'stream'], () => readValue(json, streams), readLabels);
  });
  json.finish();
  return streams.finish();
}

function readValue(json: JsonCursor, streams: Streams): void {
  const millis = json.firstItem() ? json.millis() : undefined;
  if (millis === undefined || !json.nextItem() || !json.isAtString) throw new Error('a value is not [time, "line"]');
  json.copyText(streams.out);
  const metadata = json.nextItem() ? pairsOf(json) : undefined;
  if (metadata && json.nextItem()) throw new Error('a value has more than its time, line and metadata');
  streams.endLine(millis, metadata);
}

/** Loki takes only strings as values. Some clients send numbers too, which are kept as their text. */
function pairsOf(json: JsonCursor): Pairs {
  const text = json.raw();
  checkSetSize(text.length);
  const set = JSON.parse(text) ?? {};
  if (!isObject(set)) throw new Error('labels or metadata are not an object');
  return Object.entries(set).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value),
  ]);
}
