import { expect, test } from 'vitest';
import { fillPlaceholders } from '../src/index.ts';

const values = {
  fields: { '@timestamp': 't', 'Event ID': 4, 'a.b': 'dotted', 'x|y': 'bar' },
  list: [{ n: 1 }],
  long: 'ab😀cd',
  own: '{{long}}',
};

test.each([
  ['{{fields.@timestamp}} {{ fields.Event ID }} {{fields.a.b}} {{fields.x|y}} {{list.0.n}}', 't 4 dotted bar 1'],
  ['{{long | truncate: 4}} {{long|truncate 5}} {{long | truncate: 6}}', 'ab… ab😀… ab😀cd'],
  ['{{own}} {{missing}} {{fields.constructor}} {% x %} {{', '{{long}} ? ? {% x %} {{'],
])('%s', (template, expected) => {
  expect(fillPlaceholders(template, values, (value) => String(value ?? '?'))).toBe(expected);
});
