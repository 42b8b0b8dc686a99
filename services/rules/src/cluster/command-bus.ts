import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Queue } from '@logbuddy/base';
import { HttpError } from '@logbuddy/server';
import type { Registry, View } from './registry.ts';

const POLL_MILLIS = 25;
/** Less than the minute for which callers wait. */
const PATIENCE_MILLIS = 55_000;

// biome-ignore lint/suspicious/noExplicitAny: each command has its own argument
type Handlers = Record<string, (argument: any) => Promise<unknown>>;

/** A command is a call to every member. It goes through the store, so members need not reach each other for it. */
export class CommandBus<Known extends Handlers> {
  #registry: Registry;
  #handlers: Known;
  #queue = new Queue();
  /** The outcome of each open command, by id, so that a command runs once even if storing its answer fails. */
  #begun = new Map<string, Promise<object>>();

  constructor(registry: Registry, handlers: Known) {
    this.#registry = registry;
    this.#handlers = handlers;
  }

  /** Resolves once every live member has done it. One that is away does it when it is back. */
  async ask<Name extends keyof Known & string>(name: Name, argument: Parameters<Known[Name]>[0]) {
    const id = await this.#registry.ask({ name, argument });
    for (const end = performance.now() + PATIENCE_MILLIS; performance.now() < end; ) {
      await sleep(POLL_MILLIS);
      const answers = await this.#registry.answers(id);
      if (!answers) continue;
      return answers.map(({ address, answer }) => {
        const { result, error } = answer as { result: Awaited<ReturnType<Known[Name]>>; error?: string };
        if (error !== undefined) throw new HttpError(502, `the rule service at ${address}: ${error}`);
        return { address, result };
      });
    }
    throw new HttpError(504, 'some rule service has not done it yet');
  }

  run(open: View['commands']): void {
    const begun = new Map<string, Promise<object>>();
    for (const { id, request } of open) {
      const { name, argument } = JSON.parse(request);
      const outcome =
        this.#begun.get(id) ??
        this.#queue
          .run(() => this.#handlers[name]!(argument))
          .then(
            (result) => ({ result }),
            (error) => ({ error: messageOf(error) }),
          );
      begun.set(id, outcome);
      // An answer that is not stored leaves the command open, and the next renewal brings it back.
      outcome.then((answer) => this.#registry.answer(id, answer)).catch(() => {});
    }
    this.#begun = begun;
  }
}
