import { cut, type Static } from '@logbuddy/base';
import { type Card, cardOf, cleaned, defang, fit } from '../card.ts';
import { chat, chatKeys, ownText } from '../chat.ts';
import { type Destination, endpointSchema } from '../destination.ts';
import { outcomeOf, request } from '../http.ts';
import type { Message } from '../message.ts';

const schema = endpointSchema('teams', chatKeys);

// Teams takes about 28 KB, and a flow adds to the body before it counts.
const MAX_BYTES = 18_000;
const TONES = { critical: 'attention', error: 'attention', warning: 'warning', info: 'accent', resolved: 'good' };

// A TextRun takes no Markdown, but it still expands {{DATE(…)}} and {{TIME(…)}}.
const literal = (text: string) => defang(text).replace(/\{(?=\{(?:DATE|TIME)\()/g, '{ ');
const run = (text: string | undefined, style?: object) =>
  text ? [{ type: 'RichTextBlock', inlines: [{ type: 'TextRun', text, ...style }] }] : [];
const runs = (text: string, style?: object) => text.split('\n').flatMap((line) => run(line, style));

function blocksOf(card: Card, room: number): object[] {
  const code = { fontType: 'monospace', size: 'small' };
  return [
    ...run(cut(card.title, 200), { size: 'large', weight: 'bolder', color: TONES[card.tone] }),
    ...run(cut(card.summary, room), { weight: 'bolder' }),
    ...[
      ...runs(fit(card.facts, room), { isSubtle: true }),
      ...runs(fit(card.labels, room), { isSubtle: true }),
      ...run(card.overview && cut(card.overview, room), { italic: true }),
      ...runs(fit(card.table, room), code),
      ...runs(fit(card.lines, 4 * room, 'last'), code),
      ...runs(fit(card.context, 2 * room), code),
      ...run(card.credit, { isSubtle: true }),
    ].map((line) => ({ ...line, spacing: 'none' })),
  ];
}

/** `room` is the most characters in one part of the card. It shrinks until the whole body fits. */
function render(message: Message, template: string | undefined, room: number): string {
  const card = cleaned(cardOf(message), literal);
  // The links are buttons, so the text leaves them out.
  const markup = { limit: 600 + 4 * room, inCode: literal, inProse: literal, link: () => '' };
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    msteams: { width: 'Full' },
    body: template ? runs(ownText(template, message, markup)) : blocksOf(card, room),
    actions: card.links.map(({ label, url }) => ({ type: 'Action.OpenUrl', title: label, url })),
  };
  const attachment = { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content };
  const body = JSON.stringify({ type: 'message', attachments: [attachment] });
  return Buffer.byteLength(body) > MAX_BYTES && room > 50 ? render(message, template, Math.floor(room * 0.7)) : body;
}

/** A Microsoft Teams channel, through a Workflows webhook that posts an Adaptive Card. */
export const teams: Destination<Static<typeof schema>> = {
  ...chat,
  schema,
  async send(config, message, signal) {
    const answer = await request(config, { body: render(message, config.text, 1500) }, signal);
    // The older connectors answer 200, and name the real status in the body.
    const hidden = /returned HTTP error (\d{3})/.exec(answer.text)?.[1];
    return outcomeOf(hidden && answer.status === 200 ? { ...answer, status: Number(hidden) } : answer);
  },
};
