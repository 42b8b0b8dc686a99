import { describe, expect, test } from 'vitest';
import { logFormatFaults, withDefaults } from '../src/index.ts';
import { compiledPlanOf, decode, read, TEN } from './support.ts';

const one = (format, line) => read(format, line)[0];

describe('SYSLOG', () => {
  test.each([
    [
      `<165>1 ${TEN} h1 app 77 ID1 [a@1 k="x\\]\\"y" n="1"][b@1 k="z"] \ufeffit broke`,
      { timestamp: TEN, level: 'INFO', source: 'h1', logger: 'app', message: 'it broke' },
      { pid: '77', facility: 'local4', msgid: 'ID1', 'a@1.k': 'x]"y', 'a@1.n': '1', 'b@1.k': 'z' },
    ],
    ['<14>1 - - - - - -', { timestamp: undefined, level: 'INFO', source: undefined, message: undefined }, {}],
    [`<190>1 ${TEN} host app web.1 - Started`, { logger: 'app', message: 'Started' }, { pid: 'web.1' }],
    ['<34>Mar  1 10:00:00 h1 su: failed', { timestamp: TEN, level: 'FATAL', logger: 'su' }, { facility: 'auth' }],
    ['<11>Mar  1 10:00:00 cron[5]: no host', { source: undefined, logger: 'cron', message: 'no host' }, { pid: '5' }],
    ['<11>Mar  1 10:00:00 h1 my-app disk: full', { source: 'h1', logger: 'my-app', message: 'disk: full' }, {}],
    ['<11>Mar  1 10:00:00 h1 Link down', { logger: undefined, message: 'Link down' }, {}],
    ['<11>Mar  1 10:00:00 h1 action=deny port=22', { logger: undefined, message: 'action=deny port=22' }, {}],
    ['<11>Mar  1 10:00:00 h1 last message repeated 2 times', { logger: undefined }, {}],
    ['<11>just words', { level: 'ERROR', message: 'just words' }, {}],
    ['Mar  1 10:00:00 h1 last message repeated 2 times', { source: 'h1', logger: undefined, level: undefined }, {}],
    [
      '2026-03-01T11:00:00.000123+01:00 fe80::1 postfix/smtp[5]: ran',
      { timestamp: TEN, source: 'fe80::1', logger: 'postfix/smtp' },
      {},
    ],
  ])('%s', (line, entry, fields) => {
    expect(one({ logType: 'SYSLOG' }, line)).toMatchObject({ ...entry, fields, parseError: undefined });
  });

  test.each(['<192>too high', 'no header'])('%s does not parse', (line) => {
    expect(one({ logType: 'SYSLOG' }, line)).toMatchObject({ message: line, parseError: expect.any(String) });
  });
});

describe('ACCESS', () => {
  const AT = '[01/Mar/2026:05:00:00 -0500]';
  test('combined, with more after it', () => {
    const line = `shop.example:443 2001:db8::1 - ann lee ${AT} "GET /a b?c=1 HTTP/2.0" 502 12 "-" "agent \\"x\\"" rt=0.5`;
    expect(one({ logType: 'ACCESS' }, line).fields).toEqual({
      ...{ timestamp: AT.slice(1, -1), level: 'ERROR', message: 'GET /a b?c=1 HTTP/2.0', vhost: 'shop.example:443' },
      ...{ ip: '2001:db8::1', user: 'ann lee', method: 'GET', path: '/a b?c=1', protocol: 'HTTP/2.0', status: '502' },
      ...{ bytes: '12', userAgent: 'agent "x"', rest: 'rt=0.5' },
    });
  });

  test('the fast path gives each field, and refuses the same lines', () => {
    const ends = ['200 12', '- -', '200 12x', '200 1 "a" "b"', '200 1 "a\\"" "-" rt=1', '200 1\t"a', '20 1'];
    const log = ends.map((end) => `a.b:80 ::1 - ann ${AT} "GET /\\" HTTP/1.1" ${end}\n`).join('');
    for (const field of 'timestamp level message vhost ip user path status bytes referrer userAgent rest'.split(' ')) {
      const [fast, plain] = [false, true].map((each) =>
        decode(
          compiledPlanOf({ logType: 'ACCESS' }, [field, 'parseError', 'plainText'], undefined, each),
          log.repeat(10),
        ),
      );
      expect(fast).toEqual(plain);
    }
  });

  test.each(['-', '', '\\x16\\x03\\x01'])('the request "%s" has no method', (request) => {
    const entry = one({ logType: 'ACCESS' }, `203.0.113.9 - - ${AT} "${request}" 400 -`);
    expect(entry).toMatchObject({ timestamp: TEN, level: 'WARN', message: request });
    expect(Object.keys(entry.fields)).toEqual(['timestamp', 'level', 'message', 'ip', 'status']);
  });
});

