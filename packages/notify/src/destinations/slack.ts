import type { Static } from '@logbuddy/base';
import { type Card, cardOf, cleaned, cut, defang, fit } from '../card.ts';
import { type Destination, endpointSchema, readerKeys } from '../destination.ts';
import { httpFaults, httpKeys, postJson } from '../http.ts';

const schema = endpointSchema('slack', { ...httpKeys, ...readerKeys });

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const ICONS: Record<Card['tone'], string> = { critical: '🚨', error: '🔴', warning: '🟠', info: '🔵', resolved: '✅' };

const escaped = (text: string) => text.replace(/[&<>]/g, (c) => ENTITIES[c]!);
// Slack parses nothing in the text of a rich_text block: no mention, no markup and no entity.
const rich = (type: string, text?: string) => (text ? [{ type, elements: [{ type: 'text', text }] }] : []);

// A header takes 150 characters and other text 3,000. A message is refused somewhere past 13,000 in all.
function render(card: Card) {
  const labels = card.labels.length > 0 ? [escaped(fit(card.labels, 500))] : [];
  const links = card.url ? [...labels, `<${escaped(card.url)}|Open in LogBuddy>`] : labels;
  const elements = [
    {
      type: 'rich_text_section',
      elements: [
        { type: 'text', text: cut(card.summary, 1000), style: { bold: true } },
        { type: 'text', text: `\n${fit(card.facts, 1000)}` },
      ],
    },
    ...rich('rich_text_quote', card.overview && cut(card.overview, 1000)),
    ...rich('rich_text_preformatted', fit(card.table, 1500)),
    ...rich('rich_text_preformatted', fit(card.lines, 3000, 'last')),
  ];
  return {
    text: escaped(cut(`${card.title}: ${card.summary}`, 300)),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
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

export const slack: Destination<Static<typeof schema>> = {
  schema,
  audience: 'reader',
  faults: httpFaults,
  send: (config, message, signal) => postJson(config, render(cleaned(cardOf(message), defang)), signal),
};
