// The HTTP client for one upstream. It loads with the first request that is passed on, since undici is large.
import replyFrom from '@fastify/reply-from';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { Agent } from 'undici';

export interface Client {
  agent: Agent;
  /** `reply.from` of @fastify/reply-from, to be called on a reply. */
  from: FastifyReply['from'];
}

export function createClient(options: Agent.Options): Client {
  const client = { agent: new Agent(options) } as Client;
  // A server that is listening takes no more plugins, so this one gets a stand-in that keeps the method it adds.
  const server = {
    decorateReply: (_: string, from: Client['from']) => Object.assign(client, { from }),
    addHook() {},
    onClose() {},
  } as unknown as FastifyInstance;
  // Commands take GET too, and one that was cut off may have run, so nothing is sent again.
  replyFrom(server, { undici: client.agent as never, retryMethods: [], disableCache: true }, () => {});
  return client;
}
