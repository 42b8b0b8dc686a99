import type { LogFormat } from '@logbuddy/parse';
import type { PathInfo } from '@logbuddy/sources';
import type { Plan } from './epoch.ts';

/** All that is needed to read one source: its keys of ds.conf, and what its alerts need. Its JSON lacks only the bytes of lookups' tables. */
export interface Job {
  pathInfo: PathInfo;
  logFormat: LogFormat;
  maxOutOfOrderMillis: number;
  idleMillis: number;
  schedule: { delayAfterStartUpMillis: number; intervalsMillis: number[] };
  plan: Plan;
  /** An alert may want its lines as context, so more of them are kept where they cannot be read again. */
  givesContext?: boolean;
}
