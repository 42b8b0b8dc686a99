import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@logbuddy/base';
import type Pulsar from 'pulsar-client';
import { type Driver, type Message, WINDOW } from './driver.ts';

/** A read that waits takes one of Node's four I/O threads, so a quiet partition is polled this often instead. */
const LOOK_MILLIS = 50;

export async function loadNativeDriver(): Promise<Driver> {
  try {
    return nativeDriver((await import('pulsar-client')).default);
  } catch (error) {
    throw new Error(
      `pulsar:// needs the package pulsar-client with its native part, which did not load (${messageOf(error).split('\n')[0]}). ` +
        'Install it beside LogBuddy (in a checkout, run "npm run install" in node_modules/pulsar-client) and restart, or use the ws:// address of the broker, as the Docker image must',
    );
  }
}

/** Pulsar's binary protocol, through the Node.js client that wraps its C++ one. */
export function nativeDriver(library: Pick<typeof Pulsar, 'Client' | 'MessageId' | 'AuthenticationToken'>): Driver {
  return ({ url, options, token, signal }) => {
    let client: Pulsar.Client | undefined;
    let clientToken: string | undefined;
    const close = () => void client?.close().catch(() => {});
    signal.addEventListener('abort', close);

    return async (topic, after) => {
      signal.throwIfAborted();
      const current = token();
      if (!client || current !== clientToken) {
        close();
        clientToken = current;
        client = new library.Client({
          serviceUrl: url,
          authentication: current ? new library.AuthenticationToken({ token: current }) : undefined,
          operationTimeoutSeconds: 15,
          tlsTrustCertsFilePath: options['pulsar.client.tlsTrustCertsFilePath'],
          tlsAllowInsecureConnection: options['pulsar.client.tlsAllowInsecureConnection'],
          tlsValidateHostname: options['pulsar.client.tlsHostnameVerificationEnable'],
        });
      }
      const failure = (reason: string) => new Error(`cannot read ${topic} from ${url}: ${reason}`);
      const reader = await client
        .createReader({ topic, startMessageId: library.MessageId.deserialize(after), receiverQueueSize: WINDOW })
        .catch((error) => Promise.reject(failure(messageOf(error))));
      const next = () =>
        reader.readNext(1).catch((error) => {
          if (!/time ?out/i.test(messageOf(error))) throw failure(messageOf(error));
        });

      return {
        async receive(maxBytes, millis) {
          const messages: Message[] = [];
          for (let size = 0, end = performance.now() + millis; size < maxBytes && messages.length < WINDOW; ) {
            const message = await next();
            if (message) {
              const payload = message.getData();
              messages.push({ id: message.getMessageId().serialize(), payload, key: message.getPartitionKey() });
              size += payload.length;
            } else if (messages.length > 0 || performance.now() >= end) break;
            // The client reconnects by itself, and would hide an outage.
            else if (!reader.isConnected()) throw failure('the connection was lost');
            else await sleep(LOOK_MILLIS, undefined, { signal });
          }
          return messages;
        },
        close: () => void reader.close().catch(() => {}),
      };
    };
  };
}
