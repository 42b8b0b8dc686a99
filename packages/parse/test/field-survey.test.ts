import { fieldsOf } from '@logbuddy/checks';
import { expect, test } from 'vitest';
import { CompiledPlan, PartDecoder, withDefaults } from '../src/index.ts';
import { info, TEN } from './support.ts';

function survey(checks, rows, format = {}) {
  const fields = fieldsOf({ any: checks });
  const plan = new CompiledPlan({ format: withDefaults({ logType: 'JSON', ...format }), fields, checks, survey: true });
  const log = rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify({ time: TEN, ...row })}\n`).join('');
  new PartDecoder(plan).decode(Buffer.from(log), info(true));
  return plan.survey.report;
}

const times = (count, row) => new Array(count).fill(row);

test('a field that no entry has is named, with the nearest name where one is near', () => {
  const checks = ['staus', 'code', 'tenant', 'user'].map((field) => ({ field, equals: 'x' }));
  expect(survey(checks, times(50, { status: 502, res: { code: 1 }, user: 'ann' }))).toEqual({
    sampled: 50,
    unseen: [{ field: 'staus', nearest: 'status' }, { field: 'code', nearest: 'res.code' }, { field: 'tenant' }],
    moreUnseen: 0,
    unreadable: [],
  });
});

test('one entry with the field is enough: early in the log, or wherever it is parsed', () => {
  const early = [...times(500, {}), { err: 'no' }, ...times(500, {})];
  expect(survey([{ field: 'err', equals: 'x' }], early).unseen).toEqual([]);
  const late = [...times(30_001, {}), { err: 'x' }, ...times(500, {})];
  expect(survey([{ field: 'err', equals: 'x' }], late).unseen).toEqual([]);
});

test('a check for an absent field, a pattern, and a log that does not parse name nothing', () => {
  const checks = [{ field: 'a', exists: false }, { pattern: 'x' }, { field: 'parseError', exists: true }];
  expect(survey(checks, times(5, {})).unseen).toEqual([]);
  expect(survey([{ field: 'a', equals: 1 }], times(5, 'not JSON'))).toBeUndefined();
});

test('a pipeline that no line has passed is not named, and a misspelled one is', () => {
  const pipelines = { slow: { stages: [{ json: {} }, { where: { field: 'took', equals: 'long' } }] } };
  const checks = ['slow.*', 'solw.*'].map((field) => ({ field, exists: true }));
  expect(survey(checks, times(5, {}), { pipelines }).unseen).toMatchObject([{ field: 'solw.*' }]);
});

test('a rare value that a comparison cannot read is named once, and a dash is no such value', () => {
  const rows = [
    ...times(9000, { upstream: '0.004', took: '-' }),
    ...times(3, { upstream: '0.004, 3.010', took: '2s' }),
    {},
  ];
  const checks = [
    { field: 'upstream', gt: 2 },
    { field: 'upstream', lt: 0 },
    { field: 'took', gt: '1s' },
  ];
  expect(survey(checks, rows).unreadable).toEqual([{ field: 'upstream', value: '0.004, 3.010', expected: 'a number' }]);
});

test('a level that no rule can match is as good as none', () => {
  expect(survey([{ minLevel: 'ERROR' }], times(9, { level: 3 }))).toMatchObject({
    unseen: [{ field: 'level' }],
    unreadable: [{ field: 'level', value: '3', expected: 'a level' }],
  });
  expect(survey([{ level: 'ERROR' }], times(9, { level: 3 })).unseen).toHaveLength(1);
  expect(survey([{ level: 'audit' }], times(9, { level: 'Audit' })).unseen).toEqual([]);
  expect(survey([{ field: 'level', equals: 4 }], times(9, { level: 3 })).unseen).toEqual([]);
});

test('thousands of rules give a short report, from few samples', () => {
  const checks = [
    ...Array.from({ length: 2000 }, (_, i) => ({ field: `f${i}`, equals: 'needle' })),
    { level: 'ERROR' },
  ];
  const { unseen, moreUnseen, sampled } = survey(checks, times(300, { a: 1 }));
  expect([unseen.length, unseen[0].field, moreUnseen, sampled]).toEqual([50, 'level', 1951, 16]);
});
