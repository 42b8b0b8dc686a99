import { cut, type Static, Type } from '@logbuddy/base';
import { type Card, cardOf, cleaned, defang, fit, footerOf, paragraphsOf } from '../card.ts';
import { chat, chatKeys, type Markup, ownText, withoutMentions } from '../chat.ts';
import { type Destination, endpointSchema } from '../destination.ts';
import { outcomeOf, pauseOf, request, withPath } from '../http.ts';

const schema = endpointSchema('telegram', {
  ...chatKeys,
  url: Type.String({ default: 'https://api.telegram.org', description: 'The Bot API server' }),
  botToken: Type.String({ description: 'From @BotFather' }),
  chatId: Type.Unsafe<string | number>({
    type: ['integer', 'string'],
    description: "A chat's number, or a channel's @name",
  }),
  threadId: Type.Optional(Type.Integer({ description: 'A topic of a forum' })),
});

// The text is sent with no parse mode, so it has no markup to escape. Outside a `pre`, Telegram still finds names and links.
const safe = (text: string) => withoutMentions(defang(text));
const MARKUP: Markup = { limit: 4096, inCode: safe, inProse: safe };

/** Entities give the format of stretches of the text, in UTF-16 units. */
function render(card: Card) {
  const title = cut(card.title, 200);
  const footer = [fit(card.labels, 500), ...footerOf(cleaned(card, safe))].filter(Boolean).join('\n');
  const roomForLineEnds = 10;
  let text = title;
  const entities = [{ type: 'bold', offset: 0, length: title.length }];
  for (const paragraph of paragraphsOf(card, MARKUP.limit - title.length - footer.length - roomForLineEnds)) {
    entities.push({ type: 'pre', offset: text.length + 1, length: paragraph.length });
    text += `\n${paragraph}`;
  }
  return { text: footer ? `${text}\n${footer}` : text, entities };
}

/** A Telegram chat, through a bot's `sendMessage`. */
export const telegram: Destination<Static<typeof schema>> = {
  ...chat,
  schema,
  faults(config) {
    const fault = { path: ['botToken'], message: "must be a bot's token: a number, a colon and a key" };
    return [...chat.faults(config), ...(/^\d+:[\w-]+$/.test(config.botToken) ? [] : [fault])];
  },
  async send(config, message, signal) {
    const body = JSON.stringify({
      chat_id: config.chatId,
      message_thread_id: config.threadId,
      ...(config.text ? { text: ownText(config.text, message, MARKUP) } : render(cardOf(message))),
      link_preview_options: { is_disabled: true },
    });
    const url = withPath(config.url, `/bot${config.botToken}/sendMessage`).href;
    const answer = await request({ ...config, url }, { body }, signal);
    const outcome = outcomeOf(answer);
    // Flood control names its pause in the body.
    const pause = pauseOf(/"retry_after":\s*(\d+)/.exec(answer.text)?.[1]);
    return outcome.result === 'retry' && pause ? { ...outcome, retryAfterMillis: pause } : outcome;
  },
};
