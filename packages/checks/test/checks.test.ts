import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CheckIndex } from '../src/check-index.ts';
import { checkFaults, compileCheck, compileMatcher, fieldsOf, requiredLiterals, TextSearch } from '../src/index.ts';

const T = Date.UTC(2026, 2, 1);
const holds = (check, { time = T, ...entry }) => {
  const fields = fieldsOf(check);
  return compileCheck(check, fields)({ time, values: fields.map((field) => entry[field]) });
};
const x = (...values) => values.map((value) => ({ x: value }));

test.each([
  [{ level: 'err' }, [{ level: 'ERROR' }], [{ level: 'FATAL' }, {}]],
  [{ minLevel: 'warning' }, [{ level: 'WARN' }, { level: 'FATAL' }], [{ level: 'INFO' }, { level: 'ODD' }, {}]],
  [
    { pattern: '(?i)(?P<w>time) ?out' },
    [{ data: 'Time out' }, { plainText: 'timeout' }],
    [{ data: '', plainText: 'timeout' }],
  ],
  [{ longerThan: 2, shorterThan: 5 }, [{ message: 'abc' }], [{ message: 'ab' }, { message: 'abcde' }, {}]],
  [{ longerThan: 0, shorterThan: -1 }, [{ message: '' }], [{}]],
  [{ after: '2026-03-01', before: '2026-03-01T01:00:01+01:00' }, [{ time: T + 1 }], [{ time: T }, { time: T + 1000 }]],
  [{ field: 'x', equals: 500 }, x('500'), x('5000', undefined)],
  [{ field: 'x', in: ['1.0', '3.10'] }, x('1', '1.0', '3.10'), x('3.1')],
  [{ field: 'x', in: ['a.b', true], ignoreCase: true }, x('A.B', 'TRUE'), x('aXb', 'a.b\n')],
  [{ field: 'x', contains: ['b', 'c'], startsWith: ['a'], endsWith: ['z'] }, x('abz', 'acz'), x('az', 'bz', 'ab')],
  [{ field: 'x', gte: 0, lt: '10' }, x('0', '9.5', '+1', '1e0'), x('10', '-1', '', ' ', '0x1', '1ms', undefined)],
  [{ field: 'x', gt: '2026-03-01T00:00:00Z' }, x('2026-03-01T00:00:00.001Z'), x('2026-03-01T01:00:00+01:00', '9')],
  [{ field: 'x', gt: '9007199254740992' }, x('9007199254740993'), x('9007199254740992')],
  [
    { field: 'x', cidr: ['10.0.0.0/8', 'fd00::/8', '192.0.2.1'] },
    x('10.1.2.3', 'fd12::1', '::ffff:10.0.0.1', '192.0.2.1'),
    x('11.0.0.1', 'ten'),
  ],
  [
    { field: 'x', gt: '1s' },
    x('1.2s', '1m', '1001', '2 seconds', '1.5 min'),
    x('900ms', '250µs', '1s', '-2s', '5MB', ''),
  ],
  [
    { field: 'x', lte: '1.1MB' },
    x('1100000', '1.1MB', '512kB', '1Mi', '3 bytes'),
    x('3GiB', '1.1MiB', '1100001B', '1m'),
  ],
  [
    { field: 'x', equals: 'a' },
    x('["b","a"]', '[["a"]]'),
    x('["ab"]', '[a]', '[]', '[{"k":"a"}]', '["a"', '["\\u0061"]'),
  ],
  [{ field: 'x', equals: '9007199254740993' }, x('[9007199254740993]'), x('[9007199254740992]')],
  [{ field: 'x', equals: 'null' }, x('["null"]'), x('[null]')],
  [{ field: 'x', contains: ['"a"'] }, x('["a"]'), x('["ab"]')],
  [{ field: 'x', gte: 400, lt: 500 }, x('[200,404]'), x('[300,600]')],
  [{ field: 'x', matches: '^b$', endsWith: ['\\'] }, x('["b","a\\\\"]'), x('["b"]')],
  [{ field: 'x', cidr: ['10.0.0.0/8'] }, x('["1.1.1.1","10.0.0.1"]'), x('["1.1.1.1"]')],
  [
    { field: 'x', wildcard: ['a?c*d', '\\*\\x'], ignoreCase: true },
    x('A😀cd', 'abc\nd', '*\\x'),
    x('acd', 'abcde', 'b\\x'),
  ],
  [{ field: 'x', wildcard: ['*a*a*a*a*a*a*a*b'] }, x('aaaaaaab'), x('a'.repeat(100_000))],
  [{ field: 'x', matches: '(?ms)^b.c$' }, x('a\nb\nc\nd'), x('abxc')],
  [
    { field: 'x', timePart: 'hour', gte: 22 },
    x('2026-03-01T23:00:00+05:00'),
    x('2026-03-01 21:59', '23', '2026-03-01'),
  ],
  [{ field: 'x', timePart: 'week', equals: 53 }, x('2027-01-03', '2026-12-28T00:00Z'), x('2027-01-04', '2025-12-31')],
  [
    { field: 'x', equalsField: 'y' },
    [
      { x: 'a', y: 'a' },
      { x: '["a"]', y: 'a' },
    ],
    [{ x: 'a', y: 'A' }, { x: 'a' }, {}],
  ],
  [{ field: 'x', endsWithField: 'y', ignoreCase: true }, [{ x: 'ab', y: 'B' }], [{ x: 'ba', y: 'b' }]],
  [
    { field: '*', contains: ['c:\\t', '42'] },
    ['{"a":{"b":["c:\\\\t"]}}', '{"n":1423}', 'text 42'].map((plainText) => ({ plainText })),
    [{ plainText: '{"42":1,"a":"4","b":2}' }],
  ],
  [{ field: 'x', exists: true }, x(''), x(undefined)],
  [{ field: 'x', exists: false }, x(undefined), x('')],
  [{ field: 'x', exists: false, equals: 'a' }, [], x(undefined, 'a')],
  [
    { all: [{ not: { field: 'x', equals: 1 } }, { any: [{ level: 'WARN' }, { field: 'x', gt: 0 }] }] },
    [{ x: '2' }, { level: 'WARN' }],
    x('1', '0'),
  ],
])('%j', (check, matching, others) => {
  expect(checkFaults(check)).toEqual([]);
  for (const entry of matching) expect(holds(check, entry), JSON.stringify(entry)).toBe(true);
  for (const entry of others) expect(holds(check, entry), JSON.stringify(entry)).toBe(false);
});

