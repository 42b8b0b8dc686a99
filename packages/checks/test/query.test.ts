import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { CheckResolver, checkFaults, cluesOf, compileCheck, compileQuery, QueryError } from '../src/index.ts';

const text = (field, operator, ...texts) => ({ field, [operator]: texts, ignoreCase: true });
const word = (...texts) => text('**', 'contains', ...texts);

test.each([
  ['timed "a  b"', { all: [word('timed'), word('a  b')] }],
  ['a OR b c', { any: [word('a'), { all: [word('b'), word('c')] }] }],
  ['a AND NOT b AND c', { all: [word('a'), { not: word('b') }, word('c')] }],
  ['-a || !b', { any: [{ not: word('a') }, { not: word('b') }] }],
  ['not found ORDER', { all: [word('not'), word('found'), word('ORDER')] }],
  ['time*out', text('**', 'wildcard', '*time*out*')],
  ['https://host/a', word('https://host/a')],
  ['--force', word('--force')],
  ["level=error +x 'ann' YQ==", { all: ['level=error', '+x', "'ann'", 'YQ=='].map((one) => word(one)) }],
  ['path:(~/.ssh OR "~ann")', text('path', 'in', '~/.ssh', '~ann')],
  ['*', { field: '**', exists: true }],
  ['user:(ann OR bob)', text('user', 'in', 'ann', 'bob')],
  ['user: "a* \\"b\\""', text('user', 'in', 'a* "b"')],
  ['"first name":""', { field: 'first name', in: [''] }],
  ['n:(-5 OR 7)', { field: 'n', in: ['-5', '7'] }],
  ['path:/health*', text('path', 'startsWith', '/health')],
  ['path:C:\\temp\\ \\(1\\)\\*', text('path', 'in', 'C:\\temp (1)*')],
  ['file:a?.log', text('file', 'wildcard', 'a?.log')],
  ['ip:(10.0.0.0/8 OR fe80::/10)', { field: 'ip', cidr: ['10.0.0.0/8', 'fe80::/10'] }],
  ['ip:"10.0.0.0/8"', { field: 'ip', in: ['10.0.0.0/8'] }],
  ['user:*', { field: 'user', exists: true }],
  ['_exists_:user', { field: 'user', exists: true }],
  ['took:<=1.5s', { field: 'took', lte: '1.5s' }],
  ['status:[400 TO 500}', { field: 'status', gte: '400', lt: '500' }],
  ['at:{2026-03-01T10:00Z TO *]', { field: 'at', gt: '2026-03-01T10:00Z' }],
  ['level:warning', { level: 'warning' }],
  ['level:>warn', { minLevel: 'ERROR' }],
  ['level:<info', { any: [{ level: 'TRACE' }, { level: 'DEBUG' }] }],
  ['message:~"^\\d+ \\"a\\\\"', { field: 'message', matches: '^\\d+ "a\\\\' }],
])('%s', (query, check) => {
  expect(compileQuery(query)).toEqual(check);
});

test.each([
  [' ', 'column 2: the query is empty'],
  ['a AND', 'column 6: a term is missing'],
  ['😀 (a OR b', 'column 3: this "(" is never closed'],
  ['a) b', 'column 2: this ")" closes nothing'],
  ['a "b', 'column 3: this quote is never closed'],
  ['user: AND b', 'column 1: "user:" needs a value'],
  ['a:1 or b:2', 'column 5: write OR in capitals'],
  ['a:(1 or 2)', 'column 6: write OR in capitals'],
  ['status >= 500', 'column 1: write status:>=500'],
  ['a:1 status!=200', 'column 5: write NOT field:value'],
  ['status != 200', 'column 1: write NOT field:value'],
  ['status:!=200', 'column 8: write NOT field:value'],
  ['status==500', 'column 1: write field:value'],
  ['user = "ann"', 'column 1: write field:value'],
  ['status:=500', 'column 8: write field:value'],
  ['+status:500', 'column 1: leave out the +'],
  ['message:~^a.*', 'column 9: write a regex in double quotes'],
  ["user:(ann OR 'bob')", 'column 14: write straight double quotes'],
  ['“timed out”', 'column 1: write straight quotes'],
  ['a:[1 2]', 'column 3: a range is written'],
  ['a:>big', 'column 3: "big" is not a number'],
  ['x level:>=loud', 'column 9: "loud" is none of TRACE'],
  ['ip:10.0.0.0/33', 'column 4: "10.0.0.0/33" is not an address range'],
  ['a:~"("', 'column 3: Invalid regular expression'],
  ['('.repeat(1_000_000), 'column 33: the query is nested more than 32 deep'],
  ['NOT '.repeat(1_000_000), 'column 129: the query is nested more than 32 deep'],
])('fault %#', (query, message) => {
  expect(() => compileQuery(query)).toThrow(message);
});

const finds = (query, record) => compileCheck(compileQuery(query), ['plainText'])({ time: 0, values: [record] });

