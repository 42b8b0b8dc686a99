import type { Share, SourceHealth } from '@logbuddy/protocol';
import type { Assignment, Report } from '@logbuddy/protocol/grpc';
import type { EpochJudge, Opened, Session } from './session.ts';

/** An ingest service that is attached. */
export interface Member {
  /** As it names itself. */
  id?: string;
  assign(assignment: Assignment): void;
  report?: Report;
}

/** The ingest services that are attached: what they are told to read, and what they report of it. */
export interface Fleet {
  readonly assignment: Assignment;
  /** Changes these keys of the assignment, and tells the members. */
  assign(change: Partial<Assignment>): void;
  join(member: Member): void;
  leave(member: Member): void;
  /** Opens a source for the member whose id is `reader`. Throws a `Refusal` if that member may not read it. */
  open(session: Session, reader?: string, share?: Share): Promise<Opened>;
  /** What takes the source's epochs: its session, or the merge of its several readers. */
  judgeOf(session: Session): EpochJudge;
  healthOf(source: string): SourceHealth;
}

const START_MILLIS = 10_000;

/** The fleet outside a cluster, where one ingest service reads every source. */
export class SingleReaderFleet implements Fleet {
  #members = new Set<Member>();
  /** Until then, an ingest service may just be starting. */
  #expectedBy = performance.now() + START_MILLIS;
  #assignment: Assignment = { revisions: {} };

  get assignment(): Assignment {
    return this.#assignment;
  }

  assign(change: Partial<Assignment>): void {
    this.#assignment = { ...this.#assignment, ...change };
    for (const member of this.#members) member.assign(this.#assignment);
  }

  join(member: Member): void {
    this.#members.add(member);
    this.#expectedBy = 0;
    member.assign(this.#assignment);
  }

  leave(member: Member): void {
    this.#members.delete(member);
  }

  open(session: Session): Promise<Opened> {
    return session.open();
  }

  judgeOf(session: Session): EpochJudge {
    return session;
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
