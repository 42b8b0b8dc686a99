import type { FastifyInstance, FastifyRequest, onSendAsyncHookHandler } from 'fastify';

/** One change that somebody made. */
export interface Change {
  /** The name of their token. */
  by: string;
  action: string;
  /** What was changed; empty where that is all of LogBuddy. */
  target: string;
}

/** Notes a change that has been made. It never throws, since the change stands either way. */
export type Audit = (change: Change) => Promise<void>;

/** The path's parameter, else the `id` of what was made, else the query and the body. */
function targetOf({ params, query, body }: FastifyRequest, answer: unknown): string {
  const [parameter] = Object.values(params as Record<string, string>);
  const made = typeof answer === 'string' ? JSON.parse(answer).id : undefined;
  // A comment is free text that may hold a secret. An incident's timeline has it, masked.
  const { comment, ...given } = Object.assign({}, body, query) as Record<string, unknown>;
  const options = Object.entries(given).map(([key, value]) => `${key}=${value}`);
  return String(parameter ?? made ?? options.join(' '));
}

/** From now on, each route with an `action` is audited when it succeeds, before its caller has the answer. */
export function auditRoutes(server: FastifyInstance, audit: Audit): void {
  server.addHook('onRoute', (route) => {
    const action = route.config?.action;
    if (!action) return;
    const note: onSendAsyncHookHandler = async (request, { statusCode }, answer) => {
      if (statusCode < 300) await audit({ by: request.caller.name, action, target: targetOf(request, answer) });
      return answer;
    };
    route.onSend = [route.onSend ?? [], note].flat();
  });
}