test.each([
  [{}, /is empty/],
  [{ type: 'field_check', level: 'ERROR' }, /takes no "level"/],
  [{ minLevel: 'loud' }, /must be one of TRACE/],
  [{ longerThan: 5, shorterThan: 6 }, /no message is/],
  [{ after: '2026-03-02', before: '2026-03-01' }, /earlier/],
  [{ equals: 1 }, /needs "field"/],
  [{ not: { field: 'x' } }, /needs one of equals/],
  [{ field: 'x', gt: '2 parsecs' }, /is not a number, a duration/],
  [{ field: 'x', cidr: ['10.0.0.0/33'] }, /not an address range/],
  [{ field: 'level', equals: 'error' }, /reads as ERROR/],
])('%j is a fault', (check, message) => {
  expect(checkFaults(check)).toMatchObject([{ message: expect.stringMatching(message) }]);
});

const text = (maxLength) => fc.string({ unit: fc.constantFrom('a', 'b', 'A', 'é', ' '), maxLength, size: 'max' });
const { pattern } = fc.letrec((tie) => ({
  pattern: fc.array(tie('term'), { minLength: 1, maxLength: 4 }).map((terms) => terms.join('')),
  term: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom('a', 'ab', 'abab', 'b?', 'a+', '.', '\\w', '[ab]', '^', '$', '\\b', ' ', 'b{2}'),
    fc
      .tuple(fc.constantFrom('(', '(?:'), tie('pattern'), tie('pattern'), fc.constantFrom('', '?', '*', '+'))
      .map(([open, a, b, times]) => `${open}${a}|${b})${times}`),
  ),
}));

test('whatever a regex matches holds one of its required literals', () => {
  expect(requiredLiterals('connection (refused|reset)')).toEqual([['connection refused', 'connection reset']]);
  expect(requiredLiterals('[Ff]ail[^e]\\.[a-z]')).toEqual([['Fail', 'fail'], ['.']]);
  expect(requiredLiterals('a(?!bcd)\\d+ took')).toEqual([[' took'], ['a']]);
  fc.assert(
    fc.property(pattern, fc.array(text(10), { minLength: 30 }), (source, texts) => {
      const holdsAll = (one) => requiredLiterals(source).every((list) => list.some((literal) => one.includes(literal)));
      return texts.every((one) => !new RegExp(source).test(one) || holdsAll(one));
    }),
  );
});

