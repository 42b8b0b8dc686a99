import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, UserError } from '@logbuddy/base';
import { describe } from '../terminal/notifications.ts';
import { print, tell } from '../terminal/output.ts';
import { stopSignal } from '../terminal/signals.ts';

export interface ReceiverOptions {
  port: number;
  host: string;
  json?: boolean;
}

const MAX_BODY_BYTES = 16 << 20;
const REMEMBERED_IDS = 100_000;

async function bodyOf(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new Error('the body is over 16 MiB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function linesOf(body: string, json: boolean | undefined): string[] {
  try {
    return json ? [body] : describe(JSON.parse(body));
  } catch {
    // Not a notification: a chat message, or the user's own template.
    return [body];
  }
}

export async function startReceiver({ port, host, json }: ReceiverOptions): Promise<Server> {
  const seen = new Set<unknown>();
  const server = createServer(async (request, response) => {
    try {
      const body = await bodyOf(request);
      // This is the receiver's half of "exactly once": a notification that is sent again keeps its id.
      const id = request.headers['webhook-id'];
      if (request.method === 'POST' && !seen.has(id)) {
        if (id !== undefined) seen.add(id);
        if (seen.size > REMEMBERED_IDS) seen.delete(seen.values().next().value);
        await print(linesOf(body, json));
      }
      response.end('ok\n');
    } catch (error) {
      response.writeHead(413).end(`${messageOf(error)}\n`);
    }
  });
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new UserError(`cannot listen on ${host}:${port}: ${messageOf(error)}`, 1);
  });
  return server;
}

export async function receiver(options: ReceiverOptions): Promise<void> {
  const stopped = once(stopSignal(), 'abort');
  const { port } = (await startReceiver(options)).address() as AddressInfo;
  tell(`Waiting for webhooks at http://${options.host}:${port}/`);
  await stopped;
}
