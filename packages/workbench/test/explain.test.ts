import { expect, test } from 'vitest';
import { explainLines } from '../src/index.ts';
import { subjectOf } from './support.ts';

const resultsOf = (line, rules, options?) =>
  explainLines(line, subjectOf({}, rules), options)[0].rules.map(({ name, matches, unknown }) => [
    name,
    unknown ? '?' : matches,
  ]);

test.each(['2026-03-01T10:00:00Z,ERROR', 'soon,ERROR', 'timestamp,level\n2026-03-01T10:00:00Z,ERROR'])(
  'the row %j is read under its header',
  (row) => {
    const subject = subjectOf({ logFormat: { logType: 'TABLE' } });
    const explained = explainLines(row, subject, { start: Buffer.from('timestamp,level\nearlier,INFO\n') });
    expect(explained.map(({ fields }) => Object.fromEntries(fields))).toEqual([
      expect.objectContaining({ level: 'ERROR' }),
    ]);
  },
);

test("a rule on the line's file is judged where that is known", () => {
  const rules = { web: { check: { field: '_file', endsWith: 'web.log' } } };
  expect(resultsOf('{}', rules, { file: '/logs/web.log' })).toEqual([['web', true]]);
  expect(resultsOf('{}', rules, { file: '/logs/db.log' })).toEqual([['web', false]]);
  expect(resultsOf('{}', rules)).toEqual([['web', '?']]);
});

test('a masked value leaves a rule open, unless another part settles it', () => {
  const secret = { field: 'password', equals: 'hunter22' };
  const rules = {
    alone: { check: secret },
    negated: { check: { not: secret } },
    failsAnyway: { check: { all: [secret, { level: 'INFO' }] } },
    holdsAnyway: { check: { any: [secret, { level: 'ERROR' }] } },
  };
  expect(Object.fromEntries(resultsOf('{"level":"ERROR","password":"***"}', rules))).toEqual({
    alone: '?',
    negated: '?',
    failsAnyway: false,
    holdsAnyway: true,
  });
});

test('of many rules, those that match or come near are listed first, and any other on request', () => {
  const rules = Object.fromEntries(
    Array.from({ length: 300 }, (_, n) => [`r${n}`, { check: `level:warn code:c${n}` }]),
  );
  rules.hit = { check: 'level:error' };
  const line = '{"level":"ERROR","code":"c250"}';
  const [{ rules: listed, unlisted }] = explainLines(line, subjectOf({}, rules));
  expect([listed[0].name, listed[1].name, listed.length, unlisted]).toEqual(['hit', 'r250', 21, 280]);
  expect(resultsOf(line, rules, { rule: 'R299' })[0]).toEqual(['r299', false]);
});
