// What differs between a rule service that runs alone (`standalone.ts`) and a member of a cluster (`cluster/`).
import type { Response } from './delivery/incidents/tracker.ts';
import type { Role } from './delivery/role.ts';
import type { Fleet } from './fleet.ts';
import type { Watched } from './health/watched.ts';
import type { Session } from './session.ts';
import type { DeliveryFilter } from './store/outbox.ts';

export interface ReloadResult {
  /** With any of these, the old config runs on. */
  faults: string[];
  warnings: string[];
}

/** What a deployment needs of the rule service that runs in this process. */
export interface LocalService extends Watched {
  readonly sessions: Session[];
  faults(): Promise<string[]>;
  reloadHere(restart: boolean): Promise<ReloadResult>;
}

/** What an operator asks for. Each call resolves once every rule service of the deployment has done its part. */
export interface Commands {
  /** Loads the config again, and starts the sources that are stopped. */
  reload(restart: boolean): Promise<ReloadResult>;
  /** A stopped source stays so until it is started or the config is reloaded. */
  setStopped(source: string, isStopped: boolean): Promise<void>;
  /** Makes the other rule services load the sleep and the silences, which this one has changed in the store. */
  spread(): Promise<void>;
  /** Returns the ids of the incidents that it was applied to. */
  respond(response: Response): Promise<string[]>;
  retry(filter: DeliveryFilter): Promise<number>;
  purge(filter: DeliveryFilter): Promise<number>;
}

/** Decides which part of the work this rule service does, and reaches whoever does the rest. */
export interface Deployment {
  readonly role: Role;
  readonly fleet: Fleet;
  readonly commands: Commands;
  /** Why the store cannot be reached. */
  readonly outage?: string;
  /** Why this rule service cannot do its share of the work. */
  readonly failure?: string;
  /** The members, as status shows them. */
  readonly status?: object;
  /** Who judges and who reads a source, as status shows it. */
  placeOf(source: string): { ruleService?: string | null; readers?: string[] };
  /** Passes pushed entries on to the rule service that has their source. Undefined where no other has it. */
  forward(source: string, requests: Buffer[]): Promise<void> | undefined;
  /** Called once the service has applied its first config, before it listens. */
  attach(service: LocalService): Promise<void>;
  /** Called once the service listens, and so can be given work. */
  join(): Promise<void>;
  /** Calls `stopService` at the point where the service may make its last commits. */
  stop(stopService: () => Promise<void>): Promise<void>;
}
