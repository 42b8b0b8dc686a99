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
  ['GET /cb?token=abc&page=2', 'GET /cb?token=***&page=2'],
  ['{"u":"/cb?a=1\\u0026sig=abc\\u0026b=2"}', '{"u":"/cb?a=1\\u0026sig=***\\u0026b=2"}'],
  ['{"refreshToken":"abc","total_tokens":512}', '{"refreshToken":"***","total_tokens":512}'],
  ['DB_PASS=a dbPass=b pass=c --pass d', 'DB_PASS=*** dbPass=*** pass=*** --pass ***'],
  ['{"m":"x\\npass=a \\u001b[36mpass\\u001b[0m=b"}', '{"m":"x\\npass=*** \\u001b[36mpass\\u001b[0m=***"}'],
  ['user[password]=a ssh.passphrase: b', 'user[password]=*** ssh.passphrase: ***'],
  ['{"credentials":{"id":"a"},"private_key":"b"}', '{"credentials":"***","private_key":"***"}'],
  ['MINIO_ACCESS_KEY=a', 'MINIO_ACCESS_KEY=***'],
  ['AccountName=me;AccountKey=a+b/c==;EndpointSuffix=x', 'AccountName=me;AccountKey=***;EndpointSuffix=x'],
  ['GET /o?X-Amz-Signature=a1&x=1 /b?sig=a%2B 200', 'GET /o?X-Amz-Signature=***&x=1 /b?sig=*** 200'],
  ['/o?Expires=1&amp;Signature=a1&amp;b=2', '/o?Expires=1&amp;Signature=***&amp;b=2'],
  ['X-Hub-Signature-256: sha256=a1 next', 'X-Hub-Signature-256: *** next'],
  ['{"http_x_slack_signature":"v0=a1"}', '{"http_x_slack_signature":"***"}'],
  [`Signature: keyId="k",signature="${'Ab1'.repeat(14)}="`, 'Signature: keyId="k",signature="***"'],
  ['Authorization: Token abc next', 'Authorization: Token *** next'],
  ['Authorization: SSWS abc next', 'Authorization: *** next'],
  ['authorization=abc user=me', 'authorization=*** user=me'],
  ['Proxy-Authorization: Digest username="a b", response="c1" next', 'Proxy-Authorization: Digest *** next'],
  [
    'Authorization: AWS4-HMAC-SHA256 Credential=a/b, SignedHeaders=h;x, Signature=c1',
    'Authorization: AWS4-HMAC-SHA256 ***',
  ],
  ['map[Authorization:[Token abc] Cookie:[a=1; b=2] X:[1]]', 'map[Authorization:[***] Cookie:[***] X:[1]]'],
  ['Cookie: a=1; sid="x"; b=c== next', 'Cookie: *** next'],
  ['{"m":"Set-Cookie: a=1; HttpOnly; b=","n":"x"}', '{"m":"Set-Cookie: ***","n":"x"}'],
  [
    '{"name":"DB_PASS","value":"a"} [(b\'cookie\', b\'b\')]',
    '{"name":"DB_PASS","value":"***"} [(b\'cookie\', b\'***\')]',
  ],
  ['key -----BEGIN EC PRIVATE KEY-----\nab\ncd\n-----END EC PRIVATE KEY----- bad', 'key *** bad'],
  ['{"m":"-----BEGIN PRIVATE KEY-----\\nab\\/\\ncut","n":1}', '{"m":"***","n":1}'],
  ["ALTER ROLE me PASSWORD 'it''s' LOGIN", "ALTER ROLE me PASSWORD '***' LOGIN"],
  ["create user me identified with x by 'a b';", "create user me identified with x by '***';"],
  ["create role me password 'cut off he", "create role me password '***"],
  ['POST https://hooks.slack.com/services/T0/B0/abc failed', 'POST https://hooks.slack.com/services/*** failed'],
  ['https://discord.com/api/webhooks/12/a-b_c?wait=1', 'https://discord.com/api/webhooks/***?wait=1'],
  [`as AKIA${'A1'.repeat(8)}, ghp_${'a1'.repeat(18)}, xoxb-${'1-a'.repeat(9)}.`, 'as ***, ***, ***.'],
  [`/bot1234567:${'a-1'.repeat(12)}/sendMessage`, '/bot***/sendMessage'],
  ['MYSQL_PWD=a /login?pwd=b&c=1 {"pwd":"c"}', 'MYSQL_PWD=*** /login?pwd=***&c=1 {"pwd":"***"}'],
  ['{"password_confirmation"=>"a"} password2=b', '{"password_confirmation"=>"***"} password2=***'],
  ['SECRET_KEY_BASE=a ENCRYPTION_KEY=b signingKey=c', 'SECRET_KEY_BASE=*** ENCRYPTION_KEY=*** signingKey=***'],
  ['Ocp-Apim-Subscription-Key: a', 'Ocp-Apim-Subscription-Key: ***'],
  [`clone https://${'a1'.repeat(16)}@git.test/a`, 'clone https://***@git.test/a'],
  ['dial app:p:w@tcp(db:3306)/shop', 'dial app:***@tcp(db:3306)/shop'],
  ['jdbc:oracle:thin:app/pw@db:1521/x', 'jdbc:oracle:thin:app/***@db:1521/x'],
  ['mysqldump -u root -ppw shop', 'mysqldump -u root -p*** shop'],
  ["mysql -p'p w' shop", "mysql -p'***' shop"],
  ['{"cmd":"mariadb -p\\"p w\\"","n":1}', '{"cmd":"mariadb -p\\"***\\"","n":1}'],
  ['sshpass -p pw ssh -p 22 host', 'sshpass -p *** ssh -p 22 host'],
  ['redis-cli -h cache -a pw ping', 'redis-cli -h cache -a *** ping'],
  [`as sk-proj-${'a-1'.repeat(20)}, sk-${'a1'.repeat(24)}.`, 'as ***, ***.'],
  [`GET /?k=AIza${'a-1b2'.repeat(7)}&q=1`, 'GET /?k=***&q=1'],
  [`as npm_${'a1'.repeat(18)}`, 'as ***'],
  [
    'credential=a db_cred=b awsCreds=c X-Amz-Credential=d',
    'credential=*** db_cred=*** awsCreds=*** X-Amz-Credential=***',
  ],
  ['passcode=a pw=b bindpw=c dbpass=d PSK=e', 'passcode=*** pw=*** bindpw=*** dbpass=*** PSK=***'],
  ['APP_KEY=a masterKey=b privkey=c password_hash=d', 'APP_KEY=*** masterKey=*** privkey=*** password_hash=***'],
  ['GET /a;jsessionid=A1?client_assertion=b 200', 'GET /a;jsessionid=*** 200'],
  ['{"auth":"bWU6aHVudGVyMjIyMg=="}', '{"auth":"***"}'],
  ['password: swordfish was refused', 'password: *** was refused'],
  ['password: connection', 'password: ***'],
  ['password: server user=me', 'password: *** user=me'],
  ['password: invalid.Horse9 token=expired', 'password: *** token=***'],
  ['/run/secrets/db_password: hunter2', '/run/secrets/db_password: ***'],
  ['Authorization: Token abcdef', 'Authorization: Token ***'],
  ['Authorization: Signature abcdef', 'Authorization: ***'],
  ['token: invalid password: hunter2', 'token: invalid password: ***'],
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
  'total_tokens=512 token_count=3 bypass=on BYPASS=1 compass: north',
  '{"alert":{"signature":"ET SCAN Nmap","signature_id":2009582}} signature=Trojan sig=9 Signature: ET POLICY',
  'SyntaxError: Unexpected token: }',
  '-----BEGIN CERTIFICATE-----abc-----END CERTIFICATE-----',
  '{"PWD":"/srv","OLDPWD":"/","pwd":"C:\\\\app"} pwd: ~/app',
  '{"cmd":"mysql -u root -p","n":1} mysql -p shop',
  'https://me@git.test/a dial app@tcp(db:3306)/shop',
  `disk-${'a1'.repeat(20)} npm_config_cache=/tmp`,
  'cannot refresh token: connection refused',
  'open /etc/passwd: no such file or directory',
  'cat: /run/secrets/token: Permission denied',
  '{"msg":"bad token: expired","n":1}',
  'get credentials: context deadline exceeded',
  'fetch token: Post "https://id.test/": dial tcp: i/o timeout',
  'read secret: open /etc/app: is a directory',
  'token: 401 Unauthorized',
  'load credentials: java.io.IOException: closed',
  'failed authorization: no such user',
  'pam_unix(passwd:chauthtok): changed, pam_unix(sshd:setcred): done',
  '{"auth":"anonymous"} sacred=1 auth=0/1 credit=5 httpw=1',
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

