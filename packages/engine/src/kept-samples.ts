import { detach } from '@logbuddy/base';
import type { Match } from './match.ts';
import { detachSample, holdsText, type Sample } from './sample.ts';
import type { JournalWriter } from './saved/journal.ts';

/**
 * The samples that an alert has stored during one step. Their text is a slice of the step's batch, and would keep all
 * of it in memory. So at the end of the step, those that are still held get copies, which also go into the journal.
 */
export class KeptSamples {
  #samples: Sample[] = [];

  /** See `Context.keep`. */
  keep(match: Match, replaced?: Sample): Sample {
    const { time, offset, backfill, line, fields, row } = match;
    const sample = replaced ?? { time, offset, backfill, line, fields, row: undefined };
    sample.time = time;
    sample.offset = offset;
    sample.backfill = backfill;
    sample.line = line;
    sample.fields = fields;
    if (sample.row === undefined) {
      if (row < 0 || !holdsText(match)) return sample;
      this.#samples.push(sample);
    }
    sample.row = row;
    return sample;
  }

  endStep(journal: JournalWriter | undefined): void {
    if (this.#samples.length === 0) return;
    for (const sample of this.#samples) {
      if (sample.row! >= 0 && detachSample(sample)) journal?.sample(sample.row!, sample);
      sample.row = undefined;
    }
    this.#samples = [];
  }
}

/** Does the same for a match that is still waiting at the end of its step. */
export function detachMatch(match: Match, journal: JournalWriter | undefined): void {
  if (match.row < 0) return;
  if (detachSample(match)) journal?.sample(match.row, match);
  match.key = detach(match.key);
  if (match.values.length > 0) match.values = match.values.map((text) => text && detach(text));
  match.row = -1;
}
