// Reads Loki's default push: a protobuf `PushRequest` in one raw Snappy block.
import { ProtoFields, sizedTag, varintTag } from '@logbuddy/base';
import { snappyUncompressor } from '../../../snappy.ts';
import type { Batch } from '../../batches.ts';
import { checkSize } from '../body.ts';
import { checkSetSize, type Pairs, Streams } from './streams.ts';

const STREAMS = sizedTag(1);
const [LABELS, ENTRIES] = [sizedTag(1), sizedTag(2)];
const [TIME, LINE, METADATA] = [sizedTag(1), sizedTag(2), sizedTag(3)];
const [SECONDS, NANOS] = [varintTag(1), varintTag(2)];
const [NAME, VALUE] = [sizedTag(1), sizedTag(2)];

let uncompress: ReturnType<typeof snappyUncompressor> | undefined;

function unsnapped(block: Buffer): Buffer {
  // A block begins with its unpacked size, as a varint.
  let size = 0;
  for (let at = 0; at < 5 && (at === 0 || block[at - 1]! & 128); at++) size += (block[at]! & 127) * 128 ** at;
  checkSize(size);
  try {
    uncompress ??= snappyUncompressor();
    return Buffer.from(uncompress(block, size).buffer);
  } catch {
    // After a fault, the WebAssembly module's memory cannot be trusted.
    uncompress = undefined;
    throw new Error('it is not raw Snappy. For JSON, send "Content-Type: application/json"');
  }
}

export function readProtobuf(body: Buffer, fields: Batch['fields']): Batch[] {
  const streams = new Streams(fields);
  for (const stream = new ProtoFields(unsnapped(body)); stream.next(); ) {
    if (stream.tag !== STREAMS) continue;
    let labels = '{}';
    for (const field = stream.inner(); field.next(); ) if (field.tag === LABELS) labels = field.text();
    streams.beginStream(parseLabels(labels));
    for (const field = stream.inner(); field.next(); ) if (field.tag === ENTRIES) readEntry(field.inner(), streams);
  }
  return streams.finish();
}

function readEntry(field: ProtoFields, streams: Streams): void {
  let millis = 0;
  let metadataBytes = 0;
  let metadata: Pairs | undefined;
  while (field.next()) {
    if (field.tag === LINE) streams.out.copy(field.bytes, field.start, field.end);
    else if (field.tag === TIME) millis = millisOf(field.inner());
    else if (field.tag === METADATA) {
      metadata ??= [];
      metadataBytes += 2 + field.end - field.start;
      checkSetSize(metadataBytes);
      metadata.push(pairOf(field.inner()));
    }
  }
  streams.endLine(millis, metadata);
}

function millisOf(field: ProtoFields): number {
  let millis = 0;
  while (field.next()) {
    if (field.tag === SECONDS) millis += 1000 * Number(field.integer());
    else if (field.tag === NANOS) millis += Math.floor(Number(field.integer()) / 1e6);
  }
  return millis;
}

function pairOf(field: ProtoFields): Pairs[number] {
  const pair: Pairs[number] = ['', ''];
  while (field.next()) if (field.tag === NAME || field.tag === VALUE) pair[field.tag === NAME ? 0 : 1] = field.text();
  return pair;
}

const QUOTED = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const LABEL = new RegExp(String.raw`\s*([\w.:/-]+|${QUOTED})\s*=\s*(${QUOTED})\s*(?:,|$)`, 'gsy');
const ESCAPE = /(?:\\x[\da-f]{2}|\\[0-7]{3})+|\\u[\da-f]{4}|\\U[\da-f]{8}|\\./gs;
const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Reads `{app="shop", pod="a"}`. */
export function parseLabels(text: string): Pairs {
  checkSetSize(text.length);
  const whole = text.trim();
  const inner = whole.slice(1, -1).trim();
  const matches = [...inner.matchAll(LABEL)];
  const isWhole = matches.reduce((length, [match]) => length + match.length, 0) === inner.length;
  if (!isWhole || whole[0] !== '{' || whole.at(-1) !== '}') {
    throw new Error(`labels must be written as {name="value"}, and not ${text.slice(0, 100)}`);
  }
  return matches.map(([, name, value]) => [name![0] === '"' ? unquoted(name!) : name!, unquoted(value!)]);
}

/** The text of a string literal of Go, in which shippers write label values. */
function unquoted(literal: string): string {
  return literal.slice(1, -1).replace(ESCAPE, (written) => {
    const kind = written[1]!;
    // Some clients escape nothing, so that an unknown escape is a backslash of the value.
    if (written.length === 2) return CONTROLS[kind] ?? ('"\\'.includes(kind) ? kind : written);
    if (kind === 'u' || kind === 'U') return String.fromCodePoint(Number.parseInt(written.slice(2), 16));
    const bytes = written.split('\\').slice(1);
    return Buffer.from(bytes.map((byte) => Number(byte[0] === 'x' ? `0${byte}` : `0o${byte}`))).toString();
  });
}