test('a long line of near misses is no trouble', () => {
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
    'bypass=',
    'Cookie: a="',
    'cookie=',
    'cookie:[',
    'Authorization: a ',
    '-----BEGIN PRIVATE KEY-----',
    "password '",
    "password '\\",
    'keyId=',
    'signature:a',
    'ghp_',
    'xoxb-',
    '?sig',
    'a:',
    'mysql ',
    'pwd',
    'https://a',
    'hooks.slack.com/a/',
    'token: no ',
    '"auth":"a',
  ]) {
    expect(plain.text(`curl bearer ${unit.repeat(200_000 / unit.length)}`)).toBeTypeOf('string');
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

test('redactExcept keeps the values of its keys, and no others', () => {
  const id = `AKIA${'A1'.repeat(8)}`;
  const redactor = createRedactor([], ['next_token', 'accessKeyId']);
  const line = `{"NEXT_TOKEN":"a","token":"b","who":{"accessKeyId":"${id}"},"m":"${id}"}`;
  const group = { 'who.accessKeyId': id, next_token: 'a', 'credentials.id': 'c' };
  expect(redactor.notification(message({ group }, [line]))).toMatchObject({
    group: { ...group, 'credentials.id': '***' },
    data: [{ logs: [`{"NEXT_TOKEN":"a","token":"***","who":{"accessKeyId":"${id}"},"m":"***"}`] }],
  });
});

test('context is masked, also where a private key is spread over records', () => {
  const logs = ['token=abc', '-----BEGIN PRIVATE KEY-----', `10:00 ${'Ab1+'.repeat(16)}`, 'Ab1=', 'all done'];
  expect(plain.notification(message({ context: [{ source: 's', logs }] })).context).toEqual([
    { source: 's', logs: ['token=***', '***', '10:00 ***', '***', 'all done'] },
  ]);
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
