import { messageOf } from '@logbuddy/base';
import type { Batch } from '../batches.ts';
import { Refusal } from './refusal.ts';

/** A body's records, and the answer to give once they are committed, where that depends on the body. */
export interface Decoded {
  batches: Batch[];
  answer?: string;
}

type Read = (body: Buffer, fields: Batch['fields'], index?: string) => Batch[] | Decoded;

/** The kinds of body besides lines and JSON values. Each reader loads at its first use. */
const FORMATS = {
  msgpack: { name: 'MessagePack', isText: false, load: async () => (await import('./msgpack.ts')).readMsgpack },
  bulk: { name: 'a bulk request', isText: true, load: async () => (await import('./bulk.ts')).readBulk },
  'otlp-json': { name: 'OTLP logs', isText: true, load: async () => (await import('./otlp/json.ts')).readJson },
  'otlp-protobuf': {
    name: 'OTLP logs',
    isText: false,
    load: async () => (await import('./otlp/protobuf.ts')).readProtobuf,
  },
  'loki-json': { name: 'a Loki push', isText: true, load: async () => (await import('./loki/json.ts')).readJson },
  'loki-protobuf': {
    name: 'a Loki push',
    isText: false,
    load: async () => (await import('./loki/protobuf.ts')).readProtobuf,
  },
} satisfies Record<string, { name: string; isText: boolean; load(): Promise<Read> }>;

export type BodyFormat = keyof typeof FORMATS;

/** Whether a charset applies to such a body. */
export const isText = (format: BodyFormat | undefined): boolean => format === undefined || FORMATS[format].isText;

/** Takes all of a body's records, or throws a `Refusal`. */
export async function decode(format: BodyFormat, ...given: Parameters<Read>): Promise<Decoded> {
  const { name, load } = FORMATS[format];
  const read: Read = await load();
  try {
    const result = read(...given);
    return Array.isArray(result) ? { batches: result } : result;
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(400, `the body is not ${name}: ${messageOf(error)}`);
  }
}
