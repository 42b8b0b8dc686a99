import type { Static } from '@logbuddy/base';
import { type Card, COLORS, cardOf, cleaned, cut, fit } from '../card.ts';
import { type Destination, endpointSchema, readerKeys } from '../destination.ts';
import { httpFaults, httpKeys, outcomeOf, pauseOf, request } from '../http.ts';

const schema = endpointSchema('discord', { ...httpKeys, ...readerKeys });

// Discord parses nothing inside a code block, so all log text goes in one, and loses the means to close it.
const withoutBackticks = (text: string) => text.replaceAll('`', 'ˋ');
const block = (text?: string) => (text ? `\`\`\`\n${text}\n\`\`\`` : '');

// A title takes 256 characters, a description 4,096, a field 1,024, and all together 6,000.
function render(card: Card, timestamp: string) {
  const head = fit([card.summary, ...card.facts], 1000);
  const fields = [
    { name: 'Groups', value: block(fit(card.table, 700)) },
    { name: 'Overview', value: block(card.overview && cut(card.overview, 700)) },
    { name: 'Labels', value: fit(card.labels, 400) },
  ];
  return {
    // A phone's notice shows the content and no embed.
    content: cut(card.title, 200),
    allowed_mentions: { parse: [] },
    embeds: [
      {
        ...(card.url && { title: 'Open in LogBuddy', url: card.url }),
        description: block(head) + block(fit(card.lines, 3000, 'last')),
        color: Number.parseInt(COLORS[card.tone].slice(1), 16),
        timestamp,
        fields: fields.filter(({ value }) => value),
      },
    ],
  };
}

export const discord: Destination<Static<typeof schema>> = {
  schema,
  audience: 'reader',
  faults: httpFaults,
  async send(config, message, signal) {
    const url = new URL(config.url);
    // Without this, Discord answers before it has saved the message.
    url.searchParams.set('wait', 'true');
    const body = JSON.stringify(render(cleaned(cardOf(message), withoutBackticks), message.timestamp));
    const headers = { 'user-agent': 'DiscordBot (logbuddy, 1)', ...config.headers };
    const answer = await request({ url: url.href, headers }, { body }, signal);
    const outcome = outcomeOf(answer);
    if (outcome.result !== 'sent' || answer.headers['x-ratelimit-remaining'] !== '0') return outcome;
    return { ...outcome, pauseMillis: pauseOf(answer.headers['x-ratelimit-reset-after']) };
  },
};
