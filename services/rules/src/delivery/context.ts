import type { Queue } from '@logbuddy/base';
import type { Config } from '@logbuddy/config';
import { createRedactor, type Redactor } from '@logbuddy/notify';
import type { Logger } from '@logbuddy/server';
import type { Store } from '../store/store.ts';
import { Directory } from './intake/directory.ts';
import type { Silences } from './intake/silences.ts';
import type { Role } from './role.ts';
import type { Senders } from './send/senders.ts';

/** A config, with what delivery derives from it. */
export interface Setup {
  config: Config;
  directory: Directory;
  redactor: Redactor;
}

export function setupOf(config: Config): Setup {
  const { redact, redactExcept } = config.app;
  return { config, directory: new Directory(config), redactor: createRedactor(redact, redactExcept) };
}

/** What the parts of delivery share. */
export interface DeliveryContext {
  store: Pick<Store, 'history' | 'incidents' | 'outbox'>;
  log: Logger;
  role: Role;
  silences: Silences;
  senders: Senders;
  /** A reload replaces it, during a turn of `addressing`. */
  setup: Setup;
  /** Serialises all work that updates incidents or adds deliveries, so that a resolve is never queued before its firing. */
  addressing: Queue;
  /** True until the source has caught up with the present. */
  isBackfilling(source: string): boolean;
  /** Wakes the event streams after notifications have been added to history. */
  announce(): void;
}
