import { BlockList } from 'node:net';
import { compileQuery } from '@logbuddy/checks';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { logFormatFaults, withDefaults } from '../src/index.ts';
import { TableReader } from '../src/lookups/table.ts';
import { compiledPlanOf, decode, read, TEN, tableFrom } from './support.ts';

/** The keys' cells, which must be the same one by one and together, and from a cache that is empty or full. */
function cellsOf(csv, keys, column = 1) {
  const [single, together] = [0, 1].map(() => new TableReader(tableFrom(csv, 'k')).column(column));
  const cells = keys.map((key) => single.get(key));
  for (const cache of [together, together, single])
    expect(cache.getAll([undefined, ...keys])).toEqual([undefined, ...cells]);
  return cells;
}

test.each([
  'k,v\na,1\ncafé,"x, ""y"""\nb,\n',
  '\ufeff\r\n"k","v"\r\n"a","1"\r\n\r\n,\r\ncafé,"x, ""y"""\r\nb',
  'k ; v;\r a ; 1 ;\rcafé;x, "y";\rb;"";\r',
  'k\tv\n\t9\na\t1\n"café"\t"x, ""y"""\nb\t\n',
  '\ufeffsep=;\r\nk;v\r\na;1\r\ncafé;x, "y"\r\n',
  '#TYPE Selected.System.Object\r\n"k","v"\r\n"a","1"\r\n"café","x, ""y"""\r\n',
  'k,v\u00a0\n\u00a0a\u00a0 ,"1\t"\n"café\r\n","\nx, ""y"""\nb,\u00a0\n',
  'k|v\na|1\na|2\ncafé|x, "y"\n',
])('reads %j', (csv) => {
  expect(cellsOf(csv, ['a', 'café', 'b', 'A', 'k', '', 'cafÃ©'])).toEqual([
    '1',
    'x, "y"',
    ...new Array(5).fill(undefined),
  ]);
});

test.each([
  ['', /is empty/],
  ['Owners\nk,v\na,1', /line 1: the first line must name the columns, and has no "k"/],
  ['k,v,v\n', /two columns are named "v"/],
  ['k,v\r\na,"1\r\n2"\r\nb,1,2\r\n', /line 4: it has more cells/],
  ['k,v\na,"1\nb,2\n', /line 2: a quote is never closed/],
  ['k,v\na,"1\nb,"2"\n', /line 2: text follows a closing quote/],
  ['k\n10.0.0.0/8\n10.0.0.0/33\n', /line 3: "10.0.0.0\/33" is not an address range/],
  [Buffer.from('k\ncafé', 'latin1'), /not UTF-8/],
  [Buffer.from('k,v\na,1', 'utf16le'), /not UTF-8/],
])('refuses %j', (csv, message) => {
  expect(() => tableFrom(csv, 'k')).toThrow(message);
});

