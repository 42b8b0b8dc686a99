import type { Epoch, Notification } from '@logbuddy/protocol';
import { Watermark, type WatermarkSettings } from '@logbuddy/time';
import { Engine } from './engine.ts';
import type { EngineSpec } from './spec.ts';
import type { EngineStats } from './stats.ts';

/** An engine and its watermark, with no store: what the commands and the back-test judge a log with. */
export class Replay {
  readonly #engine: Engine;
  readonly #watermark: Watermark;

  /** By default the log is finite, and the wall clock plays no part. */
  constructor(spec: EngineSpec, settings: Partial<WatermarkSettings> = {}) {
    const { maxOutOfOrderMillis } = spec;
    this.#engine = new Engine(spec);
    this.#watermark = new Watermark({ maxOutOfOrderMillis, idleMillis: 0, finite: true, ...settings });
  }

  judge(epoch: Epoch): Notification[] {
    return this.#engine.judge(epoch.entries, this.#watermark.advance(epoch));
  }

  stats(): EngineStats {
    return this.#engine.stats();
  }

  /** The watermark moves to `until`, or else to the newest entry's time. */
  finish(until?: number): Notification[] {
    return this.#engine.finish(until === undefined ? undefined : until + this.#watermark.state.skew);
  }
}
