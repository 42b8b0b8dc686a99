import { cut, type Static } from '@logbuddy/base';
import { type Card, cardOf, cleaned, defang, fit, footerOf, paragraphsOf } from '../card.ts';
import { chat, chatKeys, ownText } from '../chat.ts';
import { type Destination, endpointSchema } from '../destination.ts';
import { isHttpUrl, outcomeOf, request } from '../http.ts';
import type { Message } from '../message.ts';

const schema = endpointSchema('ntfy', chatKeys);

/** ntfy turns a body past 4,096 bytes into an attachment, or refuses it. */
const MAX_BYTES = 4000;

/** A priority from 1 to 5, and a tag that ntfy shows as an emoji. */
const STYLES: Record<Card['tone'], [priority: string, tags: string]> = {
  critical: ['5', 'rotating_light'],
  error: ['4', 'red_circle'],
  warning: ['3', 'warning'],
  info: ['2', 'information_source'],
  resolved: ['2', 'white_check_mark'],
};

/** RFC 2047, by which ntfy takes a header that is not ASCII. */
const encoded = (text: string) =>
  /^[ -~]*$/.test(text) ? text : `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`;

/** `limit` is in characters, and shrinks until the text fits in bytes. */
function render(message: Message, card: Card, template: string | undefined, limit: number): string {
  const footer = [fit(card.labels, Math.floor(limit / 8)), ...footerOf(card)].filter(Boolean).join('\n');
  const text = template
    ? ownText(template, message, { limit, inCode: defang, inProse: defang })
    : [...paragraphsOf(card, Math.max(300, limit - footer.length - 12)), footer].join('\n\n').trimEnd();
  if (Buffer.byteLength(text) <= MAX_BYTES) return text;
  return limit > 500 ? render(message, card, template, Math.floor(limit * 0.7)) : cut(text, Math.floor(MAX_BYTES / 3));
}

/** A topic of an ntfy server, which pushes to phones. */
export const ntfy: Destination<Static<typeof schema>> = {
  ...chat,
  schema,
  faults(config) {
    const lacksTopic = isHttpUrl(config.url) && new URL(config.url).pathname === '/';
    const fault = { path: ['url'], message: 'must end in the topic, as in https://ntfy.sh/TOPIC' };
    return [...chat.faults(config), ...(lacksTopic ? [fault] : [])];
  },
  async send(config, message, signal) {
    const card = cleaned(cardOf(message), defang);
    const [priority, tags] = STYLES[card.tone];
    const actions = card.links.map(({ label, url }) => ({ action: 'view', label, url }));
    const headers = {
      title: encoded(cut(card.title, 200)),
      priority,
      tags,
      ...(actions[0] && { click: actions[0].url, actions: JSON.stringify(actions) }),
      ...config.headers,
    };
    const body = render(message, card, config.text, MAX_BYTES);
    return outcomeOf(
      await request({ url: config.url, headers }, { body, contentType: 'text/plain; charset=utf-8' }, signal),
    );
  },
};
