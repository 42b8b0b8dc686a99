import type { Static } from '@logbuddy/base';
import { type Card, cardOf, cleaned, cut, defang, fit } from '../card.ts';
import { type Destination, endpointSchema, readerKeys } from '../destination.ts';
import { httpFaults, httpKeys, outcomeOf, request } from '../http.ts';

const schema = endpointSchema('teams', { ...httpKeys, ...readerKeys });

// Teams takes about 28 KB, and a flow adds to the body before it counts.
const MAX_BYTES = 18_000;
const TONES = { critical: 'attention', error: 'attention', warning: 'warning', info: 'accent', resolved: 'good' };

// A TextRun takes no Markdown, but it still expands {{DATE(…)}} and {{TIME(…)}}.
const literal = (text: string) => defang(text).replace(/\{(?=\{(?:DATE|TIME)\()/g, '{ ');
const run = (text: string | undefined, style?: object) =>
  text ? [{ type: 'RichTextBlock', inlines: [{ type: 'TextRun', text, ...style }] }] : [];
const runs = (text: string, style?: object) => text.split('\n').flatMap((line) => run(line, style));

function render(card: Card, room: number): string {
  const code = { fontType: 'monospace', size: 'small' };
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    msteams: { width: 'Full' },
    body: [
      ...run(cut(card.title, 200), { size: 'large', weight: 'bolder', color: TONES[card.tone] }),
      ...run(cut(card.summary, room), { weight: 'bolder' }),
      ...[
        ...runs(fit(card.facts, room), { isSubtle: true }),
        ...runs(fit(card.labels, room), { isSubtle: true }),
        ...run(card.overview && cut(card.overview, room), { italic: true }),
        ...runs(fit(card.table, room), code),
        ...runs(fit(card.lines, 4 * room, 'last'), code),
      ].map((line) => ({ ...line, spacing: 'none' })),
    ],
    actions: card.url ? [{ type: 'Action.OpenUrl', title: 'Open in LogBuddy', url: card.url }] : [],
  };
  const attachment = { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content };
  const body = JSON.stringify({ type: 'message', attachments: [attachment] });
  return Buffer.byteLength(body) > MAX_BYTES && room > 50 ? render(card, Math.floor(room * 0.7)) : body;
}

export const teams: Destination<Static<typeof schema>> = {
  schema,
  audience: 'reader',
  faults: httpFaults,
  async send(config, message, signal) {
    const answer = await request(config, { body: render(cleaned(cardOf(message), literal), 1500) }, signal);
    // The older connectors answer 200, and name the real status in the body.
    const hidden = /returned HTTP error (\d{3})/.exec(answer.text)?.[1];
    return outcomeOf(hidden && answer.status === 200 ? { ...answer, status: Number(hidden) } : answer);
  },
};