describe('TEXT', () => {
  test.each([
    ['2026-03-01 10:00:00,000 - WARN  [main] an ERROR followed', TEN, 'WARN'],
    ['2026/03/01 10:00:00 [error] 31#31: open() failed', TEN, 'ERROR'],
    ['[2026-03-01T11:00:00+01:00] production.CRITICAL: down', TEN, 'FATAL'],
    ['INFO [2026-03-01 10:00:00] started', TEN, 'INFO'],
    ['\x1b[2m2026-03-01T10:00:00Z\x1b[0m \x1b[31merror\x1b[0m: no', TEN, 'ERROR'],
    ['2026-03-01T10:00:00Z\twarn\tslow', TEN, 'WARN'],
    ['panic: runtime error', undefined, 'FATAL'],
    ['2026-03-01 10:00:00 alert sent, no error in /ERROR/x or ERROR_COUNT', TEN, undefined],
    [`${'word '.repeat(30)}ERROR 2026-03-01 10:00:00`, undefined, undefined],
  ])('%j', (line, timestamp, level) => {
    expect(one({ logType: 'TEXT' }, line)).toMatchObject({ timestamp, level, message: line });
  });

  test("a leading time in the source's pattern, and its own level words", () => {
    const format = {
      logType: 'TEXT',
      defaultFields: { timestampFormat: 'dd.MM.yyyy HH:mm' },
      levels: { fehler: 'error' },
    };
    expect(one(format, '[01.03.2026 10:00] FEHLER kaputt')).toMatchObject({ timestamp: TEN, level: 'ERROR' });
  });
});

describe('CUSTOM and extract', () => {
  test('named groups win over pairs, and a value may have a group for each spelling', () => {
    const format = {
      logType: 'CUSTOM',
      fullLogEntryRegex: '^\\[(?P<level>[^\\]]+)\\] (?<message>.*)',
      keyValuePairRegex: '(\\w+)=(?:"([^"]*)"|(\\S*))',
    };
    expect(read(format, ['[warn ] level=x a="b c" d=e f=', 'other'])).toMatchObject([
      { level: 'WARN', fields: { a: 'b c', d: 'e', f: '' } },
      { parseError: 'does not match fullLogEntryRegex', message: 'other' },
    ]);
  });

  test('extract sets built-in fields, reads what earlier keys give, and sees lines that do not parse', () => {
    const extract = {
      message: ['^(?<timestamp>\\d{10}) (?<level>\\w) (?<message>.*)', 'from (?<peer>\\S+)'],
      peer: [':(?<port>\\d+)'],
    };
    expect(
      read({ logType: 'JSON', extract }, [
        '{"level":"info","msg":"1772359200 E from h:80"}',
        '{"peer":"own:1"}',
        'from x',
      ]),
    ).toMatchObject([
      { timestamp: TEN, level: 'ERROR', message: 'from h:80', fields: { peer: 'h:80', port: '80' } },
      { fields: { peer: 'own:1', port: '1' } },
      { fields: { peer: 'x' } },
    ]);
  });

  test.each([
    [{ logType: 'CUSTOM' }, /needs fullLogEntryRegex/],
    [{ logType: 'CUSTOM', fullLogEntryRegex: '(\\w+)' }, /no named group/],
    [{ logType: 'CUSTOM', keyValuePairRegex: '(\\w+)=\\w+' }, /two groups/],
    [{ logType: 'TEXT', extract: { message: ['(?<plainText>.)'] } }, /cannot set plainText/],
    [{ logType: 'TEXT', encoding: 'ebcdic' }, /not an encoding/],
  ])('%j is a fault', (format, message) => {
    expect(logFormatFaults(withDefaults(format))).toMatchObject([{ message: expect.stringMatching(message) }]);
  });
});

