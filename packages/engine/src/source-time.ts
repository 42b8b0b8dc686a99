import { Gaps, type Step } from '@logbuddy/time';
import type { JournalWriter } from './saved/journal.ts';
import type { AlertSpec } from './types/common.ts';
import type { Finding } from './types/type.ts';

/** What all of a source's alerts share: its gaps and skew, and the step that is being judged. */
export class SourceTime {
  gaps = new Gaps();
  skew = 0;
  /** The `Match.turn` of the entry being judged. */
  turn = 0;
  step: Step = {};
  /** Records the step for recovery. Undefined where nothing is saved, as in a replay or during recovery itself. */
  journal: JournalWriter | undefined;
  /** An alert that has raised this many notifications in the step leaves the rest that is due to the next step. */
  slice = Infinity;
  /** Is told of each firing and resolve, also of an alert that sends nothing. */
  onChange: (alert: AlertSpec, key: string, isFiring: boolean, finding: Finding) => void = () => {};
}
