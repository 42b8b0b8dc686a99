import type { Static } from '@logbuddy/base';
import {
  chat,
  chatKeys,
  escapeMarkdown,
  type Markup,
  markdownOf,
  ownText,
  withoutBackticks,
  withoutTags,
} from '../chat.ts';
import { type Destination, endpointSchema } from '../destination.ts';
import { postJson } from '../http.ts';

const schema = endpointSchema('mattermost', chatKeys);

// A post takes 16,383 characters, and a longer one is split. Half of that is as much as anyone reads in a channel.
const MARKUP: Markup = {
  limit: 8000,
  inCode: (text) => withoutTags(withoutBackticks(text)),
  inProse: escapeMarkdown,
  link: (label, url) => `[${label}](${url})`,
};

/** An incoming webhook of a Mattermost channel. */
export const mattermost: Destination<Static<typeof schema>> = {
  ...chat,
  schema,
  send(config, message, signal) {
    const text = config.text ? ownText(config.text, message, MARKUP) : markdownOf(message, MARKUP, '**');
    return postJson(config, { text }, signal);
  },
};
