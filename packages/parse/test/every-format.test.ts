// What holds for every format: the fast path, the place of chunk ends and restarts change nothing, and no input does harm.
import { fieldsOf } from '@logbuddy/checks';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { ALL_FIELDS } from '../src/index.ts';
import { compiledPlanOf, decode, EVERY, tableFrom } from './support.ts';

const WORDS = [
  'ann',
  'Ann',
  'time out',
  'café',
  'a"b',
  'a\\b',
  'a]b',
  'x/y',
  '<p>',
  '500',
  '12.5',
  '7',
  '1,234.5',
  'true',
  '1.5s',
  '[500,7]',
  '["ann","x/y"]',
  '',
  '-',
];
const LEVELS = [
  'INFO',
  'info',
  'ERROR',
  'error',
  'Err',
  'warning',
  'E',
  '50',
  ' ERROR ',
  '\x1b[31merror\x1b[0m',
  'crıt',
  'other',
];
const word = fc.constantFrom(...WORDS);
const event = fc.record({
  second: fc.integer({ min: 10, max: 59 }),
  level: fc.constantFrom(...LEVELS),
  user: word,
  text: word,
  status: fc.constantFrom(200, 404, 500, 503),
  priority: fc.nat(191),
  style: fc.nat(11),
});

const iso = (e) => `2026-03-01T10:00:${e.second}Z`;
const message = (e) => `by ${e.user}; ${e.text}`;
const escaped = (text) => text.replace(/["\\]/g, '\\$&');
const json = (e) => {
  const line = JSON.stringify({ time: iso(e), level: e.level, msg: message(e), user: e.user, status: e.status });
  return e.style === 0
    ? line.replace(/[aé<]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`)
    : e.style === 1
      ? line.replace(/\d+\}/, 'NaN}')
      : line;
};
const text = (e) => `${iso(e)} [${e.level}] ${e.status} ${message(e)}`;
const csv = (e) =>
  [
    iso(e),
    e.level,
    `"${message(e).replaceAll('"', '""')}${e.style === 0 ? '\n' : ''}"`,
    `"${e.user.replaceAll('"', '""')}"`,
    e.status,
  ].join();
const stream = (e) => (e.style % 3 ? 'stdout' : 'stderr');
const TRACES = [
  (e) => `java.io.IOException: ${e.text}\n\tat a.B.c(B.java:1)\nCaused by: x.Y: ${e.user}\n\t... 3 more`,
  (e) => `Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    f()\nKeyError: ${e.text}`,
  (e) => `panic: ${e.text}\n\ngoroutine 1 [running]:\nmain.main()\n\t/a/main.go:9 +0x1d`,
  (e) => `Error: ${e.text}`,
];
const traced = (line) => (e) =>
  e.priority % 3 || e.priority === 0 ? line(e) : `${line(e)}\n${TRACES[e.priority % 4](e)}`;
const wrapped = (line, wrap) => (e) => line(e).replace(/^.*$/gm, (each) => wrap(each, e));
const logfmt = (e) => `ts=${iso(e)} level="${e.level}" msg="${escaped(message(e))}" user=${e.user} status=${e.status}`;
const spread = (e) => JSON.stringify(JSON.parse(json({ ...e, style: 2 })), null, 2);
const COLUMNS = ['time', 'level', 'msg', 'user', 'status'];
const extract = { message: ['by (?<user>[^;]*);', '\\] (?<status>\\d+)'] };

const lookups = {
  who: {
    field: 'user',
    table: tableFrom('k,v\nann,500\ncafé,ann\n"a""b",7\n500,"[500,7]"\nx/y,time out\ntrue,\n', 'k'),
  },
  grade: { field: 'level', table: tableFrom('k,v\nERROR,ann\nFATAL,500\nOTHER,7\n', 'k') },
};
const pipelines = { p: { when: { field: 'who.v', exists: true }, stages: [{ regexp: 'by (?<v>\\w+)' }] } };
const DERIVED = { lookups, pipelines, labels: { v: 'ann' } };

const FORMATS = {
  'JSON with lookups': [{ logType: 'JSON', ...DERIVED }, json],
  'TEXT with lookups': [{ logType: 'TEXT', extract, ...DERIVED }, text],
  'lookups of given levels': [
    { logType: 'LOGFMT', levelRules: [{ level: 'FATAL', when: { field: 'who.v', equals: '500' } }], ...DERIVED },
    logfmt,
  ],
  JSON: [{ logType: 'JSON' }, json],
  'JSON with types': [{ logType: 'JSON', customFields: { user: 'DURATION', status: 'NUMERIC' } }, json],
  'JSON with extract': [{ logType: 'JSON', extract: { message: ['; (?<user>.+)', 'by (?<level>\\w+)'] } }, json],
  LOGFMT: [{ logType: 'LOGFMT' }, logfmt],
  TABLE: [{ logType: 'TABLE' }, csv, `Title\n${COLUMNS}\n`],
  'TABLE with columns': [{ logType: 'TABLE', columns: COLUMNS, customFields: { user: 'NUMERIC' } }, csv, '\ufeff'],
  'TABLE in CRI': [
    { logType: 'TABLE', columns: COLUMNS, envelope: 'cri' },
    (e) => `${iso(e)} stdout F ${csv({ ...e, style: 1 })}`,
  ],
  CUSTOM: [
    {
      logType: 'CUSTOM',
      fullLogEntryRegex: '^(?<time>\\S+) \\[(?<level>[^\\]]*)\\] (?<status>\\d+) (?<message>by (?<user>.*?);.*)$',
    },
    text,
  ],
  'CUSTOM with groups that touch': [
    { logType: 'CUSTOM', fullLogEntryRegex: '\\[(?<level>\\w).*?\\] (?<status>\\d\\d)\\d' },
    text,
  ],
  'CUSTOM pairs': [
    { logType: 'CUSTOM', keyValuePairRegex: '(\\w+)=(\\S+)' },
    (e) => `ts=${iso(e)} level=${e.level} user=${e.user} status=${e.status} msg=${e.text}`,
  ],
  SYSLOG: [
    { logType: 'SYSLOG', extract },
    (e) =>
      e.style % 2
        ? `<${e.priority}>1 ${iso(e)} h app 1 - [d k="${e.user.replace(/["\\\]]/g, '\\$&')}"] ${message(e)}`
        : `${e.style % 4 ? `<${e.priority}>` : ''}Mar  1 10:00:${e.second} h app[1]: ${message(e)}`,
  ],
  ACCESS: [
    { logType: 'ACCESS' },
    (e) =>
      `::1 - ${e.user || '-'} [01/Mar/2026:10:00:${e.second} +0000] "GET /${escaped(e.text)} HTTP/1.1" ${e.status} 7 "-" "x"`,
  ],
  TEXT: [{ logType: 'TEXT', extract }, text],
  multiline: [
    { logType: 'TEXT', extract, logEntryStartRegex: '^\\d', maxRecordBytes: 80 },
    (e) => (e.style % 3 ? text(e) : ` ${e.text}`),
  ],
  CRI: [{ logType: 'JSON', envelope: 'cri' }, (e) => `${iso(e)} ${stream(e)} ${e.style === 4 ? 'P' : 'F'} ${json(e)}`],
  Docker: [
    { logType: 'JSON', envelope: 'docker' },
    (e) => JSON.stringify({ log: `${json(e)}${e.priority === 0 ? '\n\\n' : '\n'}`, stream: stream(e), time: iso(e) }),
  ],
  'multiline in Docker': [
    { logType: 'TEXT', extract, envelope: 'docker', logEntryStartRegex: '^\\d' },
    (e) =>
      JSON.stringify({
        log: `${e.style % 4 ? text(e) : e.text}${e.style === 5 ? '' : '\n'}`,
        stream: stream(e),
        time: iso(e),
      }),
  ],
  'JSON and TEXT': [{ logType: ['JSON', 'TEXT'], extract }, (e) => (e.style % 3 === 2 ? text(e) : json(e))],
  'three formats': [{ logType: ['LOGFMT', 'JSON', 'TEXT'] }, (e) => [json, logfmt, text][e.style % 3](e)],
  'JSON with traces': [{ logType: 'JSON', joinTraces: true }, traced(json)],
  'LOGFMT with traces': [{ logType: 'LOGFMT', joinTraces: true }, traced(logfmt)],
  'TABLE with traces': [{ logType: 'TABLE', joinTraces: true }, traced(csv), `${COLUMNS}\n`],
  'multiline with traces': [
    { logType: 'TEXT', extract, joinTraces: true, logEntryStartRegex: '^\\d', maxRecordBytes: 150 },
    traced(text),
  ],
  'traces in CRI': [
    { logType: ['JSON', 'TEXT'], joinTraces: true, envelope: 'cri' },
    wrapped(traced(json), (line, e) => `${iso(e)} ${stream(e)} F ${line}`),
  ],
  'traces in syslog': [
    { logType: 'SYSLOG', joinTraces: true },
    wrapped(traced(message), (line, e) => `${iso(e)} h app[${e.style % 2}]: ${line.replace('\t', '#011')}`),
  ],
  'traces in compose': [
    { logType: 'JSON', joinTraces: true, envelope: 'compose' },
    wrapped(traced(json), (line, e) => `web-${e.style % 2}  | ${line}`),
  ],
  'traces in a shipper’s records': [
    { logType: 'TEXT', joinTraces: true, envelope: { key: 'log' } },
    wrapped(traced(text), (log, e) => JSON.stringify({ log, user: e.user, level: e.level, tag: e.style % 2 })),
  ],
  'records that may hold others': [
    { logType: 'JSON' },
    (e) => JSON.stringify({ date: iso(e), status: 7, message: e.style < 3 ? json(e) : message(e) }),
  ],
  'JSON with escapes of bytes': [
    { logType: 'JSON' },
    (e) =>
      e.style < 4
        ? json({ ...e, style: 2 })
            .replaceAll('é', '\\xC3\\xA9')
            .replaceAll('nn', '\\x6en')
        : json(e),
  ],
  journald: [
    { logType: 'JSON', defaultFields: { message: 'MESSAGE' } },
    (e) => JSON.stringify({ time: iso(e), MESSAGE: e.style < 3 ? [...Buffer.from(message(e))] : message(e) }),
  ],
  'JSON that is not a line each': [
    { logType: 'JSON', maxRecordBytes: 140 },
    (e) =>
      [spread(e), `[${json(e)},${json(e)},${spread(e)}]`, json(e) + json(e), json(e).slice(0, 40) + json(e)][e.style] ??
      json(e),
  ],
  'JSON that is split': [
    { logType: 'JSON', split: 'a.b', maxRecordBytes: 140 },
    (e) =>
      e.style < 4 ? `{"x":[1],"a":[{"b":[${json(e)},\n${spread(e)},${JSON.stringify(e.text)}]}],"y":{}}` : json(e),
  ],
  'cut JSON': [{ logType: 'JSON', maxRecordBytes: 100 }, json],
  'TABLE with surplus cells': [
    { logType: 'TABLE', columns: ['time', 'level', 'status', 'msg'] },
    (e) => [iso(e), e.level, e.status, e.user, ...(e.style % 2 ? [e.text] : [])].join(),
  ],
  'TABLE with #Fields': [
    { logType: 'TABLE' },
    (e) =>
      e.style === 0
        ? `#Remark: ${e.text}\n#Fields: ${(e.priority % 2 ? COLUMNS : COLUMNS.toReversed()).join('\t')}`
        : [iso(e), e.level, message(e), e.user, e.status].join('\t'),
    `#Fields: ${COLUMNS.join('\t')}\n`,
  ],
  repeats: [
    { logType: 'SYSLOG' },
    (e) => `${iso(e)} h app[1]: ${e.style < 4 ? `message repeated ${e.status} times: [ ${message(e)}]` : message(e)}`,
  ],
  'UTF-16': [{ logType: 'TEXT', extract, encoding: 'utf-16le' }, text],
};

const field = fc.constantFrom(
  'user',
  'user',
  'message',
  'status',
  'level',
  'plainText',
  'd.k',
  'facility',
  'method',
  '_stream',
  '_repeats',
);
const operand = fc.constantFrom(...WORDS.filter(Boolean), 'ERROR', 'NaN', 'GET', 'auth', '1500', '1234.5', 'stderr');
const leaf = fc.oneof(
  fc.record({ minLevel: fc.constantFrom('WARN', 'ERROR', 'FATAL') }),
  fc.record({ level: fc.constantFrom('INFO', 'ERROR', 'OTHER') }),
  fc.record({ field, equals: operand, ignoreCase: fc.boolean() }),
  fc.record({ field, contains: fc.tuple(operand), ignoreCase: fc.boolean() }),
  fc.record({ field, matches: fc.constantFrom('time ?out', '(?i)ANN|caf', '^5\\d') }),
  fc.record({ field, gte: fc.constantFrom(10, 50, 500, 1000, '1s', '1kB') }),
  fc.record({ field, wildcard: fc.tuple(fc.constantFrom('a?n', '*ime*t', '5*')), ignoreCase: fc.boolean() }),
  fc.record({ field: fc.constant('*'), contains: fc.tuple(operand), ignoreCase: fc.boolean() }),
  fc.record({
    field: fc.constantFrom('**', 'plainText'),
    contains: fc.tuple(fc.oneof(operand, fc.constantFrom('":"ann', '="', '\\"', '" ', '\\n'))),
    ignoreCase: fc.boolean(),
  }),
  fc.record({ field, lt: fc.constantFrom(10, 51, 500) }),
  fc.record({ field: fc.constantFrom('user', 'level', 'timestamp', 'parseError'), exists: fc.constant(true) }),
);
const check = fc.oneof(leaf, leaf, fc.record({ all: fc.tuple(leaf, leaf) }));
const derived = fc.constantFrom('who.v', 'who.v', 'who.k', 'grade.v', 'p.v', '_labels.v', '_labels.none');
const cuts = fc.array(fc.nat(), { maxLength: 4 });
const NOISE = [
  '\n',
  '\r',
  '\r\n',
  '"',
  '\\',
  '[',
  ']',
  '{',
  ',',
  ' ',
  '=',
  '\0',
  '\xff',
  '\xef\xbb\xbf',
  '\\u',
  '<',
  '9',
];

describe.each(Object.entries(FORMATS))('%s', (name, [format, line, head = '']) => {
  const encode = (content) => Buffer.from(content, format.encoding ? 'utf16le' : 'utf8');
  const lines = fc.array(fc.oneof({ weight: 15, arbitrary: event.map(line) }, { weight: 1, arbitrary: word }), {
    minLength: 30,
    maxLength: 60,
  });
  const log = fc.tuple(lines, fc.constantFrom('\n', '\r\n')).map(([list, end]) => encode(head + list.join(end)));
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(20), fc.constantFrom(...NOISE)), { maxLength: 30 });
  const damaged = fc.tuple(log, damage).map(([bytes, edits]) => {
    let raw = bytes.toString('latin1');
    for (const [place, drop, noise] of edits) {
      const at = 2 + (place % raw.length);
      raw = raw.slice(0, at) + noise + raw.slice(at + drop);
    }
    return Buffer.from(raw, 'latin1');
  });

  test('the filter and the projection give what the plain path gives', () => {
    fc.assert(
      fc.property(fc.oneof(log, damaged), check, derived, (bytes, given, other) => {
        const rule = format.lookups ? JSON.parse(JSON.stringify(given).replace(/(?<="field":")\w+/, other)) : given;
        const fields = [...new Set([...fieldsOf(rule), 'message', 'plainText'])];
        const [fast, plain] = [false, true].map((each) => decode(compiledPlanOf(format, fields, [rule], each), bytes));
        expect(fast.entries).toEqual(plain.entries);
        expect(fast.records).toBe(plain.records);
      }),
      { numRuns: cases(60) },
    );
  });

  if (/JSON|LOGFMT|shipper/.test(name)) {
    test("a shape gives all of a record's fields as the general parser does", () => {
      fc.assert(
        fc.property(fc.oneof(log, damaged), (bytes) => {
          const [fast, plain] = [false, true].map((each) =>
            decode(compiledPlanOf(format, [ALL_FIELDS, 'plainText'], [EVERY], each), bytes),
          );
          expect(fast.entries).toEqual(plain.entries);
        }),
        { numRuns: cases(5) },
      );
    });
  }

  test('a selective rule has few records parsed', () => {
    const content = encode(
      head +
        `${line({ second: 10, level: 'INFO', user: 'bob', text: 'ok', status: 200, priority: 14, style: 7 })}\n`.repeat(
          400,
        ),
    );
    const rule =
      name === 'CUSTOM with groups that touch'
        ? { field: 'status', equals: '50' }
        : { any: [{ minLevel: 'ERROR' }, { field: 'message', contains: ['time out'] }] };
    const { records, parsed } = decode(compiledPlanOf(format, fieldsOf(rule), [rule]), content);
    expect(records).toBe(400);
    // There, a level may come from a place that no needle tells.
    if (!/JSON with extract|shipper/.test(name)) expect(parsed).toBeLessThan(20);
  });

  test('damaged input is all counted, wherever chunks end and restarts fall', () => {
    const compiledPlan = compiledPlanOf(format, ['plainText', 'parseError', '_shape', ALL_FIELDS], [EVERY]);
    fc.assert(
      fc.property(damaged, cuts, (bytes, places) => {
        const [whole, cut] = [decode(compiledPlan, bytes), decode(compiledPlan, bytes, places)];
        expect(cut.entries.map(({ values }) => values)).toEqual(whole.entries.map(({ values }) => values));
        expect(whole.entries.length).toBe(whole.records);
        expect(whole.parseFailures).toBe(whole.entries.filter(({ values }) => values[1] !== undefined).length);
      }),
      { numRuns: cases(15) },
    );
  });

  if (!process.env.LOGBUDDY_SLOW_TESTS) return;

  // Work that grows with the square of a record's length would run into the test's time limit.
  test('no long run of one token stalls it', () => {
    const rule = { any: [{ minLevel: 'ERROR' }, { field: 'status', gt: 499 }, { field: 'user', equals: 'ann' }] };
    const compiledPlans = [
      compiledPlanOf(format, ['plainText', '_shape', ALL_FIELDS]),
      compiledPlanOf(format, fieldsOf(rule), [rule]),
    ];
    const sample = line({ second: 10, level: 'INFO', user: 'bob', text: '§', status: 200, priority: 14, style: 7 });
    for (const token of ['a', ' ', '"', '\\"', '[', ',', '1.', 'a=', '"\n', '{"', '},{']) {
      const content = encode(head + sample.replace('§', token.repeat(token.includes('\n') ? 2000 : 150_000)));
      const [all, few] = compiledPlans.map((compiledPlan) => decode(compiledPlan, content).records);
      expect(all).toBeGreaterThan(0);
      expect(few).toBe(all);
    }
  });
});
