import { hasOneLineEach } from '../../records.ts';
import type { Inbox } from '../inbox.ts';

const LF = 10;
const MAX_DATAGRAM_BYTES = 64 << 10;
/** A batch goes to the inbox at this size, if no poll has taken it before. */
const FULL_BYTES = 192 << 10;
const MAX_DATAGRAMS = 4096;
const NO_FIELDS = {};

/**
 * Collects datagrams until the reader polls, and then adds them to the inbox as one batch. Adding each by itself would cost
 * half as much again as receiving it does.
 */
export class DatagramBatch {
  readonly #inbox: Inbox;
  readonly #wake: () => void;
  readonly #bytes = Buffer.allocUnsafeSlow(FULL_BYTES + MAX_DATAGRAM_BYTES);
  #length = 0;
  #ends: number[] = [];
  #peers: string[] = [];
  /** The peer against whose share of the inbox the batch counts; '' where it has several. */
  #owner = '';

  constructor(inbox: Inbox, wake: () => void) {
    this.#inbox = inbox;
    this.#wake = wake;
  }

  add(peer: string, datagram: Buffer): void {
    // An inbox that fills up must know each peer's share, so from then on no batch mixes peers.
    if (peer !== this.#owner && this.#inbox.halfFull) this.flush();
    if (this.#length === 0) {
      this.#owner = peer;
      this.#wake();
    } else if (peer !== this.#owner) this.#owner = '';
    // Some senders end a message with a NUL.
    const end = this.#length + datagram.length - (datagram[datagram.length - 1] === 0 ? 1 : 0);
    this.#bytes.set(datagram, this.#length);
    this.#bytes[end] = LF;
    this.#length = end + 1;
    this.#ends.push(end);
    this.#peers.push(peer === this.#owner ? this.#owner : peer);
    if (this.#length >= FULL_BYTES || this.#ends.length === MAX_DATAGRAMS) this.flush();
  }

  flush(): void {
    if (this.#length === 0) return;
    const [ends, peers] = [this.#ends, this.#peers];
    const bytes = this.#bytes.subarray(0, this.#length);
    const records = {
      ends,
      oneLineEach: hasOneLineEach(bytes, ends),
      fieldsOf: (index: number) => ({ _peer: peers[index]! }),
    };
    this.#inbox.add(this.#owner, { bytes, fields: NO_FIELDS, records, fieldBytes: 32 * peers.length });
    [this.#length, this.#ends, this.#peers] = [0, [], []];
  }
}
