import { Bell, pause } from '@logbuddy/base';
import type { Membership } from '../../source.ts';
import type { Group } from '../broker.ts';
import { FailureStreak } from '../failure-streak.ts';
import { assign, decodeShare, encodeSubscription } from './assignor.ts';
import { KafkaBroker } from './broker.ts';
import { commitOffsets } from './cluster.ts';
import { describeCode, type Link } from './link.ts';
import type { KafkaOptions } from './options.ts';

/** The least that a broker allows by default. A member that has died keeps its partitions for this long. */
const SESSION_MILLIS = 6000;
const HEARTBEAT_MILLIS = 500;
const ACKNOWLEDGE_MILLIS = 1000;
const RETRY_MILLIS = { soon: 100, most: 2000 };
const LEAVE_MILLIS = 1000;
/** librdkafka's coordinator refuses a member that asks for its share after the leader has handed all of them in. */
const LEADER_PAUSE_MILLIS = 300;

const [ILLEGAL_GENERATION, UNKNOWN_MEMBER, REBALANCING, MEMBER_ID_REQUIRED] = [22, 25, 27, 79];

type Share = NonNullable<Membership['share']>;
type Answer = { errorCode: number };
type Joined = Answer & {
  generationId: number;
  leaderId: string;
  memberId: string;
  members: Parameters<typeof assign>[0];
};

/**
 * One member of a consumer group. It keeps its share through a rebalance, since commits are fenced elsewhere, and so
 * a reader whose share stays the same never pauses.
 */
export class KafkaGroup implements Group<number> {
  #groupId: string;
  #team: string;
  #changed: () => void;
  #closing = new AbortController();
  #broker: KafkaBroker;
  #link: Link | undefined;
  #memberId = '';
  /** Undefined while this member has to join or rejoin. */
  #generation: number | undefined;
  /** The partitions that the options select: now, and when it joined. */
  #parts: string[] | undefined;
  #subscribed: string[] | undefined;
  #share: Share | undefined;
  #heardAt = 0;
  #offsets = new Map<string, number>();
  #acknowledgedAt = -Infinity;
  #troubles = { group: new FailureStreak(), survey: new FailureStreak() };
  #bell = new Bell();
  #isLeaving = false;

  constructor(servers: string, options: KafkaOptions, groupId: string, team: string, changed: () => void) {
    this.#groupId = groupId;
    this.#team = team;
    this.#changed = changed;
    this.#broker = new KafkaBroker(servers, options, { finite: false }, this.#closing.signal);
    void this.#keepSurveying();
    void this.#run();
  }

  /** Checks the session's age itself, since a process that was frozen may be asked before its timers run. */
  get share(): Share | undefined {
    const isCurrent = this.#generation !== undefined && performance.now() - this.#heardAt < SESSION_MILLIS;
    return isCurrent ? this.#share : undefined;
  }

  get error(): string | undefined {
    const reason = this.#troubles.group.reason ?? this.#troubles.survey.reason;
    return reason && `consumer group "${this.#groupId}": ${reason}`;
  }

  acknowledge(positions: ReadonlyMap<string, number>): void {
    for (const [name, offset] of positions) this.#offsets.set(name, offset);
  }