describe('values', () => {
  test('declared fields are converted, or absent and counted', () => {
    const customFields = { n: 'NUMERIC', b: 'BOOLEAN', d: 'DATE', took: 'DURATION' };
    const compiledPlan = compiledPlanOf({ logType: 'LOGFMT', customFields }, [
      ...Object.keys(customFields),
      'plainText',
    ]);
    const { entries, misfits } = decode(
      compiledPlan,
      'n=1.5 b=TRUE d=1772359200 took=12.3s\nn=x b=maybe d=soon took=long\nn=\n',
    );
    const none = Array(4).fill(undefined);
    expect(entries.map(({ values }) => values.slice(0, 4))).toEqual([['1.5', 'true', TEN, '12300'], none, none]);
    expect(misfits).toBe(1);
  });

  test.each([
    ['{"level":"INFO "}', 'INFO'],
    ['{"level":"\\u001b[31merror\\u001b[39m"}', 'ERROR'],
    ['{"level": "error", "ratio": NaN, "limits": [-Infinity], "text": ": NaN,"}', 'ERROR'],
  ])('%s has a level', (line, level) => expect(one({ logType: 'JSON' }, line).level).toBe(level));
});

describe('TABLE', () => {
  const rows = (content, more = {}) =>
    read({ logType: 'TABLE', ...more }, content).map((entry) => entry.parseError ?? entry.fields);
  const BODY = 'from,to\nann,"b, ""c"""\nbob,d\n';
  const EXPECTED = [
    { from: 'ann', to: 'b, "c"' },
    { from: 'bob', to: 'd' },
  ];

  test.each([
    ['as it is', BODY],
    ['with a mark and CRLF', `\ufeff${BODY.replaceAll('\n', '\r\n')}`],
    ['with CR alone', BODY.replaceAll('\n', '\r')],
    ['under a title', `Calls,\n,\n${BODY}`],
    ['under notes', `Exported,2026-03-01\n# "a comment\n${BODY}`],
    ['under a title with a comma', 'Calls, by caller\nfrom;to\nann;"b, ""c"""\nbob;d\n'],
    ['with sep=', 'sep=;\nfrom ; to;\nann;"b, ""c""";\n;;\nbob;d;\n'],
    ['with a repeated header', BODY.replace('bob', 'from,to\nbob')],
  ])('%s', (_, content) => expect(rows(content)).toEqual(EXPECTED));

  test('columns skip a header that repeats them', () =>
    expect(rows(`# a\n${BODY}`, { columns: ['from', 'to'] })).toEqual(EXPECTED));
  test('a column may be named #', () =>
    expect(rows('#,level,msg\n1,a,b\n')).toEqual([{ '#': '1', level: 'a', msg: 'b' }]));
  test('a name may start with a digit', () =>
    expect(rows('host,5xx\na,b\nc,d\n')[0]).toEqual({ host: 'a', '5xx': 'b' }));
  test('a single column', () => expect(rows('host\na\nb\n')).toEqual([{ host: 'a' }, { host: 'b' }]));
  test('a row that holds names is no header', () =>
    expect(rows('a,b\nlevel,message\n')).toEqual([{ a: 'level', b: 'message' }]));

  test('a stray quote spoils only its row', () => {
    expect(rows('level,msg\na,"b\nc,d\n')).toEqual(['a quoted cell never ends', { level: 'c', msg: 'd' }]);
  });

  test('numbers with one reading', () => {
    const numbers = ['12,5', '1.234,5', '1,234.5', '1\u00a0234,5', '0,125', '1,234'];
    const read = rows(['k;n', ...numbers.map((n) => `x;${n}`)], { customFields: { n: 'NUMERIC' } });
    expect(read.map(({ n }) => n)).toEqual(['12.5', '1234.5', '1234.5', '1234.5', '0.125', undefined]);
  });

  test('with a decimal comma, a dot sets thousands apart', () => {
    const numbers = ['12.000', '-1.234,5', '1,234', '1 234', '7', '12.5'];
    const read = rows(['k;n', ...numbers.map((n) => `x;${n}`)], { customFields: { n: 'DECIMAL_COMMA' } });
    expect(read.map(({ n }) => n)).toEqual(['12000', '-1234.5', '1.234', '1234', '7', undefined]);
  });
});

