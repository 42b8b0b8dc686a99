import { pause } from '@logbuddy/base';
import type { Logger } from '@logbuddy/server';
import type { Queries } from './queries.ts';
import type { RulesClient } from './rules-client.ts';

const REPORT_MILLIS = 250;
const RETRY_MILLIS = 250;

/** The standing call to the rule service, which brings assignments and takes the health of each source. */
export class Attachment {
  /** Why there is none; undefined while attached. */
  error: string | undefined = 'the rule service has not answered yet';
  #queries: Queries;
  #call: ReturnType<RulesClient['attach']> | undefined;
  #reported = '';
  #stopping = new AbortController();
  #timer = setInterval(() => this.report(), REPORT_MILLIS);

  constructor(client: RulesClient, queries: Queries, log: Logger) {
    this.#queries = queries;
    void this.#run(client, log);
  }

  /** Sends what has changed, now. */
  report(): void {
    const sources = this.#queries.health;
    const text = JSON.stringify(sources);
    if (this.error !== undefined || text === this.#reported) return;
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
    let logged = false;
    while (!signal.aborted) {
      this.#call = client.attach((assignment) => {
        if (logged) log.info('connected to the rule service');
        logged = false;
        this.error = undefined;
        void this.#queries.assign(assignment);
      });
      this.error = await this.#call.ended;
      this.#reported = '';
      if (!logged && !signal.aborted) log.warn({ reason: this.error }, 'waiting for the rule service');
      logged = true;
      await pause(RETRY_MILLIS, signal);
    }
  }
}
