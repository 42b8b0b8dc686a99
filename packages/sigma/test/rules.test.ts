import { expect, test } from 'vitest';
import { isListed } from '../../config/src/index.ts';
import { load, rule, run } from './support.ts';

const F = (...values) => values.map((value) => ({ F: value }));
const base64 = (text, charset = 'utf8') => Buffer.from(text, charset).toString('base64');
const PLACEHOLDERS = { Admins: ['root', 'adm*'] };

test.each([
  [{ F: 'Abc' }, F('aBC', ['x', 'abc']), F('abcd', '', undefined)],
  [{ 'F|cased|endswith': 'Ab' }, F('xAb'), F('xab')],
  [{ 'F|contains': 'a?c*e' }, F('_a😀c\ne_'), F('ace')],
  [{ F: ['a\\b\\\\c', 'd\\*', 'e\\\\*'] }, F('a\\b\\c', 'd*', 'e\\x'), F('dx', 'e*')],
  [{ 'F|startswith': 'C:\\Temp\\' }, F('c:\\temp\\x'), F('c:\\temp*')],
  [{ 'F|contains|all': ['a', 'b'] }, F('ba'), F('a')],
  [{ F: null }, F(null, undefined), F('')],
  [{ F: '' }, F(''), F(null, undefined)],
  [{ 'F|exists': true }, F(null, ''), F(undefined)],
  [{ 'F|exists': false }, F(undefined), F(null)],
  [{ 'F|neq': ['a', 'b'] }, F('c'), F('A', undefined)],
  [{ 'F|contains|windash': ' -a-b' }, F('x /a-b', 'x —a-b'), F('x /a/b')],
  [{ 'F|windash': '-a /b -c*' }, F('/A –b -c.'), F('x/a /b /c', '+a /b /c')],
  [{ 'F|re': '^b+$' }, F('bb'), F('B', 'a\nb')],
  [{ 'F|re': '^a.[.$]\\.$' }, F('a\r$.', 'ab..\n'), F('a\n$.', 'abc.', 'ab..\n\n')],
  [{ 'F|re|i|m|s': '^b.c$' }, F('a\nB\nc\nd'), F('ab\nc')],
  [{ 'F|base64': 'secret' }, F(base64('secret')), F('secret')],
  [
    { 'F|base64offset|contains': 'naïve' },
    F(...['', 'a', 'ab'].map((pad) => base64(`${pad}naïve!`))),
    F(base64('naive')),
  ],
  [{ 'F|wide|base64offset|contains': 'cmd' }, F(base64('a cmd b', 'utf16le')), F(base64('a cmd b'))],
  [{ 'F|utf16|base64': 'cmd' }, F('//5jAG0AZAA='), F('YwBtAGQA')],
  [{ 'F|utf16be|base64': 'cmd' }, F('AGMAbQBk'), F('YwBtAGQA')],
  [{ 'F|cidr': ['10.0.0.0/8', 'fe80::/10'] }, F('10.0.0.1', 'FE80::1'), F('::ffff:10.0.0.1', '-')],
  [{ 'F|gte': 5, 'F|lt': 7 }, F(5, '6'), F(7, 'x')],
  [{ 'F|hour|gte': 22, 'F|day': '01' }, F('2026-03-01T22:00:00Z'), F('2026-03-02T22:00:00Z')],
  [{ 'F|fieldref': 'G' }, [{ F: 'x', G: 'X' }], [{ F: 'x', G: '*' }, { F: 'x' }]],
  [{ 'F|fieldref|endswith': 'G' }, [{ F: 'ax', G: 'x' }], [{ F: 'xa', G: 'x' }]],
  [{ 'F|expand': '\\%%Admins%' }, F('%root', '%admin'), F('root', '%%Admins%')],
  [{ F: '%Admins%' }, F('%admins%'), F('root')],
  [
    { level: 'notice', message: 'x' },
    [{ level: 'notice', message: 'x' }],
    [
      { level: 'info', message: 'x' },
      { level: 'notice', msg: 'x' },
    ],
  ],
  [{ User: 'ann' }, [{ user: { name: 'ann' } }], [{ User: 'ann' }]],
  [['c:\\temp', 'key*word'], F('in C:\\Temp', { G: 'a key, a word' }), [{ 'key word': 1 }, { F: 'key', G: 'word' }]],
  [{ '|all': ['aa', 'bb'] }, [{ F: 'aa', G: 'bb' }], F('aa')],
  [[{ F: 1, G: 1 }, { H: 1 }], [{ F: 1, G: 1 }, { H: 1 }], F(1)],
])('%j', async (s, matching, others) => {
  const config = await load([rule('r', { s, condition: 's' })], {
    placeholders: PLACEHOLDERS,
    fields: { User: 'user.name' },
  });
  expect(config.source.imported.leftOut).toEqual([]);
  expect(run(config, [...matching, ...others]).map(({ at }) => at)).toEqual([...matching.keys()]);
});

