import type { Match } from '../match.ts';
import type { Groups } from './groups.ts';

const BATCH = 128;

/** Holds back a step's matches, so that their groups are found in batches. They keep their order, so no result changes. */
export class Arrivals {
  readonly #matches: Match[] = [];
  readonly #watermarks = new Float64Array(BATCH);
  readonly #groups: Groups<unknown>;
  readonly #visit: (place: number) => void;

  /** `take` gets each match, with the watermark at which it came. */
  constructor(groups: Groups<unknown>, take: (match: Match, watermark: number) => void) {
    this.#groups = groups;
    this.#visit = (place) => take(this.#matches[place]!, this.#watermarks[place]!);
  }

  add(match: Match, watermark: number): void {
    this.#watermarks[this.#matches.length] = watermark;
    if (this.#matches.push(match) === BATCH) this.flush();
  }

  flush(): void {
    this.#groups.visitAll(this.#matches, this.#visit);
    this.#matches.length = 0;
  }
}
