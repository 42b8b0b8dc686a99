import type { SourceHealth } from '@logbuddy/protocol';
import type { Assignment, Report } from '@logbuddy/protocol/grpc';

/** An ingest service that is attached. */
export interface Member {
  /** As it names itself. */
  id?: string;
  assign(assignment: Assignment): void;
  report?: Report;
}

const START_MILLIS = 10_000;

/** The ingest services that are attached: what they are told to read, and what they say of it. */
export class Fleet {
  #members = new Set<Member>();
  /** Until then, an ingest service may just be starting. */
  #expectedBy = performance.now() + START_MILLIS;
  #assignment: Assignment = { revisions: {} };

  get assignment(): Assignment {
    return this.#assignment;
  }

  assign(assignment: Assignment): void {
    this.#assignment = assignment;
    for (const member of this.#members) member.assign(assignment);
  }

  join(member: Member): void {
    this.#members.add(member);
    this.#expectedBy = 0;
    member.assign(this.#assignment);
  }

  leave(member: Member): void {
    this.#members.delete(member);
  }

  healthOf(source: string): SourceHealth {
    // The newest member's report counts, as an older one may be a dead connection that has not timed out yet.
    const newest = [...this.#members].at(-1);
    if (!newest)
      return {
        state: performance.now() < this.#expectedBy ? 'waiting' : 'failing',
        error: 'the ingest service is not connected',
        lag: 0,
      };
    const sources = newest.report?.sources ?? {};
    if (!Object.hasOwn(sources, source)) return { state: 'waiting', lag: 0 };
    const { state, error, lag, warning, fields } = sources[source]!;
    return { state, error: error || undefined, lag, warning: warning || undefined, fields: fields ?? undefined };
  }
}
