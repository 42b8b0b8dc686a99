// The alerts that several suites run on a log, each with the number of notifications that the log must raise.
import { hash } from 'node:crypto';
import { range } from '../../tests/support/lab.mjs';
import { START } from './log.mjs';
import { isSelected, SELECTIVE } from './web-log.mjs';

/** One notification for so many matches, so that they weigh little. */
export function selective(log, { check = SELECTIVE, holds = isSelected, count = 200 } = {}) {
  return {
    alerts: { a: { requiredRules: [{ check, count }], timeWindowMillis: '1d' } },
    expected: Math.floor(log.count(holds) / count),
  };
}

/** A metric that counts every line by user, and fires for up to 100 of the busiest. */
export function everyLine(log, start = START) {
  const counts = new Map();
  log.each(({ user }) => counts.set(user, (counts.get(user) ?? 0) + 1));
  const sorted = [...counts.values()].sort((a, b) => b - a);
  const gt = sorted[Math.min(100, sorted.length - 1)];
  return {
    alerts: { a: { type: 'metric', groupBy: ['user'], timeWindowMillis: '1d', metric: { fn: 'count', gt } } },
    expected: sorted.indexOf(gt),
    // The last lines count at the next whole second.
    flags: ['--until', new Date(start + log.lines + 1000).toISOString()],
  };
}

const codeOf = (i) => `E${1000 + i}Z`;

/** Gives one line in 500 a code that one of `thousandRules` looks for. */
export const withCodes = (row, i) =>
  i % 500 ? row : { ...row, message: `${row.message} with fault ${codeOf(((i / 500) * 7) % 1000)}` };

/** Half look for a text and half for a regex. Each has an alert of its own. */
export function thousandRules(log) {
  const checkOf = (i) => (i % 2 ? { contains: `fault ${codeOf(i)}` } : { matches: `with \\w+ ${codeOf(i)}$` });
  const byCode = (make) => Object.fromEntries(range(1000).map((i) => [codeOf(i), make(i)]));
  return {
    rules: byCode((i) => ({ check: { field: 'message', ...checkOf(i) } })),
    alerts: byCode((i) => ({ requiredRules: [codeOf(i)] })),
    expected: Math.ceil(log.lines / 500),
  };
}

const wordOf = (i) =>
  hash('sha256', String(i), 'base64')
    .replace(/[^a-z]/gi, '')
    .slice(0, 8 + (i % 8));

/** Gives one line in 500 a text that one of `unlikeRules` looks for. */
export const withWords = (row, i) =>
  i % 500 ? row : { ...row, message: `${row.message} ${wordOf((i / 500) % 10_000).toUpperCase()}` };

/** 1,000 rules of ten texts each, with nothing in common, in any letter case. */
export function unlikeRules(log) {
  const checkOf = (i) => ({ field: 'message', contains: range(10).map((n) => wordOf(10 * i + n)), ignoreCase: true });
  return {
    alerts: Object.fromEntries(range(1000).map((i) => [`a${i}`, { requiredRules: [{ check: checkOf(i) }] }])),
    expected: Math.ceil(log.lines / 500),
  };
}

/** For `selective`, where a format lacks the fields of its three checks. */
export const ERRORS = { check: { level: 'ERROR' }, holds: (row) => row.level === 'ERROR' };