  /** Leaves the group, so that the others need not wait for its session to end. */
  async close(): Promise<void> {
    this.#isLeaving = true;
    const leave = async () => {
      if (this.#generation !== undefined) await this.#sendOffsets().catch(() => {});
      const request = { groupId: this.#groupId, memberId: this.#memberId };
      this.#link?.close();
      if (request.memberId) await (await this.#broker.cluster.coordinatorOf(this.#groupId)).send('LeaveGroup', request);
    };
    await Promise.race([leave().catch(() => {}), pause(LEAVE_MILLIS, this.#closing.signal)]);
    this.#closing.abort();
  }

  async #keepSurveying(): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      const triedAt = performance.now();
      try {
        const { partitions, waiting } = await this.#broker.survey();
        const parts = partitions.map(({ name }) => name).sort();
        if (parts.join() !== this.#parts?.join()) this.#parts = parts;
        // Event time must not pass a new, unassigned partition. Giving up the share holds it until the rebalance.
        const known = new Set(this.#share?.all ?? parts);
        if (parts.some((part) => !known.has(part))) this.#setShare(undefined);
        this.#troubles.survey.clear();
        this.#bell.ring();
        await pause(waiting ? 1000 : this.#broker.surveyMillis, signal);
      } catch (error) {
        await pause(Math.min(this.#troubles.survey.failed(error, triedAt), RETRY_MILLIS.most), signal);
      }
    }
  }

  async #run(): Promise<void> {
    const { signal } = this.#closing;
    // Gives up the share once the session has expired, even while a request hangs. During a rebalance it waits twice as
    // long, since the coordinator may hold back its answer for one session.
    const watch = setInterval(() => {
      if (!this.#share || performance.now() - this.#heardAt < SESSION_MILLIS * (this.#generation ? 1 : 2)) return;
      this.#generation = undefined;
      this.#link?.close();
      this.#setShare(undefined);
    }, HEARTBEAT_MILLIS);
    signal.addEventListener('abort', () => clearInterval(watch));
    while (!signal.aborted) {
      const triedAt = performance.now();
      try {
        if (this.#parts && !this.#isLeaving) await this.#step(this.#parts);
        this.#troubles.group.clear();
        await this.#bell.wait(this.#generation === undefined ? RETRY_MILLIS.soon : HEARTBEAT_MILLIS, signal);
      } catch (error) {
        this.#link?.close();
        this.#link = undefined;
        // The coordinator may still hold a join under this id, and librdkafka's mock crashes on a second one.
        if (this.#generation === undefined) this.#memberId = '';
        await pause(Math.min(this.#troubles.group.failed(error, triedAt), RETRY_MILLIS.most), signal);
      }
    }
  }

  async #step(parts: string[]): Promise<void> {
    this.#link ??= await this.#broker.cluster.coordinatorOf(this.#groupId);
    if (this.#generation === undefined || parts !== this.#subscribed) return this.#join(parts);
    const askedAt = performance.now();
    if (!this.#isWell(await this.#link.send<Answer>('Heartbeat', this.#identity()))) return;
    this.#heardAt = askedAt;
    if (askedAt - this.#acknowledgedAt < ACKNOWLEDGE_MILLIS) return;
    this.#acknowledgedAt = askedAt;
    await this.#sendOffsets();
  }

  async #join(parts: string[]): Promise<void> {
    const [groupId, link] = [this.#groupId, this.#link!];
    this.#generation = undefined;
    this.#subscribed = parts;
    const joined = await link.send<Joined>('JoinGroup', {
      ...{ groupId, memberId: this.#memberId, sessionTimeout: SESSION_MILLIS, rebalanceTimeout: SESSION_MILLIS },
      protocolType: 'consumer',
      groupProtocols: [{ name: 'logbuddy', metadata: encodeSubscription({ team: this.#team, parts }) }],
    });
    const { errorCode, generationId, memberId, leaderId, members } = joined;
    if (errorCode === 0 || errorCode === MEMBER_ID_REQUIRED) this.#memberId = memberId;
    if (errorCode === MEMBER_ID_REQUIRED || !this.#isWell(joined)) return;
    this.#heardAt = performance.now();
    if (members.length > 1) await pause(LEADER_PAUSE_MILLIS, this.#closing.signal);
    const askedAt = performance.now();
    const request = { groupId, generationId, memberId, groupAssignment: memberId === leaderId ? assign(members) : [] };
    const synced = await link.send<Answer & { memberAssignment: Buffer }>('SyncGroup', request);
    if (!this.#isWell(synced)) return;
    const share = decodeShare(synced.memberAssignment);
    this.#generation = generationId;
    this.#heardAt = askedAt;
    this.#setShare(JSON.stringify(share) === JSON.stringify(this.#share) ? this.#share : share);
  }

  async #sendOffsets(): Promise<void> {
    const own = new Set(this.#share?.parts);
    const offsets = new Map([...this.#offsets].filter(([name]) => own.has(name)));
    if (!this.#isWell({ errorCode: await commitOffsets(this.#link!, this.#identity(), offsets) })) return;
    for (const [name, offset] of this.#offsets)
      if (!own.has(name) || offsets.get(name) === offset) this.#offsets.delete(name);
  }

  #identity() {
    return { groupId: this.#groupId, groupGenerationId: this.#generation!, memberId: this.#memberId };
  }

  /** False where the member must join again. Throws at any other error. */
  #isWell({ errorCode: code }: Answer): boolean {
    if (code === 0) return true;
    if (![ILLEGAL_GENERATION, UNKNOWN_MEMBER, REBALANCING].includes(code)) throw new Error(describeCode(code));
    if (code === UNKNOWN_MEMBER) this.#memberId = '';
    this.#heardAt = performance.now();
    this.#generation = undefined;
    return false;
  }

  #setShare(share: Share | undefined): void {
    if (share === this.#share) return;
    this.#share = share;
    this.#changed();
  }
}
