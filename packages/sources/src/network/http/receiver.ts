import type { IncomingMessage, ServerResponse } from 'node:http';
import { Queue } from '@logbuddy/base';
import type { Source, SourceContext } from '../../source.ts';
import { joinIn } from '../arena.ts';
import type { Batch } from '../batches.ts';
import { ConnectionLimiter, peerOf } from '../connection-limiter.ts';
import { type Feed, Inbox, type Receipt } from '../inbox.ts';
import { isPacked, readBody, unpack } from './body.ts';
import { charsetOf, inUtf8, markedUtf8 } from './charset.ts';
import { type BodyFormat, decode, isText } from './formats.ts';
import { GroupCommit } from './group-commit.ts';
import { batchesOfLogs } from './logs.ts';
import { Refusal } from './refusal.ts';
import { Resends } from './resends.ts';

export interface Post {
  request: IncomingMessage;
  /** Only watched, for a sender that gives up. */
  response: ServerResponse;
  /** Absent for lines and JSON values. */
  format?: BodyFormat;
  /** The index in the URL of a bulk request. */
  index?: string;
  /** Why nothing can be committed for now. */
  trouble?: string;
}

export interface HttpSource extends Source {
  /** Resolves once the body's records are committed, to the answer's body if the format has one. Throws a `Refusal`. */
  receive(post: Post): Promise<string | undefined>;
}

/** Senders wait for the commit, so it comes soon. */
const GATHER_MILLIS = 10;
/** Less than the 10 s after which OpenTelemetry's exporters give up. */
const ANSWER_MILLIS = 8000;
/** A sender that hangs up sooner than this never meant to wait, and will not send again. */
const PATIENT_MILLIS = 1000;

/** Puts each request's body into the inbox, and answers once it is committed. */
class Receiver implements Feed {
  #inbox: Inbox;
  #context: SourceContext;
  #answerMillis: number;
  #limiter = new ConnectionLimiter();
  /** Unpacking and converting multiply a body's size, so one body at a time does it. */
  #expanding = new Queue();
  #groupCommit = new GroupCommit();
  #stopped = false;
  #resends = new Resends();

  constructor(inbox: Inbox, context: SourceContext, answerMillis: number) {
    this.#context = context;
    this.#inbox = inbox;
    this.#answerMillis = answerMillis;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
  }

  gathered(): Promise<void> {
    return this.#groupCommit.complete();
  }

  async receive(post: Post): Promise<string | undefined> {
    const { request, format, trouble } = post;
    const peer = peerOf(request.socket.remoteAddress);
    if (trouble) {
      // Refused logs are a gap, so that `absence` does not blame the senders for the silence.
      this.#inbox.markGap();
      throw new Refusal(503, trouble);
    }
    const packed = isPacked(request, format === 'loki-protobuf');
    const charset = isText(format) ? charsetOf(request) : undefined;
    this.#checkRoom(peer);
    let evicted: Refusal | undefined;
    const permit = this.#limiter.join(peer, () => {
      evicted = new Refusal(429, 'too many large bodies are on their way at once');
      reading.cancel(evicted);
    });
    const reading = readBody(request, permit);
    const fields = { _peer: peer };
    let receipt: Receipt | undefined;
    let answer: string | undefined;
    try {
      // `splice` drops the last reference to the pieces, so that a minor collection frees them during the commit.
      const pieces = await reading.body;
      const expand = async () => {
        if (evicted) throw evicted;
        const sent = Buffer.concat(pieces.splice(0));
        const body = packed ? await unpack(sent) : sent;
        if (!format) return this.#submit(peer, this.#batchesOf(body, request, charset, fields));
        const decoded = await decode(format, inUtf8(body, charset), fields, post.index);
        answer = decoded.answer;
        return this.#submit(peer, decoded.batches);
      };
      receipt =
        packed || format
          ? await this.#expanding.run(expand)
          : this.#submit(peer, this.#batchesOf(joinIn(this.#inbox.room, pieces.splice(0)), request, charset, fields));
    } finally {
      permit.leave();
    }
    if (receipt) await this.#waitForCommit(post, peer, receipt);
    return answer;
  }

  #batchesOf(
    body: Buffer,
    { headers }: IncomingMessage,
    charset: string | undefined,
    fields: Batch['fields'],
  ): Batch[] {
    if (body[0] === 0x1f && body[1] === 0x8b) throw new Refusal(400, 'the body is gzip: send "Content-Encoding: gzip"');
    // JSON is split and unescaped as UTF-8, so the source's own encoding cannot be left to its decoder.
    const label = this.#context.encoding?.();
    const own = label ? new TextDecoder(label).encoding : 'utf-8';
    const batches = batchesOfLogs(inUtf8(body, charset ?? own), /\/json/i.test(headers['content-type'] ?? ''), fields);
    return own === 'utf-8' ? batches : markedUtf8(batches);
  }

  #submit(peer: string, batches: Batch[]): Receipt | undefined {
    if (batches.length === 0) return undefined;
    // No line or multiline record goes on in the next request.
    batches.at(-1)!.last = true;
    this.#checkRoom(peer);
    return this.#resends.receiptFor(peer, batches) ?? this.#inbox.submit(peer, batches);
  }

  #checkRoom(peer: string): void {
    if (this.#stopped) throw new Refusal(503, 'the source is stopping');
    if (!this.#inbox.admits(peer)) throw new Refusal(429, 'the source is behind');
  }

  async #waitForCommit({ response }: Post, peer: string, receipt: Receipt): Promise<void> {
    const since = performance.now();
    this.#groupCommit.arrived();
    if (this.#inbox.halfFull) this.#groupCommit.cutShort();
    let timer: NodeJS.Timeout | undefined;
    const outcome = await new Promise<boolean | 'late' | 'gone'>((resolve) => {
      timer = setTimeout(resolve, this.#answerMillis, 'late');
      response.once('close', () => resolve('gone'));
      void receipt.committed.then(resolve);
    });
    clearTimeout(timer);
    this.#groupCommit.answered();
    if (outcome === true) return;
    const willResend = outcome === 'late' || (outcome === 'gone' && performance.now() - since >= PATIENT_MILLIS);
    if (willResend && !(outcome === 'late' && receipt.withdraw())) this.#resends.expect(peer, receipt);
    throw new Refusal(503, outcome === false ? 'the source is stopping' : 'the commit is taking too long');
  }
}

export function openHttp(context: SourceContext, answerMillis = ANSWER_MILLIS): HttpSource {
  const inbox = new Inbox(context.wake);
  const receiver = new Receiver(inbox, context, answerMillis);
  inbox.feed = receiver;
  return Object.assign(inbox, { gatherMillis: GATHER_MILLIS, receive: (post: Post) => receiver.receive(post) });
}