test('the index over many checks gives what trying each gives', () => {
  const field = fc.constantFrom('x', 'y');
  const leaf = fc.oneof(
    fc.record({ field, contains: fc.array(text(6), { minLength: 1, maxLength: 2 }), ignoreCase: fc.boolean() }),
    fc.record({ field, equals: text(5), ignoreCase: fc.boolean() }),
    fc.record({ field, startsWith: fc.tuple(text(3)), endsWith: fc.tuple(text(3)), ignoreCase: fc.boolean() }),
    fc.record({ field, wildcard: fc.tuple(text(3), fc.constantFrom('*', '?'), text(3)).map((all) => [all.join('')]) }),
    fc.record({
      field,
      matches: fc.tuple(text(6), fc.constantFrom('', '|', '.', 'b?'), text(6)).map((parts) => parts.join('')),
    }),
  );
  const check = fc.oneof(
    leaf,
    fc.record({ not: leaf }),
    ...['all', 'any'].map((key) => fc.record({ [key]: fc.tuple(leaf, leaf) })),
  );
  const value = fc.oneof(text(14), fc.array(text(4), { maxLength: 3 }).map(JSON.stringify), fc.constant(undefined));
  const kind = fc.constantFrom('a', 'A', '-', '', '["b","a"]', undefined);
  const entries = fc.array(fc.tuple(value, text(5), kind), { minLength: 20 });
  const scope = fc.constantFrom(
    { field: 'kind', equals: 'a' },
    { field: 'kind', in: ['A', '-'], ignoreCase: true },
    { field: 'kind', equals: 'a', equalsField: 'y' },
  );
  const scoped = fc.oneof({ weight: 6, arbitrary: fc.record({ all: fc.tuple(scope, check) }) }, check, scope);
  const sets = fc.oneof(
    fc.array(check, { minLength: 13, maxLength: 20 }),
    fc.array(scoped, { minLength: 40, maxLength: 60 }),
  );
  const fields = ['x', 'y', 'kind'];
  fc.assert(
    fc.property(sets, entries, (checks, rows) => {
      const matcher = compileMatcher(checks, fields);
      const each = checks.map((one) => compileCheck(one, fields));
      const all = rows.map((values) => ({ time: 0, values }));
      const expected = all.map((entry) => each.flatMap((matches, i) => (matches(entry) ? [i] : [])));
      expect(all.map(matcher)).toEqual(expected);
      // From now on results come from the caches, and in the end from checks that were filed anew.
      for (let i = 0; i < 2000; i++) matcher(all[i % 5]);
      expect(all.map(matcher)).toEqual(expected);
    }),
    { numRuns: 60 },
  );
});

test('a check that is filed under a text which every entry has is soon filed under another', () => {
  const checks = Array.from({ length: 20 }, (_, i) => ({
    all: [
      { field: 'x', contains: [`a long text that seems rare, number ${i}`] },
      { field: 'y', contains: [`<${i}`] },
    ],
  }));
  const index = new CheckIndex(checks, ['x', 'y']);
  const candidates = (y) => index.candidates({ time: 0, values: ['a long text that seems rare, number 7', y] });
  expect(Array.from({ length: 1000 }, () => candidates('usual')).at(0)).toEqual([7]);
  expect([candidates('usual'), candidates('a <7>')]).toEqual([[], [7]]);
});

test('a search by samples finds every long text, wherever it lies and in any letter case', () => {
  const unit = fc.constantFrom('a', 'b', 'B', '\\', '1');
  const texts = fc.array(fc.string({ unit, minLength: 8, maxLength: 40 }), { minLength: 1, maxLength: 12 });
  const filler = fc.string({ unit: fc.constantFrom('a', 'b', ' ', 'z', 'é', '\u0161'), maxLength: 9 });
  fc.assert(
    fc.property(
      texts,
      fc.nat(),
      filler,
      filler,
      fc.constantFrom('', 'a', ' '),
      fc.boolean(),
      (all, n, before, after, pad, isFirst) => {
        const place = n % all.length;
        const search = new TextSearch(all.map((text) => ({ text })));
        const padding = pad.repeat(300);
        const start = (isFirst ? '' : padding) + before + all[place].toUpperCase();
        const value = start + after + (isFirst ? padding : '');
        const found = [];
        search.search(value, (some) => found.push(...some));
        expect(found).toContain(place);
        const last = Buffer.byteLength(start) - 1;
        expect(search.endsIn(Buffer.from(value)).some((at) => at <= last && at > last - all[place].length)).toBe(true);
        expect(search.endsIn(Buffer.from('z '.repeat(200)))).toEqual([]);
      },
    ),
    { numRuns: 500 },
  );
});

