// A stand-in for a Pulsar broker, written from its documents: the WebSocket API's reader, and the few admin calls used.
import http from 'node:http';
import https from 'node:https';
import protobuf from 'protobufjs';
import { WebSocketServer } from 'ws';
import { openDoor } from '../door.mjs';

const MessageIdData = protobuf
  .parse(`message MessageIdData {
    required int64 ledgerId = 1; required int64 entryId = 2; optional int32 partition = 3 [default = -1];
    optional int32 batchIndex = 4 [default = -1]; optional int32 batchSize = 6;
  }`)
  .root.lookupType('MessageIdData');

let nextId = 10;

class Topic {
  ledgers = [{ id: nextId++, entries: [] }];
  /** For each subscription, the first entry of its backlog. */
  subscriptions = new Map();
  readers = new Set();

  /** One entry: a batch where there are several messages, and a marker that is never sent where there are none. */
  add(...messages) {
    this.ledgers.at(-1).entries.push(messages.map((message) => (message.payload ? message : { payload: message })));
    for (const reader of this.readers) reader.wake();
  }

  rollOver() {
    this.ledgers.push({ id: nextId++, entries: [] });
  }

  expire() {
    this.ledgers.splice(0, this.ledgers.length - 1);
  }

  get stats() {
    const last = this.ledgers.findLast(({ entries }) => entries.length > 0) ?? this.ledgers.at(-1);
    const cursor = ([ledger, entry]) => ({
      markDeletePosition: `${ledger}:${entry - 1}`,
      readPosition: `${ledger}:${entry}`,
    });
    const cursors = [...this.subscriptions, ...[...this.readers].map(({ name, at }) => [name, at])];
    return {
      lastConfirmedEntry: `${last.id}:${last.entries.length - 1}`,
      ledgers: this.ledgers.map(({ id, entries }, i, all) => ({
        ledgerId: id,
        entries: i === all.length - 1 ? 0 : entries.length,
      })),
      cursors: Object.fromEntries(cursors.map(([name, at]) => [encodeURIComponent(name), cursor(at)])),
    };
  }

  /** Like a broker, it starts at the entry of the id, and not after it. `next` gives nothing at the end. */
  open(id, wake = () => {}) {
    const { ledgerId, entryId } = MessageIdData.toObject(MessageIdData.decode(id), { longs: Number });
    const reader = { name: `reader-${nextId++}`, at: [ledgerId, Math.max(0, entryId)], wake, queue: [] };
    reader.next = () => {
      while (reader.queue.length === 0) {
        const [at, entry] = reader.at;
        const ledger = this.ledgers.find(({ id, entries }) => id > at || (id === at && entry < entries.length));
        if (!ledger) return undefined;
        reader.at = ledger.id === at ? [at, entry + 1] : [ledger.id, 0];
        if (ledger.id !== at) continue;
        reader.queue = ledger.entries[entry].map((message, batchIndex, { length }) => {
          const batch = length > 1 && { batchIndex, batchSize: length };
          return { ...message, id: MessageIdData.encode({ ledgerId: at, entryId: entry, ...batch }).finish() };
        });
      }
      return reader.queue.shift();
    };
    this.readers.add(reader);
    return reader;
  }
}

export async function startPulsar({ token, secure } = {}) {
  const topics = new Map();
  const partitioned = new Map();
  const mayEnter = ({ headers }) => !token || headers.authorization === `Bearer ${token}`;

  function answer(request, body) {
    const { pathname, searchParams } = new URL(request.url, 'http://broker');
    if (!mayEnter(request)) return [401, { reason: `cannot accept ${request.headers.authorization}` }];
    const [tenant, namespace, name, action, subscription, reset] = pathname.split('/').slice(4).map(decodeURIComponent);
    if (`${tenant}/${namespace}` !== 'public/default') return [404, { reason: 'Namespace does not exist' }];
    if (!name) return [200, [...topics.keys()].map((key) => `persistent://public/default/${key}`)];
    if (action === 'partitions' && partitioned.has(name)) return [200, { partitions: partitioned.get(name) }];
    const topic = topics.get(name);
    if (!topic) return [404, { reason: 'Topic not found' }];
    if (action === 'partitions') return [200, { partitions: 0 }];
    if (!searchParams.has('authoritative')) return [307, undefined, { location: `${pathname}?authoritative=true` }];
    if (action === 'internalStats') return [200, topic.stats];
    if (request.method !== (reset ? 'POST' : 'PUT')) return [405];
    if (topic.subscriptions.has(subscription) === !reset) return [reset ? 404 : 409];
    const { ledgerId, entryId } = JSON.parse(body);
    topic.subscriptions.set(subscription, [ledgerId, Math.max(0, entryId)]);
    return [204];
  }

  const server = secure ? https.createServer(secure) : http.createServer();
  server.on('request', async (request, response) => {
    const [status, body, headers] = answer(request, (await request.toArray().catch(() => [])).join(''));
    response.writeHead(status, headers).end(JSON.stringify(body));
  });
  const topicOf = ({ url }) => topics.get(/^\/ws\/v2\/reader\/persistent\/public\/default\/([^/?]+)/.exec(url)?.[1]);
  const verifyClient = ({ req }) => mayEnter(req) && topicOf(req) !== undefined;
  new WebSocketServer({ server, verifyClient }).on('connection', (socket, request) => {
    const query = new URL(request.url, 'http://broker').searchParams;
    const topic = topicOf(request);
    let room = Math.min(1000, Number(query.get('receiverQueueSize') ?? 1000));
    const send = () => {
      for (; room > 0 && !topic.held; room--) {
        const { id, payload, key } = reader.next() ?? {};
        if (!id) return;
        socket.send(
          JSON.stringify({ messageId: id.toString('base64'), payload: Buffer.from(payload).toString('base64'), key }),
        );
      }
    };
    const reader = topic.open(Buffer.from(query.get('messageId'), 'base64'), send);
    socket.on('error', () => {}).on('close', () => topic.readers.delete(reader));
    socket.on('message', () => {
      room++;
      send();
    });
    send();
  });

  const door = await openDoor(server);
  const url = `${secure ? 'wss' : 'ws'}://127.0.0.1:${door.port}`;
  const create = (name) => topics.set(name, new Topic()).get(name);
  return {
    ...door,
    topics,
    create,
    createPartitioned(name, length) {
      partitioned.set(name, length);
      return Array.from({ length }, (_, i) => topics.get(`${name}-partition-${i}`) ?? create(`${name}-partition-${i}`));
    },
    pathInfo: (options) => ({ platform: 'PULSAR', location: url, options }),
  };
}
