import type { Inhibitor } from '@logbuddy/config';
import type { Incidents } from '../../store/incidents.ts';
import type { Directory } from '../intake/directory.ts';
import { groupValueOf, labelValueOf, type Subject } from '../intake/subject.ts';
import { type Hold, type Incident, lastEntry, QUIET_MILLIS } from './incident.ts';

/** How long a firing inhibits if its alert neither resolves nor has a window. */
const DEFAULT_WINDOW_MILLIS = 300_000;

const windowOf = ({ timeWindowMillis }: { timeWindowMillis?: number } = {}) =>
  timeWindowMillis ?? DEFAULT_WINDOW_MILLIS;

/** Whether an incident's alert counts as firing: until it is resolved or, if it does not resolve, for its window. */
export function isInhibiting(incident: Incident, directory: Directory, now: number): boolean {
  if (incident.lasting) return incident.state !== 'resolved';
  const alert = directory.alertOf({ dataSource: incident.source, alertName: incident.alert });
  return !lastEntry(incident, 'resolved') && now < incident.firedAt + windowOf(alert);
}

/** The incidents that fire for one inhibitor: by their values of its `equal`, and then by key. */
interface Index {
  inhibitor: Inhibitor;
  holds: Map<string, Map<string, Hold>>;
}

function valuesOf(subject: Subject, { equal }: Inhibitor): string {
  return equal.map((name) => groupValueOf(subject, name) ?? labelValueOf(subject, name)).join();
}

/** The alerts that inhibit others at one moment, read from the store for one batch of incidents. */
export class Inhibitors {
  #directory: Directory;
  #now: number;
  /** Inhibitors of the same alert and `equal` share an index. */
  #indexes = new Map<Inhibitor, Index>();
  #distinct = new Map<string, Index>();

  constructor(directory: Directory, now: number) {
    this.#directory = directory;
    this.#now = now;
  }

  /** Reads the incidents that may inhibit any of `subjects`. */
  async load(store: Incidents, subjects: Subject[]): Promise<void> {
    const [directory, now] = [this.#directory, this.#now];
    for (const inhibitor of new Set(subjects.flatMap((subject) => directory.inhibitorsOf(subject) ?? []))) {
      const { source, alertName, alert, equal } = inhibitor;
      const name = JSON.stringify([source, alertName, equal]);
      const known = this.#distinct.get(name);
      const index = known ?? { inhibitor, holds: new Map() };
      this.#indexes.set(inhibitor, index);
      if (known) continue;
      this.#distinct.set(name, index);
      // With no `equal`, one firing incident is enough to inhibit. Reading more than the batch can resolve leaves at
      // least one.
      const limit = equal.length > 0 ? Number.MAX_SAFE_INTEGER : subjects.length + 1;
      const firedAfter = windowOf(alert) > QUIET_MILLIS ? now - windowOf(alert) : undefined;
      for (const { incident, firing } of await store.ofAlert(source, alertName, limit, firedAfter)) {
        if (isInhibiting(incident, directory, now))
          this.#set(index, incident, directory.subjectOfStored(firing, now, incident.hashes), true);
      }
    }
  }

  /** Updates the indexes with an incident that a notification of the batch has changed. */
  note(incident: Incident, subject: Subject): void {
    for (const index of this.#indexesOn(subject))
      this.#set(index, incident, subject, isInhibiting(incident, this.#directory, this.#now));
  }

  /** Whether this subject's alert inhibits any in the batch. */
  isWatched(subject: Subject): boolean {
    return this.#indexesOn(subject).length > 0;
  }

  holdOf(subject: Subject): Hold | undefined {
    for (const inhibitor of this.#directory.inhibitorsOf(subject) ?? []) {
      const hold = this.#indexes.get(inhibitor)!.holds.get(valuesOf(subject, inhibitor))?.values().next().value;
      if (hold) return hold;
    }
    return undefined;
  }

  #indexesOn({ dataSource, alertName }: Subject): Index[] {
    if (this.#distinct.size === 0) return [];
    return [...this.#distinct.values()].filter(
      ({ inhibitor }) => inhibitor.source === dataSource && inhibitor.alertName === alertName,
    );
  }

  #set({ inhibitor, holds }: Index, { id, key, source, alert }: Incident, subject: Subject, inhibits: boolean): void {
    const values = valuesOf(subject, inhibitor);
    const byKey = holds.get(values) ?? new Map<string, Hold>();
    holds.set(values, byKey);
    if (inhibits) byKey.set(key, { by: 'inhibitor', id, dataSource: source, alertName: alert });
    else byKey.delete(key);
  }
}
