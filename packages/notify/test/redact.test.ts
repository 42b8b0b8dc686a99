import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRedactor } from '../src/index.ts';
import { message } from './support.ts';

const plain = createRedactor([]);

test.each([
  ['to postgres://app:p@ss:w0rd@db:5432/x failed', 'to postgres://app:***@db:5432/x failed'],
  ['smtp://me@example.test:pw@mail:587', 'smtp://me@example.test:***@mail:587'],
  ['postgres://app:a/b+c=@db/x', 'postgres://app:***@db/x'],
  ['\x1b[36mpassword\x1b[0m=pw n=1', '\x1b[36mpassword\x1b[0m=*** n=1'],
  ['\x1b[3msecret\x1b[0m\x1b[2m=\x1b[0m"p w"', '\x1b[3msecret\x1b[0m\x1b[2m=\x1b[0m"***"'],
  ['{"log":"\\u001b[36mapi_key\\u001b[0m=k1"}', '{"log":"\\u001b[36mapi_key\\u001b[0m=***"}'],
  ["Login(password=b'p w')", "Login(password=b'***')"],
  ["{'password': u'p w'}", "{'password': u'***'}"],
  ['GET /?next=%2F%3Fpassword%3Dpw 200', 'GET /?next=%2F%3Fpassword%3D*** 200'],
  ['Server=db;Uid=me;Pwd=pw;Port=1', 'Server=db;Uid=me;Pwd=***;Port=1'],
  ['redis://:pw@cache', 'redis://:***@cache'],
  ['{"u":"https:\\/\\/me:pw@host"}', '{"u":"https:\\/\\/me:***@host"}'],
  ['Authorization: Bearer abc.DEF-1_2/3= next', 'Authorization: Bearer *** next'],
  ['{"authorization":"Basic bWU6cHc="}', '{"authorization":"Basic ***"}'],
  ['jwt=eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln;', 'jwt=***;'],
  ['user=me password=hunter2 ip=1', 'user=me password=*** ip=1'],
  ['DB_PASSWORD="two words" x', 'DB_PASSWORD="***" x'],
  ['GET /?api_key=k1&page=2 200', 'GET /?api_key=***&page=2 200'],
  ['password=a&b,c;d next', 'password=*** next'],
  ['Server=db;Password=pw;Port=1', 'Server=db;Password=***;Port=1'],
  ['X-Api-Key: abc', 'X-Api-Key: ***'],
  ["{'clientSecret': 'it\\'s', 'n': 1}", "{'clientSecret': '***', 'n': 1}"],
  ['{"password"=>"pw"}', '{"password"=>"***"}'],
  ['{"password":1234,"secret":{"a":["}"]},"n":1}', '{"password":"***","secret":"***","n":1}'],
  ['{"msg":"bad password=pw","n":1}', '{"msg":"bad password=***","n":1}'],
  ['<password>p w</password> ok', '<password>***</password> ok'],
  ['mysql --password pw -h db', 'mysql --password *** -h db'],
  ['ran curl -u a:b https://host/', 'ran curl -u a:*** https://host/'],
  ['curl -sSLume:p:w --proxy-user=you:pw2 x', 'curl -sSLume:*** --proxy-user=you:*** x'],
  ["curl x --user 'me:p w' -v", "curl x --user 'me:***' -v"],
  ["curl -u me:'p w' -v", "curl -u me:'***' -v"],
  ['curl\t-u\ta:b', 'curl\t-u\ta:***'],
  ['curl -u sk_123: x', 'curl -u ***: x'],
  ['{"cmd":"curl -u sk_123:","n":1}', '{"cmd":"curl -u ***:","n":1}'],
  ['{"cmd":"curl -u \\"me:p w\\" -u me:pw","n":1}', '{"cmd":"curl -u \\"me:***\\" -u me:***","n":1}'],
  ['["curl", "-u", "me:pw", "x"]', '["curl", "-u", "me:***", "x"]'],
  ['AWS_SECRET_ACCESS_KEY=abc/def', 'AWS_SECRET_ACCESS_KEY=***'],
  ['{"password":"cut off he', '{"password":"***'],
])('masks %s', (line, expected) => expect(plain.text(line)).toBe(expected));

test.each([
  'Failed password for root from 203.0.113.9',
  'Bearer token expired',
  'docker run -u 1000:1000 curl -u me --url http://host:80/',
  'curl --user-agent a:b',
  'GET http://host:8080/users/me@example.test',
  'GET http://[::1]:8080/@me',
  'sudo: me : TTY=pts/0 ; PWD=/home/me ; USER=root',
  '{"url":"http://host:8080","mail":"me@example.test"}',
  '{"msg":"enter password:","user":"me"}',
  '{"hasPassword":true,"secret":null,"password":""}',
  'secretName=tls passwords=3',
])('leaves %s', (line) => expect(plain.text(line)).toBe(line));

test('JSON stays JSON with only the secret gone, also inside JSON strings', () => {
  const secret = fc.string({ unit: fc.constantFrom(...'a"\\\'{}[], \n'), minLength: 1 });
  fc.assert(
    fc.property(fc.oneof(secret, fc.integer(), fc.array(secret)), fc.integer({ min: 0, max: 2 }), (password, depth) => {
      const write = (value) => {
        let text = JSON.stringify({ a: 'x', password: value, z: 'y' });
        for (let i = 0; i < depth; i++) text = JSON.stringify({ body: text });
        return text;
      };
      expect(plain.text(write(password))).toBe(write('***'));
    }),
  );
});

test('a megabyte of near misses is no trouble', () => {
  for (const unit of [
    'eyJ',
    'eyJ.',
    '://a:',
    '://a:b/',
    'password\x1b[0m',
    'password',
    'password ',
    'password="',
    '"password":[',
    '\\',
    '/',
    'bearer ',
    'password=,',
    'curl -u ',
    ' -u "',
    " -u a:'",
    'secret\\',
  ]) {
    expect(plain.text(`curl bearer ${unit.repeat(1_000_000 / unit.length)}`)).toBeTypeOf('string');
  }
});

test('a secret is masked wherever a notification shows it', () => {
  const line = '{"api_key":"k-12345","user":"me"}';
  const shown = { summary: 'new key k-12345, was k-67890', value: 'k-12345', previous: 'k-67890' };
  expect(plain.notification(message(shown, [line]), 'api_key')).toMatchObject({
    summary: 'new key ***, was ***',
    value: '***',
    previous: '***',
    data: [{ logs: ['{"api_key":"***","user":"me"}'] }],
  });
  const csv = message(
    { group: { password: 'hunter2' }, summary: 'by hunter2', rows: [{ group: { url: '/?secret=hunter3' }, count: 1 }] },
    ['me,hunter2'],
  );
  expect(JSON.stringify(plain.notification(csv))).not.toContain('hunter');
});

test("a user's patterns apply to lines, and to the fields that they name", () => {
  const redactor = createRedactor(['(?i)PIN=\\d+', '\\b\\d{4}-\\d{4}\\b', 'z*']);
  const more = { group: { pin: '98765', note: 'card 1111-2222' }, summary: 'for 98765' };
  expect(redactor.notification(message(more, ['pin=98765 card 1111-2222 ref 91111-22229']))).toMatchObject({
    summary: 'for ***',
    group: { pin: '***', note: 'card ***' },
    data: [{ logs: ['*** card *** ref 91111-22229'] }],
  });
});
