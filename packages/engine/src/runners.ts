import type { Runner } from './runner.ts';

/**
 * An engine's runners. Of thousands, few have anything to do in a step. The others rest: they are not told of the step,
 * and their time stands still until they are needed. To begin the step would only move a resting runner's time, so one
 * that gets a match can join the step at any point.
 */
export class Runners {
  /** In the spec's order. The time of those that rest is behind: see `upToDate`. */
  readonly all: readonly Runner[];
  /** By place, the watermark from which steps concern the runner. It is -Infinity for those in the step. */
  readonly #restsUntil: Float64Array;
  /** The places of the runners in the step. */
  #inStep: number[] = [];
  /** The watermark at the end of the last step. */
  #watermark = -Infinity;

  constructor(all: readonly Runner[]) {
    this.all = all;
    this.#restsUntil = new Float64Array(all.length).fill(-Infinity);
  }

  /** All of them, with the time that they would have if none rested. */
  upToDate(): readonly Runner[] {
    for (let place = 0; place < this.all.length; place++) {
      if (this.#restsUntil[place]! > -Infinity) this.all[place]!.advance(this.#watermark);
    }
    return this.all;
  }

  /** Whether `test` holds for one of those that do not rest at `watermark`. */
  some(watermark: number, test: (runner: Runner) => boolean): boolean {
    return this.#awakeAt(watermark).some((place) => test(this.all[place]!));
  }

  /** Puts into the step those that do not rest at `watermark`. With Infinity, that is all of them. */
  wake(watermark: number): readonly Runner[] {
    this.#inStep = this.#awakeAt(watermark);
    for (const place of this.#inStep) this.#rouse(place);
    return this.inStep();
  }

  /** The runner at this place, which is in the step from now on. */
  join(place: number): Runner {
    if (this.#restsUntil[place]! > -Infinity) {
      this.#rouse(place);
      this.#inStep.push(place);
    }
    return this.all[place]!;
  }

  /** In the spec's order. */
  inStep(): readonly Runner[] {
    if (this.#inStep.length === this.all.length) return this.all;
    return this.#inStep.sort((a, b) => a - b).map((place) => this.all[place]!);
  }

  /** Ends the step, after which its runners may rest. */
  rest(watermark: number): void {
    this.#watermark = watermark;
    for (const place of this.#inStep) {
      const until = this.all[place]!.restsUntil;
      // One that a slice has left behind must not catch up between two steps.
      if (until > watermark) this.#restsUntil[place] = until;
    }
    this.#inStep = [];
  }

  #rouse(place: number): void {
    if (this.#restsUntil[place]! > -Infinity) this.all[place]!.advance(this.#watermark);
    this.#restsUntil[place] = -Infinity;
  }

  #awakeAt(watermark: number): number[] {
    const restsUntil = this.#restsUntil;
    const places: number[] = [];
    for (let place = 0; place < restsUntil.length; place++) if (restsUntil[place]! <= watermark) places.push(place);
    return places;
  }
}
