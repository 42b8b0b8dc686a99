// The only file that imports kafkajs. Its consumer decodes each record into objects and cannot join a group without
// fetching, so LogBuddy uses its protocol layer, which is not a public API. The version is pinned for that reason, and
// test/kafkajs.test.ts checks each assumption that this file makes.
import type { Socket } from 'node:net';
import { messageOf } from '@logbuddy/base';
import assignerProtocol from 'kafkajs/src/consumer/assignerProtocol.js';
import Connection from 'kafkajs/src/network/connection.js';
import errors from 'kafkajs/src/protocol/error.js';
import apiKeys from 'kafkajs/src/protocol/requests/apiKeys.js';
import protocol, { type Versions } from 'kafkajs/src/protocol/requests/index.js';

export { default as Decoder } from 'kafkajs/src/protocol/decoder.js';
export const { MemberMetadata, MemberAssignment } = assignerProtocol;

const CONNECT_MILLIS = 10_000;

export type Api =
  | 'Metadata'
  | 'ListOffsets'
  | 'Fetch'
  | 'GroupCoordinator'
  | 'JoinGroup'
  | 'SyncGroup'
  | 'Heartbeat'
  | 'LeaveGroup'
  | 'OffsetCommit';

/** Decodes an answer in place of kafkajs. */
export type Decode<Answer> = (payload: Buffer, version: number) => Answer;

/** Sends one SASL message, and gives the broker's reply. */
export type Exchange = (message: Buffer) => Promise<Buffer>;

/** kafkajs carries out PLAIN and SCRAM itself. For any other mechanism, `converse` exchanges the messages. */
export type Login =
  | { mechanism: string; username: string; password: string }
  | { mechanism: string; converse(exchange: Exchange): Promise<void> };

export interface WireSettings {
  host: string;
  port: number;
  clientId: string;
  login: Login | undefined;
  /** The event with which the socket becomes usable. */
  readyEvent: 'connect' | 'secureConnect';
}

const ignore = () => {};
const silent = { debug: ignore, info: ignore, warn: ignore, error: ignore, namespace: () => silent };

/** The text and name of one of Kafka's error codes. Codes newer than kafkajs have no name. */
export function errorOf(code: number): { message: string; name: string | undefined } {
  const { message, type } = errors.createErrorFromCode(code);
  return { message, name: type === 'KAFKAJS_UNKNOWN_ERROR_CODE' ? undefined : type };
}

/**
 * Kafka's protocol on a socket that the caller owns. It logs in before the first request, and again shortly before the
 * broker's session ends. Calls may stay unsettled when the socket closes, so the caller must watch the socket.
 */
export class Wire {
  #connection: Connection;
  #versions: Promise<Versions>;

  constructor(socket: Socket, { host, port, clientId, login, readyEvent }: WireSettings) {
    this.#connection = new Connection({
      host,
      port,
      clientId,
      logger: silent,
      sasl: login && saslFor(login),
      connectionTimeout: CONNECT_MILLIS,
      enforceRequestTimeout: false,
      socketFactory: ({ onConnect }: { onConnect(): void }) => socket.once(readyEvent, onConnect),
    });
    // Otherwise kafkajs checks its empty queue every millisecond, for as long as the connection lasts.
    const queue = this.#connection.requestQueue;
    const schedule = queue.scheduleCheckPendingRequests.bind(queue);
    queue.scheduleCheckPendingRequests = () => queue.pending.length > 0 && schedule();
    this.#versions = this.#negotiate();
  }

  /** Uses the newest version of the request that both sides know. Error codes in the answer are left to the caller. */
  async send<Answer>(api: Api, parameters: object, decode?: Decode<Answer>): Promise<Answer> {
    const build = protocol.lookup(await this.#versions)(apiKeys[api]!, protocol.requests[api]);
    const { request, response } = build(parameters);
    const read = decode ? (payload: Buffer) => decode(payload, request.apiVersion) : response.decode;
    return (await this.#connection.send({ request, response: { decode: read, parse: (all) => all } })) as Answer;
  }

  async #negotiate(): Promise<Versions> {
    const connection = this.#connection;
    await connection.connect();
    const answer = await connection.send(protocol.requests.ApiVersions!.protocol({ version: 0 })());
    const { apiVersions } = answer as { apiVersions: { apiKey: number; maxVersion: number }[] };
    const versions: Versions = Object.fromEntries(apiVersions.map((api) => [api.apiKey, api]));
    if ((versions[apiKeys.Fetch!]?.maxVersion ?? 0) < 4) throw new Error('it is older than Kafka 0.11');
    connection.setVersions(versions);
    connection.setSupportAuthenticationProtocol(apiKeys.SaslAuthenticate! in versions);
    return versions;
  }
}

type Authenticator = { saslAuthenticate(call: object): Promise<Buffer> };

/** kafkajs adds to the object that it is given, and expects each SASL message to have its length in front. */
function saslFor(login: Login): object {
  if (!('converse' in login)) return { ...login };
  const authenticationProvider = ({ saslAuthenticate }: Authenticator) => {
    const exchange: Exchange = (message) => {
      const sized = Buffer.concat([Buffer.alloc(4), message]);
      sized.writeInt32BE(message.length);
      const response = { decode: async (reply: Buffer) => reply.subarray(4), parse: async (reply: Buffer) => reply };
      return saslAuthenticate({ request: { encode: async () => sized }, response });
    };
    const fail = (error: unknown) => {
      throw new Error(`SASL ${login.mechanism} authentication failed: ${messageOf(error)}`);
    };
    return { authenticate: () => login.converse(exchange).catch(fail) };
  };
  return { mechanism: login.mechanism, authenticationProvider };
}