test.each([
  ['a or b and not _c', (a, b, c) => a || (b && !c)],
  ['not (a or b) and _c', (a, b, c) => !(a || b) && c],
  ['all of them', (a, b) => a && b],
  ['1 of * and not all of *', (a, b, c) => (a || b || c) && !(a && b && c)],
  [['a', '_c'], (a, _, c) => a || c],
])('the condition %j', async (condition, holds) => {
  const events = Array.from({ length: 8 }, (_, n) => ({ A: n & 1, B: (n >> 1) & 1, C: n >> 2 }));
  const config = await load([rule('r', { a: { A: 1 }, b: { B: 1 }, _c: { C: 1 }, condition })]);
  expect(run(config, events).map(({ at }) => at)).toEqual(
    events.flatMap(({ A, B, C }, n) => (holds(A, B, C) ? n : [])),
  );
});

const ANY = { s: { F: 'x' }, condition: 's' };
const names = ({ source }) => Object.values(source.alertData).map(({ alertName }) => alertName);

test("a notification has the rule's title, level, id, tags and author, and YAML keeps a value's spelling", async () => {
  const text =
    'title: Odd ${HOME}\nid: 1\nauthor: A. Writer\nlevel: high\ntags: [a.b, c]\nlogsource: {product: test}\n';
  const files = { 'rules/deep/a.yml': `\ufeff${text}detection:\r\n  s: {F: [00429, 0x10, 1e3]}\r\n  condition: s\r\n` };
  const config = await load(files, { labels: { team: 'soc' }, cooldownMillis: '2s' });
  const fired = { alertName: 'Odd ${HOME}', severity: 'error', summary: 'Odd ${HOME}, a Sigma rule by A. Writer' };
  expect(run(config, F(429, 16, 1000, '00429', '0x10', '1e3'))).toMatchObject([
    { ...fired, at: 3, labels: { author: 'A. Writer', sigma_id: '1', tags: 'a.b, c', team: 'soc' } },
    { at: 5, suppressed: 1 },
  ]);
});

test('the log source, minLevel and exclude choose the rules', async () => {
  const rules = [
    rule('kept', ANY),
    rule('kept', ANY, { id: 'twin' }),
    rule('low', ANY, { level: 'low' }),
    rule('by title', ANY),
    rule('by id', ANY, { id: '7' }),
    rule('by tag', { condition: 'faulty' }, { tags: ['noisy'] }),
    rule('other product', ANY, { logsource: { product: 'linux' } }),
    rule('narrower', ANY, { logsource: { product: 'test', service: 'x' } }),
  ];
  const config = await load(rules, { minLevel: 'medium', exclude: ['by title', '7', 'noisy'] });
  expect([names(config), config.source.imported.leftOut]).toEqual([['kept', 'kept (sigma:twin)'], []]);
  expect(config.warnings).toEqual([
    expect.stringMatching(/^dataSources.s.sigma: rules\/a.yml:1 and 1 more: reaches nobody/),
  ]);
});

test("on Windows, an event's channel and id decide its category and service", async () => {
  const of = (title, logsource) => rule(title, ANY, { logsource: { product: 'windows', ...logsource } });
  const rules = [
    of('add', { category: 'registry_add' }),
    of('security', { service: 'security' }),
    of('odd', { service: 'odd' }),
  ];
  const config = await load(rules, { logsource: { product: 'windows' } });
  const sysmon = { F: 'x', Channel: 'Microsoft-Windows-Sysmon/Operational', EventID: 12 };
  const events = [
    { ...sysmon, EventType: 'CreateKey' },
    { ...sysmon, EventType: 'DeleteKey' },
    { ...sysmon, Channel: 'Security' },
  ];
  expect(run(config, events).map(({ at, alertName }) => `${at} ${alertName}`)).toEqual(['0 add', '2 security']);
  expect(config.source.imported.leftOut).toMatchObject([
    { rule: 'odd', reason: expect.stringMatching(/no Windows channel/) },
  ]);
});

test.each(['s', 'not s'])(
  'a filter with the condition "%s" drops its events from the rules that it names',
  async (condition) => {
    const filter = { title: 'f', logsource: { product: 'test' }, filter: { rules: ['a'], s: { G: 1 }, condition } };
    const config = await load([filter, rule('a', ANY, { name: 'a' }), rule('b', ANY)]);
    const got = run(config, [{ F: 'x', G: 1 }, { F: 'x' }]);
    expect(got.map(({ at, alertName }) => `${at} ${alertName}`)).toEqual(['0 b', '1 a', '1 b']);
  },
);

