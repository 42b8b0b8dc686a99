import { Gaps, type Step } from '@logbuddy/time';
import type { JournalWriter } from './saved/journal.ts';

/** What all of a source's alerts share: its gaps and skew, and the step that is being judged. */
export class SourceTime {
  gaps = new Gaps();
  skew = 0;
  step: Step = {};
  /** Where the step is written, if it is. */
  journal: JournalWriter | undefined;
  /** An alert that has raised this many notifications in the step leaves the rest that is due to the next step. */
  slice = Infinity;
}