describe('_shape', () => {
  const shape = (message, more = {}) => one({ logType: 'JSON' }, JSON.stringify({ message, ...more }))._shape;

  test.each([
    ['took 12.5ms for "ann" at 2026-03-01 10:00:00', 'took <n>ms for <str> at <time>'],
    ["can't reach 10.0.0.1:80, fe80::1 or a@b.example", "can't reach <addr>, <addr> or <addr>"],
    [
      'job 3f2b8c1e-0a1b-4c2d-9e3f-1a2b3c4d5e6f, req_a8Xk2, 0xFF and deadbeef on s3',
      'job <n>, req_<n>, <n> and <n> on s3',
    ],
    [
      'boom\njava.io.IOException: port 80\n\tat a.B.c(B.java:41)\n\tat d.E.f(E.java:7)',
      'boom | java.io.IOException at a.B.c(B.java)',
    ],
    [
      'boom\nTraceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\n  File "b.py", line 2, in g\n    x\nKeyError: 7',
      'boom | KeyError at g (b.py)',
    ],
    ['panic: nil\n\ngoroutine 7 [running]:\nmain.run(0xc0001)\n\t/a/main.go:9', 'panic: nil | at main.run'],
    ['\x1b[31mtimeout\x1b[0m after \x1b[1;33m12\x1b[0mms', 'timeout after <n>ms'],
    ['boom\n\x1b[31mTypeError: x\n\x1b[90m    at f (/a.js:1:2)\x1b[39m', 'boom | TypeError at f (/a.js)'],
  ])('%j', (message, expected) => expect(shape(message)).toBe(expected));

  test('a stack trace in a key of its own counts', () => {
    expect(shape('failed', { err: { stack: 'TypeError: x\n    at f (/a.js:1:2)' } })).toBe(
      'failed | TypeError at f (/a.js)',
    );
  });
});

test.each([
  [{ logType: 'TEXT' }, '2026-03-01 11:00:00.000 CET [812] ERROR:  no such table'],
  [{ logType: 'TEXT' }, '2026-03-01 07:00:00.000 -03 [812] ERROR:  a'],
  [{ logType: 'TEXT', timeZone: '-01:00' }, '2026-03-01 9:00:00 ERROR a'],
  [{ logType: 'TEXT' }, '2026-03-01 12:00:00 GMT+2 ERROR a'],
  [{ logType: 'TEXT' }, '[2026-03-01 05:00:00 America/New_York] ERROR a'],
  [{ logType: 'TEXT', timeZone: 'Asia/Tokyo' }, '2026-03-01 07:00:00 PM ERROR a'],
  [{ logType: 'TEXT' }, '2026-03-01 10:00:00 ESTABLISHED ERROR a'],
  [{ logType: 'LOGFMT' }, 'date=2026-03-01 time=10:00:00 level=error'],
  [{ logType: 'TABLE' }, 'Date,Time,Level\n2026-03-01,"10:00:00,000",error'],
  [
    { logType: 'TABLE', defaultFields: { timestampFormat: 'M/d/yyyy h:mm a' } },
    'Date,Time,Level\n3/1/2026,10:00 AM,error',
  ],
])('no part of a time is left behind: %j %j', (format, content) => {
  expect(read(format, content)).toMatchObject([{ timestamp: '2026-03-01T10:00:00.000Z', level: 'ERROR' }]);
});

describe('a table that would be misread', () => {
  const AT = '2026-03-01T10:00:00Z';
  const rows = (...lines) => read({ logType: 'TABLE' }, lines);

  test('a stray quote does not swallow the rows up to the next quote', () => {
    expect(rows('time,level,msg', `${AT},INFO,"a`, `${AT},ERROR,b`, `${AT},ERROR,"c`, 'd"')).toMatchObject([
      { parseError: 'a quoted cell never ends' },
      { level: 'ERROR', message: 'b' },
      { level: 'ERROR', message: 'c\nd' },
    ]);
  });

  test('a later header may be spelled or ordered differently', () => {
    expect(rows('time,level,msg', `${AT},INFO,a`, '"Level","Msg","Time"', `ERROR,b,${AT}`)).toMatchObject([
      { level: 'INFO', message: 'a' },
      { level: 'ERROR', message: 'b' },
    ]);
  });

  test('a title as wide as the table is no header', () => {
    expect(rows('Errors, March, 2026', 'when,who,what', `${AT},ann,a`)).toMatchObject([{ fields: { who: 'ann' } }]);
  });

  test('with no header, no row is lost and each says what to set', () => {
    expect(rows('# time,level', `${AT},ERROR`, `${AT},INFO`)).toMatchObject(
      ['ERROR', 'INFO'].map((level) => ({ message: `${AT},${level}`, parseError: expect.stringMatching(/columns/) })),
    );
  });
});

