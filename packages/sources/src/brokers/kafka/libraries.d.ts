// Types for library files that have none. Only kafkajs.ts may import those of kafkajs.

declare module 'kafkajs/src/network/connection.js' {
  import type { Call, Versions } from 'kafkajs/src/protocol/requests/index.js';

  export default class Connection {
    constructor(options: object);
    requestQueue: { pending: unknown[]; scheduleCheckPendingRequests(): void };
    connect(): Promise<unknown>;
    setVersions(versions: Versions): void;
    setSupportAuthenticationProtocol(supported: boolean): void;
    send(call: Call): Promise<unknown>;
  }
}

declare module 'kafkajs/src/protocol/requests/index.js' {
  export type Versions = Record<number, { maxVersion: number }>;
  export interface Call {
    request: { apiVersion: number };
    response: { decode(payload: Buffer): unknown; parse(decoded: unknown): unknown };
  }
  type Build = (parameters?: object) => Call;
  const protocol: {
    requests: Record<string, { protocol(options: { version: number }): Build }>;
    lookup(versions: Versions): (apiKey: number, definition: unknown) => Build;
  };
  export default protocol;
}

declare module 'kafkajs/src/protocol/requests/apiKeys.js' {
  const apiKeys: Record<string, number>;
  export default apiKeys;
}

declare module 'kafkajs/src/protocol/error.js' {
  const errors: { createErrorFromCode(code: number): Error & { type: string } };
  export default errors;
}

declare module 'kafkajs/src/protocol/decoder.js' {
  export default class Decoder {
    constructor(buffer: Buffer);
    readInt16(): number;
    readInt32(): number;
    readInt64(): { toString(): string };
    readString(): string;
    readBytes(): Buffer | null;
    readArray<T>(read: () => T): T[];
    forward(bytes: number): void;
  }
}

declare module 'kafkajs/src/consumer/assignerProtocol.js' {
  interface Codec<T> {
    encode(value: T & { version: number; userData: Buffer }): Buffer;
    decode(bytes: Buffer): T & { userData: Buffer };
  }
  const protocol: {
    MemberMetadata: Codec<{ topics: string[] }>;
    MemberAssignment: Codec<{ assignment: Record<string, number[]> }>;
  };
  export default protocol;
}

declare module 'lz4js' {
  const lz4: { decompressBlock(from: Uint8Array, to: Uint8Array, start: number, length: number, at: number): number };
  export default lz4;
}