test('values that never repeat are matched before, during and after the pause of their cache', () => {
  const checks = Array.from({ length: 20 }, (_, i) => ({ field: 'x', endsWith: [`/${i}`] }));
  const matcher = compileMatcher(checks, ['x']);
  const found = Array.from({ length: 70_000 }, (_, i) => matcher({ time: 0, values: [`${i}/${i % 20}`] }).join());
  expect(found.findIndex((one, i) => one !== String(i % 20))).toBe(-1);
});

test('an operator with many texts holds where it does with one of them', () => {
  const long = fc
    .tuple(text(3), fc.constantFrom('', 'ab'.repeat(20), 'a b'.repeat(70)), text(4))
    .map((parts) => parts.join(''));
  const texts = fc.array(
    long.filter(({ length }) => length > 2),
    { minLength: 25, maxLength: 40 },
  );
  const operator = fc.constantFrom('in', 'contains', 'startsWith', 'endsWith');
  fc.assert(
    fc.property(operator, texts, fc.boolean(), fc.array(long, { minLength: 20 }), (key, all, ignoreCase, values) => {
      const compile = (list) => compileCheck({ field: 'x', [key]: list, ignoreCase }, ['x']);
      const [together, apart] = [compile(all), all.map((one) => compile([one]))];
      for (const entry of [...values, all[0]].map((value) => ({ time: 0, values: [value] }))) {
        expect(together(entry)).toBe(apart.some((holds) => holds(entry)));
      }
    }),
  );
});

test.each(['equals', 'endsWith'])('a channel that all rules require with %s is not tested for each of them', (key) => {
  const channel = { field: 'channel', [key]: key === 'equals' ? 'a long name' : ['a long name'] };
  const checks = Array.from({ length: 100 }, (_, i) => ({ all: [channel, { field: 'x', contains: [`<${i}>`] }] }));
  let reads = 0;
  const values = Object.defineProperty(['', '<7>'], 0, { get: () => ++reads && 'a long name' });
  expect(compileMatcher(checks, ['channel', 'x'])({ time: 0, values })).toEqual([7]);
  expect(reads).toBeLessThanOrEqual(2);
});

test('checks for every kind of entry are found with those of each kind, however many kinds there are', () => {
  const holding = (i) => ({ field: 'x', contains: [`<${i}>`] });
  const checks = Array.from({ length: 500 }, (_, i) =>
    i % 5 === 0 ? holding(i) : { all: [{ field: 'kind', equals: Math.floor(i / 10) }, holding(i)] },
  );
  const matcher = compileMatcher(checks, ['kind', 'x']);
  for (let kind = 0; kind < 49; kind++) {
    const at = 10 * kind;
    const x = [at + 15, at + 11, at + 6, at + 1, 0].map((i) => `<${i}>`).join('');
    expect(matcher({ time: 0, values: [`${kind}`, x] })).toEqual([0, at + 1, at + 6, at + 15]);
  }
  expect(matcher({ time: 0, values: ['other', '<1><5>'] })).toEqual([5]);
});

test('ignoring case gives what a regex gives, on its first runs and later', () => {
  const letters = fc.string({
    unit: fc.constantFrom('k', 'K', '\u212a', 'é', 'É', 'i', 'İ'),
    minLength: 1,
    maxLength: 2,
  });
  fc.assert(
    fc.property(letters, letters, (part, value) => {
      const holds = compileCheck({ field: 'x', endsWith: [part], ignoreCase: true }, ['x']);
      const results = new Set(Array.from({ length: 1100 }, () => holds({ time: 0, values: [value] })));
      expect([...results]).toEqual([new RegExp(`${part}$`, 'i').test(value)]);
    }),
  );
});

test('the longest texts that a check may have can be searched for', () => {
  const [text, pattern] = ['ā'.repeat(30_000), '?'.repeat(3000)];
  const check = { field: 'x', contains: [text], wildcard: [`*${pattern.slice(1)}`], ignoreCase: true };
  expect(checkFaults(check)).toEqual([]);
  expect(compileCheck(check, ['x'])({ time: 0, values: [text] })).toBe(true);
});
