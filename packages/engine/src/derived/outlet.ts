import type { Step } from '@logbuddy/time';
import type { Engine } from '../engine.ts';
import type { Batch, StreamHead } from './stream.ts';

/** What an outlet remembers. It is plain JSON. */
export type OutletState = Pick<StreamHead, 'seq' | 'watermark' | 'skew'>;

/** Numbers the batches that an engine exports, and keeps the time up to which they are complete. */
export class Outlet {
  readonly state: OutletState;

  constructor(saved?: OutletState) {
    this.state = saved ?? { seq: 0, skew: 0 };
  }

  /** Call it after each step, also one that the engine had no work in and was not given. */
  take(engine: Engine, step: Step = {}): Batch[] {
    const { state } = this;
    const before = step.rewind ? undefined : state.watermark;
    state.skew = step.skew ?? state.skew;
    // What a slice has left for the next step may be older than the engine's watermark.
    state.watermark = engine.isBehind ? before : (step.watermark ?? before);
    const batches = engine.takeExports(step);
    return batches.map((batch) => ({ ...batch, seq: ++state.seq, watermark: state.watermark, skew: state.skew }));
  }
}
