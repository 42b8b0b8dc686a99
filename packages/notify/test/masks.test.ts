import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masks } from '../src/masks.ts';

test('a text that comes again is masked as at first, and gives the same secrets', () => {
  const word = fc.constantFrom('password=hunter2', 'Bearer abc.def', 'token: "a b"', 'key', 'x'.repeat(7000));
  const used = new Masks();
  fc.assert(
    fc.property(fc.array(word, { maxLength: 4 }), (words) => {
      const [found, fresh] = [new Set<string>(), new Set<string>()];
      expect(used.apply(words.join(' '), found)).toBe(new Masks().apply(words.join(' '), fresh));
      expect([...found]).toEqual([...fresh]);
    }),
    { numRuns: 500 },
  );
});

test('the quick search for a hint passes every text that has a secret', () => {
  const key = fc.constantFrom(
    ...'pass passwd pw db_pw pwd _pwd secret secret_key_base apikey api_key client-key-data client_assertion'.split(
      ' ',
    ),
    ...'psk masterauth jsessionid phpsessid token cred creds cookie cookies ?sig -signature &x-amz-signature_v4'.split(
      ' ',
    ),
  );
  const separator = fc.constantFrom('=', ': ', '":"', '%3D', '=>', '\x1b[0m=', '\\u001b[0m=', "']='");
  const pair = fc.tuple(key, separator).map(([name, mark]) => `${name}${mark}hunter2`);
  const long = 'A1'.repeat(20);
  const whole = fc.constantFrom(
    ...['ghp_', 'github_pat_', 'glpat-', 'xoxb-1', 'xapp-1', 'sk_live_', 'sk-', 'AIza', 'npm_', 'bearer '].map(
      (start) => start + long,
    ),
    ...['AKIA', 'ASIA'].map((start) => start + long.slice(0, 16)),
    ...[
      'db://u:p/q@h',
      'u:p@tcp(h)',
      'u:p@unix(h)',
      'jdbc:oracle:thin:u/p@h',
      'mysql -pq',
      'redis-cli -a q',
      'curl -u u:p',
    ],
    ...['eyJa.b.c', "identified by 'p'", 'hooks.slack.com/services/T/B', `/bot12345:${long}`, `https://${long}@h`],
    '-----BEGIN PRIVATE KEY-----abc',
  );
  const masked = (text) => new Masks().apply(text, new Set());
  fc.assert(
    fc.property(fc.oneof(pair, whole), fc.boolean(), (secret, isUpper) => {
      const text = isUpper ? secret.toUpperCase() : secret;
      // The word "bearer" alone is a hint and no secret.
      expect(`bearer\n${masked(text)}`).toBe(masked(`bearer\n${text}`));
    }),
    { numRuns: 2000 },
  );
});
