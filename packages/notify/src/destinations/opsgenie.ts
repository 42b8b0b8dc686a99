import { cut, type Static, Type } from '@logbuddy/base';
import { cardOf, cleaned, fit, footerOf, paragraphsOf } from '../card.ts';
import { type Destination, endpointSchema, maxPerMinute, repeatMillis, resolveAfterMillis } from '../destination.ts';
import { fingerprint } from '../fingerprint.ts';
import { httpFaults, httpKeys, postJson, withPath } from '../http.ts';
import type { Message } from '../message.ts';

const schema = endpointSchema('opsgenie', {
  ...httpKeys,
  url: Type.String({ default: 'https://api.opsgenie.com', description: 'The part before /v2/alerts' }),
  apiKey: Type.String({ pattern: '^[!-~]+$', description: 'The key of an API integration' }),
  maxPerMinute: maxPerMinute(60),
  repeatMillis: repeatMillis(300_000),
  resolveAfterMillis,
});

const PRIORITIES = { critical: 'P1', error: 'P2', warning: 'P3', info: 'P5' };
const SOURCE = 'LogBuddy';

/** A description is shown as HTML. */
const withoutHtml = (text: string) => text.replaceAll('<', '‹');

// A message takes 130 characters, a description 15,000, an entity 512, and the details 8,000 in all.
function creation(message: Message, alias: string) {
  const card = cleaned(cardOf(message), withoutHtml);
  const footer = [fit(card.labels, 2000), ...footerOf(card)].filter(Boolean).join('\n');
  const pairs = Object.entries({ ...message.group, ...message.labels }).filter(([name]) => name.trim() !== '');
  return {
    message: cut(`${message.alertName}: ${card.summary}`, 130),
    alias,
    description: [...paragraphsOf(card, 14_900 - footer.length), footer].join('\n\n').trimEnd(),
    // Opsgenie's own routing rules read these.
    details: Object.fromEntries(pairs.slice(0, 20).map(([name, value]) => [cut(name, 100), cut(value, 280)])),
    entity: cut(message.dataSource, 512),
    source: SOURCE,
    priority: PRIORITIES[message.severity],
  };
}

/** The Alert API of Opsgenie, which Jira Service Management also has. An alert is known by its alias. */
export const opsgenie: Destination<Static<typeof schema>> = {
  schema,
  audience: 'pager',
  acknowledges: true,
  scope: (config) => config.apiKey,
  faults: httpFaults,
  send(config, message, signal) {
    const { status, acknowledged } = message;
    const alias = fingerprint(message.key);
    const url = withPath(config.url, '/v2/alerts');
    const action = status === 'resolved' ? 'close' : acknowledged && 'acknowledge';
    if (action) {
      url.pathname += `/${alias}/${action}`;
      url.searchParams.set('identifierType', 'alias');
    }
    const who = acknowledged && { user: cut(acknowledged.by, 100), note: acknowledged.comment };
    const headers = { authorization: `GenieKey ${config.apiKey}`, ...config.headers };
    return postJson({ url: url.href, headers }, action ? { source: SOURCE, ...who } : creation(message, alias), signal);
  },
};