test('any rows are found again, and of two with one key the first', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab,;"àé😀', 'a\nb'), minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell), { maxLength: 80, size: 'max' }), fc.array(cell), (rows, others) => {
      const csv = [['k', 'v'], ...rows].map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`)).join('\n');
      const plain = new Map(rows.toReversed());
      const keys = [...plain.keys(), ...others, ...plain.keys()];
      expect(cellsOf(csv, keys)).toEqual(keys.map((key) => plain.get(key)));
      expect(tableFrom(csv, 'k').repeats?.count ?? 0).toBe(rows.length - plain.size);
    }),
  );
});

test('keys of every length give their own cells again, while the cache grows and widens', () => {
  const keys = Array.from({ length: 3000 }, (_, i) =>
    String(i % 70).padEnd(2 + Math.floor(i / 70), i % 2 ? '\u0101' : '\x01'),
  );
  const all = [...new Set([...keys, ...keys.map((key) => key.replaceAll('\u0101', '\x01'))])];
  const csv = ['k,v', ...all.map((key, i) => `${key},${i}`)].join('\n');
  const asked = all.flatMap((_, i) => [i, i >> 1, i, i >> 3]);
  expect(
    cellsOf(
      csv,
      asked.map((i) => all[i]),
    ),
  ).toEqual(asked.map(String));
});

test('an address finds the narrowest range that holds it', () => {
  const part = fc.constantFrom(0, 1, 128, 255);
  const ipv4 = fc.tuple(part, part, part, part).map((parts) => parts.join('.'));
  const ipv6 = fc.tuple(part, part, part).map(([a, b, c]) => `fd${a % 100}:${b}::${c}:0`);
  const range = fc.oneof(
    fc.tuple(ipv4, fc.nat(32), fc.constant('ipv4')),
    fc.tuple(ipv6, fc.integer({ min: 1, max: 128 }), fc.constant('ipv6')),
  );
  fc.assert(
    fc.property(
      fc.array(range, { maxLength: 40, size: 'max' }),
      fc.array(fc.oneof(ipv4, ipv6)),
      (ranges, addresses) => {
        const csv = `k,v\n${ranges.map(([address, prefix], i) => `${address}/${prefix},${i}\n`).join('')}`;
        const plain = (text) => {
          const holding = ranges.filter(([address, prefix, family]) => {
            const list = new BlockList();
            list.addSubnet(address, prefix, family);
            return text.includes(':') === (family === 'ipv6') && list.check(text, family);
          });
          return holding.length > 0 ? String(ranges.indexOf(holding.toSorted((a, b) => b[1] - a[1])[0])) : undefined;
        };
        expect(cellsOf(csv, addresses)).toEqual(addresses.map(plain));
      },
    ),
    { numRuns: 60 },
  );
});

test('ranges may stand beside addresses in any spelling, and beside other keys', () => {
  const csv = 'k,v\n10.0.0.0/8,net\n10.0.0.1,host\n2001:DB8:0::1,six\n::ffff:11.0.0.0/104,mapped\nlocal/24,word\n';
  const keys = [
    '10.0.0.1',
    '::ffff:10.0.0.2',
    '2001:db8::1',
    '11.2.3.4',
    'local/24',
    '10.0.0.256',
    '010.0.0.1',
    '10.0.0',
  ];
  expect(cellsOf(csv, keys)).toEqual(['host', 'net', 'six', 'mapped', 'word', undefined, undefined, undefined]);
});

const lookups = {
  owners: { field: 'path', table: tableFrom('path,team\n/cart,shop\n/pay,money\n', 'path') },
  teams: { field: 'owners.team', table: tableFrom('team,chat\nmoney,#money\n', 'team') },
};
const row = (more) => JSON.stringify({ time: TEN, ...more });

test("a lookup may read another's column, and no key of a record stands in for one", () => {
  const [paid, forged] = read({ logType: 'JSON', lookups }, [
    row({ path: '/pay' }),
    row({ owners: { team: 'money' } }),
  ]);
  expect(paid.fields).toMatchObject({ 'owners.team': 'money', 'teams.chat': '#money' });
  expect(forged.fields['teams.chat']).toBeUndefined();
  const circle = { ...lookups, owners: { ...lookups.owners, field: 'teams.chat' } };
  expect(logFormatFaults(withDefaults({ logType: 'JSON', lookups: circle }))[0].message).toMatch(
    /worked out from itself/,
  );
});

test('each record of a long log has the cell of its own key', () => {
  const paths = Array.from({ length: 900 }, (_, i) => ['/cart', '/pay', '/none', undefined, '/pay'][i % 7]);
  const log = paths.map((path) => `${row({ path })}\n`).join('');
  const plan = compiledPlanOf({ logType: 'JSON', lookups }, ['owners.team', 'path', 'teams.chat'], [{ all: [] }]);
  const teams = { '/cart': 'shop', '/pay': 'money' };
  expect(decode(plan, log).entries.map(({ values }) => values)).toEqual(
    paths.map((path) => [teams[path], path, path === '/pay' ? '#money' : undefined]),
  );
});

test('the filter looks for the keys that can meet a check', () => {
  const log = Array.from({ length: 400 }, (_, i) => `${row({ path: i === 200 ? '/pay' : '/cart' })}\n`).join('');
  const plan = compiledPlanOf(
    { logType: 'JSON', lookups },
    ['teams.chat'],
    [{ field: 'teams.chat', equals: '#money' }],
  );
  const { entries, parsed } = decode(plan, log);
  expect(entries).toHaveLength(1);
  expect(parsed).toBeLessThan(10);
});

test('the filter and the fast path give what a plain parse does, for any query on looked-up fields', () => {
  const keys = ['/a', '/A', 'a b', 'é', '"q"', '7', '7.0', 'true', 'ERROR', 'error', '10.0.0.1', '["7"]', 'a.log'];
  const cells = ['shop', 'Shop', '7', '7.0', '2s', '/a', '["shop"]', '10.0.0.1', ''];
  const key = fc.constantFrom(...keys);
  const table = fc
    .array(fc.tuple(fc.constantFrom(...keys, '10.0.0.0/8'), fc.constantFrom(...cells)), { maxLength: 8 })
    .map((rows) => [['k', 'v'], ...rows].map((two) => two.map((text) => `"${text.replaceAll('"', '""')}"`)).join('\n'));
  const term = fc
    .tuple(
      fc.constantFrom('', '', 'NOT '),
      fc.constantFrom('one.v', 'one.k', 'two.v'),
      fc.constantFrom('*', 'shop', '7', '7.0', '>5', '>1s', 's*', '*7*', '~"^S"', '10.0.0.0/8', '(7 OR /a)', '""'),
    )
    .map(([not, field, value]) => `${not}${field}:${value}`);
  const query = fc.oneof(
    term,
    fc.tuple(term, fc.constantFrom('AND', 'OR'), term).map((parts) => parts.join(' ')),
  );
  const value = fc.oneof(key, fc.constantFrom(undefined, null, '', 7, true, ['7'], { a: 7 }));
  const spellings = {
    plain: ['JSON', row],
    escaped: ['JSON', (fields) => row(fields).replaceAll('/', '\\/').replaceAll('é', '\\u00e9').replace(':7', ':7.0')],
    pairs: [
      'LOGFMT',
      (fields) =>
        Object.entries({ time: TEN, ...fields })
          .map(([name, text]) => `${name}=${JSON.stringify(String(text))}`)
          .join(' '),
    ],
  };
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.values(spellings)),
      fc.constantFrom('path', 'level', 'message', '_file'),
      fc.tuple(table, table),
      query,
      fc.array(fc.record({ path: value, level: key, message: value }), { minLength: 1, maxLength: 12 }),
      ([logType, spell], field, [first, second], text, records) => {
        const format = {
          logType,
          lookups: {
            one: { field, table: tableFrom(first, 'k') },
            two: { field: 'one.v', table: tableFrom(second, 'k') },
          },
        };
        const log = records.map((fields) => `${spell(fields)}\n`.repeat(3)).join('');
        const [fast, plain] = [false, true].map((isPlain) =>
          decode(compiledPlanOf(format, ['one.k', 'one.v', 'two.v'], [compileQuery(text)], isPlain), log),
        );
        expect(fast.entries).toEqual(plain.entries);
      },
    ),
    { numRuns: cases(300) },
  );
});
