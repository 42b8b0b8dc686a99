import type { Config } from '@logbuddy/config';

/** Which part of delivery this process does. Outside a cluster, it does all of it. */
export interface Role {
  /** Whether it runs the senders, moves deliveries between endpoints, prunes, and writes the health alerts' incidents. */
  sends(): boolean;
  /** Whether it commits the source's epochs, and so is the one process that writes the source's incidents. */
  judges(source: string): boolean;
  /** Whether every member has this config. Until then, an endpoint that the config lacks may be another member's new one. */
  isAgreed(config: Config): boolean;
  /** The notifications to which any member is adding context or an AI overview, by their ids. */
  additions?: {
    reserve(ids: string[], millis: number): Promise<void>;
    /** Never fails. */
    done(ids: string[]): Promise<void>;
    refresh(): Promise<void>;
    has(id: string): boolean;
  };
}

export const EVERY_ROLE: Role = { sends: () => true, judges: () => true, isAgreed: () => true };
