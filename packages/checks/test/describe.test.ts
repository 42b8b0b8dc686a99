import { expect, test } from 'vitest';
import { compileQuery, describeCheck } from '../src/index.ts';

test.each([
  [{ level: 'error' }, 'level ERROR'],
  ['level:>=warn', 'level WARN or above'],
  ['"timed out"', 'line contains "timed out"'],
  ['status:>=500 AND NOT path:/health*', 'status >= 500 and path does not start with "/health"'],
  ['status:[400 TO 499] OR ip:10.0.0.0/8', '(status >= 400 and status <= 499) or ip in 10.0.0.0/8'],
  ['NOT user:(ann OR "bob b")', 'user != (ann or "bob b")'],
  ['NOT ms:>5', 'not ms > 5'],
  ['NOT (a:1 b:2)', 'not (a = 1 and b = 2)'],
  ['user:* -trace:* path:~"^/v[12]"', 'user is present and trace is missing and path matches /^/v[12]/'],
  [{ field: 'code', in: [1, 2, 3, 4, 5] }, 'code = (1, 2, 3 or 2 more)'],
  [{ not: { field: 'a', gt: 1, equalsField: 'b' } }, 'not (a > 1 and a = field b)'],
  [{ field: 'at', timePart: 'hour', lt: 6 }, 'hour of at < 6'],
  [{ any: [{ pattern: 'a+' }, { longerThan: 9, shorterThan: 0 }] }, '/a+/ or message longer than 9'],
  [{ not: { name: 'staff', any: [{ level: 'INFO' }, { level: 'WARN' }] } }, 'not staff'],
])('%j reads as %s', (check, words) => {
  expect(describeCheck(typeof check === 'string' ? compileQuery(check) : check)).toBe(words);
});
