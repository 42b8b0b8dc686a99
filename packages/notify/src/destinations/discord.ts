import { cut, type Static } from '@logbuddy/base';
import { type Card, COLORS, cardOf, cleaned, fit } from '../card.ts';
import {
  chat,
  chatKeys,
  codeBlock,
  escapeMarkdown,
  type Markup,
  ownText,
  withoutBackticks,
  withoutMentions,
  withoutTags,
} from '../chat.ts';
import { type Destination, endpointSchema } from '../destination.ts';
import { outcomeOf, pauseOf, request } from '../http.ts';

const schema = endpointSchema('discord', chatKeys);

/** Discord refuses a whole message if an embed's `url` has a host such as `logbuddy`, and makes no link of one in its text. */
const takesAsLink = (url: string) => /^(?:[a-z\d-]+\.)+(?:[a-z][a-z\d-]+|\d+)$/.test(new URL(url).hostname);
const link = (label: string, url: string) => (takesAsLink(url) ? `[${label}](<${url}>)` : `${label}: ${url}`);

const MARKUP: Markup = {
  limit: 2000,
  inCode: (text) => withoutMentions(withoutTags(withoutBackticks(text))),
  inProse: escapeMarkdown,
  link,
};
const OWN_MENTIONS = { parse: ['users', 'roles', 'everyone'] };

// Discord parses nothing inside a code block, so all log text goes in one.
// A title takes 256 characters, a description 4,096, a field 1,024, a footer 2,048, and all together 6,000.
function render(card: Card, timestamp: string) {
  const head = codeBlock(fit([card.summary, ...card.facts], 1000));
  const fields = [
    { name: 'Context', value: codeBlock(fit(card.context, 1000)) },
    { name: 'Groups', value: codeBlock(fit(card.table, 700)) },
    { name: 'Overview', value: codeBlock(card.overview && cut(card.overview, 700)) },
    { name: 'Labels', value: fit(card.labels, 400) },
    { name: 'Links', value: cut(card.links.map(({ label, url }) => link(label, url)).join('\n'), 700) },
  ].filter(({ value }) => value);
  const used = [head, card.credit, ...fields.flatMap(({ name, value }) => [name, value])].join('').length;
  const page = card.links.findLast(({ url }) => takesAsLink(url));
  return {
    // A phone's notice shows the content and no embed.
    content: cut(card.title, 200),
    allowed_mentions: { parse: [] },
    embeds: [
      {
        ...(page && { title: page.label, url: page.url }),
        description: head + codeBlock(fit(card.lines, Math.min(3000, 5700 - used), 'last')),
        color: Number.parseInt(COLORS[card.tone].slice(1), 16),
        timestamp,
        fields,
        ...(card.credit && { footer: { text: card.credit } }),
      },
    ],
  };
}

/** A webhook of a Discord channel. */
export const discord: Destination<Static<typeof schema>> = {
  ...chat,
  schema,
  async send(config, message, signal) {
    const url = new URL(config.url);
    // Without this, Discord answers before it has saved the message.
    url.searchParams.set('wait', 'true');
    const own = config.text && { content: ownText(config.text, message, MARKUP), allowed_mentions: OWN_MENTIONS };
    const body = JSON.stringify(own || render(cleaned(cardOf(message), withoutBackticks), message.timestamp));
    const headers = { 'user-agent': 'DiscordBot (logbuddy, 1)', ...config.headers };
    const answer = await request({ url: url.href, headers }, { body }, signal);
    const outcome = outcomeOf(answer);
    if (outcome.result !== 'sent' || answer.headers['x-ratelimit-remaining'] !== '0') return outcome;
    return { ...outcome, pauseMillis: pauseOf(answer.headers['x-ratelimit-reset-after']) };
  },
};
