import { pause } from '@logbuddy/base';
import type { Assignment } from '@logbuddy/protocol/grpc';
import type { Logger } from '@logbuddy/server';
import { answerContext } from './context-call.ts';
import type { Queries } from './queries.ts';
import type { RulesClient } from './rules-client.ts';

const REPORT_MILLIS = 450;
const RETRY_MILLIS = 250;
/** A cluster moves the sources of an ingest service that falls silent. */
const PULSE_MILLIS = 900;

/** The standing call to the rule service, which brings assignments and takes the health of each source. */
export class Attachment {
  /** Why there is none; undefined while attached. */
  error: string | undefined = 'the rule service has not answered yet';
  /** Of the key of the rule service that answered last. */
  keyDigest: string | undefined;
  #queries: Queries;
  #call: ReturnType<RulesClient['attach']> | undefined;
  #reported = '';
  #pulseAt = Infinity;
  #onAssignment: (assignment: Assignment) => void;
  #stopping = new AbortController();
  #timer = setInterval(() => this.report(), REPORT_MILLIS);

  constructor(client: RulesClient, queries: Queries, log: Logger, onAssignment: (assignment: Assignment) => void) {
    this.#queries = queries;
    this.#onAssignment = onAssignment;
    void this.#run(client, log);
  }

  /** Sends what has changed, now. */
  report(): void {
    const sources = this.#queries.report;
    const text = JSON.stringify(sources);
    if (this.error !== undefined || (text === this.#reported && performance.now() < this.#pulseAt)) return;
    if (this.#pulseAt < Infinity) this.#pulseAt = performance.now() + PULSE_MILLIS;
    this.#reported = text;
    this.#call?.report({ sources });
  }

  stop(): void {
    this.#stopping.abort();
    clearInterval(this.#timer);
    this.#call?.cancel();
  }

  async #run(client: RulesClient, log: Logger): Promise<void> {
    const { signal } = this.#stopping;
    let logged: string | undefined;
    while (!signal.aborted) {
      const context = client.context();
      answerContext(context, (source) => this.#queries.logOf(source), log);
      this.#call = client.attach((assignment) => {
        if (logged) log.info('connected to the rule service');
        logged = undefined;
        this.error = undefined;
        this.keyDigest = assignment.keyDigest;
        if (assignment.clusterJson && this.#pulseAt === Infinity) this.#pulseAt = 0;
        this.#onAssignment(assignment);
      });
      this.error = await this.#call.ended;
      context.cancel();
      this.#reported = '';
      if (logged !== this.error && !signal.aborted) log.warn({ reason: this.error }, 'waiting for the rule service');
      logged = this.error;
      await pause(RETRY_MILLIS, signal);
    }
  }
}
