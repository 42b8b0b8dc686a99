import type { Static } from '@logbuddy/base';
import { defang } from '../card.ts';
import { chat, chatKeys, type Markup, markdownOf, ownText, withoutBackticks, withoutTags } from '../chat.ts';
import { type Destination, endpointSchema } from '../destination.ts';
import { fingerprint } from '../fingerprint.ts';
import { postJson } from '../http.ts';

const schema = endpointSchema('googlechat', chatKeys);

// Google Chat has no escapes. A message takes 32,000 bytes, of which its text may have 4,096 characters.
const safe = (text: string) => withoutTags(withoutBackticks(defang(text)));
const MARKUP: Markup = { limit: 4096, inCode: safe, inProse: safe, link: (label, url) => `<${url}|${label}>` };

/** An incoming webhook of a Google Chat space. */
export const googlechat: Destination<Static<typeof schema>> = {
  ...chat,
  schema,
  send(config, message, signal) {
    const text = config.text ? ownText(config.text, message, MARKUP) : markdownOf(message, MARKUP, '*');
    // Only a URL that has `messageReplyOption` makes threads, since a reply in an old thread is easily missed.
    const hasThreads = new URL(config.url).searchParams.has('messageReplyOption');
    const thread = { threadKey: fingerprint(message.incident ?? message.key) };
    return postJson(config, { text, ...(hasThreads && { thread }) }, signal);
  },
};
