// What the chat destinations share: their keys, an endpoint's own `text`, and the means to keep log text from being markup.
import { cut, type Fault, Type } from '@logbuddy/base';
import { type Card, cardOf, cleaned, defang, fit, footerOf, paragraphsOf } from './card.ts';
import { readerKeys } from './destination.ts';
import { type HttpTarget, httpFaults, httpKeys } from './http.ts';
import type { Message } from './message.ts';
import { fillText, templateFaults } from './template.ts';

export const chatKeys = {
  ...httpKeys,
  text: Type.Optional(
    Type.String({ minLength: 1, description: "Sent in place of LogBuddy's own layout, with {{summary}} and so on" }),
  ),
  ...readerKeys,
};

/** The members of `Destination` that are the same for every chat. */
export const chat = {
  audience: 'reader' as const,
  takesBraces: ['text'],
  faults: (config: HttpTarget & { text?: string }): Fault[] => [
    ...httpFaults(config),
    ...templateFaults(config.text, 'text'),
  ],
};

/** How one service's messages are written. */
export interface Markup {
  /** The most UTF-16 units in a message. */
  limit: number;
  /** Makes log text safe within a code block. */
  inCode(text: string): string;
  /** Makes log text safe anywhere else. */
  inProse(text: string): string;
  link?(label: string, url: string): string;
}

const FENCE = '```';

export const codeBlock = (text?: string) => (text ? `${FENCE}\n${text}\n${FENCE}` : '');

/** Takes from log text the means to close a code block. */
export const withoutBackticks = (text: string) => text.replaceAll('`', 'ˋ');

/** A space of no width after each @ keeps a name from being a mention. */
export const withoutMentions = (text: string) => text.replaceAll('@', '@\u200b');

/** Defuses `<!channel>`, `<@ann>`, `<users/all>` and `<address|label>`, which some services replace even in a code block. */
export const withoutTags = (text: string) => text.replace(/<(?=[!@#]|users\/|[^<>|]*\|)/g, '‹');

export const escapeMarkdown = (text: string) =>
  withoutMentions(withoutTags(defang(text)).replace(/[\\`*_~|[\]<>#]/g, '\\$&'));

/** An endpoint's own `text`, whose markup and mentions work while those in the values do not. The credit and links follow it. */
export function ownText(template: string, message: Message, { limit, inCode, inProse, link }: Markup): string {
  const parts = template.split(FENCE).map((part, i) => fillText(part, message, i % 2 === 1 ? inCode : inProse));
  const card = cardOf(message);
  const footer = footerOf({ ...card, credit: card.credit && inProse(card.credit) }, link).join('\n');
  const text = cut(parts.join(FENCE), limit - footer.length - FENCE.length - 2);
  // A cut may have taken the end of a code block.
  const closing = text.split(FENCE).length % 2 === 0 ? `\n${FENCE}` : '';
  // No service takes an empty message.
  return [text + closing, footer].join('\n').trim() || card.title;
}

/** A message as one text in a dialect of Markdown, with all log text in code blocks. */
export function markdownOf(message: Message, markup: Markup, bold: string): string {
  const plain = cardOf(message);
  const card: Card = { ...cleaned(plain, markup.inCode), credit: plain.credit && markup.inProse(plain.credit) };
  const title = `${bold}${cut(card.title, 200)}${bold}`;
  const footer = [fit(card.labels, 500), ...footerOf(card, markup.link)].filter(Boolean).join('\n');
  const roomForFences = 60;
  const paragraphs = paragraphsOf(card, markup.limit - title.length - footer.length - roomForFences);
  return [title, ...paragraphs.map(codeBlock), footer].join('\n').trimEnd();
}
