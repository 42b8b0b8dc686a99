import { release, type Sample } from '../sample.ts';
import { withSample } from '../types/past-firings.ts';
import type { Cell, Series, Track } from './series.ts';

/** The cells that have left a series' window, so that late matches can be judged with the others of their time. */
export class SeriesHistory {
  /** Evaluations before this time would lack cells. */
  forgottenUntil = -Infinity;
  /** Its tracks' samples are the late matches that have not been judged yet. */
  readonly past: Series;
  readonly #live: Series;
  readonly #mostSize: number;

  constructor(live: Series, mostSize: number) {
    this.past = live.emptyCopy();
    this.#live = live;
    this.#mostSize = mostSize;
  }

  /** Takes a cell that the live series has let go. */
  readonly keep = (key: string, cell: Cell): void => this.past.put(key, cell);

  keepSample(key: string, sample: Sample): void {
    const track = this.past.trackOf(key)!;
    track.samples = withSample(track.samples, sample);
  }

  /** A series of its own, with all cells that the evaluations from `time` on see. */
  since(time: number): Series {
    const series = this.#live.emptyCopy();
    for (const { tracks } of [this.past, this.#live]) {
      for (const [key, { cells, samples }] of tracks) {
        for (const cell of cells) if (cell.until > time) series.put(key, cell);
        // The new series releases its samples as they expire, so it gets copies.
        if (samples.length > 0) copySamples(samples, series.trackOf(key)!);
      }
    }
    return series;
  }

  /** The late matches have been judged. */
  releaseSamples(): void {
    for (const [key, track] of this.past.tracks) {
      for (const sample of track.samples.splice(0)) release(sample);
      if (track.cells.length === 0) this.past.tracks.delete(key);
    }
  }

  /** Past its size, forgets the older half. */
  prune(): void {
    if (this.past.size <= this.#mostSize) return;
    const cells = [...this.past.tracks.values()].flatMap((track) => track.cells);
    const median = Float64Array.from(cells, ({ until }) => until).sort()[cells.length >> 1]!;
    this.past.expire(median);
    this.forgottenUntil = Math.max(this.forgottenUntil, median);
  }
}

/** A late match in an open window has a sample in both series, and is copied once. */
function copySamples(samples: Sample[], to: Track): void {
  const added = samples.filter(({ time, line }) => !to.samples.some((one) => one.time === time && one.line === line));
  to.samples.push(...added.map((sample) => ({ ...sample })));
}
