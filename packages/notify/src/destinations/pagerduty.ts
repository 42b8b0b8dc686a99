import { cut, type Static, Type } from '@logbuddy/base';
import { cardOf, fit, textsOf } from '../card.ts';
import { type Destination, endpointSchema, maxPerMinute, repeatMillis, resolveAfterMillis } from '../destination.ts';
import { fingerprint } from '../fingerprint.ts';
import { httpFaults, httpKeys, postJson } from '../http.ts';
import type { Message } from '../message.ts';

const schema = endpointSchema('pagerduty', {
  ...httpKeys,
  url: Type.String({ default: 'https://events.pagerduty.com/v2/enqueue', description: 'The Events API v2' }),
  routingKey: Type.String({ description: "The integration key of a PagerDuty service's Events API v2 integration" }),
  maxPerMinute: maxPerMinute(60),
  repeatMillis: repeatMillis(300_000),
  resolveAfterMillis,
});

// A summary takes 1,024 characters, and an event 512 KB.
function trigger(message: Message) {
  const card = cardOf(message);
  const details = {
    facts: fit(card.facts, 4000),
    labels: fit(card.labels, 4000),
    overview: card.overview,
    groups: fit(card.table, 8000),
    logs: fit(card.lines, 40_000, 'last'),
    context: fit(card.context, 20_000),
    credit: card.credit,
  };
  const addresses = [...textsOf(message).configured, ...card.links.map(({ label, url }) => [label, url] as const)];
  return {
    event_action: 'trigger',
    client: 'LogBuddy',
    payload: {
      summary: cut(`${message.alertName}: ${card.summary}`, 1024),
      source: cut(message.dataSource, 255),
      severity: message.severity,
      timestamp: message.timestamp,
      class: cut(message.alertName, 255),
      custom_details: Object.fromEntries(Object.entries(details).filter(([, text]) => text)),
    },
    links: addresses.filter(([, href]) => /^https?:\/\/\S+$/.test(href)).map(([text, href]) => ({ href, text })),
  };
}

/** A PagerDuty service, through the Events API v2. */
export const pagerduty: Destination<Static<typeof schema>> = {
  schema,
  audience: 'pager',
  acknowledges: true,
  scope: (config) => config.routingKey,
  faults(config) {
    const keyFault = { path: ['routingKey'], message: 'must be an integration key, which has 32 characters' };
    return [...httpFaults(config), ...(/^\S{32}$/.test(config.routingKey) ? [] : [keyFault])];
  },
  send(config, message, signal) {
    const action = message.status === 'resolved' ? 'resolve' : message.acknowledged && 'acknowledge';
    const event = action ? { event_action: action } : trigger(message);
    return postJson(config, { routing_key: config.routingKey, dedup_key: fingerprint(message.key), ...event }, signal);
  },
};
