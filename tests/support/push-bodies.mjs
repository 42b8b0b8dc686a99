// Makes the binary bodies of the push protocols with libraries that share no code with LogBuddy's readers.
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import protobuf from 'protobufjs';

const typeOf = (source) => protobuf.parse(`syntax = "proto3"; ${source}`).root.lookupType('Request');

export const OtlpRequest = typeOf(`
  message Request { repeated ResourceLogs resourceLogs = 1; }
  message ResourceLogs { Resource resource = 1; repeated ScopeLogs scopeLogs = 2; }
  message Resource { repeated Pair attributes = 1; }
  message ScopeLogs { Scope scope = 1; repeated Record logRecords = 2; }
  message Scope { string name = 1; repeated Pair attributes = 3; }
  message Record { fixed64 timeUnixNano = 1; int32 severityNumber = 2; string severityText = 3; Value body = 5;
    repeated Pair attributes = 6; }
  message Pair { string key = 1; Value value = 2; }
  message List { repeated Value values = 1; }
  message Pairs { repeated Pair values = 1; }
  message Value { oneof kind { string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
    List arrayValue = 5; Pairs kvlistValue = 6; } }`);

export const OtlpStatus = typeOf('message Request { int32 code = 1; string message = 2; }');

const LokiRequest = typeOf(`
  message Request { repeated Stream streams = 1; }
  message Stream { string labels = 1; repeated Line lines = 2; }
  message Line { Time time = 1; string text = 2; repeated Pair metadata = 3; }
  message Time { int64 seconds = 1; int32 nanos = 2; }
  message Pair { string name = 1; string value = 2; }`);

export const snappy = (bytes) => Buffer.from(snappyCompress(bytes));

/** Takes streams as Loki's JSON has them. */
export function lokiProtobuf(streams) {
  const labelsOf = (labels) => Object.entries(labels).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const lineOf = ([time, text, metadata = {}]) => ({
    time: { seconds: Number(time.slice(0, -9)), nanos: Number(time.slice(-9)) },
    text,
    metadata: Object.entries(metadata).map(([name, value]) => ({ name, value })),
  });
  const streamOf = ({ stream, values }) => ({ labels: `{${labelsOf(stream).join(', ')}}`, lines: values.map(lineOf) });
  return snappy(LokiRequest.encode({ streams: streams.map(streamOf) }).finish());
}
