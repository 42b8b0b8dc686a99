import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { PartDecoder } from '../src/index.ts';
import { compiledPlanOf, decode, info, read, TEN } from './support.ts';

const python = (outermost) => `Traceback (most recent call last):
  File "a.py", line 2, in f
    try: {}['k']
         ~~^^^^^
KeyError: 'k'

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "a.py", line 4, in ${outermost}
    f()
shop.NoCard: none on file`;
const JAVA = `java.lang.IllegalStateException: two
lines
\tat A.main(A.java:1)
Caused by: java.lang.NumberFormatException: For input string: "x"
\tat java.base/java.lang.Integer.parseInt(Integer.java:668)
\t... 3 more`;
const DOTNET = `System.InvalidOperationException: no
 ---> System.IO.IOException: disk
   at Shop.Cart.Save() in /src/Cart.cs:line 9
   --- End of inner exception stack trace ---
   at Program.Main()`;
const NODE = `Error: x
    at Object.<anonymous> (/app/b.js:1:16)
    at node:internal/main/run_main_module:28:49 {
  code: 'ENOENT'
}`;
const GO = `goroutine 1 [running]:
main.(*Cart).save(0x0)
\t/src/main.go:9 +0x1d
created by main.main in goroutine 1
\t/src/main.go:4 +0x25`;
const PHP = `Shop\\CardException: no card in /srv/a.php:3
Stack trace:
#0 [internal function]: charge()
#1 {main}

Next Shop\\Refused: no in /srv/a.php:5
Stack trace:
#0 /srv/a.php(7): pay()
#1 {main}`;

const CAUGHT = {
  PHP,
  Python: python('handle'),
  Java: JAVA,
  '.NET': DOTNET,
  Node: NODE,
  Go: GO,
  zap: 'main.main\n\t/src/main.go:9\nruntime.main\n\t/go/src/runtime/proc.go:250',
  Ruby: "app.rb:2:in `save'\napp.rb:5:in `<main>'",
  Rust: 'Stack backtrace:\n   0: shop::main\n             at ./src/main.rs:2:5\n   1: main',
};
const CRASHES = {
  PHP: `PHP Fatal error:  Uncaught ${PHP}\n  thrown in /srv/a.php on line 5`,
  Python: python('<module>'),
  'Python in colour':
    'Traceback (most recent call last):\n  File \x1b[35m"a.py"\x1b[0m, line \x1b[35m1\x1b[0m, in \x1b[35m<module>\x1b[0m\n\x1b[1;35mKeyError\x1b[0m: 1',
  'a Python thread': `Exception in thread Thread-1 (run):\n${python('_bootstrap_inner')}`,
  'a Python group':
    '  + Exception Group Traceback (most recent call last):\n  |   File "b.py", line 3, in <module>\n  | ExceptionGroup: two (2 sub-exceptions)\n  +-+---------------- 1 ----------------\n    | ValueError: 1',
  Java: `Exception in thread "main" ${JAVA}`,
  '.NET': `Unhandled exception. ${DOTNET}`,
  Node: `/app/b.js:1\nthrow new Error('x')\n^\n\n${NODE}\n\nNode.js v20.19.0`,
  'Node with no Error': '/app/c.js:1\nthrow "x"\n^\nx\n\nNode.js v20.19.0',
  Go: `panic: nil map\n[signal SIGSEGV: segmentation violation]\n\n${GO}\nexit status 2`,
  Ruby: "app.rb:2:in 'Cart#save': no card (RuntimeError)\n\tfrom app.rb:5:in '<main>'",
  Rust: "thread 'main' (31) panicked at a.rs:1:12:\nassertion `left == right` failed\n  left: 1\n right: 2\nnote: run with `RUST_BACKTRACE=1`",
};

const LINES = {
  TEXT: (level, message) => `${TEN} ${level} ${message}`,
  JSON: (level, message) => JSON.stringify({ time: TEN, level, message }),
  LOGFMT: (level, message) => `ts=${TEN} level=${level} msg=${message}`,
  TABLE: (level, message) => `${TEN},${level},${message}`,
};
const ENVELOPES = [
  [undefined, (line) => line],
  ['cri', (line) => `${TEN} stderr F ${line}`],
  ['docker', (line) => JSON.stringify({ log: `${line}\n`, stream: 'stderr', time: TEN })],
  ['compose', (line) => `web-1  | ${line}`],
  [{ key: 'log' }, (log) => JSON.stringify({ log })],
];

describe.each(Object.entries(LINES))('%s', (logType, line) => {
  const columns = logType === 'TABLE' ? ['time', 'level', 'message'] : undefined;
  const readings = (...records) =>
    ENVELOPES.map(([envelope, wrap]) =>
      read({ logType, columns, envelope, joinTraces: true }, records.join('\n').split('\n').map(wrap)),
    );
  // A table's rows have no blank lines.
  const kept = (trace) => (columns ? trace.replaceAll('\n\n', '\n') : trace);

  test.each(Object.entries(CAUGHT))("%s's trace joins its entry", (_, trace) => {
    for (const entries of readings(line('ERROR', 'boom'), trace, line('INFO', 'ok'))) {
      expect(entries).toMatchObject([{ level: 'ERROR', timestamp: TEN, parseError: undefined }, { level: 'INFO' }]);
      expect(entries[0].message.split('boom')[1]).toBe(`\n${kept(trace)}`);
    }
  });

  test.each(Object.entries(CRASHES))('a crash of %s is a FATAL entry', (_, trace) => {
    for (const entries of readings(line('INFO', 'ok'), trace, line('INFO', 'started'))) {
      expect(entries).toMatchObject([
        { plainText: line('INFO', 'ok') },
        { level: 'FATAL', message: kept(trace), parseError: undefined },
        { plainText: line('INFO', 'started') },
      ]);
    }
  });
});

