import type { Watched } from '../health/watched.ts';
import type { ReloadResult } from '../reload-result.ts';
import type { Session } from '../session.ts';

/** What the cluster's code needs of the rule service that runs in this process. */
export interface LocalService extends Watched {
  readonly sessions: Session[];
  faults(): Promise<string[]>;
  reloadHere(restart: boolean): Promise<ReloadResult>;
}
