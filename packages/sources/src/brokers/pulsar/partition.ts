import { setTimeout as sleep } from 'node:timers/promises';
import { type Demand, Expired, type Fetched, type Partition, type Piece } from '../broker.ts';
import type { Admin } from './admin.ts';
import type { Driver, Message, TopicReader } from './driver.ts';
import type { Ledgers } from './ledgers.ts';
import { compare, EARLIEST, idBefore, type Place, placeOf } from './message-id.ts';
import type { PulsarOptions } from './options.ts';

export const PARTITION_SUFFIX = /-partition-(\d+)$/;

/** How often the admin API is asked for a partition's end, while messages arrive and while none do. */
const STALE_MILLIS = { busy: 1000, idle: 5000 };
/** The memory that a message takes besides its payload. */
const MESSAGE_BYTES = 200;
/** So many messages at once are likely to have more behind them. */
const BURST = 100;
const WAIT_MILLIS = { behind: 100, idle: 1000 };
/** After the broker reports everything sent, the partition counts as read once this many waits bring nothing. */
const SERVED_LOOKS = 5;
/** Entries that are not sent for so long are taken to be in an open transaction. */
const STALL_MILLIS = 15_000;

export interface PartitionSettings {
  admin: Admin;
  openReader: ReturnType<Driver>;
  options: PulsarOptions;
  finite: boolean;
}

interface Reading {
  reader: TopicReader;
  /** From just before the reader was opened. */
  before: Ledgers;
  ledgers: Ledgers;
  heardAt: number;
  /** How many waits in a row brought nothing while the broker had nothing left to send. */
  servedLooks: number;
}

/** Reads one partition through a Pulsar reader, and learns its end and its losses from the admin API. */
export class PulsarPartition implements Partition<Place> {
  readonly name: string;
  readonly fields: Record<string, string>;
  readonly beginning = EARLIEST;
  #settings: PartitionSettings;
  #reading: Reading | undefined;
  /** With `finite`, what there was at the start. */
  #goal: Ledgers | undefined;
  #released = false;

  constructor(name: string, settings: PartitionSettings) {
    this.name = name;
    this.fields = { _topic: name.replace(PARTITION_SUFFIX, ''), _partition: PARTITION_SUFFIX.exec(name)?.[1] ?? '0' };
    this.#settings = settings;
  }

  async start(): Promise<Place> {
    const { predefinedSubscription, startingOffsets } = this.#settings.options;
    const ledgers = await this.#settings.admin.ledgersOf(this.name);
    if (!ledgers) return EARLIEST;
    const subscribed = predefinedSubscription ? ledgers.subscription(predefinedSubscription) : undefined;
    return ledgers.latestFor(subscribed ?? (startingOffsets === 'latest' ? ledgers.end : ledgers.oldest));
  }

  async fetch(from: Place, demand: Demand): Promise<Fetched<Place>> {
    try {
      if (this.#reading) return await this.#fetch(this.#reading, from, demand);
      return await this.#open(from, demand);
    } catch (error) {
      this.#closeReader();
      throw error;
    }
  }

  release(): void {
    this.#released = true;
    this.#closeReader();
  }

  async #open(from: Place, { maxBytes, hurry }: Demand): Promise<Fetched<Place>> {
    const { admin, openReader, finite } = this.#settings;
    if (!hurry) await sleep(WAIT_MILLIS.idle);
    const ledgers = await admin.ledgersOf(this.name);
    // A partition of a partitioned topic may be made only when it is first written to.
    if (!ledgers) return { pieces: [], behind: false, lag: 0 };
    this.#checkLoss(ledgers, from);
    if (finite) this.#goal ??= ledgers;
    if (compare(from, ledgers.oldest) < 0)
      return { pieces: [{ position: ledgers.oldest, bytes: 0, lag: 0 }], behind: true, lag: 0 };
    const reader = await openReader(this.name, idBefore(from));
    this.#reading = { reader, before: ledgers, ledgers, heardAt: performance.now(), servedLooks: 0 };
    if (this.#released) throw new Error('the source is closed');
    return this.#fetch(this.#reading, from, { maxBytes, hurry: true });
  }

  async #fetch(reading: Reading, from: Place, { maxBytes, hurry }: Demand): Promise<Fetched<Place>> {
    const messages = await reading.reader.receive(maxBytes, hurry ? WAIT_MILLIS.behind : WAIT_MILLIS.idle);
    const pieces = this.#piecesOf(messages, from, this.#goal ?? reading.ledgers);
    let place = pieces.at(-1)?.position ?? from;
    const isQuiet = messages.length === 0;
    const seemsBehind = reading.ledgers.entriesAfter(place) > 0;
    const isStale = performance.now() - reading.ledgers.seenAt > (isQuiet ? STALE_MILLIS.idle : STALE_MILLIS.busy);
    const mustLook = isQuiet ? seemsBehind : !seemsBehind && messages.length >= BURST;
    if (isStale || mustLook) {
      const ledgers = await this.#settings.admin.ledgersOf(this.name);
      if (!ledgers) throw new Error(`topic "${this.name}" is gone`);
      this.#checkLoss(ledgers, from);
      const isServed =
        isQuiet && compare(ledgers.end, reading.ledgers.end) === 0 && ledgers.servedReadersSince(reading.before);
      reading.servedLooks = isServed ? reading.servedLooks + 1 : 0;
      reading.ledgers = ledgers;
    }
    if (!isQuiet || !seemsBehind) Object.assign(reading, { heardAt: performance.now(), servedLooks: 0 });

    const next = reading.ledgers.latestFor(place);
    if (next !== place) pieces.push({ position: next, bytes: 0, lag: 0 });
    place = next;
    const left = (this.#goal ?? reading.ledgers).entriesAfter(place);
    // The last entries may never be sent: transaction markers, and what was aborted.
    const lag = reading.servedLooks >= SERVED_LOOKS ? 0 : left;
    const isStalled = lag > 0 && performance.now() - reading.heardAt > STALL_MILLIS;
    if (isStalled && this.#goal) throw new Error(`${this.name} has ${lag} more entries, but Pulsar sends none`);
    // Pulsar does not say whether an open transaction or a fault holds entries back, so they also count as lag.
    return { pieces, behind: lag > 0 && !isStalled, lag, unfinished: isStalled };
  }

  #piecesOf(messages: Message[], from: Place, ledgers: Ledgers): Piece<Place>[] {
    const pieces: Piece<Place>[] = [];
    const lag = Math.max(1, ledgers.entriesAfter(from));
    for (const { id, payload, key } of messages) {
      const position = placeOf(id);
      // A reader starts at a whole entry, and may go back when its client reconnects.
      if (compare(position, pieces.at(-1)?.position ?? from) <= 0) continue;
      if (this.#goal && compare(position, this.#goal.end) > 0) {
        pieces.push({ position: this.#goal.end, bytes: 0, lag: 0 });
        break;
      }
      const unpack: Piece<Place>['unpack'] = (into) => into.add(payload, key ? { _key: key } : undefined);
      pieces.push({ position, bytes: payload.length + MESSAGE_BYTES, lag, unpack });
    }
    return pieces;
  }

  #checkLoss(ledgers: Ledgers, place: Place): void {
    const loss = ledgers.lossAt(place);
    if (loss) throw new Expired(`${this.name} ${loss}`, ledgers.oldest);
  }

  #closeReader(): void {
    this.#reading?.reader.close();
    this.#reading = undefined;
  }
}