const TEXT = { logType: 'TEXT', joinTraces: true };
const levels = (...lines) => read(TEXT, lines).map(({ level }) => level);

test('an exception that is logged and then raised again is also a crash', () => {
  expect(levels(`${TEN} ERROR failed`, python('<module>'))).toEqual(['ERROR']);
  expect(levels(`${TEN} ERROR failed`, python('handle'), python('<module>'))).toEqual(['ERROR', 'FATAL']);
});

test("a Python exception's message may have several lines, in a log whose entries show where they start", () => {
  const trace = `${python('handle')}\nDETAIL: Key (id)=(1) already exists.`;
  expect(levels(`${TEN} ERROR failed`, trace, `${TEN} INFO ok`)).toEqual(['ERROR', 'INFO']);
  expect(levels('failed', python('handle'), 'served')).toHaveLength(2);
});

test('a caught exception with no entry before it is an ERROR', () => {
  expect(levels(JAVA, NODE, python('handle'))).toEqual(['ERROR', 'ERROR', 'ERROR']);
});

test('lines that only begin like a trace stay entries', () => {
  const lines = ['started', 'Error: no such file', 'retrying', '  in 5 s', 'shop.example', '/etc/hosts:3', 'done'];
  expect(read(TEXT, lines).map(({ plainText }) => plainText)).toEqual(lines);
});

test('a crash ends an entry of several lines', () => {
  const format = { ...TEXT, logEntryStartRegex: '^\\d{4}-' };
  expect(read(format, [`${TEN} ERROR a`, 'b', JAVA, '', 'c', CRASHES.Go])).toMatchObject([
    { plainText: `${TEN} ERROR a\nb\n${JAVA}\n\nc` },
    { level: 'FATAL', plainText: CRASHES.Go },
  ]);
});

test.each([`Mar  1 10:00:00 h1 shop[7]: `, `<30>1 ${TEN} h1 shop 7 - - `])(
  'each line of a trace may follow %j',
  (header) => {
    const lines = ['ERROR boom', JAVA, 'ok', CRASHES.Python, 'Error: no trace'].join('\n').split('\n');
    const log = [
      ...lines.map((line) => header + line.replace('\t', '#011')),
      `${header.replace('shop', 'cron')}\tat noon`,
    ];
    expect(read({ logType: 'SYSLOG', joinTraces: true }, log)).toMatchObject([
      { message: `ERROR boom\n${JAVA}` },
      { message: 'ok' },
      { timestamp: TEN, level: 'FATAL', source: 'h1', logger: 'shop', message: CRASHES.Python },
      { message: 'Error: no trace' },
      { logger: 'cron' },
    ]);
  },
);

test('a trace in a quoted cell stays there', () => {
  const row = `${TEN},"boom\n${CRASHES.Go}",ERROR`;
  expect(read({ logType: 'TABLE', joinTraces: true }, ['time,message,level', row])).toMatchObject([{ level: 'ERROR' }]);
});

test("the other stream's lines do not break a trace", () => {
  const lines = `${TEN} ERROR boom\n${JAVA}`
    .split('\n')
    .flatMap((line) => [`${TEN} stderr F ${line}`, `${TEN} stdout F GET /`]);
  const entries = read({ ...TEXT, envelope: 'cri' }, lines).filter(({ message }) => message !== 'GET /');
  expect(entries).toMatchObject([{ message: `${TEN} ERROR boom\n${JAVA}` }]);
});

test('an entry waits briefly, and a trace for flushMillis', () => {
  const decoder = new PartDecoder(compiledPlanOf(TEXT, ['plainText']));
  decoder.decode(Buffer.from(`${TEN} ERROR boom\n`), info(false));
  expect(decoder.flushAfter(5000)).toBe(250);
  decoder.decode(Buffer.from('\tat A.main(A.java:1)\n'), info(false));
  expect(decoder.flushAfter(5000)).toBe(1000);
});

test('among long runs of usual lines, the filter loses no trace and no object, wherever chunks end', () => {
  const usual = (count) => `${LINES.JSON('INFO', 'ok')}\n`.repeat(count);
  const error = LINES.JSON('ERROR', 'boom');
  const odd = fc.constantFrom(
    error,
    error + error,
    `[${error},\n${error}]`,
    '{"cut":',
    '',
    JAVA,
    CRASHES.Go,
    CRASHES.Python,
  );
  const stretch = fc
    .tuple(fc.constantFrom(0, 1, 2, 16, 17, 18, 60), odd)
    .map(([count, line]) => `${usual(count)}${line}\n`);
  const check = { any: [{ minLevel: 'ERROR' }, { field: 'message', contains: ['NumberFormat'] }] };
  const [fast, plain] = [false, true].map((each) =>
    compiledPlanOf({ logType: 'JSON', joinTraces: true }, ['level', 'message'], [check], each),
  );
  expect(decode(fast, usual(400), [2000, 4000, 6000]).records).toBe(400);
  expect(decode(fast, usual(400)).parsed).toBeLessThan(5);
  fc.assert(
    fc.property(fc.array(stretch, { maxLength: 6 }), fc.array(fc.nat(), { maxLength: 3 }), (stretches, cuts) => {
      const log = usual(1) + stretches.join('') + usual(40);
      const [got, expected] = [decode(fast, log, cuts), decode(plain, log)];
      expect([got.records, got.entries]).toEqual([expected.records, expected.entries]);
    }),
    { numRuns: cases(100) },
  );
});
