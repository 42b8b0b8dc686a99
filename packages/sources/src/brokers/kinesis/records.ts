// One Kinesis record may hold many: the Producer Library aggregates them, and CloudWatch Logs sends them in gzipped JSON.
import { createHash } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import protobuf from 'protobufjs/minimal.js';
import type { Messages } from '../messages.ts';

const AGGREGATE_MAGIC = Buffer.from([0xf3, 0x89, 0x9a, 0xc2]);
const MD5_BYTES = 16;
const MAX_UNZIPPED_BYTES = 64 << 20;

/** A record that looks packed and cannot be unpacked is passed on as it is, and the parser counts it as a failure. */
export function unpackRecord(data: Uint8Array, key: string, into: Messages): void {
  for (const record of attempt(() => deaggregate(data, key)) ?? [{ data, key }]) {
    const unzipped = attempt(() => gunzip(record.data));
    const logs = unzipped && attempt(() => cloudWatchLogs(unzipped));
    const own = { _key: record.key, ...logs?.fields };
    for (const value of logs?.messages ?? [unzipped ?? record.data]) into.add(value, own);
  }
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function gunzip(data: Uint8Array): Buffer | undefined {
  return data[0] === 0x1f && data[1] === 0x8b ? gunzipSync(data, { maxOutputLength: MAX_UNZIPPED_BYTES }) : undefined;
}

function cloudWatchLogs(text: Buffer) {
  if (!text.includes('"logEvents"')) return undefined;
  const { messageType, logGroup, logStream, logEvents } = JSON.parse(text.toString());
  // A control message only checks that the stream can be reached.
  if (messageType !== 'DATA_MESSAGE' && messageType !== 'CONTROL_MESSAGE') return undefined;
  const events: { message: string }[] = messageType === 'DATA_MESSAGE' ? logEvents : [];
  const fields = { _loggroup: String(logGroup), _logstream: String(logStream) };
  return { fields, messages: events.map(({ message }) => Buffer.from(message)) };
}

/** A protobuf message between the magic number and its MD5: a table of keys (1), and records (3) of key index (1) and data (3). */
function deaggregate(data: Uint8Array, key: string): { data: Uint8Array; key: string }[] | undefined {
  if (data[0] !== AGGREGATE_MAGIC[0] || !AGGREGATE_MAGIC.equals(data.subarray(0, 4))) return undefined;
  const body = data.subarray(4, -MD5_BYTES);
  if (!createHash('md5').update(body).digest().equals(data.subarray(-MD5_BYTES))) return undefined;
  const keys: string[] = [];
  const records: { data: Uint8Array; index: number }[] = [];
  const reader = protobuf.Reader.create(body);
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    if (tag >>> 3 === 1) keys.push(reader.string());
    else if (tag >>> 3 !== 3) reader.skipType(tag & 7);
    else {
      const record: (typeof records)[number] = { data: new Uint8Array(), index: 0 };
      for (const end = reader.uint32() + reader.pos; reader.pos < end; ) {
        const inner = reader.uint32();
        if (inner >>> 3 === 1) record.index = reader.uint32();
        else if (inner >>> 3 === 3) record.data = reader.bytes();
        else reader.skipType(inner & 7);
      }
      records.push(record);
    }
  }
  return records.map((record) => ({ data: record.data, key: keys[record.index] ?? key }));
}
