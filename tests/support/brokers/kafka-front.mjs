// Stands before a one-broker mock cluster, and adds what that lacks: TLS, SASL, outages and a say in each answer.
import { createHash, createHmac, pbkdf2Sync } from 'node:crypto';
import net from 'node:net';
import tls from 'node:tls';
import { openDoor } from '../door.mjs';

export const API = { fetch: 1, metadata: 3, coordinator: 10, join: 11, handshake: 17, versions: 18, authenticate: 36 };
const SASL_FAILED = 58;

const int16 = (value) => Buffer.from([value >> 8, value & 255]);
const int32 = (value) => Buffer.concat([int16(value >> 16), int16(value & 0xffff)]);
const string = (text) => Buffer.concat([int16(Buffer.byteLength(text)), Buffer.from(text)]);
const sized = (...parts) => Buffer.concat([int32(Buffer.concat(parts).length), ...parts]);

export async function* framesOf(socket) {
  let held = Buffer.alloc(0);
  for await (const data of socket) {
    held = Buffer.concat([held, data]);
    while (held.length >= 4 && held.length >= 4 + held.readUInt32BE()) {
      yield held.subarray(4, 4 + held.readUInt32BE());
      held = held.subarray(4 + held.readUInt32BE());
    }
  }
}

/** The server's side of RFCs 4616, 5802 and 7628. It is given each client message, and returns whether all was right. */
function* converse({ mechanism, username, password }) {
  const first = yield;
  if (mechanism === 'PLAIN') return first.endsWith(`\0${username}\0${password}`) && '';
  if (mechanism === 'OAUTHBEARER') {
    const [header, auth] = first.split('\x01');
    return header === 'n,,' && /^auth=Bearer [\w.-]+$/.test(auth) && first.endsWith('\x01\x01') && '';
  }
  const hash = `sha${mechanism.slice(-3)}`;
  const hmac = (key, text) => createHmac(hash, key).update(text).digest();
  const [, bare, name, nonce] = /^n,,(n=([^,]*),r=(.*))$/s.exec(first);
  const challenge = `r=${nonce}server,s=${btoa('salt')},i=4096`;
  const [last, proof] = (yield challenge).split(',p=');
  const salted = pbkdf2Sync(password, 'salt', 4096, Number(hash.slice(3)) / 8, hash);
  const [key, all] = [hmac(salted, 'Client Key'), `${bare},${challenge},${last}`];
  const right = hmac(createHash(hash).update(key).digest(), all).map((byte, i) => byte ^ key[i]);
  return (
    name === username &&
    right.toString('base64') === proof &&
    `v=${hmac(hmac(salted, 'Server Key'), all).toString('base64')}`
  );
}

/** `front.intercept(api, answer)` may delay an answer, or change it in place. */
export async function frontOf(servers, { secure, sasl } = {}) {
  const [host, port] = servers.split(':');
  const address = (number) => Buffer.concat([string(host), int32(Number(number))]);

  async function serve(client, broker) {
    const answers = framesOf(broker);
    const talk = sasl && converse(sasl);
    let mayPass = !talk?.next();
    for await (const request of framesOf(client)) {
      const [api, id] = [request.readInt16BE(), request.subarray(4, 8)];
      if (api === API.handshake) client.write(sized(id, int16(0), int32(1), string(sasl.mechanism)));
      else if (api === API.authenticate) {
        const said = request.toString('utf8', 14 + request.readInt16BE(8));
        const { value, done } = talk.next(said);
        mayPass = done && value !== false;
        // It echoes what it was sent, as a careless server might.
        if (value === false) client.write(sized(id, int16(SASL_FAILED), string(`wrong credentials: ${said}`), sized()));
        else client.write(sized(id, int16(0), int16(-1), sized(Buffer.from(value))));
      } else if (!mayPass && api !== API.versions) return;
      else {
        broker.write(sized(request));
        let answer = (await answers.next()).value;
        if (api === API.metadata || api === API.coordinator) {
          const at = answer.indexOf(address(port));
          if (at >= 0) address(door.port).copy(answer, at);
        } else if (api === API.versions && sasl && answer.readInt16BE(4) === 0) {
          const end = 10 + 6 * answer.readInt32BE(6);
          const more = [API.handshake, 0, 1, API.authenticate, 0, 0].map(int16);
          answer = Buffer.concat([answer.subarray(0, end), ...more, answer.subarray(end)]);
          answer.writeInt32BE(answer.readInt32BE(6) + 2, 6);
        }
        await front.intercept?.(api, answer);
        client.write(sized(answer));
      }
    }
  }

  const accept = (client) => {
    const broker = net.connect({ host, port, noDelay: true }).on('error', () => {});
    serve(
      client.setNoDelay().on('error', () => {}),
      broker,
    )
      .catch(() => {})
      .finally(() => [client, broker].map((socket) => socket.destroy()));
  };
  const door = await openDoor(secure ? tls.createServer(secure, accept) : net.createServer(accept));
  const front = { ...door, servers: `${host}:${door.port}` };
  return front;
}
