// What the options name. Each function throws what is wrong with them.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { listOf, wholeName } from '../../options.ts';
import type { PulsarOptions } from './options.ts';

/** Where a service's admin API is by default. The WebSocket API shares its port. */
export const SCHEMES: Record<string, (url: URL) => string> = {
  pulsar: ({ hostname }) => `http://${hostname}:8080`,
  'pulsar+ssl': ({ hostname }) => `https://${hostname}:8443`,
  ws: ({ host, pathname }) => `http://${host}${pathname}`,
  wss: ({ host, pathname }) => `https://${host}${pathname}`,
};

export function adminUrlOf(service: string, options: PulsarOptions): string {
  const url = new URL(service);
  return (options['admin.url'] ?? SCHEMES[url.protocol.slice(0, -1)]!(url)).replace(/\/+$/, '');
}

export type Selection = { topics: string[] } | { namespace: string; matches(topic: string): boolean };

/** Topics are given as `persistent://tenant/namespace/name`. */
export function selectionOf({ topic, topics, topicsPattern }: PulsarOptions): Selection {
  if (topicsPattern === undefined) {
    const names = listOf(topic ?? topics!).map((name) => splitTopic(name).join('/'));
    if (names.length === 0) throw new Error('name at least one topic');
    return { topics: names.map((name) => `persistent://${name}`) };
  }
  const [namespace, name] = splitTopic(topicsPattern);
  const pattern = wholeName(name);
  return { namespace, matches: (candidate) => pattern.test(splitTopic(candidate)[1]) };
}

export function splitTopic(topic: string): [namespace: string, name: string] {
  if (topic.startsWith('non-persistent://'))
    throw new Error('a non-persistent topic keeps no position, and cannot be read');
  if (!topic.includes('/')) return ['public/default', topic];
  const [, namespace, name] = /^(?:persistent:\/\/)?([\w=:.-]+\/[\w=:.-]+)\/([^/]+)$/.exec(topic) ?? [];
  if (!name) throw new Error(`"${topic}" is not a topic such as "logs" or "persistent://tenant/namespace/logs"`);
  return [namespace!, name];
}

/** A topic in the paths of the admin and WebSocket APIs. */
export function pathOf(topic: string): string {
  const [namespace, name] = splitTopic(topic);
  return `persistent/${namespace}/${encodeURIComponent(name)}`;
}

/** A token in a file is read each time, since it may be renewed. */
export function tokenOf(options: PulsarOptions): string | undefined {
  const given = options.token ?? options['pulsar.client.authParams'];
  const token = given?.startsWith('file:') ? readFileSync(fileURLToPath(given), 'utf8') : given?.replace(/^token:/, '');
  if (token !== undefined && !/^[!-~]+$/.test(token.trim())) throw new Error('the token must be one word of ASCII');
  return token?.trim();
}