test('a word is found in JSON whichever of its characters the writer escapes', () => {
  const characters = fc.array(fc.constantFrom('a', 'B', ' ', 'é', 'Ж', '😀', '"', '\\', '/', '<', '=', '\t'));
  const inHex = (one) => one.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const spellings = [
    (one) => JSON.stringify(one).slice(1, -1),
    (one) => (one === '/' ? '\\/' : /[\w ]/.test(one) ? one : inHex(one)),
    (one) => (/[\w ]/.test(one) ? one : inHex(one)),
  ];
  const writer = fc.infiniteStream(fc.constantFrom(...spellings));
  fc.assert(
    fc.property(characters, characters, writer, (sought, other, spell) => {
      const record = `{"m":"${[...other, ...sought].map((one) => spell.next().value(one)).join('')}"}`;
      const query = quote(sought.join('').toLowerCase());
      expect(finds(query, record)).toBe(true);
      // The raw-text filter and the index pass the record too.
      const clues = cluesOf(compileQuery(query), ({ texts }) => texts?.map((one) => ({ one, share: 0 })));
      expect(clues?.some(({ one }) => record.toLowerCase().includes(one.toLowerCase())) ?? true).toBe(true);
      expect(finds(quote(`${sought.join('')}é!`), record)).toBe(false);
    }),
  );
});

const FIELDS = ['a', 'b', 'level', 'plainText'];
const field = fc.constantFrom('a', 'b');
const value = fc.string({ unit: fc.constantFrom('x', 'X', 'é', ' ', '"', '\\', '*', ')'), minLength: 1, maxLength: 2 });
const quote = (one) => `"${one.replace(/["\\]/g, '\\$&')}"`;
const bare = (one) => one.replace(/[ "\\*)]/g, '\\$&');
const digit = fc.nat(4);
/** Each is a query, the check that it should equal, and how tightly it binds. */
const { expression } = fc.letrec((tie) => {
  const operand = (least) => tie('expression').map(([q, check, binding]) => [binding < least ? `(${q})` : q, check]);
  const joined = (key, binding, ...words) =>
    fc
      .tuple(operand(binding), fc.constantFrom(...words), operand(binding))
      .map(([left, between, right]) => [left[0] + between + right[0], { [key]: [left[1], right[1]] }, binding]);
  const term = fc.oneof(
    value.map((v) => [quote(v), word(v)]),
    fc.tuple(field, value).map(([f, v]) => [`${f}:${quote(v)}`, { field: f, equals: v, ignoreCase: true }]),
    fc.tuple(field, value).map(([f, v]) => [`${f}:${bare(v)}*`, text(f, 'startsWith', v)]),
    fc.tuple(field, value, value).map(([f, v, w]) => [`${f}:(${bare(v)} OR ${quote(w)})`, text(f, 'in', v, w)]),
    fc.tuple(field, digit).map(([f, n]) => [`${f}:>${n}`, { field: f, gt: n }]),
    fc.tuple(field, digit, digit).map(([f, m, n]) => [`${f}:[${m} TO ${n}]`, { field: f, gte: m, lte: n }]),
    field.map((f) => [`${f}:*`, { field: f, exists: true }]),
    fc.constant(['level:>=warn', { minLevel: 'WARN' }]),
  );
  return {
    expression: fc.oneof(
      { maxDepth: 4 },
      term.map((pair) => [...pair, 3]),
      operand(3).chain(([q, check]) => fc.constantFrom('NOT ', '-').map((not) => [not + q, { not: check }, 2])),
      joined('all', 1, ' AND ', ' '),
      joined('any', 0, ' OR '),
    ),
  };
});

test('a query matches what the check that it stands for does', () => {
  const any = fc.option(fc.oneof(value, digit.map(String)), { nil: undefined });
  const rows = fc.array(fc.tuple(any, any, fc.constantFrom('INFO', 'ERROR'), value), { minLength: 20 });
  fc.assert(
    fc.property(expression, rows, ([query, check], all) => {
      const matches = (one) => all.map((values) => ({ time: 0, values })).map(compileCheck(one, FIELDS));
      expect(matches(compileQuery(query))).toEqual(matches(check));
    }),
  );
});

test('any text gives a check with no faults, or a fault with a column in it', () => {
  const unit = fc.constantFrom(
    ...'()[]{}"\\:*?~<>=-!/ a1\ud800',
    'AND',
    ' OR ',
    'NOT ',
    ' TO ',
    'level:',
    'a:',
    '_exists_:',
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 12 }), (query) => {
      try {
        const check = compileQuery(query);
        expect(checkFaults(check)).toEqual([]);
        compileCheck(check, FIELDS)({ time: 0, values: ['a', '1', 'INFO', 'a'] });
      } catch (error) {
        if (!(error instanceof QueryError)) throw error;
        expect(error.column).toBeLessThanOrEqual(query.length + 1);
      }
    }),
    { numRuns: cases(2000) },
  );
});

// Work that grows with the square of a query's length would run into the test's time limit.
test.each(['a', ' ', '\\', '"', '*', ':', 'a:1 OR ', 'a ', '-', '+', '= '])(
  'a long run of %j does not stall it',
  (unit) => {
    try {
      compileQuery(`a:x${unit.repeat(100_000 / unit.length)}x`);
    } catch (error) {
      expect(error).toBeInstanceOf(QueryError);
    }
  },
);

test('rules that multiply or nest without end are faults', () => {
  const chain = (length, link) =>
    new CheckResolver(
      new Map(Array.from({ length }, (_, i) => [`r${i}`, i + 1 < length ? link({ rule: `r${i + 1}` }) : 'a'])),
    );
  const faultsOf = (resolver, count) =>
    Array.from({ length: count }, (_, i) => resolver.rule(`r${i}`).faults.map(({ message }) => message)).join();
  expect(
    faultsOf(
      chain(40, (next) => ({ all: [next, next] })),
      40,
    ),
  ).toMatch(/more than 100000 parts/);
  expect(
    faultsOf(
      chain(20_000, (next) => ({ not: next })),
      200,
    ),
  ).toMatch(/nested more than 100 deep/);
});
