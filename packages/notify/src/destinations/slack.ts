import { cut, type Static } from '@logbuddy/base';
import { type Card, cardOf, cleaned, defang, fit } from '../card.ts';
import { chat, chatKeys, type Markup, ownText, withoutBackticks } from '../chat.ts';
import { type Destination, endpointSchema } from '../destination.ts';
import { postJson } from '../http.ts';

const schema = endpointSchema('slack', chatKeys);

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const ICONS: Record<Card['tone'], string> = { critical: '🚨', error: '🔴', warning: '🟠', info: '🔵', resolved: '✅' };

const escaped = (text: string) => text.replace(/[&<>]/g, (c) => ENTITIES[c]!);
const inText = (text: string) => escaped(withoutBackticks(defang(text)));
const link = (label: string, url: string) => `<${escaped(url)}|${label}>`;
// Slack splits a longer text into several messages.
const MARKUP: Markup = { limit: 4000, inCode: inText, inProse: inText, link };
const NO_PREVIEWS = { unfurl_links: false, unfurl_media: false };
// Slack parses nothing in the text of a rich_text block: no mention, no markup and no entity.
const rich = (type: string, text?: string) => (text ? [{ type, elements: [{ type: 'text', text }] }] : []);

// A header takes 150 characters and other text 3,000. A message is refused somewhere past 13,000 in all.
function render(card: Card) {
  const labels = card.labels.length > 0 ? [escaped(fit(card.labels, 450))] : [];
  const links = [...labels, ...card.links.map(({ label, url }) => link(label, url))];
  const elements = [
    {
      type: 'rich_text_section',
      elements: [
        { type: 'text', text: cut(card.summary, 1000), style: { bold: true } },
        { type: 'text', text: `\n${fit(card.facts, 1000)}` },
      ],
    },
    ...rich('rich_text_quote', card.overview && cut(card.overview, 1000)),
    ...rich('rich_text_preformatted', fit(card.table, 1000)),
    ...rich('rich_text_preformatted', fit(card.lines, 3000, 'last')),
    ...rich('rich_text_preformatted', fit(card.context, 2000)),
    ...rich('rich_text_section', card.credit),
  ];
  return {
    text: escaped(cut(`${card.title}: ${card.summary}`, 300)),
    mrkdwn: false,
    ...NO_PREVIEWS,
    blocks: [
      {
        type: 'header',
        text: { type: 'plain_text', text: cut(`${ICONS[card.tone]} ${card.title}`, 150), emoji: false },
      },
      { type: 'rich_text', elements },
      ...(links.length > 0 ? [{ type: 'context', elements: links.map((text) => ({ type: 'mrkdwn', text })) }] : []),
    ],
  };
}

/** An incoming webhook of a Slack channel. */
export const slack: Destination<Static<typeof schema>> = {
  ...chat,
  schema,
  send(config, message, signal) {
    const own = config.text && { text: ownText(config.text, message, MARKUP), ...NO_PREVIEWS };
    return postJson(config, own || render(cleaned(cardOf(message), defang)), signal);
  },
};
