import { expect, test } from 'vitest';
import { cardOf } from '../src/card.ts';
import { sampleMessage } from '../src/message.ts';

test('a label or an annotation that may hold log text is shown as log text, and never as a link or a credit', () => {
  const card = cardOf({
    ...sampleMessage(0),
    labels: { team: 'shop', author: 'from a log' },
    annotations: { runbook: 'https://example.com/a', note: 'see\nhttps://example.com/b' },
    filled: ['labels.author', 'annotations.note'],
  });
  expect(card.labels).toEqual(['team: shop', 'runbook: https://example.com/a']);
  expect(card.facts.slice(-2)).toEqual(['author: from a log', 'note: see https://example.com/b']);
  expect(card.credit).toBeUndefined();
});
