import { pause } from '@logbuddy/base';
import type { Assignment } from '@logbuddy/protocol/grpc';
import type { Logger } from '@logbuddy/server';
import { answerContext } from './context-call.ts';
import type { Queries } from './queries.ts';
import type { RulesClient } from './rules-client.ts';

const REPORT_MILLIS = 450;
/** With many sources, their health is looked at less often, so that it takes a fixed share of a core. */
const SOURCES_A_LOOK = 200;
const RETRY_MILLIS = 250;
/** In a cluster an unchanged report is repeated this often, since a silent ingest service loses its sources. */
const HEARTBEAT_MILLIS = 900;

/** The long-lived `attach` call to a rule service, which receives assignments and reports each source's health. */
export class Attachment {
  /** Why the call is down; undefined while attached. */
  error: string | undefined = 'the rule service has not answered yet';
  /** The digest of the rule service's key, from its latest assignment. */
  keyDigest: string | undefined;
  #queries: Queries;
  #call: ReturnType<RulesClient['attach']> | undefined;
  #reported = '';
  /** Infinity outside a cluster, where no heartbeat is needed. */
  #heartbeatAt = Infinity;
  #onAssignment: (assignment: Assignment) => void;
  #stopping = new AbortController();
  #looksToSkip = 0;
  #timer = setInterval(() => {
    if (this.#looksToSkip-- <= 0 || performance.now() >= this.#heartbeatAt) this.report();
  }, REPORT_MILLIS);

  constructor(client: RulesClient, queries: Queries, log: Logger, onAssignment: (assignment: Assignment) => void) {
    this.#queries = queries;
    this.#onAssignment = onAssignment;
    void this.#run(client, log);
  }

  /** Sends the health of the sources, if it has changed or a heartbeat is due. */
  report(): void {
    const sources = this.#queries.report;
    this.#looksToSkip = Math.floor(Object.keys(sources).length / SOURCES_A_LOOK);
    const text = JSON.stringify(sources);
    if (this.error !== undefined || (text === this.#reported && performance.now() < this.#heartbeatAt)) return;
    if (this.#heartbeatAt < Infinity) this.#heartbeatAt = performance.now() + HEARTBEAT_MILLIS;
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
        if (assignment.clusterJson && this.#heartbeatAt === Infinity) this.#heartbeatAt = 0;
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
