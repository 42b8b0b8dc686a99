import type { Config } from '@logbuddy/config';

/** Which part of delivery falls to this process. Outside a cluster, all of it does. */
export interface Role {
  /** It runs the senders, moves what removed endpoints leave behind, and prunes. */
  sends(): boolean;
  /** It commits the source's epochs, and so releases its firings when their silence ends. */
  judges(source: string): boolean;
  /** Every member has this config. Until then an endpoint that it lacks may be a new one, and not a removed one. */
  isAgreed(config: Config): boolean;
  /** The AI overviews that any member is writing, by their notifications' ids. */
  overviews?: {
    reserve(ids: string[], millis: number): Promise<void>;
    /** Never fails. */
    done(id: string): Promise<void>;
    refresh(): Promise<void>;
    has(id: string): boolean;
  };
}

export const EVERY_ROLE: Role = { sends: () => true, judges: () => true, isAgreed: () => true };
