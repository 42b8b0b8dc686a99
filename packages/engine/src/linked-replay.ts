import type { Epoch, Notification } from '@logbuddy/protocol';
import { Watermark, type WatermarkSettings } from '@logbuddy/time';
import type { DerivedSource } from './derived/links.ts';
import { StreamMerge } from './derived/merge.ts';
import { Outlet } from './derived/outlet.ts';
import { Engine } from './engine.ts';
import type { EngineSpec } from './spec.ts';
import { type EngineStats, withDerived } from './stats.ts';

/** A source or a derived source within a replay. */
interface Member {
  name: string;
  engine: Engine;
  outlet: Outlet;
  /** A source has a watermark, and a derived source a merge. */
  watermark?: Watermark;
  merge?: StreamMerge;
  hasEnded?: boolean;
}

/** One source's part in a replay. By default its log is finite, and the wall clock plays no part. */
export interface ReplayedSource {
  spec: EngineSpec;
  settings?: Partial<WatermarkSettings>;
}

/** A replay has no stalled input, so the monotonic clock of its merges stands still. */
const NOW = 0;

/**
 * Several sources and the derived sources between them, with no store. It judges as the rule service does, with the
 * streams in memory. The sources share one clock: it goes on for one whose log has ended while another's has not.
 */
export class LinkedReplay {
  readonly #sources: Map<string, Member>;
  readonly #derived: Member[];
  #newest = -Infinity;

  /** Each of `derived` comes after those that feed it, and all of its inputs are here. */
  constructor(sources: ReplayedSource[], derived: DerivedSource[]) {
    const memberOf = (name: string, spec: EngineSpec) => ({ name, engine: new Engine(spec), outlet: new Outlet() });
    this.#sources = new Map(
      sources.map(({ spec, settings }) => {
        const { source, maxOutOfOrderMillis } = spec;
        const watermark = new Watermark({ maxOutOfOrderMillis, idleMillis: 0, finite: true, ...settings });
        return [source, { ...memberOf(source, spec), watermark }];
      }),
    );
    this.#derived = derived.map((one) => ({ ...memberOf(one.name, one.spec), merge: new StreamMerge(one, NOW) }));
  }

  /** Judges finite logs, one for each source. It reads on in the one that is furthest behind, to keep the streams short. */
  async judgeAll(
    epochs: ReadonlyMap<string, AsyncIterator<Epoch>>,
    take: (notifications: Notification[]) => unknown,
  ): Promise<void> {
    try {
      for (let source = this.#next(); source !== undefined; source = this.#next()) {
        const { done, value } = await epochs.get(source)!.next();
        if (done) this.#sources.get(source)!.hasEnded = true;
        else await take(this.judge(source, value));
      }
    } finally {
      await Promise.all([...epochs.values()].map((one) => one.return?.()));
    }
  }

  /** The source that is furthest behind, of those that have not ended. */
  #next(): string | undefined {
    const timeOf = ({ watermark }: Member) => watermark!.state.watermark ?? -Infinity;
    const open = [...this.#sources.values()].filter(({ hasEnded }) => !hasEnded);
    return open.length === 0 ? undefined : open.reduce((a, b) => (timeOf(b) < timeOf(a) ? b : a)).name;
  }

  judge(source: string, epoch: Epoch): Notification[] {
    const member = this.#sources.get(source)!;
    const step = member.watermark!.advance(epoch);
    this.#newest = Math.max(this.#newest, epoch.newestTime ?? -Infinity);
    const own = member.engine.judge(epoch.entries, step);
    this.#export(member, step);
    return this.#derived.length === 0 ? own : [...own, ...this.#moveEnded(), ...this.#judgeDerived()];
  }

  /** With a derived source's alert among those of the source that it belongs to. */
  stats(source: string): EngineStats {
    const own = this.#derived.filter(({ engine }) => engine.spec.source === source);
    return withDerived(
      this.#sources.get(source)!.engine.stats(),
      own.map(({ engine }) => engine.stats()),
    );
  }

  /** Every watermark moves to `until`, or else to the time of the newest entry in any source. */
  finish(until = this.#newest): Notification[] {
    return [...this.#sources.values(), ...this.#derived].flatMap((member) => {
      const { engine, watermark, merge } = member;
      const last = merge?.release(NOW, true).flatMap(({ entries, step }) => engine.judge(entries, step)) ?? [];
      const finished = engine.finish(until + (watermark ?? merge)!.state.skew);
      this.#export(member, {});
      return [...last, ...finished];
    });
  }

  #moveEnded(): Notification[] {
    const { watermark } = this.#sources.get(this.#next()!)!.watermark!.state;
    if (watermark === undefined) return [];
    return [...this.#sources.values()].flatMap((member) => {
      if (!member.hasEnded || watermark <= (member.outlet.state.watermark ?? -Infinity)) return [];
      // The alerts of a source with no entries never begin, as in a replay of that source alone.
      const isEmpty = member.watermark!.state.newest === undefined;
      const notifications = isEmpty ? [] : member.engine.judge([], { watermark, tick: true });
      this.#export(member, { watermark });
      return notifications;
    });
  }

  #judgeDerived(): Notification[] {
    return this.#derived.flatMap((member) => {
      const { engine, merge } = member;
      const notifications = merge!.release(NOW).flatMap(({ entries, step }) => {
        const raised = engine.judge(entries, { ...step, tick: true });
        this.#export(member, step);
        return raised;
      });
      merge!.takeSpent();
      return notifications;
    });
  }

  #export({ name, engine, outlet, watermark }: Member, step: Parameters<Outlet['take']>[1]): void {
    if (!engine.spec.exports) return;
    const batches = outlet.take(engine, step);
    for (const { merge } of this.#derived) {
      const { stream } = merge!.state;
      if (!engine.spec.exports.some((one) => one.stream === stream)) continue;
      for (const batch of batches) if (batch.stream === stream) merge!.add(name, batch, NOW);
      merge!.reach(name, { ...outlet.state, wallTime: watermark?.state.wallTime }, NOW);
    }
  }
}