test.each([
  ['a and b', [0, 1, 2]],
  ['not a or not b', [0, 1, 2]],
  ['a and not b', [0, 2, 3]],
  ['not a or b', [0, 2, 3]],
  ['not 1 of a*', [0, 2]],
  ['lacking', [1, 3]],
  ['not lacking', [1, 3]],
])('a filter with the condition "%s" keeps the events %j', async (condition, kept) => {
  const selections = { a: { A: 1 }, b: { B: 1 }, lacking: { 'A|exists': false } };
  const config = await load([{ logsource: {}, filter: { rules: 'any', ...selections, condition } }, rule('r', ANY)]);
  const events = [{}, { A: 1 }, { B: 1 }, { A: 1, B: 1 }].map((event) => ({ F: 'x', ...event }));
  expect(run(config, events).map(({ at }) => at)).toEqual(kept);
});

test('a filter that names no rule is left out, unless it is for another kind of log', async () => {
  const filter = (title, product, rules) => ({ title, logsource: { product }, filter: { rules, ...ANY } });
  const filters = [filter('f', 'test', ['A']), filter('g', 'linux', ['gone']), filter('h', 'test', ['gone', 'a'])];
  const { source } = await load([...filters, rule('A', ANY, { name: 'a' })]);
  expect(source.imported.leftOut).toMatchObject([{ rule: 'f', reason: 'no rule has the id or name "A"' }]);
});

const json = (detection, more) => JSON.stringify(rule('bad', detection, more));
const selecting = (s) => json({ s, condition: 's' });
const bomb = Array.from({ length: 30 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}, *k${i}]`).join('\n');

test.each([
  ['a: [', /not valid YAML/],
  ['just text', /does not hold keys and values/],
  [`k0: &k0 x\n${bomb}`, /aliases repeat too much/],
  ['a: &a [*a]', /alias/],
  [`a: ${'['.repeat(50_000)}`, /not valid YAML/],
  [json({ s: { F: 1 } }), /needs "condition"/],
  [json({ ...ANY, condition: 's and t' }), /names "t", which is not defined/],
  [json({ ...ANY, condition: '1 of t*' }), /matches no selection/],
  [json({ ...ANY, condition: 's s' }), /"s" out of place/],
  [json({ ...ANY, condition: `${'not '.repeat(2000)}s` }), /nested more than 32 deep/],
  [json({ ...ANY, condition: 's | count() > 5' }), /from Sigma 1/],
  [json({ s: { F: 'x'.repeat(10_000) }, condition: Array(1000).fill('s').join(' or ') }), /too large/],
  [json(ANY, { level: 'grave' }), /its level, "grave"/],
  [json(ANY, { id: 'good' }), /already defined at rules\/a.yml:1/],
  [selecting({ 'F|fuzzy': 'x' }), /no modifier "fuzzy"/],
  [selecting({ 'F|re|contains': 'x' }), /does not go with "re"/],
  [selecting({ 'F|contains': 'a'.repeat(30_001) }), /a text has over 30000 characters/],
  [selecting({ F: '?'.repeat(3001) }), /a text has over 3000 characters/],
  [selecting({ 'F|re': '(' }), /regex cannot be used/],
  [selecting({ 'F|re': '\\p{L}' }), /has \\p/],
  [selecting({ 'F|gt': 'x' }), /needs a number/],
  [selecting({ 'F|base64': 'a*' }), /wildcard cannot be encoded/],
  [selecting({ 'F|windash|base64': '-a '.repeat(30) }), /too many variants/],
  [selecting({ 'F|expand': '%Servers%' }), /values of "Servers"/],
  [selecting({ F: { G: 1 } }), /must be a value or a list/],
])('bad rule %# is named and left out, and its neighbour runs', async (text, reason) => {
  const config = await load({ 'rules/a.yml': `${JSON.stringify(rule('good', ANY, { id: 'good' }))}\n---\n${text}\n` });
  expect(config.source.imported.leftOut).toMatchObject([
    { file: 'rules/a.yml', reason: expect.stringMatching(reason) },
  ]);
  expect(names(config)).toEqual(['good']);
});

test('a large filter on many rules cannot fill the memory', async () => {
  const filter = {
    logsource: {},
    filter: { rules: 'any', s: { G: new Array(100).fill('x'.repeat(30_000)) }, condition: 's' },
  };
  const { source } = await load([filter, ...Array.from({ length: 1000 }, (_, i) => rule(`r${i}`, ANY))]);
  expect(source.imported.count).toBeLessThan(10);
  expect(source.imported.leftOut.at(-1).reason).toMatch(/too large together/);
});

test('a mistake in the config stops the load', async () => {
  await expect(load([], { rules: 'gone/*.yml' })).rejects.toThrow('sigma.rules: gone/*.yml: there is no rule file');
  await expect(load([rule('r', ANY)], { alertEndpoints: 'chta' })).rejects.toThrow(/ds.conf:1: .*alertEndpoints/);
});

test('of many imported alerts, status lists those that have fired', async () => {
  const { source } = await load(Array.from({ length: 201 }, (_, i) => rule(`r${i}`, ANY)));
  expect([0, 1].map((notifications) => isListed(source, 'sigma:r7', { groups: 0, notifications }))).toEqual([
    false,
    true,
  ]);
});
