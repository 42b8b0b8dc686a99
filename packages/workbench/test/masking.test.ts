// Neither a query nor a draft can tell what a masked secret is.
import { expect, test } from 'vitest';
import { backtest } from '../src/backtest.ts';
import { search } from '../src/search.ts';
import { subjectOf } from './support.ts';

const json = (record) => JSON.stringify(record);
const KEY_BODY = `${'A'.repeat(60)}tuna`;

/** Each has a secret with "tuna" in it. */
const CASES = {
  'a key': [{}, json({ password: 'tunafish' }), 'password'],
  'a key with escapes': [{}, '{"user":"ann","password":"\\u0074una\\nfish"}', 'password'],
  'a nested key': [{}, json({ credentials: { id: 'tunafish' } }), 'credentials.id'],
  'a message': [{}, json({ message: 'login with token=tunafish' }), 'message'],
  "a message's shape": [{}, json({ message: 'login with Bearer tunafish' }), '_shape'],
  'a pattern of redact': [{}, json({ pin: 'tunafish' }), 'pin'],
  'an extracted field': [{ extract: { message: 'pwd=(?<typed>\\w+)' } }, json({ message: 'pwd=tunafish' }), 'typed'],
  "a table's column": [{ logType: 'TABLE' }, 'user,password\nann,tunafish', 'password'],
  'a private key': [{ logType: 'TEXT' }, `-----BEGIN PRIVATE KEY-----\n${KEY_BODY}`, 'message'],
};

test.each(Object.entries(CASES))('a secret in %s matches nothing', async (_, [format, text, field]) => {
  const subject = subjectOf({ logFormat: { logType: 'JSON', ...format } });
  subject.app.redact = ['"pin":"\\w+"'];
  const bytes = Buffer.from(`${text}\n`).toString('base64');
  const recent = JSON.stringify({ chunks: [{ part: 'log', bytes, fields: {} }] });
  const found = async (query) => (await search({ ...subject, recent, query })).matches;
  expect(await found('')).toBeGreaterThan(0);
  for (const query of ['tuna', `${field}:*tuna*`, `${field}:/tuna/`]) expect(await found(query), query).toBe(0);

  const rules = Object.fromEntries([field, '*'].map((field, i) => [`r${i}`, { check: { field, contains: 'tuna' } }]));
  const tried = (unmasked) => backtest({ ...subject, draft: JSON.stringify({ rules }), log: { recent }, unmasked });
  expect((await tried(true)).rules[0].matches).toBe(1);
  expect(await tried(false)).toMatchObject({
    rules: [{ matches: 0 }, { matches: 0 }],
    caveats: [expect.stringContaining('Secrets were masked')],
  });
});