test.each([
  ['JSON', `{"level":"error","samples":[${Array(4000).fill(1)}]}`, ''],
  ['LOGFMT', `level=error${' a='.repeat(2700)}`, ''],
  ['TABLE', `${TEN},error${',1'.repeat(4000)}`, `time,level,${Array.from({ length: 4000 }, (_, i) => `c${i}`)}\n`],
])('%s records with thousands of values are read like any other', (logType, line, header) => {
  const { entries } = decode(compiledPlanOf({ logType }, ['level', 'plainText']), header + `${line}\n`.repeat(40));
  expect(entries.map(({ values }) => values[0])).toEqual(Array(40).fill('ERROR'));
});

test('surplus cells belong to the last of the given columns', () => {
  const format = { logType: 'TABLE', delimiter: '|', columns: ['logger', 'message'] };
  expect(read(format, ['steps|saved 3| 0|"0"', 'steps|1||']).map(({ message }) => message)).toEqual([
    'saved 3| 0|"0"',
    '1',
  ]);
});

test.each([
  [
    'IIS',
    '#Software: IIS 10.0\n#Fields: date time user status\n2026-03-01 10:00:00 - 500\n#Date: 2026-03-01\n#Fields: status date time\n503 2026-03-01 10:00:00',
  ],
  [
    'CloudFront',
    '#Version: 1.0\n#Fields: date time user status\n2026-03-01\t10:00:00\t-\t500\n2026-03-01\t10:00:00\t-\t503',
  ],
  [
    'Zeek',
    '#separator \\x09\n#fields\tts\tuser\tstatus\n#types\ttime\tstring\tcount\n1772359200.0\t-\t500\n1772359200.0\t-\t503\n#close\t2026',
  ],
])("%s's #Fields line is a header, and a dash is no value", (_, content) => {
  expect(
    read({ logType: 'TABLE' }, content).map(({ timestamp, fields }) => [timestamp, fields.user, fields.status]),
  ).toEqual([
    [TEN, undefined, '500'],
    [TEN, undefined, '503'],
  ]);
});

test.each([
  ['shop.example 203.0.113.9 - -', { vhost: 'shop.example', ip: '203.0.113.9' }],
  ['client.example - ann lee', { ip: 'client.example', user: 'ann lee' }],
  ['203.0.113.9, 192.0.2.1 - -', { ip: '203.0.113.9', forwardedFor: '203.0.113.9, 192.0.2.1' }],
])('an access log may start with %s', (start, fields) => {
  expect(one({ logType: 'ACCESS' }, `${start} [01/Mar/2026:10:00:00 +0000] "GET /" 200 1`).fields).toMatchObject(
    fields,
  );
});

test("rsyslog's summary of repeats gives their number, but not from within a message", () => {
  const summary = 'message repeated 5 times: [ Failed password]';
  const lines = [
    `${TEN} h sshd[7]: ${summary}`,
    `<38>1 ${TEN} h sshd 7 - -  ${summary}`,
    `${TEN} h sshd[7]: Invalid user ${summary}`,
  ];
  const { entries } = decode(compiledPlanOf({ logType: 'SYSLOG' }, ['_repeats', 'plainText']), lines.join('\n'));
  expect(entries.map(({ values }) => values[0])).toEqual(['5', '5', undefined]);
});

test.each(['Event,,,Values', 'Event,Event,Event,Values'])('%s labels groups of columns, and is no header', (labels) => {
  const rows = [labels, 'time,level,message,amount', `${TEN},ERROR,no card,12`];
  expect(read({ logType: 'TABLE' }, rows)).toMatchObject([{ timestamp: TEN, level: 'ERROR' }]);
});
