import type { Config } from '@logbuddy/config';
import type { SourceHealth } from '@logbuddy/protocol';
import type { Dispatcher } from '../delivery/dispatcher.ts';
import type { Session } from '../session.ts';
import type { Sleep } from '../sleep.ts';
import type { Store } from '../store/store.ts';

/** What the health alerts need of the rule service. */
export interface Watched {
  readonly config: Config;
  readonly store: Store;
  readonly sleep: Sleep;
  readonly dispatcher: Dispatcher;
  readonly deployment: { outage?: string };
  readonly reloadFailure: { faults: string[] } | undefined;
  session(name: string): Session;
  healthOf(source: string): SourceHealth;
}
