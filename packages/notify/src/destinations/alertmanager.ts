import { cut, type Static } from '@logbuddy/base';
import { cardOf, fit } from '../card.ts';
import {
  type Destination,
  endpointSchema,
  maxPerMinute,
  RESEND_MILLIS,
  repeatMillis,
  resolveAfterMillis,
} from '../destination.ts';
import { fingerprint } from '../fingerprint.ts';
import { httpFaults, httpKeys, postJson, withPath } from '../http.ts';
import type { Message } from '../message.ts';

const schema = endpointSchema('alertmanager', {
  ...httpKeys,
  maxPerMinute: maxPerMinute(0),
  repeatMillis: repeatMillis(0),
  resolveAfterMillis,
});
type Config = Static<typeof schema>;

/** The labels are the alert's identity. The key is among them because two groups may look alike once cut or masked. */
function labelsOf(message: Message): Record<string, string> {
  const labels = new Map([
    ['alertname', message.alertName],
    ['source', message.dataSource],
    ['severity', message.severity],
    ['logbuddy_key', fingerprint(message.key)],
  ]);
  for (const [prefix, pairs] of Object.entries({ label_: message.labels, group_: message.group })) {
    for (const [field, value] of Object.entries(pairs)) {
      const name = field.replace(/\W/g, '_');
      labels.set(labels.has(name) || !/^[a-z]/i.test(name) ? prefix + name : name, cut(value, 500));
    }
  }
  return Object.fromEntries([...labels].filter(([, value]) => value !== ''));
}

function alertOf(message: Message, now: number) {
  const card = cardOf(message);
  const description = [fit(card.facts, 1000), card.overview, fit(card.table, 1000), card.credit]
    .filter(Boolean)
    .join('\n');
  const own = Object.entries(message.annotations ?? {}).filter(([name]) => name !== '');
  const time = new Date(Math.min(Date.parse(message.timestamp), now)).toISOString();
  return {
    labels: labelsOf(message),
    annotations: {
      summary: cut(card.summary, 1000),
      description,
      ...Object.fromEntries(own.map(([name, text]) => [name.replace(/^(?=\d)|\W/g, '_'), cut(text, 4000)])),
      logs: fit(card.lines, 4000, 'last'),
      ...(card.context.length > 0 && { context: fit(card.context, 4000) }),
      ...(message.incidentUrl && { incident_url: message.incidentUrl }),
    },
    startsAt: time,
    // By the wall clock: a delayed alert must not arrive already resolved.
    endsAt: message.status === 'resolved' ? time : new Date(now + 4 * RESEND_MILLIS).toISOString(),
    generatorURL: message.url,
  };
}

function post(config: Config, messages: Message[], signal: AbortSignal) {
  const url = withPath(config.url, '/api/v2/alerts');
  const alerts = messages.map((message) => alertOf(message, Date.now()));
  return postJson({ ...config, url: url.href }, alerts, signal);
}

/** A Prometheus Alertmanager, through its API v2. */
export const alertmanager: Destination<Config> = {
  schema,
  audience: 'pager',
  scope: (config) => config.url,
  faults: httpFaults,
  send: (config, message, signal) => post(config, [message], signal),
  resend: post,
};
